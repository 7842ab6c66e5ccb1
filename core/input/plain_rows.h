/* The quick way through the usual edge list. A plain row is two numerals, and perhaps more whole
 * numbers, with single separators; it needs none of the parser's checks. */
#ifndef LE_PLAIN_ROWS_H
#define LE_PLAIN_ROWS_H

#include "core/input/layout.h"

/* Appends the rows up to the first line that is not plain, and returns that line. The text is a
 * chunk's, with a zero byte at `end`. */
char *le_take_plain_rows(const le_layout *layout, char *text, const char *end, le_rows *rows);

#endif
