#include "core/input/chunk.h"

#include "core/input/cell.h"
#include "core/input/date.h"
#include "core/input/plain_rows.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { USUAL_COLUMNS = 4 };

typedef struct {
    const le_table *table;
    const le_layout *layout;
    le_chunk *chunk;
    le_line line;
    size_t waiting; /* names of the last rows, to be numbered together */
    le_span names[LE_NAME_BATCH];
    le_node *destinations[LE_NAME_BATCH];
    size_t lines[LE_NAME_BATCH];
} parser;

le_status le_check_value(le_values kind, bool chosen, double *value, le_error *error)
{
    if (kind == LE_VALUES_IGNORE) {
        if (chosen || !(*value < 0)) return LE_OK;
        return le_fail(error,
                       "the value %g is negative; say --values sign if the links are signed, or "
                       "--values ignore to count every row as a link",
                       *value);
    }
    if (!isfinite(*value)) return le_fail(error, "the link has no finite value");
    if (kind == LE_VALUES_SIGN) {
        if (*value == 0) return le_fail(error, "the value 0 has no sign; remove the link");
        *value = copysign(1, *value);
    } else if (!(*value > 0) || !isfinite(1 / *value)) {
        return le_fail(error, "a %s must be positive, but this one is %g",
                       kind == LE_VALUES_WEIGHT ? "weight" : "distance", *value);
    }
    return LE_OK;
}

static void note(parser *state, le_sight sight)
{
    if (!state->chunk->seen[sight]) state->chunk->seen[sight] = state->chunk->lines;
}

LE_INLINE le_span cell_of(const parser *state, le_role role)
{
    const size_t column = state->layout->columns[role];
    return column < state->line.count ? state->line.cells[column] : (le_span){"", 0};
}

static le_status note_spelling(parser *state, le_span cell, unsigned spelling, le_error *error)
{
    if (spelling & LE_DECIMAL_COMMA) note(state, LE_SEEN_DECIMAL_COMMA);
    if (spelling & LE_GROUPED_BY_POINT) note(state, LE_SEEN_GROUPED_BY_POINT);
    if (!(spelling & LE_GROUPED_BY_COMMA) || state->layout->separator == ';') return LE_OK;
    return le_fail(error,
                   "the comma in '%.*s' may mark decimals or thousands; write numbers with a "
                   "decimal point and no grouping",
                   LE_CELL(cell));
}

static le_status read_value(parser *state, double *value, le_error *error)
{
    const le_table *const table = state->table;
    const le_span cell = cell_of(state, LE_VALUE);
    const char *const what = table->scores ? "score" : "value";
    if (state->layout->columns[LE_VALUE] == LE_NO_COLUMN)
        return le_fail(error, "neither the header nor --columns names a column of %ss", what);
    if (cell.length == 0)
        return le_fail(error, "the row has no %s in column %zu", what,
                       state->layout->columns[LE_VALUE] + 1);
    unsigned spelling = 0;
    if (!le_cell_number(cell, value, &spelling) || isnan(*value))
        return le_fail(error, "the %s of the pair %.*s %.*s is '%.*s', not a number", what,
                       LE_CELL(cell_of(state, LE_SOURCE)), LE_CELL(cell_of(state, LE_TARGET)),
                       LE_CELL(cell));
    if (spelling) LE_TRY(note_spelling(state, cell, spelling, error));
    return table->scores ? LE_OK : le_check_value(table->values, true, value, error);
}

static le_status refuse_negative(const parser *state, le_error *error)
{
    double value = 0;
    unsigned spelling = 0;
    if (!le_cell_number(cell_of(state, LE_VALUE), &value, &spelling)) return LE_OK;
    return le_check_value(LE_VALUES_IGNORE, false, &value, error);
}

static le_status read_time(parser *state, double *time, le_error *error)
{
    const le_span cell = cell_of(state, LE_TIME);
    if (cell.length == 0)
        return le_fail(error, "the row has no time; if that is the third column, say --columns "
                              "source,target,time");
    /* A date may go on in the cells up to the next one that has a role. */
    const size_t *const columns = state->layout->columns;
    size_t count = state->line.count - columns[LE_TIME];
    for (le_role role = 0; role < LE_ROLES; role++)
        if (columns[role] > columns[LE_TIME]) count = MIN(count, columns[role] - columns[LE_TIME]);
    const le_span *const cells = &state->line.cells[columns[LE_TIME]];
    const bool is_day = count >= 3 && cell.length <= 2 && le_is_month_name(cells[1]);
    unsigned spelling = 0;
    if (!is_day && le_cell_number(cell, time, &spelling) && isfinite(*time)) {
        *time += 0.0; /* -0 is 0 */
        note(state, LE_SEEN_EPOCH);
        return note_spelling(state, cell, spelling, error);
    }
    note(state, LE_SEEN_DATE);
    const le_date_kind kind = le_date_read(cells, count, time);
    if (kind != LE_NO_DATE && kind != LE_BOTH_ALIKE)
        note(state, (le_sight)(LE_SEEN_PLAIN_DATE + kind - LE_PLAIN_DATE));
    if (kind != LE_NO_DATE) return LE_OK;
    return le_fail(error,
                   "the time '%.*s' is neither a number nor a date like 2024-01-31 or "
                   "2024-01-31T08:30:00-05:00, whose zone must be an offset or UTC; rewrite it "
                   "so, or pick the columns with --columns",
                   LE_CELL(cell));
}

/* A row may lack its last cells or add a number. Anything else hints at a name that holds the
 * separator, or at an adjacency list. */
static le_status check_odd_width(const parser *state, le_error *error)
{
    const le_layout *const layout = state->layout;
    const le_line *const line = &state->line;
    const size_t names = MAX(layout->columns[LE_SOURCE], layout->columns[LE_TARGET]) + 1;
    const bool delimited = layout->separator != LE_BLANKS;
    if (line->count < names || layout->chosen) return LE_OK;
    if (delimited && (line->count < layout->width || layout->separator == '\t')) return LE_OK;
    bool fine = MAX(line->count, layout->width) <= USUAL_COLUMNS &&
                (!layout->header_at || line->count < layout->width);
    for (size_t i = names; fine && i < line->count; i++)
        fine = le_cell_is_number(line->cells[i]) ||
               (i >= layout->columns[LE_TIME] && g_ascii_isdigit(line->cells[i].text[0]));
    if (fine && (line->count > layout->width || !layout->text_after_names)) return LE_OK;
    return le_fail(error,
                   "the row has %zu columns, but the first has %zu; quote names that hold the "
                   "separator, or pick the columns with --columns",
                   line->count, layout->width);
}

static bool equals(le_span cell, const char *text)
{
    return strncmp(text, cell.text, cell.length) == 0 && text[cell.length] == '\0';
}

static le_status refuse_names(const parser *state, le_span source, le_span target, le_error *error)
{
    if (source.length > LE_MAX_NAME || target.length > LE_MAX_NAME)
        return le_fail(error, "a name is longer than the limit of %d bytes", LE_MAX_NAME);
    const char separator = state->layout->separator;
    const char quoted[] = {'\'', separator, '\'', '\0'};
    return le_fail(error, "the row has no %s; expected two names with %s between them",
                   source.length ? "target" : "source",
                   separator == LE_BLANKS ? "a space"
                   : separator == '\t'    ? "a tab"
                                          : quoted);
}

static le_status read_index(le_span cell, uint64_t limit, le_node *node, le_error *error)
{
    uint64_t index = 0;
    if (!le_cell_count(cell, &index) || index < 1 || index > limit)
        return le_fail(error, "'%.*s' is not an index from 1 to %" PRIu64, LE_CELL(cell), limit);
    *node = (le_node)(index - 1);
    return LE_OK;
}

static le_status number_names(parser *state, le_error *error)
{
    const le_table *const table = state->table;
    le_node nodes[LE_NAME_BATCH];
    const size_t count = state->waiting;
    state->waiting = 0;
    if (!table->indices) LE_TRY(le_name_table_add(table->names, state->names, count, nodes, error));
    for (size_t i = 0; (table->indices || table->names->closed) && i < count; i++) {
        const le_span *const pair = &state->names[i - i % 2];
        le_status status = LE_OK;
        if (table->indices)
            status = read_index(state->names[i], table->indices, &nodes[i], error);
        else if (nodes[i] == LE_NO_NODE)
            status = le_fail(error, "unknown node '%.*s' in the pair %.*s %.*s",
                             LE_CELL(state->names[i]), LE_CELL(pair[0]), LE_CELL(pair[1]));
        if (status == LE_OK) continue;
        state->chunk->lines = state->lines[i];
        return status;
    }
    for (size_t i = 0; i < count; i++)
        *state->destinations[i] = nodes[i];
    return LE_OK;
}

LE_INLINE void add_name(parser *state, le_span name, le_node *node)
{
    if (state->table->names->spares_numerals && le_is_numeral(name)) {
        *node = le_numeral_node(name.text, name.length);
        return;
    }
    state->lines[state->waiting] = state->chunk->lines;
    state->destinations[state->waiting] = node;
    state->names[state->waiting++] = name;
}

LE_INLINE le_status add_row(parser *state, le_error *error)
{
    const le_layout *const layout = state->layout;
    const le_span source = cell_of(state, LE_SOURCE), target = cell_of(state, LE_TARGET);
    if (source.length - 1 >= LE_MAX_NAME || target.length - 1 >= LE_MAX_NAME)
        return refuse_names(state, source, target, error);
    /* Files that were joined repeat their header. */
    if (layout->header_at && source.text[0] == layout->header[0][0] &&
        equals(source, layout->header[0]) && equals(target, layout->header[1]))
        return LE_OK;
    if (state->line.count != layout->width) LE_TRY(check_odd_width(state, error));
    if (le_is_comment_mark(target.text[0]) && !le_was_quoted(target))
        note(state, LE_SEEN_MARKED_NAME);

    le_rows *const rows = &state->chunk->rows;
    const size_t row = rows->count++;
    if (rows->value)
        LE_TRY(read_value(state, &rows->value[row], error));
    else if (!state->table->values_chosen && (signed char)cell_of(state, LE_VALUE).text[0] < '0' &&
             state->line.count > 2)
        LE_TRY(refuse_negative(state, error));
    if (rows->time) LE_TRY(read_time(state, &rows->time[row], error));
    add_name(state, source, &rows->source[row]);
    add_name(state, target, &rows->target[row]);
    return state->waiting + 2 > LE_NAME_BATCH ? number_names(state, error) : LE_OK;
}

static le_status check_comment(parser *state, const char *text, le_error *error)
{
    static const char *const faults[] = {"#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        if (strncmp(text, faults[i], strlen(faults[i])) == 0)
            return le_fail(error, "the row begins with the spreadsheet error %s", faults[i]);
    note(state, LE_SEEN_MARKED_COMMENT);
    return LE_OK;
}

static bool may_have_plain_rows(const parser *state)
{
    const le_layout *const layout = state->layout;
    const le_rows *const rows = &state->chunk->rows;
    return state->table->names->spares_numerals && !rows->value && !rows->time &&
           layout->columns[LE_SOURCE] == 0 && layout->columns[LE_TARGET] == 1 &&
           layout->width >= 2 && !(layout->header_at && g_ascii_isdigit(*layout->header[0]));
}

LE_INLINE le_status parse_lines(parser *state, char *text, const char *end, char separator,
                                le_error *error)
{
    enum { PATIENCE = 16 };
    /* Lines in a row that may fail to be plain before it is no longer tried. */
    for (int tries = may_have_plain_rows(state) ? PATIENCE : 0; text < end;) {
        if (tries > 0) {
            le_rows *const rows = &state->chunk->rows;
            const size_t before = rows->count;
            char *const rest = le_take_plain_rows(state->layout, text, end, rows);
            state->chunk->lines += rows->count - before;
            tries = rest > text ? PATIENCE : tries - 1;
            if ((text = rest) == end) break;
        }
        const char *const start = text;
        text = le_cut_line(text, separator, &state->line);
        state->chunk->lines++;
        if (state->line.problem) return le_fail(error, "%s", state->line.problem);
        if (state->line.count > 0)
            LE_TRY(add_row(state, error));
        else if (le_comment_may_be_row(start, separator))
            LE_TRY(check_comment(state, start, error));
    }
    return LE_OK;
}

le_status le_chunk_parse(const le_table *table, const le_layout *layout, char *text, size_t size,
                         le_chunk *chunk, le_error *error)
{
    parser state = {.table = table, .layout = layout, .chunk = chunk};
    const le_status status = layout->separator == LE_BLANKS
                                 ? parse_lines(&state, text, text + size, LE_BLANKS, error)
                                 : parse_lines(&state, text, text + size, layout->separator, error);
    /* The waiting rows come first, and so does a fault in them. */
    LE_TRY(number_names(&state, error));
    return status;
}
