/* Dates as files spell them. */
#ifndef LE_DATE_H
#define LE_DATE_H

#include "core/input/line.h"

typedef enum {
    LE_NO_DATE,
    LE_PLAIN_DATE,   /* 2024-01-31, 31.01.2024, 31 Jan 2024 */
    LE_DAY_FIRST,    /* 31/01/2024 */
    LE_MONTH_FIRST,  /* 01/31/2024 */
    LE_EITHER_FIRST, /* 01/02/2024, which is read with the day first */
    LE_BOTH_ALIKE,   /* 02/02/2024 */
} le_date_kind;

/* Reads a date, with or without a time of day, that begins in the first cell and may go on in the
 * others. Gives seconds since 1970; the zone is UTC unless stated. */
le_date_kind le_date_read(const le_span *cells, size_t count, double *seconds);

bool le_is_month_name(le_span word);

/* What a date of LE_EITHER_FIRST is with the month first. One of LE_MONTH_FIRST stays. */
double le_date_month_first(double seconds);

#endif
