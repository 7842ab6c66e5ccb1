/* Parsing a run of whole lines into rows. Threads do so side by side. */
#ifndef LE_CHUNK_H
#define LE_CHUNK_H

#include "core/input/sights.h"
#include "core/input/table.h"

typedef struct {
    le_rows rows;
    size_t lines;           /* after a failure, the line at fault */
    size_t seen[LE_SIGHTS]; /* the first line of each, or 0 */
} le_chunk;

/* The text ends with a line's end and LE_LINE_PADDING more bytes. chunk->rows has room for every
 * line, and its value and time say whether to keep those. */
le_status le_chunk_parse(const le_table *table, const le_layout *layout, char *text, size_t size,
                         le_chunk *chunk, le_error *error);

/* Makes a finite value that of a link of the given kind, or says why it cannot be. */
le_status le_check_value(le_values kind, bool chosen, double *value, le_error *error);

#endif
