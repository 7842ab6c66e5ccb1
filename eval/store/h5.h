/* HDF5 datasets that are written and read in order, a chunk at a time: compound tables and
 * matrices of doubles. */
#ifndef LE_H5_H
#define LE_H5_H

#include "eval/store/listing.h"

#include <hdf5.h>

/* Any HDF5 identifier, closed at the end of its scope. */
typedef hid_t le_hid;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(le_hid, H5Idec_ref, H5I_INVALID_HID)

/* Starts as {0}. After a failure every call does nothing, so that one check at the end will do. */
typedef struct {
    hid_t dataset, type;
    hsize_t rows, width; /* width is 0 for a table */
    size_t row_size, chunk_rows;
    hsize_t row; /* the next one */
    char *chunk;
    const char *kinds;
    size_t offsets[LE_MOST_CELLS + 1];
    le_cell cells[LE_MOST_CELLS];
    bool failed;
} le_h5_stream;

void le_h5_clear(le_h5_stream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_h5_stream, le_h5_clear)

/* An empty table or matrix is left out of the file, and an absent one reads as empty. */
bool le_h5_write_table(hid_t group, const le_listing *listing, const void *source);
void le_h5_create_matrix(le_h5_stream *stream, hid_t group, const char *name, size_t rows,
                         size_t width);
void le_h5_write_rows(le_h5_stream *stream, const double *values, size_t rows);

void le_h5_open_table(le_h5_stream *stream, hid_t group, const le_listing *listing);
void le_h5_open_matrix(le_h5_stream *stream, hid_t group, const char *name);

/* The next row, valid until the next call. NULL at the end, or after a failure. */
const le_cell *le_h5_next(le_h5_stream *stream);

/* False unless the matrix has that width and that many more rows. */
bool le_h5_read_rows(le_h5_stream *stream, double *values, size_t rows, size_t width);

/* Whether all rows were written or read. */
bool le_h5_done(const le_h5_stream *stream);

#endif
