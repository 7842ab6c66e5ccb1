/* The distances from several sources at once, one vector lane each, in an le_nearby's graph with
 * lengths. */
#ifndef LE_DISTANCES_H
#define LE_DISTANCES_H

#include "core/predictors/reach.h"

enum { LE_DISTANCE_LANES = 16 };

/* Infinite where there is no path. */
typedef struct {
    _Alignas(64) double from[LE_DISTANCE_LANES];
} le_distance_row;

typedef struct {
    le_distance_row *rows; /* by node */
    le_reach reach;
} le_distance_table;

/* One thread's working memory. NULL if the pool failed. */
typedef struct le_distances le_distances;
le_distances *le_distances_new(le_pool *pool, const le_graph *graph);

/* Valid until the next call. NULL where one search per source is quicker. */
const le_distance_table *le_distances_from(le_distances *search, const le_node *sources,
                                           size_t count);

#endif
