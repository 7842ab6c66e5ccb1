/* Edge lists under a banner that declares their direction and size: Matrix Market and KONECT. */
#ifndef LE_BANNER_H
#define LE_BANNER_H

#include "core/input/format.h"

le_status le_matrix_market_read(le_stream *stream, const le_table *table, le_listing *listing,
                                le_error *error);

/* Reads an edge list, with KONECT's banner or without. */
le_status le_edge_list_read(le_stream *stream, const le_table *table, le_listing *listing,
                            le_error *error);

/* Shows the line at *offset, without its end, and moves *offset past it. NULL at the end. */
le_status le_peek_line(le_stream *stream, size_t *offset, char **line, le_error *error);

#endif
