#include "core/input/cell.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 400 };

/* With both marks, as in 1,234.5 and 1.234,5, the first can only group thousands. */
static bool remove_grouping(char *text)
{
    if (!g_regex_match_simple("^-?\\d{1,3}([.,])\\d{3}(\\1\\d{3})*[.,]\\d+$", text, G_REGEX_RAW, 0))
        return false;
    const char mark = *strpbrk(text, ".,");
    char *kept = text;
    for (; *text; text++)
        if (*text != mark) *kept++ = *text;
    *kept = '\0';
    return true;
}

/* Any other spelling: an exponent, many digits, a typographic minus. */
static bool parse_long_number(le_span cell, double *number, unsigned *spelling)
{
    static const char minus[] = "\xe2\x88\x92";
    if (cell.length == 0 || cell.length > LONGEST_NUMBER) return false;
    char buffer[LONGEST_NUMBER + 1], *text = buffer, *end = NULL;
    memcpy(text, cell.text, cell.length);
    text[cell.length] = '\0';
    if (g_str_has_prefix(text, minus)) *(text += strlen(minus) - 1) = '-';
    if (strchr(text, ',') && strchr(text, '.') && !remove_grouping(text)) return false;
    char *const comma = strchr(text, ',');
    if (comma) *comma = '.';
    *spelling = comma ? LE_DECIMAL_COMMA : 0;
    *number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && !strpbrk(text, "xX");
}

bool le_cell_number(le_span cell, double *number, unsigned *spelling)
{
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = cell.length > 0 && cell.text[0] == '-';
    const char *const start = cell.text + negative, *const end = cell.text + cell.length;
    if (start == end || end - start > EXACT_DIGITS)
        return parse_long_number(cell, number, spelling);
    const char *point = NULL;
    int64_t digits = 0;
    for (const char *next = start; next < end; next++) {
        if (*next >= '0' && *next <= '9')
            digits = 10 * digits + (*next - '0');
        else if ((*next == '.' || *next == ',') && !point && next > start)
            point = next;
        else
            return parse_long_number(cell, number, spelling);
    }
    /* Both operands are exact, so the quotient is rounded as strtod would. */
    const double magnitude = point ? (double)digits / powers[end - point - 1] : (double)digits;
    *number = negative ? -magnitude : magnitude;
    *spelling = point && *point == ',' ? LE_DECIMAL_COMMA : 0;
    if (point && end - point == 4 && point - start <= 3 && *start != '0')
        *spelling |= *point == ',' ? LE_GROUPED_BY_COMMA : LE_GROUPED_BY_POINT;
    return true;
}

bool le_cell_is_number(le_span cell)
{
    double number = 0;
    unsigned spelling = 0;
    return le_cell_number(cell, &number, &spelling) && isfinite(number);
}

bool le_cell_count(le_span cell, uint64_t *count)
{
    *count = 0;
    for (size_t i = 0; i < cell.length; i++) {
        const unsigned digit = (unsigned)(cell.text[i] - '0');
        if (digit > 9) return false;
        *count = *count >= UINT64_MAX / 10 ? UINT64_MAX : 10 * *count + digit;
    }
    return cell.length > 0;
}
