/* Reading and deriving graphs. A graph's arrays belong to the pool that it was made in. */
#ifndef LE_GRAPH_H
#define LE_GRAPH_H

#include "core/pool.h"
#include "core/status.h"

#include <string.h>

#define LE_NO_ARC SIZE_MAX
#define LE_NO_NODE UINT32_MAX

static inline uint32_t le_arc_count(const le_adjacency *adjacency, le_node node)
{
    return (uint32_t)(adjacency->end[node] - adjacency->begin[node]);
}

static inline const le_node *le_neighbors(const le_adjacency *adjacency, le_node node)
{
    return adjacency->nodes + adjacency->begin[node];
}

/* How many of the ascending nodes are less than `node`. */
static inline size_t le_nodes_before(const le_node *nodes, size_t count, le_node node)
{
    if (count == 0) return 0;
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += nodes[low + count / 2 - 1] < node ? count / 2 : 0;
    return low + (nodes[low] < node);
}

/* The arc's place in adjacency->nodes, or LE_NO_ARC. */
static inline size_t le_find_arc(const le_adjacency *adjacency, le_node from, le_node to)
{
    const size_t arc = adjacency->begin[from] + le_nodes_before(le_neighbors(adjacency, from),
                                                                le_arc_count(adjacency, from), to);
    return arc < adjacency->end[from] && adjacency->nodes[arc] == to ? arc : LE_NO_ARC;
}

static inline bool le_has_lengths(const le_graph *graph)
{
    return graph->values == LE_VALUES_WEIGHT || graph->values == LE_VALUES_DISTANCE;
}

static inline double le_strength(const le_graph *graph, const le_adjacency *side, size_t arc)
{
    if (!side->values) return 1;
    return graph->values == LE_VALUES_DISTANCE ? 1 / side->values[arc] : side->values[arc];
}

static inline double le_length(const le_graph *graph, const le_adjacency *side, size_t arc)
{
    if (!side->values) return 1;
    return graph->values == LE_VALUES_WEIGHT ? 1 / side->values[arc] : side->values[arc];
}

static inline void le_move_arcs(const le_adjacency *side, size_t to, size_t from, size_t count)
{
    memmove(side->nodes + to, side->nodes + from, count * sizeof *side->nodes);
    if (side->values) memmove(side->values + to, side->values + from, count * sizeof *side->values);
}

/* Lays out rows of the given sizes one after another, each full: end[u] == begin[u + 1]. */
le_status le_adjacency_allocate(le_pool *pool, le_node node_count, const uint32_t *sizes,
                                bool with_values, le_adjacency *adjacency, le_error *error);

/* The arcs whose mark equals `wanted`; marks lie beside source->nodes. Gaps between the
 * source's rows may remain. */
le_status le_adjacency_filter(le_pool *pool, le_node node_count, const le_adjacency *source,
                              const uint8_t *marks, uint8_t wanted, le_adjacency *result,
                              le_error *error);

/* One past the last place that any row uses. */
size_t le_adjacency_extent(const le_adjacency *adjacency, le_node node_count);

/* Derives link_count, in and degree from node_count, directed and out. */
le_status le_graph_complete(le_pool *pool, le_graph *graph, le_error *error);

/* The links whose mark equals `wanted`; marks lie beside source->out.nodes. */
le_status le_graph_filter(le_pool *pool, const le_graph *source, const uint8_t *marks,
                          uint8_t wanted, le_graph *result, le_error *error);

/* The positive links of a signed graph, without values. Any other graph is its own result. */
le_status le_graph_positive(le_pool *pool, const le_graph *source, le_graph *result,
                            le_error *error);

/* The graph without direction; opposite arcs merge as repeats do. May share source's arrays. */
le_status le_graph_undirected(le_pool *pool, const le_graph *source, le_graph *result,
                              le_error *error);

/* The value of a link that is listed twice, at one time. */
double le_merge_values(le_values kind, double first, double second);

#endif
