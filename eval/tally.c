#include "eval/tally.h"

static size_t sums_per_thread(const le_tally *tally)
{
    return tally->layout->plan->class_count * tally->layout->width;
}

le_status le_tally_make(le_tally *tally, const le_ranking_layout *layout, size_t threads,
                        le_error *error)
{
    const le_plan *const plan = layout->plan;
    *tally = (le_tally){.layout = layout, .threads = threads};
    le_pool *const pool = &tally->pool;
    tally->sums = le_new(pool, le_fixed, threads * sums_per_thread(tally));
    tally->halves = le_new(pool, le_fixed, threads * LE_HALVES_STRIDE);
    if (plan->protocol->keep_users)
        tally->user_values = le_new(pool, double, plan->user_count * layout->width);
    if (plan->protocol->metrics[LE_COVERAGE]) tally->coverage = le_coverage_new(pool, plan);

    for (le_pair_kind kind = 0; le_plan_pools_pairs(plan) && kind < LE_PAIRS_COUNT; kind++)
        if (plan->pairs[kind].begin && kind != LE_PAIRS_NEITHER)
            tally->keys[kind] = le_new(pool, le_key, le_plan_pair_total(plan, kind));
    return pool->failed ? le_out_of_memory(error) : LE_OK;
}

void le_tally_clear(le_tally *tally)
{
    le_pool_clear(&tally->pool);
    le_ladder_clear(&tally->fold_ladder);
    le_ladder_clear(&tally->run_ladder);
    le_fields_clear(&tally->notes);
}

void le_tally_add_user(le_tally *tally, size_t thread, size_t place, const double *values)
{
    const le_plan *const plan = tally->layout->plan;
    const size_t width = tally->layout->width;
    le_fixed *const sums = tally->sums + thread * sums_per_thread(tally) +
                           plan->class_of[le_plan_degree(plan, place)] * width;
    for (size_t i = 0; i < width; i++)
        sums[i] += le_fixed_of(values[i]);
    if (tally->user_values)
        memcpy(tally->user_values + place * width, values, width * sizeof *values);
}

void le_tally_merge(le_tally *tally, le_team *team, bool hits_are_shared)
{
    const size_t size = sums_per_thread(tally);
    for (size_t thread = 1; thread < tally->threads; thread++) {
        for (size_t i = 0; i < size; i++)
            tally->sums[i] += tally->sums[thread * size + i];
        tally->halves[0] += tally->halves[thread * LE_HALVES_STRIDE];
    }
    if (!team) return;

    /* A place that another member filled is zero here, so a sum copies its bits. */
    const le_plan *const plan = tally->layout->plan;
    le_fixed_share(team, tally->sums, size);
    le_fixed_share(team, tally->halves, 1);
    if (tally->user_values)
        team->sum(team, (uint64_t *)tally->user_values, plan->user_count * tally->layout->width);
    for (le_pair_kind kind = 0; kind < LE_PAIRS_COUNT; kind++)
        if (tally->keys[kind] && !(kind == LE_PAIRS_HITS && hits_are_shared))
            team->sum(team, (uint64_t *)tally->keys[kind], le_plan_pair_total(plan, kind));
    if (tally->coverage.plan) le_coverage_share(&tally->coverage, team);
    const le_ladder *const ladder = le_tally_counting_ladder(tally);
    if (ladder->non_links) team->sum(team, ladder->non_links, 2 * ladder->count + 1);
}
