/* Numbers as files spell them. */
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

/* For "%.*s" in a message. */
#define LE_CELL(cell) (int)MIN((cell).length, 100), (cell).text

#endif
