#include "core/input/banner.h"

#include "core/input/cell.h"

#include <inttypes.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { SIZES = 3, BANNER_WORDS = 5, FIRST_WINDOW = 256 };

le_status le_peek_line(le_stream *stream, size_t *offset, char **line, le_error *error)
{
    for (size_t window = FIRST_WINDOW; window <= 4 * LE_MAX_LINE; window *= 4) {
        const char *bytes = NULL;
        size_t size = 0, end = *offset;
        LE_TRY(le_stream_peek(stream, *offset + window, &bytes, &size, error));
        while (end < size && !le_is_line_end(bytes[end]))
            end++;
        if (end + 1 >= size && size == *offset + window) continue;
        *line = *offset < size ? g_strndup(bytes + *offset, end - *offset) : NULL;
        *offset = MIN(size, end + 1 + (end + 1 < size && memcmp(bytes + end, "\r\n", 2) == 0));
        return LE_OK;
    }
    return le_fail(error, "a line is longer than the limit of %d bytes", LE_MAX_LINE);
}

/* The words of a line in lower case, without comment marks; at least BANNER_WORDS, some empty. */
static char **words_of(const char *line, size_t *count)
{
    g_autofree char *lower = g_ascii_strdown(line ? line : "", -1);
    g_auto(GStrv) pieces = g_strsplit_set(lower, "% \t,;", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    *count = 0;
    for (char **piece = pieces; *piece; piece++) {
        if (**piece) g_strv_builder_add(words, *piece);
        *count += **piece != '\0';
    }
    for (size_t i = *count; i < BANNER_WORDS; i++)
        g_strv_builder_add(words, "");
    return g_strv_builder_end(words);
}

/* Whether the line holds three whole numbers and no more. */
static bool read_sizes(const char *line, uint64_t *sizes)
{
    size_t count = 0;
    g_auto(GStrv) words = words_of(line, &count);
    bool valid = count == SIZES;
    for (size_t i = 0; valid && i < SIZES; i++)
        valid = le_cell_count((le_span){words[i], strlen(words[i])}, &sizes[i]);
    return valid;
}

static le_status wrong_count(uint64_t declared, size_t found, le_error *error)
{
    return le_fail(error,
                   "the header declares %" PRIu64 " entries, but there are %zu; the file is %s",
                   declared, found, found < declared ? "truncated" : "damaged");
}

/* Passes the comments and the size line. Network Repository's files have a banner with one '%',
 * and some of them give the size in a comment alone. */
static le_status read_matrix_size(le_stream *stream, bool is_standard, uint64_t *sizes,
                                  size_t *lines, le_error *error)
{
    bool in_comment = false;
    for (;; ++*lines) {
        size_t length = 0;
        g_autofree char *line = NULL;
        LE_TRY(le_peek_line(stream, &length, &line, error));
        uint64_t found[SIZES] = {0};
        const bool has_sizes = read_sizes(line, found);
        if (line && (!*g_strstrip(line) || *line == '%')) {
            if (has_sizes && !in_comment) memcpy(sizes, found, sizeof found);
            in_comment |= has_sizes;
            le_stream_skip(stream, length);
            continue;
        }
        const bool repeats_comment = found[0] == found[1] && found[0] == sizes[1];
        if (has_sizes && (is_standard || !in_comment || repeats_comment)) {
            memcpy(sizes, found, sizeof found);
            le_stream_skip(stream, length);
            ++*lines;
            return LE_OK;
        }
        if (!in_comment)
            return le_fail(error, "line %zu: expected the matrix's size: rows, columns, entries",
                           *lines + 1);
        if (sizes[0] != sizes[1] && sizes[1] == sizes[2]) { /* in KONECT's order */
            sizes[2] = sizes[0];
            sizes[0] = sizes[1];
        }
        return LE_OK;
    }
}

static le_status check_matrix_kind(char *const *words, const le_table *table, le_error *error)
{
    if (!g_str_equal(words[1], "matrix") || !g_str_equal(words[2], "coordinate"))
        return le_fail(error, "line 1: only a sparse 'matrix coordinate' file is a graph");
    if (!g_strv_contains(WORDS("pattern", "integer", "real", "double"), words[3]))
        return le_fail(error, "line 1: the entries must be pattern, integer or real, not '%.40s'",
                       words[3]);
    if (!g_strv_contains(WORDS("general", "symmetric"), words[4]))
        return le_fail(error, "line 1: the matrix must be general or symmetric, not '%.40s'",
                       words[4]);
    if (table->columns && !table->needs_time)
        return le_misuse(error, "--columns does not apply to a Matrix Market file");
    return LE_OK;
}

le_status le_matrix_market_read(le_stream *stream, const le_table *table, le_listing *listing,
                                le_error *error)
{
    size_t length = 0, count = 0;
    g_autofree char *banner = NULL;
    LE_TRY(le_peek_line(stream, &length, &banner, error));
    g_auto(GStrv) words = words_of(banner, &count);
    LE_TRY(check_matrix_kind(words, table, error));
    le_table entries = *table;
    uint64_t sizes[SIZES] = {0};
    LE_TRY(read_matrix_size(stream, strstr(banner, "%%"), sizes, &entries.lines_before, error));
    if (sizes[0] != sizes[1])
        return le_fail(error,
                       "the matrix is rectangular (%" PRIu64 " by %" PRIu64 "), so its rows and "
                       "columns are not the same nodes; only a square one is a graph",
                       sizes[0], sizes[1]);
    if (sizes[0] == 0) return le_fail(error, "the matrix is empty");
    LE_TRY(le_check_size(sizes[0], sizes[2], error));

    entries.indices = sizes[0];
    g_autoptr(GString) skipped = g_string_new(NULL);
    LE_TRY(le_table_read(&listing->pool, stream, &entries, &listing->rows, skipped, error));
    if (skipped->len)
        return le_fail(error, "text stands between the matrix's size and its entries");
    if (listing->rows.count != sizes[2]) return wrong_count(sizes[2], listing->rows.count, error);
    listing->symmetric = g_str_equal(words[4], "symmetric");
    listing->directed = !listing->symmetric;
    listing->format = g_strdup("Matrix Market");
    return le_name_table_add_range(table->names, 1, (uint32_t)sizes[0], error);
}

static bool is_konect_banner(const char *line, char *const *words, size_t count)
{
    return line && line[0] == '%' && count <= 2 &&
           g_strv_contains(WORDS("sym", "asym", "bip", "undirected", "directed", "bipartite"),
                           words[0]) &&
           (count == 1 || g_str_has_suffix(words[1], "weighted") ||
            g_str_has_suffix(words[1], "signed") ||
            g_strv_contains(WORDS("positive", "dynamic"), words[1]));
}

/* KONECT numbers its nodes from 1. A copy with other names declares none. */
static le_status declare_nodes(le_name_table *names, uint64_t count, le_error *error)
{
    const le_node named = le_name_table_size(names);
    if (named >= count) return LE_OK;
    LE_TRY(le_check_size(count, 0, error));
    le_node numbered = 0;
    char text[16] = {0};
    for (uint32_t i = 1; i <= count && numbered < named; i++)
        numbered += le_name_table_has(names, le_digits(text + sizeof text - 1, i));
    if (numbered < named) return LE_OK;
    return le_name_table_add_range(names, 1, (uint32_t)count, error);
}

le_status le_edge_list_read(le_stream *stream, const le_table *table, le_listing *listing,
                            le_error *error)
{
    size_t offset = 0, count = 0;
    g_autofree char *first = NULL, *second = NULL;
    LE_TRY(le_peek_line(stream, &offset, &first, error));
    g_auto(GStrv) words = words_of(first, &count);
    const bool is_konect = is_konect_banner(first, words, count);
    if (is_konect && g_str_has_prefix(words[0], "bip"))
        return le_fail(error, "the graph is bipartite: its two columns number different kinds of "
                              "node, and link prediction here needs one kind");
    if (is_konect) LE_TRY(le_peek_line(stream, &offset, &second, error));
    uint64_t sizes[SIZES] = {0}; /* rows, nodes, nodes */
    const bool has_sizes = second && second[0] == '%' && read_sizes(second, sizes);
    if (has_sizes) LE_TRY(le_check_size(MAX(sizes[1], sizes[2]), 0, error));

    g_autoptr(GString) format = g_string_new(is_konect ? "KONECT" : "edge list");
    le_table links = *table;
    links.may_spare_numerals = true;
    LE_TRY(le_table_read(&listing->pool, stream, &links, &listing->rows, format, error));
    listing->directed = is_konect && g_strv_contains(WORDS("asym", "directed"), words[0]);
    listing->format = g_strdup(format->str);
    if (!has_sizes) return LE_OK;
    if (listing->rows.count < sizes[0]) return wrong_count(sizes[0], listing->rows.count, error);
    return declare_nodes(table->names, MAX(sizes[1], sizes[2]), error);
}
