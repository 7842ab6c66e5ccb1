/* Visits nodes in the order of their distance from a source: Dijkstra's algorithm, or a plain queue
 * where every link has length 1. The caller relaxes the links that it wants followed. */
#ifndef LE_NEAREST_H
#define LE_NEAREST_H

#include "core/graph.h"

/* Lengths this close, relatively, are equal. */
#define LE_LENGTH_TOLERANCE 1e-12

typedef struct {
    bool has_lengths;
    le_node *reached; /* in the order of discovery */
    size_t reached_count, settled_count;
    double *distance;
    uint32_t *state; /* by node: 0 if not reached, LE_SETTLED, or its place in the heap + 1 */
    le_node *heap;
} le_nearest;

#define LE_SETTLED UINT32_MAX

/* The caller checks the pool. */
le_nearest le_nearest_new(le_pool *pool, const le_graph *graph);

/* Forgets the last search, and reaches the source. */
void le_nearest_start(le_nearest *search, le_node source);

/* Settles the nearest open node; LE_NO_NODE if there is none. */
le_node le_nearest_next(le_nearest *search);

void le_nearest_lift(le_nearest *search, le_node node);

typedef enum { LE_LONGER, LE_AS_SHORT, LE_SHORTER } le_path_verdict;

/* Compares a path to the node with the best so far. */
static inline le_path_verdict le_nearest_relax(le_nearest *search, le_node node, double distance)
{
    if (search->state[node] == LE_SETTLED) return LE_LONGER;
    if (search->state[node] == 0) {
        search->state[node] = (uint32_t)(search->reached_count - search->settled_count) + 1;
        search->reached[search->reached_count++] = node;
    } else {
        const double margin = LE_LENGTH_TOLERANCE * search->distance[node];
        if (distance > search->distance[node] + margin) return LE_LONGER;
        if (distance >= search->distance[node] - margin) return LE_AS_SHORT;
    }
    search->distance[node] = distance;
    if (search->has_lengths) le_nearest_lift(search, node);
    return LE_SHORTER;
}

#endif
