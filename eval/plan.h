/* What a run asks of every predictor: which users, and which pairs of theirs. */
#ifndef LE_PLAN_H
#define LE_PLAN_H

#include "eval/piece.h"
#include "eval/split.h"

/* Pairs by user: those of plan->users[i] are nodes[begin[i]] up to nodes[begin[i + 1]]. */
typedef struct {
    size_t *begin;
    le_node *nodes;
} le_pair_list;

typedef enum {
    LE_PAIRS_HITS,      /* ascending */
    LE_PAIRS_NEITHER,   /* candidates that are neither hits nor non-links */
    LE_PAIRS_NEGATIVES, /* those of --negatives */
    LE_PAIRS_UNIFORM,   /* the non-links of the samples */
    LE_PAIRS_BY_DEGREE,
    LE_PAIRS_AUDIT,
    LE_PAIRS_COUNT
} le_pair_kind;

/* A hit against a non-link, as places in their lists, drawn `weight` times. */
typedef struct {
    uint32_t hit, non_link, weight;
} le_comparison;

typedef struct {
    le_comparison *comparisons;
    size_t count;
} le_sample;

typedef struct {
    le_pool pool;
    const le_dataset *dataset;
    const le_protocol *protocol;
    le_split *split;

    /* The chosen nodes, fold by fold. Those with many links come first, to balance threads. */
    le_node *users;
    size_t user_count;
    size_t *fold_begin;
    uint32_t *place_of;    /* by node: its place in `users`, or LE_NO_NODE */
    uint32_t *known_count; /* by place: training out-links */

    le_pair_list pairs[LE_PAIRS_COUNT]; /* `begin` is NULL in those that no metric needs */
    le_sample samples[LE_PAIRS_COUNT];
    bool *has_known_reverse; /* by hit; NULL in an undirected graph */

    /* The evaluated users, those with a hit, by whole-graph out-degree. */
    le_degree_class *classes;
    size_t class_count;
    uint32_t *class_of; /* by degree */
    size_t evaluated_count;

    le_audit_value audit[LE_AUDIT_COUNT];
    size_t audit_count;
} le_plan;

/* Borrows its arguments. Clear the plan even after a failure. */
le_status le_plan_make(const le_dataset *dataset, const le_protocol *protocol, le_split *split,
                       le_plan *plan, le_error *error);
void le_plan_clear(le_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_plan, le_plan_clear)

static inline size_t le_plan_pair_count(const le_plan *plan, le_pair_kind kind, size_t place)
{
    const size_t *const begin = plan->pairs[kind].begin;
    return begin ? begin[place + 1] - begin[place] : 0;
}

static inline size_t le_plan_pair_total(const le_plan *plan, le_pair_kind kind)
{
    return plan->pairs[kind].begin ? plan->pairs[kind].begin[plan->user_count] : 0;
}

/* Whether a metric compares pairs across users, and so needs their keys outside the top too. */
static inline bool le_plan_pools_pairs(const le_plan *plan)
{
    for (le_pair_kind kind = LE_PAIRS_HITS + 1; kind < LE_PAIRS_COUNT; kind++)
        if (plan->pairs[kind].begin) return true;
    return false;
}

/* Whether a metric needs the rank of every hit, however low. */
static inline bool le_plan_ranks_all_hits(const le_plan *plan)
{
    return plan->protocol->metrics[LE_MAP] || plan->protocol->metrics[LE_MRR];
}

/* Whether a metric sets the hits against every non-link. */
static inline bool le_plan_counts_non_links(const le_plan *plan)
{
    return plan->protocol->metrics[LE_AUC_EXACT] || plan->protocol->metrics[LE_AUPR];
}

static inline uint32_t le_plan_degree(const le_plan *plan, size_t place)
{
    return le_arc_count(&plan->split->whole.out, plan->users[place]);
}

static inline uint32_t le_plan_non_links(const le_plan *plan, size_t place)
{
    return plan->split->whole.node_count - 1 - le_plan_degree(plan, place);
}

static inline size_t le_plan_first_hit(const le_plan *plan, uint32_t fold)
{
    return plan->pairs[LE_PAIRS_HITS].begin[plan->fold_begin[fold]];
}

uint64_t le_plan_fold_non_links(const le_plan *plan, uint32_t fold);

static inline uint32_t le_cutoff_size(le_cutoff cutoff, uint32_t known_count)
{
    if (cutoff.count > 0) return cutoff.count;
    return (uint32_t)CLAMP(le_share_ceil(cutoff.share, known_count), 1, UINT32_MAX);
}

#endif
