/* A breadth-first search for one user, which stops as soon as the top is full; or, where distant
 * pairs are needed too, one that 512 users share, which counts each level's nodes without naming
 * them. */
#include "core/lanes.h"
#include "core/predictors/shortest_path/search.h"

struct le_hops {
    const le_graph *graph;
    const le_nearby *nearby;
    le_lanes *lanes;
    uint32_t *hops; /* by node, plus 1; zero between searches */
    le_node *queue;
};

le_hops *le_hops_new(le_pool *pool, const le_graph *graph, const le_nearby *nearby)
{
    le_hops *const scratch = le_new(pool, le_hops, 1);
    if (scratch)
        *scratch = (le_hops){graph, nearby, nearby ? le_lanes_new(pool, &nearby->graph) : NULL,
                             le_new(pool, uint32_t, graph->node_count),
                             le_new(pool, le_node, (size_t)graph->node_count + 1)};
    return scratch;
}

/* Appends the next level to the queue, and returns the queue's new end. */
static size_t expand(const le_hops *scratch, size_t begin, size_t end, uint32_t mark)
{
    const le_adjacency *const out = &scratch->graph->out;
    uint32_t *const restrict hops = scratch->hops;
    le_node *const restrict queue = scratch->queue;
    size_t tail = end;
    for (size_t i = begin; i < end; i++)
        for (size_t arc = out->begin[queue[i]], last = out->end[queue[i]]; arc < last; arc++) {
            const le_node v = out->nodes[arc];
            const uint32_t old = hops[v];
            queue[tail] = v;
            tail += old == 0;
            hops[v] = old | (mark & -(uint32_t)(old == 0));
        }
    return tail;
}

/* Offers the levels that the query needs. Fills the targets' keys too, unless they are NULL. */
static void search_by_hops(const le_hops *scratch, const le_query *query, le_key *target_keys,
                           le_sink *sink)
{
    uint32_t *const hops = scratch->hops;
    hops[query->user] = 1;
    scratch->queue[0] = query->user;
    size_t begin = 0, end = 1, offered = 0;
    size_t found = target_keys && !query->loose_targets ? 0 : query->target_count;
    for (uint32_t level = 1; begin < end; level++) {
        while (found < query->target_count && hops[query->targets[found]] > 0)
            found++;
        if (!query->whole_row && offered >= query->top && found == query->target_count) break;
        const size_t tail = expand(scratch, begin, end, level + 1);
        begin = end;
        end = tail;
        uint32_t candidates = (uint32_t)(end - begin);
        for (uint32_t i = 0; i < query->known_count; i++)
            candidates -= hops[query->known[i]] == level + 1;
        const le_key key = le_distance_key(level);
        if (query->named && offered < query->top)
            for (size_t i = begin; i < end; i++)
                le_sink_offer(sink, &scratch->queue[i], &key, 1);
        else
            le_sink_ties(sink, key, candidates);
        offered += candidates;
    }
    for (size_t i = 0; target_keys && i < query->target_count; i++)
        if (hops[query->targets[i]] > 0)
            target_keys[i] = le_distance_key(hops[query->targets[i]] - 1);
    for (size_t i = 0; i < end; i++)
        hops[scratch->queue[i]] = 0;
}

/* A node whose level is wanted: a target, or a known node, which is no candidate at its level. */
typedef struct {
    uint64_t bit;
    size_t place; /* in `levels` */
} watch;

typedef struct {
    watch *watches; /* those not yet reached */
    size_t watch_count;
    uint32_t *levels;   /* of each query's targets, then its known nodes; 0 if not reached */
    GArray *candidates; /* LE_LANES counts per level, from level 1 */
} block_search;

static void watch_nodes(block_search *block, const le_node *place_of, const le_node *nodes,
                        size_t count, size_t lane)
{
    for (size_t i = 0, place = block->watch_count; i < count; i++, place++)
        block->watches[place] = (watch){(uint64_t)place_of[nodes[i]] * LE_LANES + lane, place};
    block->watch_count += count;
}

static void run_lanes(le_lanes *lanes, block_search *block)
{
    const uint64_t *const reached = le_lanes_reached(lanes);
    uint32_t counts[LE_LANES], level = 0;
    for (bool goes_on = true; goes_on; level++) {
        size_t kept = 0;
        for (size_t i = 0, count = block->watch_count; i < count; i++) {
            const watch watched = block->watches[i];
            const uint32_t is_reached = reached[watched.bit / 64] >> watched.bit % 64 & 1;
            block->levels[watched.place] = level & -is_reached;
            block->watches[kept] = watched;
            kept += !is_reached;
        }
        block->watch_count = kept;
        goes_on = le_lanes_step(lanes, counts);
        if (goes_on) g_array_append_vals(block->candidates, counts, 1);
    }
}

static le_status search_together(const le_hops *scratch, const le_query *queries, size_t count,
                                 le_sink *sink, le_error *error)
{
    size_t watched = 0;
    le_node sources[LE_LANES];
    for (size_t lane = 0; lane < count; lane++) {
        sources[lane] = scratch->nearby->place_of[queries[lane].user];
        watched += queries[lane].target_count + queries[lane].known_count;
    }
    g_auto(le_pool) pool = {0};
    g_autoptr(GArray) candidates = g_array_new(false, false, LE_LANES * sizeof(uint32_t));
    block_search block = {le_new(&pool, watch, watched), 0, le_new(&pool, uint32_t, watched),
                          candidates};
    if (pool.failed) return le_out_of_memory(error);
    for (size_t lane = 0; lane < count; lane++) {
        watch_nodes(&block, scratch->nearby->place_of, queries[lane].targets,
                    queries[lane].target_count, lane);
        watch_nodes(&block, scratch->nearby->place_of, queries[lane].known,
                    queries[lane].known_count, lane);
    }
    le_lanes_start(scratch->lanes, sources, count);
    run_lanes(scratch->lanes, &block);
    le_key *const level_keys = le_new(&pool, le_key, (size_t)candidates->len + 1);
    if (pool.failed) return le_out_of_memory(error);
    for (guint level = 1; level <= candidates->len; level++)
        level_keys[level] = le_distance_key(level);

    const uint32_t *level = block.levels;
    for (size_t lane = 0; lane < count; lane++) {
        const le_query *const query = &queries[lane];
        uint32_t *const counts = (uint32_t *)candidates->data + lane;
        le_key *const target_keys = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            target_keys[i] = level_keys[*level++];
        for (uint32_t i = 0; i < query->known_count; i++, level++)
            if (*level > 0) counts[(size_t)(*level - 1) * LE_LANES]--;
        if (query->named) search_by_hops(scratch, query, NULL, sink);
        for (size_t step = 0; !query->named && step < candidates->len; step++)
            le_sink_ties(sink, level_keys[step + 1], counts[step * LE_LANES]);
        le_sink_end(sink);
    }
    return LE_OK;
}

le_status le_hops_answer(const le_hops *scratch, const le_query *queries, size_t count,
                         bool together, le_sink *sink, le_error *error)
{
    if (together) return search_together(scratch, queries, count, sink, error);
    for (const le_query *query = queries; query < queries + count; query++) {
        search_by_hops(scratch, query, le_sink_begin(sink, query, 0), sink);
        le_sink_end(sink);
    }
    return LE_OK;
}
