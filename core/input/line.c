#include "core/input/line.h"

const char le_zero_byte[] =
    "the line holds a zero byte; if the file is UTF-16 text, say --encoding UTF-16";

char *le_line_end(char *text)
{
    while (!le_is_line_end(*text))
        text++;
    return text;
}

static bool ends_cell(char byte, char separator)
{
    return byte == separator || le_is_line_end(byte) || (separator == LE_BLANKS && byte == '\t');
}

/* As in RFC 4180, a doubled quote stands for one. */
static char *cut_quoted(char *text, char separator, le_span *cell, const char **problem)
{
    char *const start = text + 1;
    text = le_scan(start, '"');
    *cell = (le_span){start, (size_t)(text - start)};
    for (; text[0] != '"' || text[1] == '"'; text++) {
        if (le_is_line_end(*text)) {
            *problem = "a quote is not closed on its line";
            return text;
        }
        if (*text == '\0') *problem = le_zero_byte;
        text += *text == '"';
        cell->text[cell->length++] = *text;
    }
    cell->text[cell->length] = '"';
    text++;
    if (separator != LE_BLANKS) text = le_skip_blanks(text, separator);
    if (ends_cell(*text, separator)) return text;
    *problem = "text follows a closing quote; write a quote inside a name as \"\"";
    return le_line_end(text);
}

char *le_cut_odd_cell(char *text, char separator, le_span *cell, const char **problem)
{
    if (*text == '"') return cut_quoted(text, separator, cell, problem);
    char *end = text;
    for (; !ends_cell(*end, separator); end++)
        if (*end == '\0') *problem = le_zero_byte;
    *cell = (le_span){text, (size_t)(end - text)};
    while (cell->length > 0 && le_is_blank(text[cell->length - 1]))
        cell->length--;
    return end;
}
