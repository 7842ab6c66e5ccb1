#include "eval/plan.h"

#include "eval/audit.h"
#include "eval/degree_auc.h"
#include "eval/hiding.h"
#include "eval/sample.h"
#include "eval/stream.h"

#include <string.h>

/* Enough for an ROC curve and for the audit's degree AUC, to about 0.003 in one run. */
enum { AUDIT_COMPARISONS = 20000 };

enum { SIZE_CLASSES = 33 };

static uint32_t known_count_of(const le_split *split, le_node user)
{
    return le_arc_count(&split->whole.out, user) - le_arc_count(&split->probe, user);
}

static le_status choose_nodes(le_pool *pool, const le_plan *plan, bool **chosen, le_error *error)
{
    const le_split *const split = plan->split;
    const le_node node_count = split->whole.node_count;
    const uint32_t sample = plan->protocol->sample_users;
    le_node *order = NULL;
    if (sample > 0 && sample < node_count)
        LE_TRY(le_shuffle_nodes(pool, split->names, le_random(split->key, LE_STREAM_USERS), &order,
                                error));
    *chosen = le_new(pool, bool, node_count);
    if (pool->failed) return le_out_of_memory(error);
    for (le_node i = 0; i < (order ? sample : node_count); i++) {
        const le_node user = order ? order[i] : i;
        (*chosen)[user] = known_count_of(split, user) >= plan->protocol->min_known;
    }
    return LE_OK;
}

static size_t bin_of(const le_split *split, le_node user)
{
    const size_t fold = split->fold_of ? split->fold_of[user] : 0;
    return fold * SIZE_CLASSES + (size_t)__builtin_clz(known_count_of(split, user) | 1);
}

static le_status list_users(le_plan *plan, le_error *error)
{
    const le_split *const split = plan->split;
    const le_node node_count = split->whole.node_count;
    const size_t bin_count = (size_t)split->fold_count * SIZE_CLASSES;
    g_auto(le_pool) scratch = {0};
    size_t *const next = le_new(&scratch, size_t, bin_count + 1);
    bool *chosen = NULL;
    LE_TRY(choose_nodes(&scratch, plan, &chosen, error));
    for (le_node u = 0; u < node_count; u++)
        next[bin_of(split, u) + 1] += chosen[u];
    for (size_t bin = 0; bin < bin_count; bin++)
        next[bin + 1] += next[bin];

    plan->user_count = next[bin_count];
    plan->users = le_new(&plan->pool, le_node, plan->user_count);
    plan->known_count = le_new(&plan->pool, uint32_t, plan->user_count);
    plan->place_of = le_new(&plan->pool, uint32_t, node_count);
    plan->fold_begin = le_new(&plan->pool, size_t, split->fold_count + 1);
    if (plan->pool.failed) return le_out_of_memory(error);
    for (size_t fold = 0; fold <= split->fold_count; fold++)
        plan->fold_begin[fold] = next[fold * SIZE_CLASSES];
    for (le_node u = 0; u < node_count; u++) {
        plan->place_of[u] = chosen[u] ? (uint32_t)next[bin_of(split, u)]++ : LE_NO_NODE;
        if (!chosen[u]) continue;
        plan->users[plan->place_of[u]] = u;
        plan->known_count[plan->place_of[u]] = known_count_of(split, u);
    }
    return LE_OK;
}

/* Counts a user's hidden links of one sign, and writes their ends unless `nodes` is NULL. */
static size_t copy_hidden(const le_adjacency *probe, le_node user, bool positive, le_node *nodes)
{
    size_t count = 0;
    if (!probe->values) {
        count = positive ? le_arc_count(probe, user) : 0;
        if (nodes) memcpy(nodes, le_neighbors(probe, user), count * sizeof *nodes);
        return count;
    }
    for (size_t arc = probe->begin[user]; arc < probe->end[user]; arc++) {
        if ((probe->values[arc] > 0) != positive) continue;
        if (nodes) nodes[count] = probe->nodes[arc];
        count++;
    }
    return count;
}

/* Lists the users' hidden links of one sign, and perhaps each user itself. */
static le_status list_hidden(le_plan *plan, le_pair_kind kind, bool positive, bool with_self,
                             le_error *error)
{
    const le_adjacency *const probe = &plan->split->probe;
    size_t *const begin = le_new(&plan->pool, size_t, plan->user_count + 1);
    if (!begin) return le_out_of_memory(error);
    for (size_t i = 0; i < plan->user_count; i++)
        begin[i + 1] = begin[i] + copy_hidden(probe, plan->users[i], positive, NULL) + with_self;
    if (begin[plan->user_count] > UINT32_MAX)
        return le_fail(error, "more than 2^32 hidden links are too many; use --sample-users");
    le_node *const nodes = le_new(&plan->pool, le_node, begin[plan->user_count]);
    if (!nodes) return le_out_of_memory(error);
#pragma omp parallel for schedule(dynamic, 1024) if (plan->user_count > 8192)
    for (size_t i = 0; i < plan->user_count; i++) {
        copy_hidden(probe, plan->users[i], positive, nodes + begin[i]);
        if (with_self) nodes[begin[i + 1] - 1] = plan->users[i];
    }
    plan->pairs[kind] = (le_pair_list){begin, nodes};
    return LE_OK;
}

static le_status list_negatives(le_plan *plan, le_error *error)
{
    const le_rows *const rows = &plan->dataset->negatives;
    const le_pair_list list = {le_new(&plan->pool, size_t, plan->user_count + 2),
                               le_new(&plan->pool, le_node, rows->count)};
    if (plan->pool.failed) return le_out_of_memory(error);
    /* Counted two places on, so that filling leaves each start where it belongs. */
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t place = plan->place_of[rows->source[i]];
        if (place != LE_NO_NODE) list.begin[place + 2]++;
    }
    for (size_t i = 0; i <= plan->user_count; i++)
        list.begin[i + 1] += list.begin[i];
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t place = plan->place_of[rows->source[i]];
        if (place != LE_NO_NODE) list.nodes[list.begin[place + 1]++] = rows->target[i];
    }
    plan->pairs[LE_PAIRS_NEGATIVES] = list;
    return LE_OK;
}

static le_status list_degree_classes(le_plan *plan, le_error *error)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < plan->user_count; i++)
        largest = MAX(largest, le_plan_degree(plan, i));
    plan->class_of = le_new(&plan->pool, uint32_t, (size_t)largest + 1);
    plan->classes = le_new(&plan->pool, le_degree_class, MIN(plan->user_count, largest));
    if (plan->pool.failed) return le_out_of_memory(error);
    for (size_t i = 0; i < plan->user_count; i++)
        plan->class_of[le_plan_degree(plan, i)] += le_plan_pair_count(plan, LE_PAIRS_HITS, i) > 0;
    for (uint32_t degree = 1; degree <= largest; degree++) {
        const uint32_t users = plan->class_of[degree];
        if (users == 0) continue;
        plan->evaluated_count += users;
        plan->class_of[degree] = (uint32_t)plan->class_count;
        plan->classes[plan->class_count++] = (le_degree_class){degree, users};
    }
    return LE_OK;
}

le_status le_plan_make(const le_dataset *dataset, const le_protocol *protocol, le_split *split,
                       le_plan *plan, le_error *error)
{
    const bool *const asked = protocol->metrics;
    *plan = (le_plan){.dataset = dataset, .protocol = protocol, .split = split};
    LE_TRY(list_users(plan, error));
    LE_TRY(list_hidden(plan, LE_PAIRS_HITS, true, false, error));
    LE_TRY(list_degree_classes(plan, error));
    if (le_plan_counts_non_links(plan))
        LE_TRY(list_hidden(plan, LE_PAIRS_NEITHER, false, protocol->rank_self, error));
    if (asked[LE_PAIR_MRR] || asked[LE_PAIR_HITS]) LE_TRY(list_negatives(plan, error));
    if (asked[LE_AUC]) LE_TRY(le_sample_draw(plan, LE_PAIRS_UNIFORM, protocol->auc_samples, error));
    if (asked[LE_AUC_DEGREE])
        LE_TRY(le_sample_draw(plan, LE_PAIRS_BY_DEGREE, protocol->auc_samples, error));
    const bool draws_roc = asked[LE_AUC] || asked[LE_AUC_EXACT];
    if (draws_roc || !le_degree_auc_is_exact(plan))
        LE_TRY(le_sample_draw(plan, LE_PAIRS_AUDIT, AUDIT_COMPARISONS, error));
    LE_TRY(le_audit_split(plan, error));
    /* Predictors are asked about the audit's pairs only for the ROC curve. */
    if (!draws_roc) plan->pairs[LE_PAIRS_AUDIT] = (le_pair_list){0};
    return LE_OK;
}

uint64_t le_plan_fold_non_links(const le_plan *plan, uint32_t fold)
{
    uint64_t count = 0;
    for (size_t i = plan->fold_begin[fold]; i < plan->fold_begin[fold + 1]; i++)
        count += le_plan_non_links(plan, i);
    return count;
}

void le_plan_clear(le_plan *plan)
{
    le_pool_clear(&plan->pool);
    *plan = (le_plan){0};
}
