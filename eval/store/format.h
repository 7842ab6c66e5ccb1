/* The file results.h5, whose layout docs/results.md describes. */
#ifndef LE_FORMAT_H
#define LE_FORMAT_H

#include "eval/store/results.h"

enum { LE_STORE_FORMAT = 1 };

/* The lineage is drawn when a store starts empty, and ties journals to it. */

/* Makes the file's bytes in `pool`. HDF5 does not recover from a full disk, so it never meets
 * one. */
le_status le_format_encode(const le_results *results, int32_t lineage, le_pool *pool, char **bytes,
                           size_t *size, le_error *error);

/* Fills empty results. */
le_status le_format_read(const char *path, le_results *results, int32_t *lineage, le_error *error);

#endif
