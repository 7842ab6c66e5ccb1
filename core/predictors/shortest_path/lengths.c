/* Dijkstra's search for one user, which stops as soon as the top is full; or, where distant pairs
 * are needed too, sweeps that 16 users share. */
#include "core/predictors/nearest.h"
#include "core/predictors/shortest_path/distances.h"
#include "core/predictors/shortest_path/search.h"

#include <math.h>

struct le_lengths {
    const le_graph *graph;
    const le_nearby *nearby;
    le_nearest nearest;
    le_distances *distances;
    le_key *keys; /* by place; zero between answers */
};

le_lengths *le_lengths_new(le_pool *pool, const le_graph *graph, const le_nearby *nearby)
{
    le_lengths *const scratch = le_new(pool, le_lengths, 1);
    if (scratch)
        *scratch = (le_lengths){graph, nearby, le_nearest_new(pool, graph),
                                nearby ? le_distances_new(pool, &nearby->graph) : NULL,
                                nearby ? le_new(pool, le_key, nearby->graph.node_count) : NULL};
    return scratch;
}

static size_t nodes_for_top(const le_query *query)
{
    return query->top > 0 ? (size_t)query->top + query->known_count + 1 : 1;
}

/* With `swept` distances for the targets, in this lane, it only has to find the top. */
static void search_by_length(le_lengths *scratch, const le_query *query,
                             const le_distance_row *swept, size_t lane, le_sink *sink)
{
    const le_graph *const graph = scratch->graph;
    le_nearest *const search = &scratch->nearest;
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    const size_t enough = nodes_for_top(query);
    double horizon = INFINITY;
    size_t found = query->loose_targets || swept ? query->target_count : 0;
    le_nearest_start(search, query->user);
    for (le_node u; (u = le_nearest_next(search)) != LE_NO_NODE;) {
        const double distance = search->distance[u];
        const le_key key = le_distance_key(distance);
        le_sink_offer(sink, &u, &key, 1);
        if (search->settled_count == enough) horizon = distance * (1 + 4 * LE_LENGTH_TOLERANCE);
        while (found < query->target_count && search->state[query->targets[found]] == LE_SETTLED)
            found++;
        if (distance > horizon && found == query->target_count && !query->whole_row) break;
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++)
            le_nearest_relax(search, graph->out.nodes[arc],
                             distance + le_length(graph, &graph->out, arc));
    }
    for (size_t i = 0; i < query->target_count; i++) {
        const le_node target = query->targets[i];
        if (search->state[target] == LE_SETTLED)
            target_keys[i] = le_distance_key(search->distance[target]);
        else if (swept)
            target_keys[i] = le_distance_key(swept[scratch->nearby->place_of[target]].from[lane]);
    }
    le_sink_end(sink);
}

/* Returns false, with nothing answered, if the graph does not suit sweeps. */
static bool sweep_together(le_lengths *scratch, const le_query *queries, size_t count,
                           le_sink *sink)
{
    /* A heap search settles a node in the time that it takes to read so many from the table. */
    enum { HEAP_COST = 64 };
    le_node sources[LE_DISTANCE_LANES] = {0};
    for (size_t lane = 0; lane < count; lane++)
        sources[lane] = scratch->nearby->place_of[queries[lane].user];
    const le_distance_table *const table = le_distances_from(scratch->distances, sources, count);
    for (size_t lane = 0; table && lane < count; lane++) {
        const le_query *const query = &queries[lane];
        const size_t cost = HEAP_COST * nodes_for_top(query) + query->target_count;
        const le_reach reach = table->reach;
        if (!query->whole_row && cost < reach.end - reach.first) {
            search_by_length(scratch, query, table->rows, lane, sink);
            continue;
        }
        for (le_node place = reach.first; place < reach.end; place++)
            scratch->keys[place] = le_distance_key(table->rows[place].from[lane]);
        le_reach_answer(scratch->nearby, reach, scratch->keys, query, sink);
    }
    return table != NULL;
}

void le_lengths_answer(le_lengths *scratch, const le_query *queries, size_t count, bool together,
                       le_sink *sink)
{
    if (together && sweep_together(scratch, queries, count, sink)) return;
    for (const le_query *query = queries; query < queries + count; query++)
        search_by_length(scratch, query, NULL, 0, sink);
}
