/* A line is taken for a header or a title only on evidence: its words name the columns, or it is
 * text above columns of numbers. A line with a name that other rows have too is a link. */
#include "core/input/layout.h"

#include "core/input/header.h"
#include "core/input/sample.h"

#include <string.h>

enum { MAX_TITLES = 20 };

typedef struct {
    le_sample sample;
    const le_name_table *known;
    size_t columns[LE_ROLES]; /* without a header's help */
} evidence;

static const char *cell(const evidence *seen, size_t line, size_t column)
{
    const le_sampled_line *const row = &seen->sample.lines[line];
    return column < row->count ? row->cells[column] : "";
}

static bool is_numeric(const evidence *seen, size_t line, const size_t *columns)
{
    return le_text_is_number(cell(seen, line, columns[LE_SOURCE])) &&
           le_text_is_number(cell(seen, line, columns[LE_TARGET]));
}

/* Whether a later line, other than a copy of this one, has the name. */
static bool recurs(const evidence *seen, size_t line, const size_t *columns, le_role role)
{
    const char *const name = cell(seen, line, columns[role]);
    if (!*name) return false;
    for (size_t i = line + 1; i < seen->sample.count; i++) {
        if (g_str_equal(seen->sample.lines[i].text, seen->sample.lines[line].text)) continue;
        if (g_str_equal(name, cell(seen, i, columns[LE_SOURCE])) ||
            g_str_equal(name, cell(seen, i, columns[LE_TARGET])))
            return true;
    }
    return le_name_table_has(seen->known, name);
}

static bool has_node(const evidence *seen, size_t line, const size_t *columns)
{
    return recurs(seen, line, columns, LE_SOURCE) || recurs(seen, line, columns, LE_TARGET);
}

/* As a link, and unlike "Table 1", it is as wide as the rows and begins with a node. */
static bool looks_like_link(const evidence *seen, size_t line, const size_t *columns)
{
    if (is_numeric(seen, line, columns)) return true;
    const size_t width = seen->sample.lines[seen->sample.count - 1].count;
    return seen->sample.lines[line].count == width &&
           (recurs(seen, line, columns, LE_SOURCE) ||
            (recurs(seen, line, columns, LE_TARGET) &&
             !le_text_is_number(cell(seen, line, columns[LE_TARGET]))));
}

/* Whether "node1 node2" or "u v" stands above names of its own kind. */
static bool is_like_next(const evidence *seen, size_t line, const size_t *columns)
{
    if (line + 1 == seen->sample.count) return true;
    const char *const word = cell(seen, line, columns[LE_SOURCE]);
    const char *const next = cell(seen, line + 1, columns[LE_SOURCE]);
    if (strlen(word) == 1) return strlen(next) == 1 && g_ascii_isalpha(*next);
    return strncmp(word, next, strlen(word) - 1) == 0;
}

static bool is_named_header(const evidence *seen, size_t line, size_t *columns)
{
    const char *const text = seen->sample.lines[line].text;
    bool numbered = false;
    if (!text[strspn(text, "0123456789 \t,;")] ||
        !le_header_columns(seen->sample.lines[line].cells, columns, &numbered))
        return false;
    /* "Links from Jan to May" is a title. */
    if (line + 1 < seen->sample.count && seen->sample.separator == LE_BLANKS &&
        seen->sample.lines[line].count > seen->sample.lines[seen->sample.count - 1].count + 1)
        return false;
    const char *const source = cell(seen, line, columns[LE_SOURCE]);
    const char *const target = cell(seen, line, columns[LE_TARGET]);
    if (le_name_table_has(seen->known, source) && le_name_table_has(seen->known, target))
        return false;
    /* "start end 3" is a link. */
    if (le_text_is_number(cell(seen, line, seen->columns[LE_VALUE]))) return false;
    if (numbered) return !has_node(seen, line, columns) && !is_like_next(seen, line, columns);
    return line == 0 || !has_node(seen, line, columns);
}

static bool is_text(const evidence *seen, size_t line, size_t column)
{
    const char *const text = cell(seen, line, column);
    return *text && !le_text_is_number(text) && !g_ascii_isdigit(*text);
}

/* Whether the lines from `first` on, which outnumber those above, have only numbers there. */
static bool has_numbers_from(const evidence *seen, size_t first, size_t column)
{
    for (size_t i = first; i < seen->sample.count; i++)
        if (!le_text_is_number(cell(seen, i, column))) return false;
    return seen->sample.count > 2 * first;
}

/* Units, or a header's second line, would pass for a link between two more nodes. */
static le_status check_below_header(const evidence *seen, size_t header, const size_t *columns,
                                    le_error *error)
{
    const le_sampled_line *const lines = seen->sample.lines;
    const size_t next = header + 1;
    if (next == seen->sample.count || g_str_equal(lines[next].text, lines[header].text) ||
        has_node(seen, next, columns))
        return LE_OK;
    for (le_role role = LE_SOURCE; role <= LE_TARGET; role++)
        if (!is_text(seen, next, columns[role]) || !has_numbers_from(seen, next + 1, columns[role]))
            return LE_OK;
    return le_fail(error,
                   "line %zu: text stands between the header and rows of numbers; put '#' before "
                   "it, or move it further down if it is a link",
                   lines[next].number);
}

/* Text above numbers, whatever its words. */
static bool is_other_header(const evidence *seen, size_t line)
{
    const size_t *const columns = seen->columns;
    const size_t source = columns[LE_SOURCE], target = columns[LE_TARGET];
    if (!is_text(seen, line, source) || has_node(seen, line, columns)) return false;
    const bool alone = !*cell(seen, line, target);
    if (!alone && !is_text(seen, line, target)) return false;
    if (has_numbers_from(seen, line + 1, source) && has_numbers_from(seen, line + 1, target))
        return true;
    size_t named[LE_ROLES];
    bool numbered = false;
    le_header_columns(seen->sample.lines[line].cells, named, &numbered);
    const size_t third = MAX(source, target) + 1;
    return (named[LE_VALUE] != LE_NO_COLUMN && has_numbers_from(seen, line + 1, named[LE_VALUE])) ||
           named[LE_VALUE] == third || named[LE_TIME] == third ||
           (is_text(seen, line, third) && seen->sample.separator != LE_BLANKS &&
            has_numbers_from(seen, line + 1, third));
}

/* A header's words pick the columns. Where they name none, the usual place holds. */
static le_status take_columns(const evidence *seen, size_t line, le_layout *layout, le_error *error)
{
    size_t named[LE_ROLES];
    bool numbered = false;
    if (!le_header_columns(seen->sample.lines[line].cells, named, &numbered))
        memcpy(named, seen->columns, 2 * sizeof *named);
    for (le_role role = LE_VALUE; role < LE_ROLES; role++)
        if (named[role] == named[LE_SOURCE] || named[role] == named[LE_TARGET])
            return le_fail(error,
                           "line %zu: the header has '%.100s' where a node's column should be; "
                           "call two columns source and target, or pick them with --columns",
                           seen->sample.lines[line].number, cell(seen, line, named[role]));
    const size_t next = MAX(named[LE_SOURCE], named[LE_TARGET]) + 1;
    if (named[LE_VALUE] == LE_NO_COLUMN && named[LE_TIME] != next) named[LE_VALUE] = next;
    if (named[LE_TIME] == LE_NO_COLUMN && named[LE_VALUE] == next) named[LE_TIME] = next + 1;
    memcpy(layout->columns, named, sizeof named);
    return LE_OK;
}

/* The header's line, or the sample's size. */
static le_status find_header(const evidence *seen, size_t *header, bool *named, le_error *error)
{
    const size_t count = seen->sample.count;
    size_t columns[LE_ROLES];
    for (*header = 0; *header < count && !is_named_header(seen, *header, columns);)
        ++*header;
    *named = *header < count;
    for (size_t i = 0; *named && i < *header; i++)
        if (i >= MAX_TITLES || looks_like_link(seen, i, columns))
            return le_fail(error,
                           "line %zu looks like a header, but line %zu above it like a link; put "
                           "the header first, and '#' before a title",
                           seen->sample.lines[*header].number, seen->sample.lines[i].number);
    for (size_t i = 0; !*named && i < MIN(count, MAX_TITLES); i++) {
        if (looks_like_link(seen, i, seen->columns)) break;
        if (is_other_header(seen, i)) *header = i;
    }
    return LE_OK;
}

/* A spreadsheet's table need not start in the first column. */
static size_t empty_columns(const evidence *seen)
{
    size_t empty = seen->sample.count ? LE_MAX_COLUMNS : 0;
    for (size_t i = 0; i < seen->sample.count; i++) {
        size_t column = 0;
        while (column < empty && !*cell(seen, i, column))
            column++;
        empty = column;
    }
    return empty;
}

static bool has_mostly_numerals(const evidence *seen)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->sample.count; i++) {
        const char *const name = cell(seen, i, seen->columns[i % 2 ? LE_SOURCE : LE_TARGET]);
        const size_t digits = strspn(name, "0123456789");
        count += !name[digits] && le_digits_are_numeral(name, digits);
    }
    return 4 * count >= 3 * seen->sample.count;
}

bool le_comment_may_be_row(const char *line, char separator)
{
    while (le_is_blank(*line))
        line++;
    if (!le_is_comment_mark(line[0]) || le_is_blank(line[1]) || line[1] == line[0]) return false;
    for (; !le_is_line_end(*line); line++)
        if (*line == separator || (separator == LE_BLANKS && *line == '\t')) return true;
    return false;
}

le_status le_layout_find(le_stream *stream, const char *columns, bool optional,
                         const le_name_table *known, le_layout *layout, le_error *error)
{
    g_auto(le_sample) sample = {0};
    evidence seen = {.known = known};
    if (columns) LE_TRY(le_columns_parse(columns, seen.columns, error));
    LE_TRY(le_sample_take(stream, &sample, error));
    seen.sample = sample;
    if (optional && sample.count > 0 &&
        MAX(seen.columns[LE_SOURCE], seen.columns[LE_TARGET]) >=
            sample.lines[sample.count - 1].count)
        columns = NULL;
    for (le_role role = 0; !columns && role < LE_ROLES; role++)
        seen.columns[role] = empty_columns(&seen) + role;
    *layout = (le_layout){.separator = sample.separator, .chosen = columns};
    memcpy(layout->columns, seen.columns, sizeof seen.columns);
    if (sample.count == 0) return LE_OK;
    layout->has_numerals = has_mostly_numerals(&seen);

    size_t header = 0;
    bool named = false;
    LE_TRY(find_header(&seen, &header, &named, error));
    if (header == sample.count) {
        layout->width = sample.lines[0].count;
        layout->text_after_names = is_text(&seen, 0, seen.columns[LE_VALUE]);
        return LE_OK;
    }
    const le_sampled_line *const line = &sample.lines[header];
    const size_t below = sample.lines[MIN(header + 1, sample.count - 1)].count;
    const bool is_title = !named && line->count != below;
    layout->titles = header + is_title;
    layout->width = is_title ? below : line->count;
    if (!is_title) {
        layout->header_at = line->number;
        if (!columns) LE_TRY(take_columns(&seen, header, layout, error));
        LE_TRY(check_below_header(&seen, header, layout->columns, error));
        /* A date and its time of day fill two cells under one word. */
        if (layout->separator == LE_BLANKS) layout->width = MAX(layout->width, below);
        for (le_role role = LE_SOURCE; role <= LE_TARGET; role++)
            layout->header[role] = g_strdup(cell(&seen, header, layout->columns[role]));
    }
    layout->lines = line->number;
    le_stream_skip(stream, line->end);
    return LE_OK;
}

void le_layout_clear(le_layout *layout)
{
    g_free(layout->header[0]);
    g_free(layout->header[1]);
}
