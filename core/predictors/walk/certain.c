/* Each score of the top must lie well above the next. Scores that are equal count as a tie only if
 * their nodes have the same in-links, since no further sweep can part those. */
#include "core/predictors/walk/certain.h"

#include "core/sort.h"

static bool are_twins(const le_adjacency *in, le_node u, le_node v)
{
    const size_t count = le_arc_count(in, u);
    return count == le_arc_count(in, v) &&
           memcmp(le_neighbors(in, u), le_neighbors(in, v), count * sizeof(le_node)) == 0 &&
           (!in->values || memcmp(in->values + in->begin[u], in->values + in->begin[v],
                                  count * sizeof(double)) == 0);
}

static bool is_true_tie(const le_graph *graph, const le_query *query, const le_shortlist *shortlist,
                        const le_key *keys, le_key key)
{
    le_node first = LE_NO_NODE;
    for (size_t i = 0; i < shortlist->count; i++) {
        const le_node node = shortlist->unknowns[i];
        if (keys[i] != key || !le_is_candidate(query, node)) continue;
        if (first == LE_NO_NODE) first = node;
        if (node == query->user || !are_twins(&graph->in, first, node)) return false;
    }
    return true;
}

bool le_top_is_certain(const le_graph *graph, const le_query *query, const le_shortlist *shortlist,
                       const le_key *keys, le_key *spare)
{
    size_t count = 0;
    for (size_t i = 0; i < shortlist->count; i++)
        if (le_is_candidate(query, shortlist->unknowns[i])) spare[count++] = keys[i];
    le_sort_keys(spare, count);
    for (size_t first = 0, end = 1; first < MIN(count, query->top); first = end++) {
        while (end < count && spare[end] == spare[first])
            end++;
        if (end < count &&
            le_wide_score(spare[end]) > (1 - LE_CLEAR_GAP) * le_wide_score(spare[first]))
            return false;
        if (end - first > 1 && !is_true_tie(graph, query, shortlist, keys, spare[first]))
            return false;
    }
    return true;
}
