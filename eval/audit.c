#include "eval/audit.h"

#include "core/key.h"
#include "eval/pooled.h"

typedef struct {
    size_t cold_users, cold_links, reverses;
    le_key *hit_keys, *non_link_keys; /* scored by the product of degrees */
    bool *is_compared;                /* by hit */
} findings;

/* A link that two users hide is counted for the lesser of them. */
static bool is_counted_for(const le_split *split, le_node u, le_node v)
{
    return split->whole.directed || u < v ||
           (split->fold_of && le_find_arc(&split->probe, v, u) == LE_NO_ARC);
}

static size_t count_cold_links(const le_split *split)
{
    const le_adjacency *const probe = &split->probe;
    const uint32_t *const degree = split->train.degree;
    const le_node node_count = split->whole.node_count;
    size_t count = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : count) if (node_count > 1024)
    for (le_node u = 0; u < node_count; u++) {
        if (!le_split_in_fold(split, u)) continue;
        for (size_t arc = probe->begin[u]; arc < probe->end[u]; arc++) {
            const le_node v = probe->nodes[arc];
            if (degree[u] == 0 || degree[v] == 0)
                count += is_counted_for(split, u, v) && (!probe->values || probe->values[arc] > 0);
        }
    }
    return count;
}

static le_key degree_product(const le_graph *train, le_node u, le_node v)
{
    return (le_key)le_arc_count(&train->out, u) * le_arc_count(&train->in, v);
}

static void inspect_fold(const le_plan *plan, uint32_t fold, findings *found)
{
    le_split_enter(plan->split, fold);
    const le_graph *const train = &plan->split->train;
    const le_pair_list hits = plan->pairs[LE_PAIRS_HITS], sampled = plan->pairs[LE_PAIRS_AUDIT];
    const size_t begin = plan->fold_begin[fold], end = plan->fold_begin[fold + 1];
    size_t cold_users = 0, reverses = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : cold_users, reverses)                \
    if (end - begin > 1024)
    for (size_t i = begin; i < end; i++) {
        const le_node u = plan->users[i];
        cold_users += plan->known_count[i] == 0 && hits.begin[i] < hits.begin[i + 1];
        for (size_t hit = hits.begin[i]; hit < hits.begin[i + 1]; hit++) {
            const le_node v = hits.nodes[hit];
            if (found->is_compared[hit]) found->hit_keys[hit] = degree_product(train, u, v);
            if (!train->directed) continue;
            plan->has_known_reverse[hit] = le_find_arc(&train->in, u, v) != LE_NO_ARC;
            reverses += plan->has_known_reverse[hit];
        }
        for (size_t pair = sampled.begin[i]; pair < sampled.begin[i + 1]; pair++)
            found->non_link_keys[pair] = degree_product(train, u, sampled.nodes[pair]);
    }
    found->cold_users += cold_users;
    found->reverses += reverses;
    found->cold_links += count_cold_links(plan->split);
}

static void record(le_plan *plan, le_audit_id id, double value)
{
    plan->audit[plan->audit_count++] = (le_audit_value){id, LE_NO_CUTOFF, value};
}

le_status le_audit_split(le_plan *plan, le_error *error)
{
    const le_split *const split = plan->split;
    const le_sample *const sample = &plan->samples[LE_PAIRS_AUDIT];
    const size_t hits = le_plan_pair_total(plan, LE_PAIRS_HITS);
    g_auto(le_pool) scratch = {0};
    findings found = {
        .hit_keys = le_new(&scratch, le_key, hits),
        .non_link_keys = le_new(&scratch, le_key, le_plan_pair_total(plan, LE_PAIRS_AUDIT)),
        .is_compared = le_new(&scratch, bool, hits),
    };
    if (split->whole.directed) plan->has_known_reverse = le_new(&plan->pool, bool, hits);
    if (scratch.failed || plan->pool.failed) return le_out_of_memory(error);
    for (size_t i = 0; i < sample->count; i++)
        found.is_compared[sample->comparisons[i].hit] = true;
    for (uint32_t fold = 0; fold < split->fold_count; fold++)
        inspect_fold(plan, fold, &found);

    record(plan, LE_AUDIT_USERS, (double)plan->evaluated_count);
    record(plan, LE_AUDIT_HITS, (double)hits);
    record(plan, LE_AUDIT_HIDDEN_LINKS, (double)split->hidden_links);
    record(plan, LE_AUDIT_OTHER_LINKS, (double)(split->whole.link_count - split->hidden_links));
    record(plan, LE_AUDIT_COLD_USERS, (double)found.cold_users);
    record(plan, LE_AUDIT_COLD_LINKS, (double)found.cold_links);
    if (split->whole.directed && hits > 0)
        record(plan, LE_AUDIT_REVERSE_SHARE, (double)found.reverses / (double)hits);
    if (sample->count > 0)
        record(plan, LE_AUDIT_DEGREE_AUC,
               le_sampled_auc(sample, found.hit_keys, found.non_link_keys, 0));
    return LE_OK;
}
