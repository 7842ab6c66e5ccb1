/* A user's metrics need only, for each hit, how many candidates score above it and how many tie. */
#include "eval/ranking.h"

#include "core/simd.h"
#include "eval/ties.h"

#include <math.h>

/* One of the top's groups, with the totals of those before it. */
typedef struct {
    le_group group;
    uint32_t fresh_hits; /* those without a known reverse */
    uint32_t hits_before, fresh_before;
    double gain_before;
} step;

struct le_ranker {
    const le_ranking_layout *layout;
    double *values;
    step *steps;
    le_key *hit_keys, *row;
};

static uint32_t largest_cutoff(const le_plan *plan)
{
    uint32_t known = 0, largest = 0;
    for (size_t i = 0; i < plan->user_count; i++)
        known = MAX(known, plan->known_count[i]);
    for (size_t c = 0; c < plan->protocol->cutoff_count; c++)
        largest = MAX(largest, le_cutoff_size(plan->protocol->cutoffs[c], known));
    return MIN(largest, plan->split->whole.node_count);
}

le_status le_ranking_layout_make(le_pool *pool, const le_plan *plan, le_ranking_layout *layout,
                                 le_error *error)
{
    const bool *const asked = plan->protocol->metrics;
    *layout = (le_ranking_layout){.plan = plan, .needs_whole_row = le_plan_ranks_all_hits(plan)};
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++)
        layout->needs_top |= asked[id] && le_metrics[id].has_cutoff && id != LE_PAIR_HITS;
    bool *const has = layout->has;
    has[LE_MEASURE_PRECISION] = has[LE_MEASURE_RECALL] = layout->needs_top;
    has[LE_MEASURE_TIED_SHARE] = layout->needs_top;
    has[LE_MEASURE_WITHOUT_REVERSE] = layout->needs_top && plan->has_known_reverse;
    has[LE_MEASURE_CHANCE] = asked[LE_LIFT];
    has[LE_MEASURE_HIT_RATE] = asked[LE_HIT_RATE];
    has[LE_MEASURE_NDCG] = asked[LE_NDCG];
    has[LE_MEASURE_MAP] = has[LE_MEASURE_MRR] = layout->needs_whole_row;
    for (le_measure measure = 0; measure < LE_MEASURE_COUNT; measure++) {
        layout->offset[measure] = layout->width;
        if (has[measure])
            layout->width += measure < LE_MEASURE_MAP ? plan->protocol->cutoff_count : 1;
    }
    if (!has[LE_MEASURE_NDCG]) return LE_OK;
    const size_t ranks = largest_cutoff(plan);
    layout->discount_sums = le_new(pool, double, ranks + 1);
    if (pool->failed) return le_out_of_memory(error);
    for (size_t rank = 1; rank <= ranks; rank++)
        layout->discount_sums[rank] = layout->discount_sums[rank - 1] + 1 / log2((double)rank + 1);
    return LE_OK;
}

le_ranker *le_ranker_new(le_pool *pool, const le_ranking_layout *layout)
{
    le_ranker *const ranker = le_new(pool, le_ranker, 1);
    if (!ranker) return NULL;
    const size_t row = layout->needs_whole_row ? layout->plan->split->whole.node_count : 0;
    *ranker = (le_ranker){layout, le_new(pool, double, layout->width),
                          le_new(pool, step, (size_t)largest_cutoff(layout->plan) + 1),
                          le_new(pool, le_key, row), le_new(pool, le_key, row)};
    return ranker;
}

static double gain_within(const double *discount_sums, le_group group, uint64_t k)
{
    return (discount_sums[group.above + le_places_within(group, k)] - discount_sums[group.above]) *
           (double)group.hits / (double)group.tied;
}

/* Returns the first group that holds a hit, or the last one. */
static const step *find_steps(le_ranker *ranker, const le_answer *answer, size_t place)
{
    const le_plan *const plan = ranker->layout->plan;
    const le_ties *const top = &answer->top;
    step *const steps = ranker->steps;
    uint64_t above = 0;
    for (size_t g = 0; g < top->count; above += top->sizes[g++])
        steps[g] = (step){.group = {above, top->sizes[g], 0}};

    const size_t first_hit = plan->pairs[LE_PAIRS_HITS].begin[place];
    const size_t hit_count = le_plan_pair_count(plan, LE_PAIRS_HITS, place);
    const le_key least = top->keys[top->count - 1] - answer->slack;
    for (size_t i = 0; i < hit_count; i++) {
        if (answer->target_keys[i] < least) continue;
        step *const found = &steps[le_answer_group(answer, answer->target_keys[i])];
        found->group.hits++;
        found->fresh_hits += plan->has_known_reverse && !plan->has_known_reverse[first_hit + i];
    }

    const double *const discount_sums = ranker->layout->discount_sums;
    size_t first = 0;
    for (size_t g = 1; g < top->count; g++) {
        const step *const before = &steps[g - 1];
        steps[g].hits_before = before->hits_before + (uint32_t)before->group.hits;
        steps[g].fresh_before = before->fresh_before + before->fresh_hits;
        if (discount_sums)
            steps[g].gain_before =
                before->gain_before + gain_within(discount_sums, before->group, UINT64_MAX);
        first += steps[g].hits_before == 0;
    }
    return &steps[first];
}

static void measure_top(le_ranker *ranker, const le_answer *answer, size_t place)
{
    const le_ranking_layout *const layout = ranker->layout;
    const le_protocol *const protocol = layout->plan->protocol;
    const size_t hit_count = le_plan_pair_count(layout->plan, LE_PAIRS_HITS, place);
    const step *const first_with_hit = find_steps(ranker, answer, place);
    const step *const last = ranker->steps + answer->top.count - 1;
    const step *at = ranker->steps;
    for (size_t c = 0; c < protocol->cutoff_count; c++) {
        const uint32_t k = le_cutoff_size(protocol->cutoffs[c], answer->query->known_count);
        if (k <= at->group.above) at = ranker->steps;
        while (at < last && k > at->group.above + at->group.tied)
            at++;
        const uint32_t places = (uint32_t)le_places_within(at->group, k);
        const double share = places / (double)(uint32_t)at->group.tied;
        const double hits = at->hits_before + (uint32_t)at->group.hits * share;

        double *const values = ranker->values + c;
        const size_t *const offset = layout->offset;
        values[offset[LE_MEASURE_PRECISION]] = hits / k;
        values[offset[LE_MEASURE_RECALL]] = hits / (uint32_t)hit_count;
        values[offset[LE_MEASURE_TIED_SHARE]] = (double)(places * (places < at->group.tied)) / k;
        if (layout->has[LE_MEASURE_WITHOUT_REVERSE])
            values[offset[LE_MEASURE_WITHOUT_REVERSE]] =
                (at->fresh_before + at->fresh_hits * share) / k;
        if (layout->has[LE_MEASURE_CHANCE])
            values[offset[LE_MEASURE_CHANCE]] =
                (double)hit_count * (MIN(k, answer->candidates) / (double)answer->candidates) / k;
        if (layout->has[LE_MEASURE_HIT_RATE])
            values[offset[LE_MEASURE_HIT_RATE]] = le_chance_of_hit(first_with_hit->group, k);
        if (layout->has[LE_MEASURE_NDCG])
            values[offset[LE_MEASURE_NDCG]] =
                (at->gain_before + gain_within(layout->discount_sums, at->group, k)) /
                layout->discount_sums[MIN(k, hit_count)];
    }
}

LE_KERNEL static size_t count_above(const le_key *keys, size_t count, le_key key)
{
    size_t above = 0;
    for (size_t i = 0; i < count; i++)
        above += (keys[i] > key) & (keys[i] != 0);
    return above;
}

/* The entries that can matter, sorted if many keys are to be looked up in them. */
typedef struct {
    const le_key *keys;
    size_t count;
    bool sorted;
} row_view;

static uint64_t candidates_above(const le_answer *answer, row_view row, le_key key)
{
    uint64_t above = row.sorted ? le_keys_above(row.keys, row.count, key)
                                : count_above(row.keys, row.count, key);
    for (size_t i = 0; i < answer->unnamed.count && answer->unnamed.keys[i] > key; i++)
        above += answer->unnamed.sizes[i];
    return above;
}

static void measure_whole_row(le_ranker *ranker, const le_answer *answer, size_t hit_count)
{
    /* Up to here, a vector pass over the row for each hit is cheaper than sorting it. */
    enum { FEW_HITS = 48 };
    le_key *const hit_keys =
        memcpy(ranker->hit_keys, answer->target_keys, hit_count * sizeof(le_key));
    le_sort_keys(hit_keys, hit_count);
    row_view row = {answer->keys, answer->count, hit_count > FEW_HITS};
    if (row.sorted) {
        const le_key least = hit_keys[hit_count - 1] - answer->slack;
        row.keys = ranker->row;
        row.count = 0;
        for (size_t i = 0; i < answer->count; i++)
            if (answer->keys[i] >= least && answer->keys[i] != 0)
                ranker->row[row.count++] = answer->keys[i];
        le_sort_keys(ranker->row, row.count);
    }

    const size_t *const offset = ranker->layout->offset;
    long double precision_sum = 0;
    for (size_t first = 0; first < hit_count;) {
        const le_key key = hit_keys[first], below = key - answer->slack - 1;
        le_group group = {candidates_above(answer, row, key + answer->slack), 0,
                          le_keys_above(hit_keys, hit_count, below) - first};
        group.tied = candidates_above(answer, row, below) - group.above;
        if (first == 0) ranker->values[offset[LE_MEASURE_MRR]] = le_reciprocal_rank(group);
        precision_sum += le_precision_sum(group, first);
        first += group.hits;
    }
    ranker->values[offset[LE_MEASURE_MAP]] = (double)(precision_sum / (long double)hit_count);
}

const double *le_rank_user(le_ranker *ranker, const le_answer *answer, size_t place)
{
    const le_ranking_layout *const layout = ranker->layout;
    if (layout->needs_top) measure_top(ranker, answer, place);
    if (layout->needs_whole_row)
        measure_whole_row(ranker, answer, le_plan_pair_count(layout->plan, LE_PAIRS_HITS, place));
    return ranker->values;
}
