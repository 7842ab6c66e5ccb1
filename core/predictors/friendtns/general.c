/* The search that follows the definition most closely. A negative factor turns the least product
 * into the largest, so each node carries both. */
#include "core/predictors/friendtns/search.h"
#include "core/predictors/nearest.h"

#include <math.h>

enum { LARGEST, LEAST };

typedef struct {
    le_key products[2];
} extremes;

struct le_tns_general {
    const le_tns *tns;
    le_nearest nearest;
    extremes *best;
};

le_tns_general *le_tns_general_new(le_pool *pool, const le_tns *tns)
{
    le_tns_general *const search = le_new(pool, le_tns_general, 1);
    if (search)
        *search = (le_tns_general){tns, le_nearest_new(pool, tns->graph),
                                   le_new(pool, extremes, tns->graph->node_count)};
    return search;
}

static le_key size_of(extremes node)
{
    return MAX(node.products[LARGEST], -node.products[LEAST]);
}

static double length_of(const le_tns_general *search, size_t arc)
{
    const le_graph *const graph = search->tns->graph;
    return search->nearest.has_lengths ? le_length(graph, &graph->out, arc) : 1;
}

static void start(le_tns_general *search, le_node user)
{
    le_nearest_start(&search->nearest, user);
    search->best[user] = (extremes){{LE_TNS_ONE, LE_TNS_ONE}};
}

static bool is_expanded(const le_tns_general *search, le_node node)
{
    return search->nearest.state[node] == LE_SETTLED &&
           size_of(search->best[node]) >= search->tns->least_expanded;
}

/* Settles and expands the next node; LE_NO_NODE if there is none. */
static le_node visit_next(le_tns_general *search)
{
    const le_adjacency *const out = &search->tns->graph->out;
    const le_node u = le_nearest_next(&search->nearest);
    if (u == LE_NO_NODE || !is_expanded(search, u)) return u;
    const extremes from = search->best[u];
    const double distance = search->nearest.distance[u];
    for (size_t arc = out->begin[u], end = out->end[u]; arc < end; arc++) {
        const le_node v = out->nodes[arc];
        const le_path_verdict verdict =
            le_nearest_relax(&search->nearest, v, distance + length_of(search, arc));
        if (verdict == LE_LONGER) continue;
        const le_key link = le_tns_link(search->tns, u, arc);
        const le_key a = le_tns_multiply(from.products[LARGEST], link);
        const le_key b = le_tns_multiply(from.products[LEAST], link);
        le_key *const to = search->best[v].products;
        to[LARGEST] = MAX(MAX(a, b), verdict == LE_SHORTER ? INT64_MIN : to[LARGEST]);
        to[LEAST] = MIN(MIN(a, b), verdict == LE_SHORTER ? INT64_MAX : to[LEAST]);
    }
    return u;
}

/* Every node still to be settled gets its products through a node that is open now. An open node's
 * own may rise, but only by a path through another open one. */
static bool top_is_certain(const le_tns_general *search, le_sink *sink)
{
    const le_nearest *const nearest = &search->nearest;
    const le_key floor = le_sink_floor(sink);
    for (size_t i = 0; i < nearest->reached_count; i++) {
        const le_node node = nearest->reached[i];
        if (nearest->state[node] != LE_SETTLED && size_of(search->best[node]) >= floor)
            return false;
    }
    return floor > 0;
}

void le_tns_general_answer(le_tns_general *search, const le_query *query, le_sink *sink)
{
    const le_nearest *const nearest = &search->nearest;
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    const bool may_stop = !query->whole_row && (query->top == 0 || le_tns_falls(search->tns));
    size_t found = query->loose_targets ? query->target_count : 0, next_check = query->top + 1;
    start(search, query->user);
    for (le_node u; (u = visit_next(search)) != LE_NO_NODE;) {
        le_sink_offer(sink, &u, &search->best[u].products[LARGEST], 1);
        while (found < query->target_count && nearest->state[query->targets[found]] == LE_SETTLED)
            found++;
        if (!may_stop || found < query->target_count || nearest->settled_count < next_check)
            continue;
        if (top_is_certain(search, sink)) break;
        next_check = nearest->settled_count + nearest->reached_count / 8 + 1;
    }
    for (size_t i = 0; i < query->target_count; i++)
        if (nearest->state[query->targets[i]] == LE_SETTLED)
            target_keys[i] = search->best[query->targets[i]].products[LARGEST];
    le_sink_end(sink);
}

/* The first node, by name, through which a shortest path gives `node` the product *key. Sets *key
 * to the product there, and *link to the last factor. */
static le_node find_previous(const le_tns_general *search, le_node node, le_key *key, le_key *link)
{
    const le_graph *const graph = search->tns->graph;
    const double *const distance = search->nearest.distance;
    for (size_t back = graph->in.begin[node]; back < graph->in.end[node]; back++) {
        const le_node from = graph->in.nodes[back];
        if (!is_expanded(search, from) || distance[from] >= distance[node]) continue;
        const size_t arc = le_find_arc(&graph->out, from, node);
        const double excess = distance[from] + length_of(search, arc) - distance[node];
        if (fabs(excess) > 2 * LE_LENGTH_TOLERANCE * distance[node]) continue;
        *link = le_tns_link(search->tns, from, arc);
        for (size_t side = LARGEST; side <= LEAST; side++) {
            if (le_tns_multiply(search->best[from].products[side], *link) != *key) continue;
            *key = search->best[from].products[side];
            return from;
        }
    }
    return LE_NO_NODE;
}

static void prepend_factor(const le_tns *tns, le_key link, GString *text)
{
    const le_key size = ABS(link);
    const bool is_fraction = link != 0 && size < LE_TNS_ONE;
    g_string_prepend(text, le_tns_format(tns, is_fraction ? 2 * LE_TNS_ONE - size : size).text);
    if (is_fraction) g_string_prepend(text, "1/");
    if (link < 0) g_string_prepend(text, "-");
}

void le_tns_explain(le_tns_general *search, const le_names *names, le_node user, le_node node,
                    GString *text)
{
    start(search, user);
    while (search->nearest.state[node] != LE_SETTLED)
        if (visit_next(search) == LE_NO_NODE) {
            g_string_append(text, "no path");
            return;
        }
    g_autoptr(GString) path = g_string_new(names->text[node]);
    g_autoptr(GString) factors = g_string_new(NULL);
    le_key key = search->best[node].products[LARGEST], link = 0;
    while ((node = find_previous(search, node, &key, &link)) != LE_NO_NODE) {
        g_string_prepend(g_string_prepend(path, " > "), names->text[node]);
        if (factors->len > 0) g_string_prepend(factors, " * ");
        prepend_factor(search->tns, link, factors);
    }
    g_string_append_printf(text, "%s: %s", path->str, factors->str);
}
