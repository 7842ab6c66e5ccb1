#include "eval/audit.h"

#include "eval/degree_auc.h"
#include "eval/pooled.h"

#include <math.h>

typedef struct {
    size_t cold_users, cold_links, reverses;
    le_key *hit_keys, *non_link_keys; /* scored by the product of degrees */
    bool *is_compared;                /* by hit; NULL if there is no sample to score */
} findings;

/* Whether u's fold answers for a link that its training graph lacks. A link that two users hide is
 * counted for the lesser of them. */
static bool is_counted_for(const le_split *split, le_node u, le_node v)
{
    if (!split->fold_of) return split->whole.directed | (u < v);
    return le_split_in_fold(split, u) && le_find_arc(&split->probe, u, v) != LE_NO_ARC &&
           (split->whole.directed || u < v || le_find_arc(&split->probe, v, u) == LE_NO_ARC);
}

/* Goes through the nodes that have no training link, since all of theirs are hidden. */
static size_t count_cold_links(const le_split *split)
{
    const le_adjacency out = split->whole.out, in = split->whole.in;
    const uint32_t *const degree = split->train.degree;
    size_t count = 0;
    for (le_node u = 0; u < split->whole.node_count; u++) {
        if (degree[u] > 0) continue;
        for (size_t arc = out.begin[u]; arc < out.end[u]; arc++)
            count +=
                (!out.values || out.values[arc] > 0) & is_counted_for(split, u, out.nodes[arc]);
        for (size_t arc = in.begin[u]; arc < in.end[u]; arc++)
            count += (!in.values || in.values[arc] > 0) & (degree[in.nodes[arc]] > 0) &
                     is_counted_for(split, in.nodes[arc], u);
    }
    return count;
}

static void find_reverses(const le_plan *plan, size_t begin, size_t end, findings *found)
{
    const le_adjacency *const in = &plan->split->train.in;
    const le_pair_list hits = plan->pairs[LE_PAIRS_HITS];
    size_t reverses = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : reverses) if (end - begin > 1024)
    for (size_t i = begin; i < end; i++)
        for (size_t hit = hits.begin[i]; hit < hits.begin[i + 1]; hit++) {
            plan->has_known_reverse[hit] =
                le_find_arc(in, plan->users[i], hits.nodes[hit]) != LE_NO_ARC;
            reverses += plan->has_known_reverse[hit];
        }
    found->reverses += reverses;
}

static void score_sample(const le_plan *plan, size_t begin, size_t end, const findings *found)
{
    const le_graph *const train = &plan->split->train;
    const le_pair_list hits = plan->pairs[LE_PAIRS_HITS], sampled = plan->pairs[LE_PAIRS_AUDIT];
#pragma omp parallel for schedule(dynamic, 256) if (end - begin > 1024)
    for (size_t i = begin; i < end; i++) {
        const le_node u = plan->users[i];
        for (size_t hit = hits.begin[i]; hit < hits.begin[i + 1]; hit++)
            if (found->is_compared[hit])
                found->hit_keys[hit] = le_degree_product(train, u, hits.nodes[hit]);
        for (size_t pair = sampled.begin[i]; pair < sampled.begin[i + 1]; pair++)
            found->non_link_keys[pair] = le_degree_product(train, u, sampled.nodes[pair]);
    }
}

static void inspect_fold(const le_plan *plan, uint32_t fold, findings *found)
{
    le_split_enter(plan->split, fold);
    const size_t *const first_hit = plan->pairs[LE_PAIRS_HITS].begin;
    const size_t begin = plan->fold_begin[fold], end = plan->fold_begin[fold + 1];
    for (size_t i = begin; i < end; i++)
        found->cold_users += (plan->known_count[i] == 0) & (first_hit[i] < first_hit[i + 1]);
    found->cold_links += count_cold_links(plan->split);
    if (plan->has_known_reverse) find_reverses(plan, begin, end, found);
    if (found->is_compared) score_sample(plan, begin, end, found);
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
    const bool is_exact = le_degree_auc_is_exact(plan);
    findings found = {0};
    if (!is_exact) {
        found.hit_keys = le_new(&scratch, le_key, hits);
        found.non_link_keys = le_new(&scratch, le_key, le_plan_pair_total(plan, LE_PAIRS_AUDIT));
        found.is_compared = le_new(&scratch, bool, hits);
    }
    if (split->whole.directed) plan->has_known_reverse = le_new(&plan->pool, bool, hits);
    if (scratch.failed || plan->pool.failed) return le_out_of_memory(error);
    for (size_t i = 0; found.is_compared && i < sample->count; i++)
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
    double auc = NAN;
    if (is_exact)
        LE_TRY(le_exact_degree_auc(plan, &auc, error));
    else if (sample->count > 0)
        auc = le_sampled_auc(sample, found.hit_keys, found.non_link_keys, 0);
    if (!isnan(auc)) record(plan, LE_AUDIT_DEGREE_AUC, auc);
    return LE_OK;
}
