/* Bellman and Ford's method, which needs no heap, so that lanes can share it. Where shortest paths
 * have few links, a few sweeps over the nodes that changed settle them all. */
#include "core/predictors/distances.h"

#include "core/simd.h"

#include <math.h>

/* What a heap search costs for a link and for a node, in steps of a sweep. */
enum { LINK_COST = 2, NODE_COST = 20 };

struct le_distances {
    const le_graph *graph;
    le_distance_row *rows;
    bool *has_changed;
};

le_distances *le_distances_new(le_pool *pool, const le_graph *graph)
{
    le_distances *const search = le_new(pool, le_distances, 1);
    if (search)
        *search = (le_distances){graph, le_new(pool, le_distance_row, graph->node_count),
                                 le_new(pool, bool, graph->node_count)};
    return pool->failed ? NULL : search;
}

/* Follows the links of the nodes that changed, and returns how many those were. */
LE_KERNEL static size_t sweep(const le_distances *search)
{
    const le_graph *const graph = search->graph;
    const le_adjacency out = graph->out;
    le_distance_row *const rows = search->rows;
    bool *const has_changed = search->has_changed;
    size_t followed = 0;
    for (le_node u = 0, count = graph->node_count; u < count; u++) {
        if (!has_changed[u]) continue;
        has_changed[u] = false;
        const le_distance_row start = rows[u];
        for (size_t arc = out.begin[u], end = out.end[u]; arc < end; arc++) {
            const double length = le_length(graph, &out, arc);
            double *const known = rows[out.nodes[arc]].from;
            int64_t is_shorter = 0;
#pragma omp simd reduction(| : is_shorter)
            for (size_t lane = 0; lane < LE_DISTANCE_LANES; lane++) {
                const double distance = start.from[lane] + length;
                is_shorter |= distance < known[lane];
                known[lane] = MIN(distance, known[lane]);
            }
            has_changed[out.nodes[arc]] |= is_shorter;
        }
        followed += le_arc_count(&out, u);
    }
    return followed;
}

const le_distance_row *le_distances_from(le_distances *search, const le_node *sources, size_t count)
{
    const le_graph *const graph = search->graph;
    for (le_node node = 0; node < graph->node_count; node++) {
        search->has_changed[node] = false;
        for (size_t lane = 0; lane < LE_DISTANCE_LANES; lane++)
            search->rows[node].from[lane] = INFINITY;
    }
    for (size_t lane = 0; lane < count; lane++) {
        search->rows[sources[lane]].from[lane] = 0;
        search->has_changed[sources[lane]] = true;
    }
    const size_t arcs = graph->link_count * (graph->directed ? 1 : 2);
    const size_t budget = count * (LINK_COST * arcs + (size_t)NODE_COST * graph->node_count);
    for (size_t steps = 0; steps < budget;) {
        const size_t followed = sweep(search);
        if (followed == 0) return search->rows;
        steps += followed + graph->node_count / 4;
    }
    return NULL;
}
