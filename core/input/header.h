/* The words that name columns, in a header or in --columns. */
#ifndef LE_HEADER_H
#define LE_HEADER_H

#include "core/input/layout.h"

/* Sets each role's column from a header's words, or to LE_NO_COLUMN. True if they name both ends
 * of a link. *numbered says that they do so as "node1 node2" does, which might be nodes too. */
bool le_header_columns(char *const *words, size_t *columns, bool *numbered);

/* Reads the text of --columns. */
le_status le_columns_parse(const char *text, size_t *columns, le_error *error);

#endif
