/* The first row that names a node settles the separator and, without a line of counts, the number
 * of dimensions. Text above it is passed over. */
#include "core/outside/vectors.h"

#include "core/input/banner.h"
#include "core/input/cell.h"

#include <math.h>
#include <string.h>

/* Sums of squares then stay finite. */
#define LARGEST_ENTRY 1e150

#define BLANKS " \t"

typedef struct {
    le_pool *pool;
    const le_names *names;
    le_vectors *vectors;
    const char *separators; /* that end a name; NULL until the first row */
    bool has_counts;
    uint64_t announced, rows;

    /* The current line. */
    GString *name;
    double *numbers;
    size_t count;
    le_span fault; /* the first cell that is no number; else empty */
} reader;

static char *cut_name(char *text, const char *separators, GString *name)
{
    g_string_truncate(name, 0);
    text += strspn(text, " ");
    if (*text != '"') {
        const size_t length = strcspn(text, separators);
        g_string_append_len(name, text, (gssize)length);
        g_string_truncate(name, strlen(g_strchomp(name->str)));
        return text + length;
    }
    for (text++; *text && (text[0] != '"' || text[1] == '"'); text++) {
        text += *text == '"';
        g_string_append_c(name, *text);
    }
    return text + (*text != '\0');
}

static void cut_row(reader *self, char *text, const char *separators)
{
    const int mark = strchr(BLANKS, *separators) ? ' ' : *separators;
    self->count = 0;
    self->fault = (le_span){0};
    for (text = cut_name(text, separators, self->name); self->count <= LE_MOST_DIMENSIONS;) {
        while (le_is_blank(*text) || *text == mark || *text == '"')
            text++;
        le_span cell = {text, 0};
        while (*text && !le_is_blank(*text) && *text != mark && *text != '"')
            text++;
        cell.length = (size_t)(text - cell.text);
        if (cell.length == 0) return;
        unsigned spelling = 0;
        double *const number = &self->numbers[self->count++];
        if (le_cell_number(cell, number, &spelling) && fabs(*number) <= LARGEST_ENTRY) continue;
        self->fault = cell;
        return;
    }
}

static le_status set_dimensions(reader *self, double dimensions, le_error *error)
{
    if (dimensions < 1 || dimensions > LE_MOST_DIMENSIONS)
        return le_fail(error, "vectors may have 1 to %d dimensions", LE_MOST_DIMENSIONS);
    le_vectors *const vectors = self->vectors;
    vectors->dimensions = (size_t)dimensions;
    vectors->stride =
        (vectors->dimensions + LE_VECTOR_PADDING - 1) / LE_VECTOR_PADDING * LE_VECTOR_PADDING;
    vectors->values = le_new(self->pool, double, self->names->count * vectors->stride);
    vectors->has_vector = le_new(self->pool, bool, self->names->count);
    return self->pool->failed ? le_out_of_memory(error) : LE_OK;
}

static le_status add_row(reader *self, le_error *error)
{
    le_vectors *const vectors = self->vectors;
    const char *const name = self->name->str;
    const le_node node = le_names_find(self->names, name);
    if (node == LE_NO_NODE && (le_is_comment_mark(*name) || (!*name && self->count == 0)))
        return LE_OK;
    self->rows++;
    if (node == LE_NO_NODE && strcmp(name, "</s>") == 0) return LE_OK; /* word2vec's own */
    if (node == LE_NO_NODE) return le_fail(error, "'%.200s' is not a node of the graph", name);
    if (self->fault.length)
        return le_fail(error, "the vector of '%.200s' holds '%.*s', which is not a number up to %g",
                       name, LE_CELL(self->fault), LARGEST_ENTRY);
    if (!vectors->values) LE_TRY(set_dimensions(self, (double)self->count, error));
    if (self->count != vectors->dimensions)
        return le_fail(error, "the vector of '%.200s' has %zu dimensions, not %zu", name,
                       self->count, vectors->dimensions);

    double *const vector = vectors->values + node * vectors->stride;
    for (size_t i = 0; i < self->count; i++) {
        if (vectors->has_vector[node] && vector[i] != self->numbers[i])
            return le_fail(error, "'%.200s' has two different vectors", name);
        vector[i] = self->numbers[i];
    }
    vectors->count += !vectors->has_vector[node];
    vectors->has_vector[node] = true;
    return LE_OK;
}

/* Whether the numbers are 0 1 2 ... or 1 2 3 ..., as over a data frame's columns. */
static bool numbers_columns(const reader *self)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->numbers[i] != (double)i + (self->numbers[0] == 1)) return false;
    return true;
}

static le_status read_opening(reader *self, char *line, le_error *error)
{
    static const char *const kinds[] = {"\t", BLANKS, ";", ","};
    const char *suspect = NULL; /* makes it a row, but a faulty one */
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        cut_row(self, line, kinds[i]);
        const bool known = le_names_find(self->names, self->name->str) != LE_NO_NODE;
        const bool numeric = self->count > 0 && !self->fault.length;
        if (numeric && self->count == 1 && !self->has_counts &&
            self->numbers[0] == floor(self->numbers[0]) &&
            le_cell_count((le_span){self->name->str, self->name->len}, &self->announced)) {
            self->has_counts = true;
            return set_dimensions(self, self->numbers[0], error);
        }
        if (known && numeric) {
            self->separators = kinds[i];
            return add_row(self, error);
        }
        if (!suspect && (known || (numeric && (self->has_counts || !numbers_columns(self)))))
            suspect = kinds[i];
    }
    if (!suspect) return LE_OK;
    cut_row(self, line, suspect);
    return add_row(self, error);
}

static le_status read_line(reader *self, le_stream *stream, bool *ended, le_error *error)
{
    size_t length = 0;
    g_autofree char *line = NULL;
    LE_TRY(le_peek_line(stream, &length, &line, error));
    *ended = !line;
    if (!line) return LE_OK;
    le_stream_skip(stream, length);
    if (strlen(line) + 2 < length)
        return le_fail(error, "%s; if it is word2vec's binary format, save it as text",
                       le_zero_byte);
    if (!self->separators) return read_opening(self, line, error);
    cut_row(self, line, self->separators);
    return add_row(self, error);
}

static le_status read_file(reader *self, const char *path, const char *encoding, le_error *error)
{
    g_autoptr(le_stream) stream = NULL;
    LE_TRY(le_stream_open(path, encoding, &stream, error));
    bool ended = false;
    for (size_t number = 1; !ended; number++) {
        if (read_line(self, stream, &ended, error) == LE_OK) continue;
        le_error_prefix(error, "line %zu: ", number);
        return LE_FAILED;
    }
    if (self->vectors->count == 0)
        return le_fail(error, "there is no vector of any node; rows are 'name x1 x2 ...'");
    if (self->has_counts && self->rows != self->announced)
        return le_fail(error, "the file announces %zu vectors but has %zu; is it cut short?",
                       (size_t)self->announced, (size_t)self->rows);
    return LE_OK;
}

le_status le_vectors_read(le_pool *pool, const char *path, const le_names *names,
                          const char *encoding, le_vectors *vectors, le_error *error)
{
    *vectors = (le_vectors){0};
    g_autoptr(GString) name = g_string_new(NULL);
    g_autofree double *numbers = g_new(double, LE_MOST_DIMENSIONS + 1);
    reader self = {
        .pool = pool, .names = names, .vectors = vectors, .name = name, .numbers = numbers};
    return le_in_file(path, read_file(&self, path, encoding, error), error);
}
