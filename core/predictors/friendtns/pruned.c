/* Most links that a pruned search follows lead to nodes that score below p and are not expanded.
 * This search finds only the expanded nodes, by following each one's links in the order of their
 * ends' degrees until the product falls below p. Any other node's score follows from its expanded
 * in-neighbours.
 *
 * A node found this way may have been reached earlier, by a shorter path that scored below p; then
 * it is not expanded. That is ruled out either by marking all that the earlier levels reach, or by
 * looking at the node's in-links, whichever is less work. */
#include "core/predictors/friendtns/search.h"
#include "core/predictors/spread.h"
#include "core/sort.h"

#define NOT_EXPANDED UINT32_MAX

struct le_tns_pruned {
    const le_tns *tns;
    const le_adjacency *by_degree;
    le_key *best;    /* by node: 0, its key if expanded, or the best so far in the next level */
    uint32_t *level; /* by node, if expanded */
    uint8_t *passed; /* by node: equals `stamp` if an earlier level has reached it */
    uint8_t stamp;
    le_node *queue; /* the expanded nodes, level by level */
    le_key *keys;   /* beside the queue */
    size_t marked;  /* the links of the queue's nodes before this have been marked */
};

le_status le_tns_order_links(le_pool *pool, const le_graph *graph, le_adjacency *by_degree,
                             le_error *error)
{
    const le_node count = graph->node_count;
    g_auto(le_pool) scratch = {0};
    le_key *const order = le_new(&scratch, le_key, count);
    size_t *const next = le_new(&scratch, size_t, count);
    *by_degree = graph->out;
    by_degree->nodes = le_new(pool, le_node, le_adjacency_extent(&graph->out, count));
    if (pool->failed || scratch.failed) return le_out_of_memory(error);
    for (le_node v = 0; v < count; v++) {
        order[v] = (le_key)graph->degree[v] << 32 | v;
        next[v] = graph->out.end[v];
    }
    le_sort_keys(order, count);
    for (le_node i = 0; i < count; i++) {
        const le_node v = (le_node)order[i];
        for (size_t arc = graph->in.begin[v]; arc < graph->in.end[v]; arc++)
            by_degree->nodes[--next[graph->in.nodes[arc]]] = v;
    }
    return LE_OK;
}

le_tns_pruned *le_tns_pruned_new(le_pool *pool, const le_tns *tns, const le_adjacency *by_degree)
{
    const size_t count = (size_t)tns->graph->node_count + 1;
    le_tns_pruned *const search = le_new(pool, le_tns_pruned, 1);
    if (!search) return NULL;
    *search = (le_tns_pruned){.tns = tns,
                              .by_degree = by_degree,
                              .best = le_new(pool, le_key, count),
                              .level = le_new(pool, uint32_t, count),
                              .passed = le_new(pool, uint8_t, count),
                              .queue = le_new(pool, le_node, count),
                              .keys = le_new(pool, le_key, count)};
    if (search->level) memset(search->level, 0xff, count * sizeof *search->level);
    return search;
}

/* Appends the nodes that the level reaches with a score of at least p, and returns the new end. */
static size_t propose(le_tns_pruned *search, size_t begin, size_t end)
{
    const le_adjacency links = *search->by_degree;
    const uint32_t *const degree = search->tns->graph->degree;
    const le_key least = search->tns->least_expanded;
    le_key *const best = search->best;
    le_node *next = search->queue + end;
    for (size_t i = begin; i < end; i++) {
        const le_node from = search->queue[i];
        const le_key key = search->keys[i];
        const int64_t *const logs = search->tns->logs + degree[from] - 1;
        if (key - logs[1] < least) continue;
        for (size_t arc = links.begin[from], last = links.end[from]; arc < last; arc++) {
            const le_node to = links.nodes[arc];
            const le_key old = best[to], product = key - logs[degree[to]];
            if (product < least) break;
            *next = to;
            next += old == 0;
            best[to] = MAX(old, product);
        }
    }
    return (size_t)(next - search->queue);
}

static uint32_t least_level_before(const le_tns_pruned *search, le_node node)
{
    const le_adjacency *const in = &search->tns->graph->in;
    uint32_t least = NOT_EXPANDED;
    for (size_t arc = in->begin[node], end = in->end[node]; arc < end; arc++)
        least = MIN(least, search->level[in->nodes[arc]]);
    return least;
}

static size_t count_links(const le_adjacency *side, const le_node *nodes, size_t begin, size_t end)
{
    size_t count = 0;
    for (size_t i = begin; i < end; i++)
        count += le_arc_count(side, nodes[i]);
    return count;
}

static void mark_links(le_tns_pruned *search, size_t end)
{
    const le_adjacency links = *search->by_degree;
    uint8_t *const passed = search->passed;
    const uint8_t stamp = search->stamp;
    for (size_t i = search->marked; i < end; i++) {
        le_prefetch_rows(&links, search->queue, end, i);
        const le_node from = search->queue[i];
        for (size_t arc = links.begin[from], last = links.end[from]; arc < last; arc++)
            passed[links.nodes[arc]] = stamp;
    }
    search->marked = end;
}

/* Drops the proposed nodes that bear a mark, and returns the new end. */
static size_t drop_passed(le_tns_pruned *search, size_t begin, size_t end)
{
    size_t kept = begin;
    for (size_t i = begin; i < end; i++) {
        const le_node node = search->queue[i];
        const bool stays = search->passed[node] != search->stamp;
        search->queue[kept] = node;
        kept += stays;
        search->best[node] &= -(le_key)stays;
    }
    return kept;
}

/* Keeps the proposed nodes that no level before the parents' has reached. */
static size_t confirm(le_tns_pruned *search, size_t parents, size_t begin, size_t end,
                      uint32_t parent_level)
{
    const le_graph *const graph = search->tns->graph;
    end = drop_passed(search, begin, end);
    if (count_links(&graph->out, search->queue, search->marked, parents) <=
        count_links(&graph->in, search->queue, begin, end)) {
        mark_links(search, parents);
    } else {
        for (size_t i = begin; i < end; i++) {
            le_prefetch_rows(&graph->in, search->queue, end, i);
            const le_node node = search->queue[i];
            search->passed[node] =
                least_level_before(search, node) < parent_level ? search->stamp : 0;
        }
    }
    return drop_passed(search, begin, end);
}

static size_t find_expanded(le_tns_pruned *search, le_node user)
{
    if (++search->stamp == 0) {
        memset(search->passed, 0, search->tns->graph->node_count);
        search->stamp = 1;
    }
    search->queue[0] = user;
    search->best[user] = LE_TNS_ONE;
    search->marked = 0;
    size_t begin = 0, end = 1;
    for (uint32_t level = 0; begin < end; level++) {
        for (size_t i = begin; i < end; i++) {
            const le_node node = search->queue[i];
            search->keys[i] = search->best[node];
            search->level[node] = level;
        }
        const size_t tail = confirm(search, begin, end, propose(search, begin, end), level);
        begin = end;
        end = tail;
    }
    /* Longer paths may have raised these. */
    for (size_t i = 0; i < end; i++)
        search->best[search->queue[i]] = search->keys[i];
    return end;
}

static le_key key_of(const le_tns_pruned *search, le_node node)
{
    if (search->level[node] != NOT_EXPANDED) return search->best[node];
    const le_graph *const graph = search->tns->graph;
    const int64_t *const logs = search->tns->logs + graph->degree[node];
    uint32_t least = NOT_EXPANDED - 1;
    le_key key = 0;
    for (size_t arc = graph->in.begin[node], end = graph->in.end[node]; arc < end; arc++) {
        const le_node from = graph->in.nodes[arc];
        const uint32_t level = search->level[from];
        if (level > least) continue;
        const le_key product = search->best[from] - logs[graph->degree[from] - 1];
        key = level < least ? product : MAX(key, product);
        least = level;
    }
    return key;
}

bool le_tns_pruned_search(le_tns_pruned *search, const le_query *query, le_key *target_keys,
                          le_sink *sink)
{
    const size_t count = find_expanded(search, query->user);
    for (size_t i = 0; i < query->target_count; i++) {
        le_prefetch_rows(&search->tns->graph->in, query->targets, query->target_count, i);
        target_keys[i] = key_of(search, query->targets[i]);
    }
    /* Every other node scores less than the expanded ones. */
    size_t candidates = count - !query->rank_self;
    for (uint32_t i = 0; i < query->known_count; i++)
        candidates -= search->level[query->known[i]] != NOT_EXPANDED;
    const bool holds_top = candidates >= query->top;
    if (holds_top && query->top > 0) le_sink_offer(sink, search->queue, search->keys, count);
    for (size_t i = 0; i < count; i++) {
        search->best[search->queue[i]] = 0;
        search->level[search->queue[i]] = NOT_EXPANDED;
    }
    return holds_top;
}
