/* Texts have a fixed width, that of the column's longest: unlike HDF5's variable-length strings
 * they are compressed and checksummed with the rest. */
#include "eval/store/h5.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 20, LEAST_COMPRESSED_BYTES = 1 << 12, WIDEST_ROW = 1 << 28 };

void le_h5_clear(le_h5_stream *stream)
{
    if (stream->dataset > 0) H5Dclose(stream->dataset);
    if (stream->type > 0) H5Tclose(stream->type);
    g_free(stream->chunk);
    *stream = (le_h5_stream){0};
}

bool le_h5_done(const le_h5_stream *stream)
{
    return !stream->failed && stream->row == stream->rows;
}

static void allocate_chunk(le_h5_stream *stream)
{
    stream->failed |= stream->row_size == 0 || stream->row_size > WIDEST_ROW;
    if (stream->failed) return;
    stream->chunk_rows = MAX(1, MIN(CHUNK_BYTES / stream->row_size, stream->rows));
    stream->chunk = g_try_malloc0(stream->chunk_rows * stream->row_size);
    stream->failed = !stream->chunk;
}

/* Moves the chunk that starts at row `first` to or from the file. */
static void transfer(le_h5_stream *stream, hsize_t first, bool writing)
{
    const hsize_t start[] = {first, 0};
    const hsize_t count[] = {MIN(stream->chunk_rows, stream->rows - first), stream->width};
    g_auto(le_hid) memory = H5Screate_simple(stream->width ? 2 : 1, count, NULL);
    g_auto(le_hid) file = H5Dget_space(stream->dataset);
    herr_t status = H5Sselect_hyperslab(file, H5S_SELECT_SET, start, NULL, count, NULL);
    if (status >= 0 && writing)
        status = H5Dwrite(stream->dataset, stream->type, memory, file, H5P_DEFAULT, stream->chunk);
    else if (status >= 0)
        status = H5Dread(stream->dataset, stream->type, memory, file, H5P_DEFAULT, stream->chunk);
    stream->failed |= status < 0;
}

static char *row_address(const le_h5_stream *stream)
{
    return stream->chunk + stream->row % stream->chunk_rows * stream->row_size;
}

static void make_table_type(le_h5_stream *stream, const le_listing *listing, const size_t *widths)
{
    g_auto(GStrv) names = g_strsplit(listing->header, ",", -1);
    size_t count = 0;
    for (; names[count]; count++)
        stream->offsets[count + 1] =
            stream->offsets[count] + (listing->kinds[count] == 't'   ? widths[count]
                                      : listing->kinds[count] == 'c' ? sizeof(int32_t)
                                                                     : sizeof(double));
    stream->kinds = listing->kinds;
    stream->row_size = stream->offsets[count];
    stream->type = H5Tcreate(H5T_COMPOUND, stream->row_size);
    for (size_t i = 0; i < count; i++) {
        /* Counts are signed, since R has no unsigned integers. */
        g_auto(le_hid) member = H5Tcopy(listing->kinds[i] == 't'   ? H5T_C_S1
                                        : listing->kinds[i] == 'c' ? H5T_NATIVE_INT32
                                                                   : H5T_NATIVE_DOUBLE);
        if (listing->kinds[i] == 't')
            stream->failed |=
                H5Tset_size(member, widths[i]) < 0 || H5Tset_cset(member, H5T_CSET_UTF8) < 0;
        stream->failed |= H5Tinsert(stream->type, names[i], stream->offsets[i], member) < 0;
    }
}

static void create(le_h5_stream *stream, hid_t group, const char *name)
{
    allocate_chunk(stream);
    if (stream->failed) return;
    const int rank = stream->width ? 2 : 1;
    g_auto(le_hid) space = H5Screate_simple(rank, (hsize_t[]){stream->rows, stream->width}, NULL);
    g_auto(le_hid) properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(properties, false);
    H5Pset_chunk(properties, rank, (hsize_t[]){stream->chunk_rows, stream->width});
    if (stream->rows * stream->row_size >= LEAST_COMPRESSED_BYTES) H5Pset_deflate(properties, 1);
    H5Pset_fletcher32(properties);
    stream->dataset =
        H5Dcreate2(group, name, stream->type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    stream->failed = stream->dataset < 0;
}

static void finish_row(le_h5_stream *stream)
{
    const hsize_t row = stream->row++;
    if (stream->row % stream->chunk_rows == 0 || stream->row == stream->rows)
        transfer(stream, row - row % stream->chunk_rows, true);
}

typedef struct {
    const char *kinds;
    size_t rows, widths[LE_MOST_CELLS];
} table_shape;

static void measure_row(void *state, const le_cell *row)
{
    table_shape *const shape = state;
    shape->rows++;
    for (size_t i = 0; shape->kinds[i]; i++) {
        const size_t width = shape->kinds[i] == 't' ? strlen(row[i].text) + 1 : 0;
        shape->widths[i] = MAX(shape->widths[i], width);
    }
}

static void write_row(void *state, const le_cell *row)
{
    le_h5_stream *const stream = state;
    if (stream->failed) return;
    char *const bytes = row_address(stream);
    for (size_t i = 0; stream->kinds[i]; i++) {
        char *const cell = bytes + stream->offsets[i];
        const size_t size = stream->offsets[i + 1] - stream->offsets[i];
        if (stream->kinds[i] == 't') strncpy(cell, row[i].text, size);
        if (stream->kinds[i] == 'r') memcpy(cell, &row[i].real, sizeof(double));
        if (stream->kinds[i] == 'c') {
            stream->failed |= row[i].count > INT32_MAX;
            memcpy(cell, &(int32_t){(int32_t)row[i].count}, sizeof(int32_t));
        }
    }
    finish_row(stream);
}

bool le_h5_write_table(hid_t group, const le_listing *listing, const void *source)
{
    table_shape shape = {.kinds = listing->kinds};
    listing->list(source, &(le_rows){measure_row, &shape});
    if (shape.rows == 0) return true;
    g_auto(le_h5_stream) stream = {.rows = shape.rows};
    make_table_type(&stream, listing, shape.widths);
    create(&stream, group, listing->name);
    listing->list(source, &(le_rows){write_row, &stream});
    return le_h5_done(&stream) && H5Dflush(stream.dataset) >= 0;
}

void le_h5_create_matrix(le_h5_stream *stream, hid_t group, const char *name, size_t rows,
                         size_t width)
{
    if (rows == 0 || width == 0) return;
    *stream = (le_h5_stream){.rows = rows, .width = width, .row_size = width * sizeof(double)};
    stream->type = H5Tcopy(H5T_NATIVE_DOUBLE);
    create(stream, group, name);
}

void le_h5_write_rows(le_h5_stream *stream, const double *values, size_t rows)
{
    for (size_t i = 0; i < rows && stream->row < stream->rows && !stream->failed; i++) {
        memcpy(row_address(stream), values + i * stream->width, stream->row_size);
        finish_row(stream);
    }
    if (stream->rows && le_h5_done(stream)) stream->failed = H5Dflush(stream->dataset) < 0;
}

/* False if the dataset is absent or unreadable. */
static bool open_dataset(le_h5_stream *stream, hid_t group, const char *name, int rank)
{
    const htri_t exists = H5Lexists(group, name, H5P_DEFAULT);
    if (exists == 0) return false;
    stream->dataset = H5Dopen2(group, name, H5P_DEFAULT);
    g_auto(le_hid) space = H5Dget_space(stream->dataset);
    hsize_t size[2] = {0};
    stream->failed = H5Sget_simple_extent_ndims(space) != rank ||
                     H5Sget_simple_extent_dims(space, size, NULL) < 0;
    stream->rows = size[0];
    stream->width = size[1];
    return !stream->failed;
}

void le_h5_open_table(le_h5_stream *stream, hid_t group, const le_listing *listing)
{
    if (!open_dataset(stream, group, listing->name, 1)) return;
    g_auto(le_hid) stored = H5Dget_type(stream->dataset);
    g_auto(GStrv) names = g_strsplit(listing->header, ",", -1);
    size_t widths[LE_MOST_CELLS] = {0};
    for (size_t i = 0; names[i]; i++) {
        const int index = H5Tget_member_index(stored, names[i]);
        stream->failed = index < 0;
        if (stream->failed) return;
        g_auto(le_hid) member = H5Tget_member_type(stored, (unsigned)index);
        widths[i] = H5Tget_size(member);
    }
    make_table_type(stream, listing, widths);
    allocate_chunk(stream);
}

void le_h5_open_matrix(le_h5_stream *stream, hid_t group, const char *name)
{
    if (!open_dataset(stream, group, name, 2)) return;
    stream->type = H5Tcopy(H5T_NATIVE_DOUBLE);
    stream->row_size = MIN(stream->width, WIDEST_ROW) * sizeof(double);
    allocate_chunk(stream);
}

static char *read_row(le_h5_stream *stream)
{
    if (stream->failed || stream->row == stream->rows) return NULL;
    if (stream->row % stream->chunk_rows == 0) transfer(stream, stream->row, false);
    char *const bytes = row_address(stream);
    stream->row++;
    return stream->failed ? NULL : bytes;
}

const le_cell *le_h5_next(le_h5_stream *stream)
{
    char *const bytes = read_row(stream);
    if (!bytes) return NULL;
    for (size_t i = 0; stream->kinds[i]; i++) {
        const char *const cell = bytes + stream->offsets[i];
        if (stream->kinds[i] == 'r') memcpy(&stream->cells[i].real, cell, sizeof(double));
        if (stream->kinds[i] == 'c') {
            uint32_t count = 0;
            memcpy(&count, cell, sizeof count);
            stream->cells[i].count = count;
        }
        if (stream->kinds[i] == 't') {
            bytes[stream->offsets[i + 1] - 1] = '\0';
            stream->cells[i].text = cell;
        }
    }
    return stream->cells;
}

bool le_h5_read_rows(le_h5_stream *stream, double *values, size_t rows, size_t width)
{
    if (rows == 0 || width == 0) return true;
    if (width != stream->width) return false;
    for (size_t i = 0; i < rows; i++) {
        const char *const bytes = read_row(stream);
        if (!bytes) return false;
        memcpy(values + i * width, bytes, stream->row_size);
    }
    return true;
}
