/* A copy of a graph for searches from many sources at once. Its nodes are numbered breadth first
 * from the hubs, so linked nodes share the cache, and a run of sources reaches each node at about
 * the same time. */
#ifndef LE_NEARBY_H
#define LE_NEARBY_H

#include "core/graph.h"

typedef struct {
    le_graph graph;    /* its last node stands for all that have no link; values are lengths */
    le_node *place_of; /* by the original's node */
    le_node *node_at;  /* by place, but for the last */
    size_t components; /* of the original, if that is undirected */
} le_nearby;

le_status le_nearby_make(le_pool *pool, const le_graph *source, le_nearby *result, le_error *error);

#endif
