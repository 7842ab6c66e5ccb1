/* 1 / the distance from u to v. Where only a top is needed, one search per user stops as soon as it
 * is full. Where distant pairs are needed too, 512 users share a bit-parallel search, which counts
 * each level's nodes without naming them; or, if links have lengths, 16 users share sweeps. */
#include "core/lanes.h"
#include "core/nearby.h"
#include "core/predictor.h"
#include "core/predictors/distances.h"
#include "core/predictors/nearest.h"

#include <math.h>

/* Fewer searches to the end than this are cheaper one by one. */
enum { FEWEST_LANES = 12 };

typedef struct {
    const le_nearby *nearby; /* NULL where users are few, or only tops are needed */
    le_lanes *lanes;         /* in the nearby graph, unless links have lengths */
    le_distances *distances; /* in the nearby graph, if they have */
    le_key *keys;            /* by its node; zero between answers */
    le_nearest nearest;
    uint32_t *hops; /* by node, plus 1; zero between searches */
    le_node *queue;
} workspace;

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    const bool has_lengths = le_has_lengths(graph);
    model->slack = has_lengths ? (le_key)(LE_LENGTH_TOLERANCE * 0x1p53) : 0;
    model->block = has_lengths ? LE_DISTANCE_LANES : LE_LANES;
    const le_training *const training = &model->training;
    if (training->user_count < FEWEST_LANES || !(training->needs_pairs || training->needs_rows))
        return LE_OK;
    if (has_lengths && !le_reach_is_filled(graph)) return LE_OK;
    le_nearby *const nearby = model->state = le_new(&model->pool, le_nearby, 1);
    if (!nearby) return le_out_of_memory(error);
    LE_TRY(le_nearby_make(&model->pool, graph, nearby, error));
    model->place_of = nearby->place_of;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    (void)u, (void)v;
    model->place_of = NULL; /* the nearby graph is out of date */
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_graph *const graph = model->training.graph;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    const le_nearby *const nearby = scratch->nearby = model->state;
    if (le_has_lengths(graph)) {
        scratch->nearest = le_nearest_new(pool, graph);
        if (nearby) scratch->distances = le_distances_new(pool, &nearby->graph);
        if (nearby) scratch->keys = le_new(pool, le_key, nearby->graph.node_count);
        return scratch;
    }
    if (nearby) scratch->lanes = le_lanes_new(pool, &nearby->graph);
    scratch->hops = le_new(pool, uint32_t, graph->node_count);
    scratch->queue = le_new(pool, le_node, (size_t)graph->node_count + 1);
    return scratch;
}

static le_key key_at(double distance)
{
    return distance > 0 ? le_key_of(1 / distance) : 0;
}

static bool needs_far_nodes(const le_query *query)
{
    return query->whole_row || (query->target_count > 0 && !query->loose_targets);
}

static size_t nodes_for_top(const le_query *query)
{
    return query->top > 0 ? (size_t)query->top + query->known_count + 1 : 1;
}

/* With `swept` distances for the targets, in this lane, it only has to find the top. */
static void search_by_length(const le_graph *graph, workspace *scratch, const le_query *query,
                             const le_distance_row *swept, size_t lane, le_sink *sink)
{
    le_nearest *const search = &scratch->nearest;
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    const size_t enough = nodes_for_top(query);
    double horizon = INFINITY;
    size_t found = query->loose_targets || swept ? query->target_count : 0;
    le_nearest_start(search, query->user);
    for (le_node u; (u = le_nearest_next(search)) != LE_NO_NODE;) {
        const double distance = search->distance[u];
        const le_key key = key_at(distance);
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
            target_keys[i] = key_at(search->distance[target]);
        else if (swept)
            target_keys[i] = key_at(swept[scratch->nearby->place_of[target]].from[lane]);
    }
    le_sink_end(sink);
}

/* Returns false, with nothing answered, if the graph does not suit sweeps. */
static bool sweep_together(const le_graph *graph, workspace *scratch, const le_query *queries,
                           size_t count, le_sink *sink)
{
    /* A heap search settles a node in the time that it takes to read so many from the table. */
    enum { HEAP_COST = 64 };
    le_node sources[LE_DISTANCE_LANES];
    for (size_t lane = 0; lane < count; lane++)
        sources[lane] = scratch->nearby->place_of[queries[lane].user];
    const le_distance_table *const table = le_distances_from(scratch->distances, sources, count);
    for (size_t lane = 0; table && lane < count; lane++) {
        const le_query *const query = &queries[lane];
        const size_t cost = HEAP_COST * nodes_for_top(query) + query->target_count;
        const le_reach reach = table->reach;
        if (!query->whole_row && cost < reach.end - reach.first) {
            search_by_length(graph, scratch, query, table->rows, lane, sink);
            continue;
        }
        for (le_node place = reach.first; place < reach.end; place++)
            scratch->keys[place] = key_at(table->rows[place].from[lane]);
        le_reach_answer(scratch->nearby, reach, scratch->keys, query, sink);
    }
    return table != NULL;
}

/* Appends the next level to the queue, and returns the queue's new end. */
static size_t expand(const le_adjacency *out, const workspace *scratch, size_t begin, size_t end,
                     uint32_t mark)
{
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
static void search_by_hops(const le_adjacency *out, const workspace *scratch, const le_query *query,
                           le_key *target_keys, le_sink *sink)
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
        const size_t tail = expand(out, scratch, begin, end, level + 1);
        begin = end;
        end = tail;
        uint32_t candidates = (uint32_t)(end - begin);
        for (uint32_t i = 0; i < query->known_count; i++)
            candidates -= hops[query->known[i]] == level + 1;
        const le_key key = key_at(level);
        if (query->named && offered < query->top)
            for (size_t i = begin; i < end; i++)
                le_sink_offer(sink, &scratch->queue[i], &key, 1);
        else
            le_sink_ties(sink, key, candidates);
        offered += candidates;
    }
    for (size_t i = 0; target_keys && i < query->target_count; i++)
        if (hops[query->targets[i]] > 0) target_keys[i] = key_at(hops[query->targets[i]] - 1);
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

static le_status search_together(const le_graph *graph, const workspace *scratch,
                                 const le_query *queries, size_t count, le_sink *sink,
                                 le_error *error)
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
        level_keys[level] = key_at(level);

    const uint32_t *level = block.levels;
    for (size_t lane = 0; lane < count; lane++) {
        const le_query *const query = &queries[lane];
        uint32_t *const counts = (uint32_t *)candidates->data + lane;
        le_key *const target_keys = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            target_keys[i] = level_keys[*level++];
        for (uint32_t i = 0; i < query->known_count; i++, level++)
            if (*level > 0) counts[(size_t)(*level - 1) * LE_LANES]--;
        if (query->named) search_by_hops(&graph->out, scratch, query, NULL, sink);
        for (size_t step = 0; !query->named && step < candidates->len; step++)
            le_sink_ties(sink, level_keys[step + 1], counts[step * LE_LANES]);
        le_sink_end(sink);
    }
    return LE_OK;
}

static le_status score(const le_model *model, void *memory, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    workspace *const scratch = memory;
    size_t far_reaching = 0;
    for (size_t i = 0; model->place_of && i < count; i++)
        far_reaching += needs_far_nodes(&queries[i]);
    if (scratch->lanes && far_reaching >= FEWEST_LANES)
        return search_together(graph, scratch, queries, count, sink, error);
    if (scratch->distances && far_reaching >= FEWEST_LANES &&
        sweep_together(graph, scratch, queries, count, sink))
        return LE_OK;
    for (const le_query *query = queries; query < queries + count; query++) {
        if (le_has_lengths(graph)) {
            search_by_length(graph, scratch, query, NULL, 0, sink);
            continue;
        }
        search_by_hops(&graph->out, scratch, query, le_sink_begin(sink, query, 0), sink);
        le_sink_end(sink);
    }
    return LE_OK;
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .link_changed = link_changed};

const le_predictor le_predictor_shortest_path = {
    .name = "shortest-path",
    .help = "1 / the number of hops, or the length, of the shortest path.",
    .citation = "Liben-Nowell and Kleinberg, CIKM 2003",
    .family = &family,
    .version = 1,
    .uses_values = true,
};
