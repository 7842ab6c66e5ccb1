/* A readable sample of the neighbourhood of the node of highest degree, laid out by igraph. */
#ifndef LE_DRAWING_H
#define LE_DRAWING_H

#include "core/graph.h"

typedef struct {
    double x, y;
    uint32_t degree; /* in the whole graph */
    uint32_t hops;   /* from the centre, which is point 0 */
} le_drawn_node;

typedef struct {
    uint32_t from, to;
} le_drawn_link;

typedef struct {
    size_t node_count, link_count;
    le_drawn_node *nodes;
    le_drawn_link *links;
} le_drawing;

le_status le_graph_draw(le_pool *pool, const le_graph *graph, uint64_t seed, le_drawing *drawing,
                        le_error *error);

#endif
