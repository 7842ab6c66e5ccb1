/* Bellman and Ford's method, which needs no heap, so that lanes can share it. Sweeps go outward
 * from the hubs, over the nodes that changed. Where shortest paths have few links that lead inward,
 * a few sweeps settle them all. */
#include "core/predictors/shortest_path/distances.h"

#include "core/simd.h"

#include <math.h>

/* What a heap search costs for a link and for a node, in steps of a sweep. */
enum { LINK_COST = 2, NODE_COST = 20 };

struct le_distances {
    const le_graph *graph;
    le_distance_table table;
    bool *has_changed;
};

le_distances *le_distances_new(le_pool *pool, const le_graph *graph)
{
    le_distances *const search = le_new(pool, le_distances, 1);
    if (search)
        *search = (le_distances){
            graph,
            {le_new(pool, le_distance_row, graph->node_count), {0, graph->node_count}},
            le_new(pool, bool, graph->node_count)};
    return pool->failed ? NULL : search;
}

LE_INLINE size_t follow_links(le_distances *search, le_node u)
{
    const le_adjacency out = search->graph->out;
    le_distance_table *const table = &search->table;
    le_distance_row *const rows = table->rows;
    bool *const has_changed = search->has_changed;
    const size_t begin = out.begin[u], end = out.end[u];
    has_changed[u] = false;
    if (begin == end) return 0;
    le_reach_add(&table->reach, out.nodes[begin], out.nodes[end - 1]);
    const le_distance_row start = rows[u];
    for (size_t arc = begin; arc < end; arc++) {
        const le_node v = out.nodes[arc];
        const double length = out.values[arc];
        double *const known = rows[v].from;
        int64_t is_shorter = 0;
#pragma omp simd reduction(| : is_shorter)
        for (size_t lane = 0; lane < LE_DISTANCE_LANES; lane++) {
            const double distance = start.from[lane] + length;
            is_shorter |= distance < known[lane];
            known[lane] = MIN(distance, known[lane]);
        }
        has_changed[v] |= is_shorter;
    }
    return end - begin;
}

/* Returns how many links it followed. */
LE_KERNEL static size_t sweep(le_distances *search)
{
    const le_distance_table *const table = &search->table;
    size_t followed = 0;
    for (le_node u = table->reach.first; u < table->reach.end; u++)
        if (search->has_changed[u]) followed += follow_links(search, u);
    return followed;
}

LE_KERNEL static void start(le_distances *search, const le_node *sources, size_t count)
{
    le_distance_table *const table = &search->table;
    memset(search->has_changed + table->reach.first, 0, table->reach.end - table->reach.first);
    for (le_node node = table->reach.first; node < table->reach.end; node++)
        for (size_t lane = 0; lane < LE_DISTANCE_LANES; lane++)
            table->rows[node].from[lane] = INFINITY;
    table->reach = (le_reach){LE_NO_NODE, 0};
    for (size_t lane = 0; lane < count; lane++) {
        table->rows[sources[lane]].from[lane] = 0;
        search->has_changed[sources[lane]] = true;
        le_reach_add(&table->reach, sources[lane], sources[lane]);
    }
}

const le_distance_table *le_distances_from(le_distances *search, const le_node *sources,
                                           size_t count)
{
    const le_adjacency *const out = &search->graph->out;
    const le_distance_table *const table = &search->table;
    start(search, sources, count);
    for (size_t steps = 0;;) {
        const size_t followed = sweep(search);
        if (followed == 0) return table;
        const size_t nodes = table->reach.end - table->reach.first;
        const size_t arcs = out->end[table->reach.end - 1] - out->begin[table->reach.first];
        steps += followed + nodes / 4;
        if (steps > count * (LINK_COST * arcs + NODE_COST * nodes)) return NULL;
    }
}
