/* Reading node vectors in word2vec's text format. */
#ifndef LE_VECTORS_H
#define LE_VECTORS_H

#include "core/input/dataset.h"

enum { LE_MOST_DIMENSIONS = 65536, LE_VECTOR_PADDING = 8 };

typedef struct {
    size_t dimensions;
    size_t stride;  /* the dimensions, padded with zeros to a multiple of LE_VECTOR_PADDING */
    double *values; /* a row per node; zero for one without a vector */
    bool *has_vector;
    le_node count; /* of nodes with a vector */
} le_vectors;

/* Reads an optional line "COUNT DIMENSIONS", then rows "name x1 x2 ...". An unknown node, a node
 * with two different vectors, NaN and a file that is cut short are errors. */
le_status le_vectors_read(le_pool *pool, const char *path, const le_names *names,
                          const char *encoding, le_vectors *vectors, le_error *error);

#endif
