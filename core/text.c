#include "core/text.h"

#include "core/random.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool le_parse_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

le_number_text le_format_number(double number)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    /* Formatting costs more than scoring does, and scores recur. */
    enum { REMEMBERED_BITS = 11 };
    static _Thread_local struct {
        uint64_t bits;
        le_number_text result;
    } remembered[1 << REMEMBERED_BITS];
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    const size_t place = le_random(0, bits) >> (64 - REMEMBERED_BITS);
    le_number_text *const result = &remembered[place].result;
    if (remembered[place].bits == bits && *result->text) return *result;
    remembered[place].bits = bits;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(result->text, sizeof result->text, formats[i], number);
        if (g_ascii_strtod(result->text, NULL) == number) break;
    }
    return *result;
}

enum { LONGEST_COMPARED = 64 };

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= LONGEST_COMPARED; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            const size_t insert = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replace, insert);
        }
    }
    return row[length];
}

const char *le_nearest_name(const char *name, const char *const *valid)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *valid; valid++) {
        /* An abbreviation is nearer than its many missing letters suggest. */
        const size_t distance = g_str_has_prefix(*valid, name) ? 1 : edit_distance(name, *valid);
        if (distance < least) {
            least = distance;
            nearest = *valid;
        }
    }
    return nearest;
}

le_status le_unknown_name(const char *kind, const char *name, const char *const *valid,
                          le_error *error)
{
    const char *const nearest = le_nearest_name(name, valid);
    if (!nearest) return le_misuse(error, "unknown %s '%.200s'", kind, name);
    return le_misuse(error, "unknown %s '%.200s'; did you mean '%s'?", kind, name, nearest);
}
