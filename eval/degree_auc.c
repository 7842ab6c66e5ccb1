#include "eval/degree_auc.h"

#include <math.h>

enum { FEW_LINKS = 1 << 16, LOW_DEGREE = 64 };

bool le_degree_auc_is_exact(const le_plan *plan)
{
    const le_graph *const whole = &plan->split->whole;
    if (plan->split->fold_count > 1 || whole->link_count > FEW_LINKS) return false;
    for (le_node u = 0; u < whole->node_count; u++)
        if (whole->degree[u] >= LOW_DEGREE) return false;
    return true;
}

le_status le_exact_degree_auc(const le_plan *plan, double *auc, le_error *error)
{
    const le_split *const split = plan->split;
    const le_graph *const train = &split->train;
    const le_adjacency links = split->whole.out;
    g_auto(le_pool) pool = {0};
    struct tally {
        int64_t hits, non_links;
    } *const by_product = le_new(&pool, struct tally, (size_t)LOW_DEGREE * LOW_DEGREE);
    if (pool.failed) return le_out_of_memory(error);

    /* The non-links are all pairs that start at a user, less its links and itself. */
    int64_t users[LOW_DEGREE] = {0}, nodes[LOW_DEGREE] = {0};
    for (le_node u = 0; u < train->node_count; u++) {
        nodes[le_arc_count(&train->in, u)]++;
        if (plan->place_of[u] == LE_NO_NODE) continue;
        users[le_arc_count(&train->out, u)]++;
        by_product[le_degree_product(train, u, u)].non_links--;
        for (size_t arc = links.begin[u]; arc < links.end[u]; arc++) {
            struct tally *const alike = &by_product[le_degree_product(train, u, links.nodes[arc])];
            const bool is_positive = !links.values || links.values[arc] > 0;
            alike->non_links--;
            alike->hits += is_positive & (split->marks[arc] == LE_ARC_PROBE);
        }
    }
    size_t largest = 0;
    for (size_t out = 0; out < LOW_DEGREE; out++)
        for (size_t in = 0; users[out] > 0 && in < LOW_DEGREE; in++) {
            by_product[out * in].non_links += users[out] * nodes[in];
            if (nodes[in] > 0) largest = MAX(largest, out * in);
        }
    long double halves = 0;
    int64_t hits = 0, below = 0;
    for (const struct tally *alike = by_product; alike <= by_product + largest; alike++) {
        halves += (long double)alike->hits * (long double)(2 * below + alike->non_links);
        hits += alike->hits;
        below += alike->non_links;
    }
    *auc = hits > 0 && below > 0 ? (double)(halves / (2.0L * hits * below)) : NAN;
    return LE_OK;
}
