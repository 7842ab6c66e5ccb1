/* Spellings that are fine alone, but not together in one file. */
#ifndef LE_SIGHTS_H
#define LE_SIGHTS_H

#include "core/status.h"

#include <stddef.h>

typedef enum {
    LE_SEEN_DECIMAL_COMMA,
    LE_SEEN_GROUPED_BY_POINT,
    LE_SEEN_DATE,
    LE_SEEN_EPOCH,
    LE_SEEN_PLAIN_DATE, /* these four as in le_date_kind */
    LE_SEEN_DAY_FIRST,
    LE_SEEN_MONTH_FIRST,
    LE_SEEN_EITHER_FIRST,
    LE_SEEN_MARKED_COMMENT, /* "#a b" */
    LE_SEEN_MARKED_NAME,    /* "a #b" */
    LE_SIGHTS,
} le_sight;

/* `seen` has the first line of each sight, or 0. */
le_status le_check_sights(const size_t *seen, le_error *error);

#endif
