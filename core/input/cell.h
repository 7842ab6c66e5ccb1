/* Numbers and times as files spell them. */
#ifndef LE_CELL_H
#define LE_CELL_H

#include "core/input/line.h"

/* What a spelling shows about the file's conventions; a set of these bits. */
typedef enum {
    LE_DECIMAL_COMMA = 1,
    LE_GROUPED_BY_COMMA = 2, /* 1,234 may be a thousand or one */
    LE_GROUPED_BY_POINT = 4, /* 1.234 likewise */
} le_spelling;

/* Whether the cell is a number, with a decimal point or comma. Infinity and NaN count. */
bool le_cell_number(le_span cell, double *number, unsigned *spelling);

/* Whether the cell is a finite number. */
bool le_cell_is_number(le_span cell);

/* Whether the cell is a whole number without a sign. Huge ones become UINT64_MAX. */
bool le_cell_count(le_span cell, uint64_t *count);

/* Whether the cell is an ISO 8601 date, with or without a time of day, which may also be in the
 * cell `next` (or NULL). It gives seconds since 1970; the zone is UTC unless stated. */
bool le_cell_date(le_span cell, const le_span *next, double *seconds);

/* For "%.*s" in a message. */
#define LE_CELL(cell) (int)MIN((cell).length, 100), (cell).text

#endif
