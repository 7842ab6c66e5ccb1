/* HITS around one user, whose followees are the authorities. Results lie beside the user's
 * out-links, scaled to at most 1. Each function returns false if memory ran out. */
#ifndef LE_AUTHORITY_H
#define LE_AUTHORITY_H

#include "core/graph.h"

/* One thread's working memory. It takes more from the pool as larger users come. */
typedef struct le_authority le_authority;
le_authority *le_authority_new(le_pool *pool, le_node node_count);

/* The hubs are the user and its followees. Also counts how many of the followees each one follows;
 * `scores` may be NULL. */
bool le_local_authority(le_authority *work, const le_graph *graph, le_node user, uint32_t *shared,
                        double *scores);

/* The hubs are all who follow a followee. */
bool le_global_authority(le_authority *work, const le_graph *graph, le_node user, double *scores);

#endif
