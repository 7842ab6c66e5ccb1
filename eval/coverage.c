#include "eval/coverage.h"

#include "eval/fixed.h"
#include "eval/ties.h"

#include <math.h>

static size_t row_size(const le_plan *plan)
{
    return (size_t)plan->split->whole.node_count + 1;
}

le_coverage le_coverage_new(le_pool *pool, const le_plan *plan)
{
    /* One user adds at most ln(2^32) to a node. */
    const double scale = 0x1p63 / 23 / (double)(plan->evaluated_count + 1);
    const size_t size = plan->protocol->cutoff_count * row_size(plan);
    return (le_coverage){plan, scale, le_new(pool, uint64_t, size), le_new(pool, uint64_t, size)};
}

static void add_to(uint64_t *sum, uint64_t amount)
{
#pragma omp atomic update
    *sum += amount;
}

/* The candidates that score 0 are not listed, so every node gets the amount, and those that are
 * not among them give it back. */
static void add_to_unlisted(uint64_t *row, size_t everyone, const le_answer *answer,
                            uint64_t amount)
{
    const le_query *const query = answer->query;
    add_to(&row[everyone], amount);
    for (size_t i = 0; i < answer->count; i++)
        if (answer->keys[i] != 0) add_to(&row[le_answer_node(answer, i)], -amount);
    for (uint32_t i = 0; i < query->known_count; i++)
        add_to(&row[query->known[i]], -amount);
    if (!query->rank_self) add_to(&row[query->user], -amount);
}

static void add_cutoff(const le_coverage *coverage, const le_answer *answer, size_t cutoff,
                       const size_t *entries, size_t entry_count)
{
    const size_t size = row_size(coverage->plan);
    uint64_t *const certain = coverage->certain + cutoff * size;
    uint64_t *const surprise = coverage->surprise + cutoff * size;
    const uint32_t k =
        le_cutoff_size(coverage->plan->protocol->cutoffs[cutoff], answer->query->known_count);
    size_t last = 0;
    le_group group = {0, answer->top.sizes[0], 0};
    while (last + 1 < answer->top.count && k > group.above + group.tied)
        group = (le_group){group.above + group.tied, answer->top.sizes[++last], 0};
    const double chance = (double)le_places_within(group, k) / (double)group.tied;
    const uint64_t amount = chance < 1 ? (uint64_t)llround(-log1p(-chance) * coverage->scale) : 0;

    const le_key least = answer->top.keys[last] - answer->slack;
    const le_key unsure = chance < 1 ? answer->top.keys[last] : least - 1;
    for (size_t i = 0; i < entry_count; i++) {
        const le_key key = answer->keys[entries[i]];
        const le_node node = le_answer_node(answer, entries[i]);
        if (key > unsure)
            add_to(&certain[node], 1);
        else if (key >= least)
            add_to(&surprise[node], amount);
    }
    if (unsure < 0)
        add_to_unlisted(certain, size - 1, answer, 1);
    else if (least <= 0)
        add_to_unlisted(surprise, size - 1, answer, amount);
}

void le_coverage_add(const le_coverage *coverage, const le_answer *answer)
{
    const le_key least = answer->top.keys[answer->top.count - 1] - answer->slack;
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < answer->count; i++)
        if (answer->keys[i] >= least && answer->keys[i] != 0) g_array_append_val(entries, i);
    for (size_t cutoff = 0; cutoff < coverage->plan->protocol->cutoff_count; cutoff++)
        add_cutoff(coverage, answer, cutoff, (const size_t *)entries->data, entries->len);
}

void le_coverage_share(const le_coverage *coverage, le_team *team)
{
    const size_t size = coverage->plan->protocol->cutoff_count * row_size(coverage->plan);
    team->sum(team, coverage->certain, size);
    team->sum(team, coverage->surprise, size);
}

double le_coverage_value(const le_coverage *coverage, size_t cutoff)
{
    const size_t size = row_size(coverage->plan), everyone = size - 1;
    const uint64_t *const certain = coverage->certain + cutoff * size;
    const uint64_t *const surprise = coverage->surprise + cutoff * size;
    le_fixed sum = 0;
    for (size_t node = 0; node < everyone; node++) {
        const double total = (double)(surprise[node] + surprise[everyone]) / coverage->scale;
        sum += le_fixed_of(certain[node] + certain[everyone] > 0 ? 1 : -expm1(-total));
    }
    return (double)le_fixed_mean(sum, everyone);
}
