/* A name is a whole line, up to a tab. Under a header such as "id,label", it is the first cell. */
#include "core/input/node_list.h"

#include "core/input/banner.h"

#include <string.h>

/* Whether the first line is a header, and then its separator. */
static bool is_header(const char *line, const le_name_table *names, char *separator)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^\"?(id|names?|nodes?|node.?id|vertex|label)\"? *([,;\t]|$)",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    if (!g_regex_match(pattern, line, 0, NULL) || le_name_table_has(names, line)) return false;
    const char *const found = strpbrk(line, ",;\t");
    if (found) *separator = *found;
    return true;
}

static le_status add_name(const char *text, char separator, le_name_table *names, le_error *error)
{
    g_autofree char *copy = g_strdup_printf("%s\n%*s", text, LE_LINE_PADDING, "");
    le_line line;
    le_cut_line(copy, separator, &line);
    if (line.problem) return le_fail(error, "%s", line.problem);
    if (line.count == 0) return LE_OK;
    line.cells[0].text[line.cells[0].length] = '\0';
    le_node node = 0;
    return le_name_table_add_text(names, line.cells[0].text, &node, error);
}

le_status le_node_list_read(const char *path, const char *encoding, le_name_table *names,
                            le_error *error)
{
    g_autoptr(le_stream) stream = NULL;
    LE_TRY(le_stream_open(path, encoding, &stream, error));
    char separator = '\t';
    for (size_t number = 1;; number++) {
        size_t length = 0;
        g_autofree char *line = NULL;
        LE_TRY(le_peek_line(stream, &length, &line, error));
        if (!line) return LE_OK;
        le_stream_skip(stream, length);
        if (strlen(line) + 2 < length) return le_fail(error, "line %zu: %s", number, le_zero_byte);
        if (number == 1 && is_header(line, names, &separator)) continue;
        if (add_name(line, separator, names, error) == LE_OK) continue;
        le_error_prefix(error, "line %zu: ", number);
        return LE_FAILED;
    }
}
