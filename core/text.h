/* Numbers and names as users type and read them. */
#ifndef LE_TEXT_H
#define LE_TEXT_H

#include "core/status.h"

/* Whether all of the text is one finite number. */
bool le_parse_number(const char *text, double *number);

typedef struct {
    char text[40];
} le_number_text;

/* The fewest digits that read back as the same double. */
le_number_text le_format_number(double number);

/* The entry of a NULL-terminated list that is nearest to a mistyped name; NULL if it is empty. */
const char *le_nearest_name(const char *name, const char *const *valid);

/* LE_USAGE with "unknown KIND 'name'; did you mean 'nearest'?". */
le_status le_unknown_name(const char *kind, const char *name, const char *const *valid,
                          le_error *error);

#endif
