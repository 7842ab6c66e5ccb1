#include "eval/pooled.h"

#include "core/sort.h"
#include "eval/fixed.h"
#include "eval/ties.h"

double le_sampled_auc(const le_sample *sample, const le_key *hit_keys, const le_key *non_link_keys,
                      le_key slack)
{
    uint64_t halves = 0, total = 0;
#pragma omp parallel for reduction(+ : halves, total) if (sample->count > 1 << 16)
    for (size_t i = 0; i < sample->count; i++) {
        const le_comparison pair = sample->comparisons[i];
        const le_key hit = hit_keys[pair.hit], non_link = non_link_keys[pair.non_link];
        halves += (uint64_t)pair.weight *
                  (uint64_t)((hit > non_link + slack) + (hit >= non_link - slack));
        total += pair.weight;
    }
    return (double)halves / (double)(2 * total);
}

/* One side of a sample: its distinct keys, best first, and how often each was drawn. */
typedef struct {
    le_key *keys;
    uint64_t *weights;
    size_t count;
} side;

static side sort_side(le_pool *pool, const le_sample *sample, const le_key *keys, bool of_hits)
{
    side result = {le_new(pool, le_key, sample->count), le_new(pool, uint64_t, sample->count), 0};
    if (pool->failed) return result;
    const le_comparison *const pairs = sample->comparisons;
    for (size_t i = 0; i < sample->count; i++)
        result.keys[i] = keys[of_hits ? pairs[i].hit : pairs[i].non_link];
    le_sort_keys(result.keys, sample->count);
    for (size_t i = 0; i < sample->count; i++) {
        if (i == 0 || result.keys[i] != result.keys[i - 1])
            result.keys[result.count++] = result.keys[i];
        result.weights[result.count - 1]++;
    }
    for (size_t i = 0; i < sample->count; i++) {
        if (pairs[i].weight == 1) continue;
        const le_key key = keys[of_hits ? pairs[i].hit : pairs[i].non_link];
        result.weights[le_keys_above(result.keys, result.count, key)] +=
            (uint64_t)pairs[i].weight - 1;
    }
    return result;
}

/* Takes the keys from `least` up off the front, and returns their weight. */
static uint64_t take_from(side *from, le_key least)
{
    uint64_t weight = 0;
    for (; from->count > 0 && from->keys[0] >= least; from->count--, from->keys++)
        weight += *from->weights++;
    return weight;
}

le_status le_sampled_roc(const le_sample *sample, const le_key *hit_keys,
                         const le_key *non_link_keys, le_key slack, double *rates, le_error *error)
{
    g_auto(le_pool) pool = {0};
    side hits = sort_side(&pool, sample, hit_keys, true);
    side misses = sort_side(&pool, sample, non_link_keys, false);
    if (pool.failed) return le_out_of_memory(error);
    uint64_t total = 0, hits_above = 0, misses_above = 0;
    for (size_t i = 0; i < hits.count; i++)
        total += hits.weights[i];

    size_t point = 0;
    while (misses.count > 0) {
        hits_above += take_from(&hits, misses.keys[0] + slack + 1);
        const le_key least = misses.keys[0] - slack;
        const uint64_t tied_hits = take_from(&hits, least), tied = take_from(&misses, least);
        for (; point < LE_ROC_POINTS - 1; point++) {
            const double into =
                (double)(point * total) / (LE_ROC_POINTS - 1) - (double)misses_above;
            if (into >= (double)tied) break;
            rates[point] =
                ((double)hits_above + (double)tied_hits * into / (double)tied) / (double)total;
        }
        hits_above += tied_hits;
        misses_above += tied;
    }
    rates[LE_ROC_POINTS - 1] = 1;
    return LE_OK;
}

bool le_rank_pairs(const le_plan *plan, const le_key *hit_keys, le_key *negative_keys, le_key slack,
                   double *mrr, double *hits)
{
    const le_protocol *const protocol = plan->protocol;
    const le_rows *const rows = &plan->dataset->test_rows;
    const le_pair_list *const list = &plan->pairs[LE_PAIRS_HITS];
    const size_t negatives = le_plan_pair_total(plan, LE_PAIRS_NEGATIVES);
    le_sort_keys(negative_keys, negatives);
    /* In fixed point, so that the order of the rows changes nothing. */
    g_autofree le_fixed *sums = g_new0(le_fixed, protocol->cutoff_count + 1);
    size_t ranked = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t place = plan->place_of[rows->source[i]];
        if (place == LE_NO_NODE) continue;
        const size_t first = list->begin[place], end = list->begin[place + 1];
        const size_t hit =
            first + le_nodes_before(list->nodes + first, end - first, rows->target[i]);
        if (hit == end || list->nodes[hit] != rows->target[i]) continue; /* a negative link */

        const size_t above = le_keys_above(negative_keys, negatives, hit_keys[hit] + slack);
        const size_t reach = le_keys_above(negative_keys, negatives, hit_keys[hit] - slack - 1);
        const le_group group = {above, reach - above + 1, 1};
        sums[0] += le_fixed_of(protocol->mid_rank ? 2 / (double)(above + reach + 2)
                                                  : le_reciprocal_rank(group));
        for (size_t c = 0; c < protocol->cutoff_count; c++)
            sums[c + 1] += le_fixed_of(le_chance_of_hit(
                group, le_cutoff_size(protocol->cutoffs[c], plan->known_count[place])));
        ranked++;
    }
    if (ranked == 0 || negatives == 0) return false;
    *mrr = (double)le_fixed_mean(sums[0], ranked);
    for (size_t c = 0; c < protocol->cutoff_count; c++)
        hits[c] = (double)le_fixed_mean(sums[c + 1], ranked);
    return true;
}
