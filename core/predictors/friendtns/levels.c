/* A breadth-first search whose inner loop has no branch: a node of an earlier level holds the
 * greatest key, so that no later path can claim it. */
#include "core/predictors/friendtns/search.h"
#include "core/predictors/spread.h"
#include "core/simd.h"

#define SETTLED INT64_MAX

struct le_tns_levels {
    const le_tns *tns;
    le_key *open;  /* by node: 0, the best so far in the next level, or SETTLED */
    le_key *final; /* by node, once settled */
    le_node *queue;
    le_key *keys; /* beside the queue */
    size_t tail;
};

le_tns_levels *le_tns_levels_new(le_pool *pool, const le_tns *tns)
{
    const size_t count = (size_t)tns->graph->node_count + 1;
    le_tns_levels *const search = le_new(pool, le_tns_levels, 1);
    if (search)
        *search = (le_tns_levels){tns,
                                  le_new(pool, le_key, count),
                                  le_new(pool, le_key, count),
                                  le_new(pool, le_node, count),
                                  le_new(pool, le_key, count),
                                  0};
    return search;
}

LE_INLINE void expand_as(le_tns_kind kind, le_tns_levels *search, le_node from, le_key key,
                         bool lists)
{
    const le_graph *const graph = search->tns->graph;
    const int64_t *const logs = search->tns->logs;
    const uint32_t *const degree = graph->degree;
    const le_node *const neighbors = le_neighbors(&graph->out, from);
    const size_t count = le_arc_count(&graph->out, from), from_degree = degree[from];
    le_key *const open = search->open;
    le_node *next = search->queue + search->tail;
    for (size_t i = 0; i < count; i++) {
        const le_node to = neighbors[i];
        const le_key old = open[to],
                     product = key + le_tns_step(logs, kind, from_degree, degree[to]);
        if (lists) *next = to, next += old == 0;
        open[to] = MAX(old, product);
    }
    search->tail = (size_t)(next - search->queue);
}

LE_INLINE void expand(le_tns_levels *search, le_node from, le_key key, bool lists)
{
    if (search->tns->kind == LE_TNS_INVERSE_SUM)
        expand_as(LE_TNS_INVERSE_SUM, search, from, key, lists);
    else if (search->tns->kind == LE_TNS_SUM)
        expand_as(LE_TNS_SUM, search, from, key, lists);
    else
        expand_as(LE_TNS_PRODUCT, search, from, key, lists);
}

/* Whether the level has so many links that its successors are best found by a pass over all
 * nodes. Listing them on the way makes each link wait for the one before. */
static bool is_wide(const le_tns_levels *search, size_t begin, size_t end)
{
    const le_graph *const graph = search->tns->graph;
    size_t arcs = 0;
    for (size_t i = begin; i < end && arcs <= 2 * (size_t)graph->node_count; i++)
        if (search->keys[i] >= search->tns->least_expanded)
            arcs += le_arc_count(&graph->out, search->queue[i]);
    return arcs > 2 * (size_t)graph->node_count;
}

static void list_open(le_tns_levels *search)
{
    const le_key *const open = search->open;
    le_node *next = search->queue + search->tail;
    for (le_node node = 0, count = search->tns->graph->node_count; node < count; node++) {
        *next = node;
        next += (uint64_t)open[node] - 1 < SETTLED - 1;
    }
    search->tail = (size_t)(next - search->queue);
}

/* The most that a node one link on can score, where scores fall. */
static le_key best_after(const le_tns *tns, le_node node, le_key key)
{
    return key - tns->logs[tns->graph->degree[node]];
}

/* Expands those of a level's nodes that can, or else cannot, lead to a key of `floor` or more. */
static void expand_level(le_tns_levels *search, size_t begin, size_t end, le_key floor,
                         bool promising)
{
    const le_tns *const tns = search->tns;
    const bool lists = floor != LE_KEY_LAST || !is_wide(search, begin, end);
    for (size_t i = begin; i < end; i++) {
        const le_node node = search->queue[i];
        const le_key key = search->keys[i];
        if (key < tns->least_expanded || (best_after(tns, node, key) >= floor) != promising)
            continue;
        if (floor == LE_KEY_LAST || !promising)
            le_prefetch_rows(&tns->graph->out, search->queue, end, i);
        if (lists)
            expand(search, node, key, true);
        else
            expand(search, node, key, false);
    }
    if (!lists) list_open(search);
}

static bool leads_further(const le_tns_levels *search, size_t begin, le_key floor)
{
    for (size_t i = begin; i < search->tail; i++) {
        const le_node node = search->queue[i];
        const le_key key = search->open[node];
        if (key >= search->tns->least_expanded && best_after(search->tns, node, key) >= floor)
            return true;
    }
    return false;
}

static void settle(le_tns_levels *search, size_t begin, le_sink *sink)
{
    for (size_t i = begin; i < search->tail; i++) {
        const le_node node = search->queue[i];
        search->keys[i] = search->final[node] = search->open[node];
        search->open[node] = SETTLED;
    }
    le_sink_offer(sink, search->queue + begin, search->keys + begin, search->tail - begin);
}

void le_tns_levels_search(le_tns_levels *search, const le_query *query, le_key *target_keys,
                          le_sink *sink)
{
    const le_node node_count = search->tns->graph->node_count;
    search->queue[0] = query->user;
    search->tail = 1;
    search->open[query->user] = LE_TNS_ONE;
    size_t found = target_keys && !query->loose_targets ? 0 : query->target_count;
    bool goes_on = true;
    for (size_t begin = 0, end; begin < search->tail; begin = end) {
        settle(search, begin, sink);
        end = search->tail;
        while (found < query->target_count && search->open[query->targets[found]] == SETTLED)
            found++;
        const bool only_top = found == query->target_count && !query->whole_row;
        if (!goes_on || end == node_count || (only_top && query->top == 0)) break;

        /* The nodes that cannot lead into the top still matter if the search goes a level beyond:
         * they decide which paths are the shortest there. */
        const bool may_stop = only_top && le_tns_falls(search->tns) && end > query->top;
        const le_key floor = may_stop ? le_sink_floor(sink) : LE_KEY_LAST;
        expand_level(search, begin, end, floor, true);
        if (floor == LE_KEY_LAST) continue;
        goes_on = leads_further(search, end, floor);
        if (goes_on) expand_level(search, begin, end, floor, false);
    }
    for (size_t i = 0; target_keys && i < query->target_count; i++)
        if (search->open[query->targets[i]] == SETTLED)
            target_keys[i] = search->final[query->targets[i]];
    for (size_t i = 0; i < search->tail; i++)
        search->open[search->queue[i]] = 0;
}
