#include "core/input/sample.h"

#include "core/input/cell.h"

#include <string.h>

enum { USUAL_CELLS = 2, SAMPLED_LINES = 100, FIRST_WINDOW = 1 << 13, LAST_WINDOW = 1 << 25 };

bool le_text_is_number(const char *text)
{
    return le_cell_is_number((le_span){(char *)text, strlen(text)});
}

static void clear_line(le_sampled_line *line)
{
    g_free(line->text);
    g_strfreev(line->cells);
}

/* A line that cannot be cut has one cell. Empty ones fill up to USUAL_CELLS. */
static char **cut(const char *text, char separator, size_t *count)
{
    g_autofree char *copy = g_malloc0(strlen(text) + 1 + LE_LINE_PADDING);
    *g_stpcpy(copy, text) = '\n';
    le_line line;
    le_cut_line(copy, separator, &line);
    *count = line.problem ? 1 : line.count;
    char **const cells = g_new0(char *, MAX(*count, USUAL_CELLS) + 1);
    for (size_t i = 0; i < MAX(*count, USUAL_CELLS); i++)
        cells[i] = i < *count ? g_strndup(line.cells[i].text, line.cells[i].length) : g_strdup("");
    return cells;
}

/* Whether the window holds enough lines. */
static bool gather(const char *bytes, size_t size, bool is_all, GArray *lines)
{
    g_array_set_size(lines, 0);
    for (size_t start = 0, number = 1; start < size && lines->len < SAMPLED_LINES; number++) {
        size_t end = start;
        while (end < size && !le_is_line_end(bytes[end]))
            end++;
        if (end + 1 >= size && !is_all) return lines->len > 0 && size > LE_MAX_LINE;
        char *const text = g_strndup(bytes + start, end - start);
        const bool is_empty = strspn(text, " \t,;\"") == end - start;
        end = MIN(size, end + 1 + (end + 1 < size && memcmp(bytes + end, "\r\n", 2) == 0));
        const le_sampled_line line = {.text = text, .number = number, .end = end};
        if (is_empty || le_is_comment_mark(*le_skip_blanks(text, LE_BLANKS)))
            g_free(text);
        else
            g_array_append_val(lines, line);
        start = end;
    }
    return is_all || lines->len == SAMPLED_LINES;
}

static bool is_plain_number(const char *text)
{
    return le_text_is_number(text) && !strchr(text, ',');
}

/* Whether the separator cuts two names from the line. It does not in "1 2<TAB>3" or "a b 0,5". */
static bool fits(const char *text, char separator)
{
    size_t count = 0, word_count = 0, first = 0;
    g_auto(GStrv) cells = cut(text, separator, &count);
    while (first < count && !*cells[first])
        first++;
    if (count < first + 2 || (separator == '\t' && !*cells[first + 1])) return false;
    if (!strchr(cells[first], ' ') && !strchr(cells[first + 1], ' ')) return true;
    g_auto(GStrv) words = cut(text, LE_BLANKS, &word_count);
    if (is_plain_number(words[0]) && is_plain_number(words[1])) return false;
    if (separator != ',' || strchr(words[0], ',') || strchr(words[1], ',')) return true;
    return word_count > 2 ? !le_text_is_number(words[2]) : !strstr(text, " {");
}

/* Whether blanks cut every line into as many cells, as when spaces and tabs are mixed. */
static bool blanks_cut_evenly(const le_sample *sample)
{
    size_t width = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t count = 0;
        g_strfreev(cut(sample->lines[i].text, LE_BLANKS, &count));
        if (i > 0 && count != width) return false;
        width = count;
    }
    return width >= 2;
}

/* The separator that fits most of the last lines, since titles may precede them. */
static char choose_separator(const le_sample *sample)
{
    char best = LE_BLANKS;
    size_t most = 0;
    const size_t first = sample->count / 2;
    for (const char *separator = "\t;,|"; *separator; separator++) {
        size_t fitting = 0;
        for (size_t i = 0; i < sample->count; i++) {
            const char *const text = sample->lines[i].text;
            if (strchr(text, *separator) && fits(text, *separator)) fitting += i < first ? 1 : 2;
        }
        const size_t all = 2 * sample->count - first;
        if (fitting <= most || 2 * fitting <= all) continue;
        if (fitting < all && (*separator == '\t' || *separator == '|') && blanks_cut_evenly(sample))
            continue;
        if (*separator == '|' && (most > 0 || blanks_cut_evenly(sample))) continue;
        /* Names and decimals may hold commas, and a title may too, so a narrow lead is none. */
        if (most > 0 && 4 * most >= 3 * all) continue;
        best = *separator;
        most = fitting;
    }
    return best;
}

le_status le_sample_take(le_stream *stream, le_sample *sample, le_error *error)
{
    sample->array = g_array_new(false, false, sizeof(le_sampled_line));
    g_array_set_clear_func(sample->array, (GDestroyNotify)clear_line);
    for (size_t window = FIRST_WINDOW;; window *= 4) {
        const char *bytes = NULL;
        size_t size = 0;
        LE_TRY(le_stream_peek(stream, window, &bytes, &size, error));
        if (memchr(bytes, 0, MIN(size, FIRST_WINDOW)))
            return le_fail(error,
                           "this is not plain text, as it holds zero bytes; if it is UTF-16, "
                           "say --encoding UTF-16");
        if (gather(bytes, size, size < window, sample->array)) break;
        if (window >= LAST_WINDOW)
            return le_fail(error, "no row ends in the first %d MB; a line's limit is %d bytes",
                           LAST_WINDOW >> 20, LE_MAX_LINE);
    }
    sample->lines = (le_sampled_line *)sample->array->data;
    sample->count = sample->array->len;
    sample->separator = choose_separator(sample);
    for (size_t i = 0; i < sample->count; i++)
        sample->lines[i].cells =
            cut(sample->lines[i].text, sample->separator, &sample->lines[i].count);
    return LE_OK;
}

void le_sample_clear(le_sample *sample)
{
    g_clear_pointer(&sample->array, g_array_unref);
}
