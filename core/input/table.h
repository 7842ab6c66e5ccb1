/* Reading a table of links, pairs or scores: in chunks, on all threads, in one pass. */
#ifndef LE_TABLE_H
#define LE_TABLE_H

#include "core/input/layout.h"

/* What to read. */
typedef struct {
    le_name_table *names;
    uint64_t indices; /* if not 0, the names are the numbers up to this, and skip the table */
    bool may_spare_numerals; /* the table is empty, and nothing relies on its order of numbers */
    const char *columns;
    bool columns_optional; /* a file that is too narrow for them has the usual ones */
    le_values values;
    bool values_chosen;   /* else a negative value is refused */
    bool values_optional; /* a file may lack that column altogether */
    bool scores;          /* the values are any numbers but NaN */
    bool needs_time;      /* signs take their times too, if there are any */
    size_t lines_before;  /* already read from the stream */
} le_table;

/* Gives the rows in the file's order, and says in `notes` (or NULL) what was passed over. */
le_status le_table_read(le_pool *pool, le_stream *stream, const le_table *table, le_rows *rows,
                        GString *notes, le_error *error);

/* Allocates rows->count rows. */
le_status le_rows_allocate(le_pool *pool, le_rows *rows, bool with_value, bool with_time,
                           le_error *error);

/* Copies rows to a place at or before their own, or in other arrays. A missing value becomes 1. */
void le_rows_copy(const le_rows *to, size_t place, const le_rows *from, size_t first, size_t count);

/* Puts the file's name before a message, which may begin with "line N: ". */
le_status le_in_file(const char *path, le_status status, le_error *error);

#endif
