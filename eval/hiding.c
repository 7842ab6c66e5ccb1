/* Each link draws a lot from its ends' names and the run's key, and the highest lots are hidden.
 * That is a uniform sample of an exact size, found in parallel, which no order of lines, threads or
 * node numbers can change. */
#include "eval/hiding.h"

#include "core/simd.h"
#include "core/sort.h"
#include "eval/stream.h"

#include <math.h>

enum { ROWS_PER_TASK = 1024 };

/* A link's first byte of lot; 0 keeps it out of the draw. */
enum { PROTECTED = 0, BUCKET_SHIFT = 56, BUCKET_COUNT = 129 };

typedef struct {
    const uint64_t *salt;   /* by node */
    uint64_t source_factor; /* 1 gives a link and its reverse the same lot */
} lottery;

static lottery new_lottery(le_pool *pool, const le_split *split, le_stream stream, bool paired)
{
    const uint64_t key = le_random(split->key, stream);
    uint64_t *const salt = le_new(pool, uint64_t, split->names->count);
    for (le_node u = 0; salt && u < split->names->count; u++)
        salt[u] = le_random(key, split->names->hash[u]);
    return (lottery){salt, paired ? 1 : 3};
}

static inline le_key lot_of(lottery lots, le_node u, le_node v)
{
    return (le_key)(le_random(0, lots.salt[u] * lots.source_factor + lots.salt[v]) >> 1);
}

/* A key that sorts by the lot and carries an index below `bound` in its low bits. */
static uint64_t index_mask(size_t bound)
{
    return (UINT64_C(1) << g_bit_storage(bound)) - 1;
}

le_status le_shuffle_nodes(le_pool *pool, const le_names *names, uint64_t key, le_node **order,
                           le_error *error)
{
    le_key *const lots = le_new(pool, le_key, names->count);
    *order = le_new(pool, le_node, names->count);
    if (pool->failed) return le_out_of_memory(error);
    const uint64_t mask = index_mask(names->count);
    for (le_node u = 0; u < names->count; u++)
        lots[u] = (le_key)(((le_random(key, names->hash[u]) >> 1) & ~mask) | u);
    le_sort_keys(lots, names->count);
    for (le_node i = 0; i < names->count; i++)
        (*order)[i] = (le_node)((uint64_t)lots[i] & mask);
    le_pool_release(pool, lots);
    return LE_OK;
}

static le_node find_root(le_node *parent, le_node node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Kruskal's algorithm on links in random order, ignoring direction. */
static le_status protect_forest(le_split *split, le_error *error)
{
    const le_graph *const graph = &split->whole;
    const size_t arcs = le_adjacency_extent(&graph->out, graph->node_count);
    g_auto(le_pool) pool = {0};
    const lottery lots = new_lottery(&pool, split, LE_STREAM_FOREST, split->paired);
    le_key *const order = le_new(&pool, le_key, arcs);
    le_node *const source = le_new(&pool, le_node, arcs);
    le_node *const parent = le_new(&pool, le_node, graph->node_count);
    if (pool.failed) return le_out_of_memory(error);

    const uint64_t mask = index_mask(arcs);
    for (le_node u = 0; u < graph->node_count; u++) {
        parent[u] = u;
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++) {
            source[arc] = u;
            order[arc] = (le_key)(((uint64_t)lot_of(lots, u, graph->out.nodes[arc]) & ~mask) | arc);
        }
    }
    le_sort_keys(order, arcs);
    for (size_t i = 0; i < arcs; i++) {
        const size_t arc = (uint64_t)order[i] & mask;
        const le_node u = source[arc], v = graph->out.nodes[arc];
        const le_node a = find_root(parent, u), b = find_root(parent, v);
        if (a == b) continue;
        parent[a] = b;
        split->marks[arc] = PROTECTED;
        const size_t reverse = split->paired ? le_find_arc(&graph->out, v, u) : LE_NO_ARC;
        if (reverse != LE_NO_ARC) split->marks[reverse] = PROTECTED;
    }
    return LE_OK;
}

static void draw_buckets(le_split *split, lottery lots)
{
    const le_adjacency out = split->whole.out;
    const le_node node_count = split->whole.node_count;
    uint8_t *const buckets = split->marks;
#pragma omp parallel for schedule(dynamic, ROWS_PER_TASK) if (node_count > ROWS_PER_TASK)
    for (le_node u = 0; u < node_count; u++)
        for (size_t arc = out.begin[u], end = out.end[u]; arc < end; arc++)
            buckets[arc] = (uint8_t)(1 + (lot_of(lots, u, out.nodes[arc]) >> BUCKET_SHIFT));
}

LE_KERNEL static void hide_buckets_above(uint8_t *marks, size_t arcs, uint8_t bucket)
{
    for (size_t arc = 0; arc < arcs; arc++)
        marks[arc] = marks[arc] > bucket ? LE_ARC_PROBE : LE_ARC_KEPT;
}

/* Hides the buckets above this one, and the `wanted` best lots of its `size`. */
static le_status hide_from_bucket(le_split *split, lottery lots, size_t arcs, uint8_t bucket,
                                  size_t size, size_t wanted, le_error *error)
{
    const le_adjacency *const out = &split->whole.out;
    g_auto(le_pool) pool = {0};
    size_t *const places = le_new(&pool, size_t, size);
    le_key *const keys = le_new(&pool, le_key, 2 * size);
    if (pool.failed) return le_out_of_memory(error);
    le_node u = 0;
    for (size_t i = 0, arc = 0; i < size; i++, arc++) {
        arc = (size_t)((uint8_t *)memchr(split->marks + arc, bucket, arcs - arc) - split->marks);
        while (out->end[u] <= arc)
            u++;
        places[i] = arc;
        keys[i] = keys[size + i] = lot_of(lots, u, out->nodes[arc]);
    }
    const le_key least = wanted > 0 ? le_select_key(keys + size, size, wanted - 1) : INT64_MAX;
    hide_buckets_above(split->marks, arcs, bucket);
    for (size_t i = 0; i < size; i++)
        if (keys[i] >= least) split->marks[places[i]] = LE_ARC_PROBE;
    return LE_OK;
}

le_status le_hide_uniformly(le_split *split, const le_protocol *protocol, le_error *error)
{
    const le_graph *const graph = &split->whole;
    const size_t arcs_per_link = graph->directed ? 1 : 2;
    const size_t arcs = graph->link_count * arcs_per_link;
    const size_t asked = le_share_round(protocol->probe, graph->link_count);
    g_auto(le_pool) pool = {0};
    const lottery lots = new_lottery(&pool, split, LE_STREAM_LINKS, split->paired);
    if (pool.failed) return le_out_of_memory(error);
    draw_buckets(split, lots);
    if (protocol->connected) LE_TRY(protect_forest(split, error));

    size_t sizes[BUCKET_COUNT] = {0};
    const uint8_t *const buckets = split->marks;
#pragma omp parallel for reduction(+ : sizes[:BUCKET_COUNT]) if (arcs > 1 << 16)
    for (size_t arc = 0; arc < arcs; arc++)
        sizes[buckets[arc]]++;
    size_t wanted = asked * arcs_per_link;
    if (wanted > arcs - sizes[PROTECTED])
        return le_fail(error,
                       "--connected leaves only %zu of the %zu links free to be hidden, and the "
                       "probe needs %zu; lower --probe",
                       (arcs - sizes[PROTECTED]) / arcs_per_link, graph->link_count, asked);
    uint8_t bucket = BUCKET_COUNT - 1;
    for (; wanted > sizes[bucket]; bucket--)
        wanted -= sizes[bucket];
    return hide_from_bucket(split, lots, arcs, bucket, sizes[bucket], wanted, error);
}

/* Hides the reverse of each hidden arc. It is a hit only if its source is in the same fold. */
static void hide_reverses(le_split *split)
{
    const le_adjacency *const out = &split->whole.out;
    for (le_node u = 0; u < split->whole.node_count; u++)
        for (size_t arc = out->begin[u]; arc < out->end[u]; arc++) {
            if (split->marks[arc] != LE_ARC_PROBE) continue;
            const le_node v = out->nodes[arc];
            const size_t reverse = le_find_arc(out, v, u);
            if (reverse == LE_NO_ARC || split->marks[reverse] == LE_ARC_PROBE) continue;
            const bool same_fold = !split->fold_of || split->fold_of[u] == split->fold_of[v];
            split->marks[reverse] = same_fold ? LE_ARC_PROBE : LE_ARC_HIDDEN_ELSEWHERE;
        }
}

le_status le_hide_per_user(le_split *split, const le_protocol *protocol, le_error *error)
{
    const le_node node_count = split->whole.node_count;
    const le_adjacency *const out = &split->whole.out;
    g_auto(le_pool) pool = {0};
    const lottery lots = new_lottery(&pool, split, LE_STREAM_LINKS, false);
    le_key *const keys = le_new(&pool, le_key, node_count);
    le_node *order = NULL;
    LE_TRY(le_shuffle_nodes(&pool, split->names, le_random(split->key, LE_STREAM_BATCHES), &order,
                            error));
    split->fold_of = le_new(&split->pool, uint32_t, node_count);
    if (!lots.salt || split->pool.failed) return le_out_of_memory(error);
    split->fold_count = protocol->batches;
    for (le_node i = 0; i < node_count; i++)
        split->fold_of[order[i]] = i % protocol->batches;

    for (le_node u = 0; u < node_count; u++) {
        const uint32_t degree = le_arc_count(out, u);
        if (degree < 2) continue;
        const le_node *const neighbors = le_neighbors(out, u);
        for (uint32_t i = 0; i < degree; i++)
            keys[i] = lot_of(lots, u, neighbors[i]);
        const le_key least =
            le_select_key(keys, degree, le_share_ceil(protocol->probe, degree) - 1);
        for (uint32_t i = 0; i < degree; i++)
            split->marks[out->begin[u] + i] =
                lot_of(lots, u, neighbors[i]) >= least ? LE_ARC_PROBE : LE_ARC_KEPT;
    }
    if (split->paired) hide_reverses(split);
    return LE_OK;
}

le_status le_hide_latest(le_split *split, const le_dataset *dataset, const le_protocol *protocol,
                         le_error *error)
{
    g_auto(le_pool) pool = {0};
    le_graph timed;
    double *times = NULL;
    LE_TRY(le_dataset_before(&pool, dataset, INFINITY, &timed, &times, error));
    const size_t arcs = le_adjacency_extent(&timed.out, timed.node_count);
    const size_t wanted =
        le_share_round(protocol->probe, split->whole.link_count) * (split->whole.directed ? 1 : 2);
    le_key *const keys = le_new(&pool, le_key, arcs);
    if (pool.failed) return le_out_of_memory(error);
    for (size_t arc = 0; arc < arcs; arc++)
        keys[arc] = le_key_of(times[arc]);
    split->cut = wanted > 0 ? le_score_of(le_select_key(keys, arcs, wanted - 1)) : INFINITY;

    size_t hidden = 0;
    for (size_t arc = 0; arc < arcs; arc++) {
        split->marks[arc] = times[arc] >= split->cut ? LE_ARC_PROBE : LE_ARC_KEPT;
        hidden += times[arc] >= split->cut;
    }
    if (hidden == arcs)
        return le_fail(error,
                       "the temporal split leaves no link to train on, since the earliest ones "
                       "(time %.17g) are hidden too; lower --probe, or check --columns",
                       split->cut);
    if (split->paired && split->whole.directed) hide_reverses(split);
    return LE_OK;
}

void le_hide_given(le_split *split, const le_dataset *dataset)
{
    const le_adjacency *const test = &dataset->test;
    for (le_node u = 0; u < split->whole.node_count; u++)
        for (size_t arc = test->begin[u]; arc < test->end[u]; arc++)
            split->marks[le_find_arc(&split->whole.out, u, test->nodes[arc])] = LE_ARC_PROBE;
}
