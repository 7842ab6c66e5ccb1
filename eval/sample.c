/* Independent draws, made in an order that suits the predictors. A multinomial deals the draws to
 * the folds and then to the users, so that non-links come grouped by source. A non-link is picked
 * by its rank, never by rejection, so a dense graph cannot stall the sampler. Where the draws
 * outnumber the pairs, the pairs are listed once and only their counts are drawn. */
#include "eval/sample.h"

#include "core/simd.h"
#include "eval/stream.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { FEW_GAPS = 32 };

typedef struct {
    uint64_t key, drawn;
} stream;

static uint64_t next_bits(stream *from)
{
    return le_random(from->key, from->drawn++);
}

static unsigned long next_word(void *state)
{
    return next_bits(state) >> 32;
}

static double next_unit(void *state)
{
    return le_random_unit(next_bits(state));
}

static const gsl_rng_type keyed_stream = {"splitmix64", UINT32_MAX, 0,        sizeof(stream),
                                          NULL,         next_word,  next_unit};

/* A multinomial, one outcome at a time. */
typedef struct {
    stream random;
    unsigned __int128 weight_left;
    uint32_t draws_left;
    bool is_sparse; /* most outcomes get no draw, so the gaps between draws are drawn instead */
    double gap;
} dealer;

/* The least of the draws that are left, if they fall uniformly on so much weight. */
static double next_gap(dealer *from, double weight, uint32_t draws)
{
    return -weight * expm1(log1p(-next_unit(&from->random)) / draws);
}

static uint32_t count_draws(dealer *from, double weight, double weight_left)
{
    const gsl_rng generator = {&keyed_stream, &from->random};
    if (!from->is_sparse)
        return gsl_ran_binomial(&generator, weight / weight_left, from->draws_left);
    uint32_t draws = 0;
    while (from->gap < weight && ++draws < from->draws_left)
        from->gap += next_gap(from, weight_left - from->gap, from->draws_left - draws);
    from->gap -= weight;
    return draws;
}

static uint32_t deal(dealer *from, unsigned __int128 weight)
{
    if (weight == 0 || from->draws_left == 0) return 0;
    const uint32_t draws = weight == from->weight_left
                               ? from->draws_left
                               : count_draws(from, (double)weight, (double)from->weight_left);
    from->weight_left -= weight;
    from->draws_left -= draws;
    return draws;
}

typedef struct {
    le_plan *plan;
    le_pair_kind kind;
    uint64_t key;
    uint32_t *draws;          /* by place */
    size_t *first_comparison; /* by place */
    uint64_t *degree_sum;     /* of the nodes before each one; NULL if uniform */
    size_t first_hit, hit_count;
} sampler;

static uint64_t mass_before(const sampler *from, le_node node)
{
    return from->degree_sum ? from->degree_sum[node] : node;
}

static uint64_t mass_of(const sampler *from, le_node node)
{
    return mass_before(from, node + 1) - mass_before(from, node);
}

/* The total mass of the user's non-links' far ends. */
static uint64_t open_mass(const sampler *from, size_t place)
{
    const le_plan *const plan = from->plan;
    if (!from->degree_sum) return le_plan_non_links(plan, place);
    const le_graph *const whole = &plan->split->whole;
    const le_node user = plan->users[place];
    uint64_t mass = mass_before(from, whole->node_count) - mass_of(from, user);
    for (size_t arc = whole->out.begin[user]; arc < whole->out.end[user]; arc++)
        mass -= mass_of(from, whole->out.nodes[arc]);
    return mass;
}

/* How many of the ascending numbers are at most `bound`. */
static size_t count_up_to(const uint64_t *numbers, size_t count, uint64_t bound)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += numbers[low + count / 2 - 1] <= bound ? count / 2 : 0;
    return low + (numbers[low] <= bound);
}

/* The nodes that a user's non-links skip: itself and its neighbours. */
typedef struct {
    uint64_t *open_before; /* the mass of the non-links before each skipped node */
    uint64_t *skipped;     /* the mass of the first so many skipped nodes */
    size_t count;
} gaps;

static void find_gaps(const sampler *from, le_node user, gaps *result)
{
    const le_adjacency *const out = &from->plan->split->whole.out;
    const le_node *const neighbors = le_neighbors(out, user);
    result->count = (size_t)le_arc_count(out, user) + 1;
    const size_t own = le_nodes_before(neighbors, result->count - 1, user);
    for (size_t i = 0; i < result->count; i++) {
        const le_node node = i == own ? user : neighbors[i - (i > own)];
        result->open_before[i] = mass_before(from, node) - result->skipped[i];
        result->skipped[i + 1] = result->skipped[i] + mass_of(from, node);
    }
}

/* The far end at a point of the open mass, and its rank among the user's non-links. */
static le_node node_at(const sampler *from, const gaps *skips, uint64_t point, uint32_t *rank)
{
    const size_t passed = count_up_to(skips->open_before, skips->count, point);
    size_t node = point + skips->skipped[passed];
    if (from->degree_sum)
        node = count_up_to(from->degree_sum, from->plan->split->whole.node_count, node) - 1;
    *rank = (uint32_t)(node - passed);
    return (le_node)node;
}

/* node_at() for uniform draws, many at a time, which is quicker while the gaps are few. */
LE_KERNEL static void step_over_gaps(const gaps *skips, le_node *points, uint32_t count)
{
    for (size_t gap = skips->count; gap-- > 0;) {
        const le_node open_before = (le_node)skips->open_before[gap];
        for (uint32_t i = 0; i < count; i++)
            points[i] += points[i] >= open_before;
    }
}

static void list_all_non_links(const le_graph *whole, le_node user, le_node *nodes)
{
    size_t arc = whole->out.begin[user];
    for (le_node v = 0; v < whole->node_count; v++) {
        if (arc < whole->out.end[user] && whole->out.nodes[arc] == v)
            arc++;
        else if (v != user)
            *nodes++ = v;
    }
}

static bool counts_cells(const sampler *from, size_t place)
{
    /* A binomial costs about as much as this many single draws. */
    enum { BINOMIAL_COST = 8 };
    const uint64_t cells = (uint64_t)le_plan_non_links(from->plan, place) * from->hit_count;
    return from->draws[place] > 0 && from->draws[place] / BINOMIAL_COST >= cells;
}

static void draw_for_user(const sampler *from, size_t place, gaps *skips)
{
    const le_plan *const plan = from->plan;
    const le_node user = plan->users[place];
    const uint32_t draws = from->draws[place], non_links = le_plan_non_links(plan, place);
    const uint32_t first = (uint32_t)plan->pairs[from->kind].begin[place];
    le_node *const nodes = plan->pairs[from->kind].nodes + first;
    le_comparison *next = plan->samples[from->kind].comparisons + from->first_comparison[place];
    stream random = {le_random(from->key, plan->split->names->hash[user]), 0};
    const uint64_t mass = open_mass(from, place);
    const bool lists_all = draws >= non_links;
    if (lists_all) list_all_non_links(&plan->split->whole, user, nodes);

    if (counts_cells(from, place)) {
        dealer cells = {random, (unsigned __int128)mass * from->hit_count, .draws_left = draws};
        for (uint32_t i = 0; i < non_links; i++)
            for (size_t hit = from->first_hit; hit < from->first_hit + from->hit_count; hit++)
                *next++ = (le_comparison){(uint32_t)hit, first + i,
                                          deal(&cells, mass_of(from, nodes[i]))};
        return;
    }
    find_gaps(from, user, skips);
    const bool steps_later =
        !from->degree_sum && !lists_all && skips->count <= MIN(draws, FEW_GAPS);
    const size_t first_hit = from->first_hit, hit_count = from->hit_count;
    for (uint32_t i = 0; i < draws; i++) {
        const uint64_t point = le_random_below(next_bits(&random), mass);
        uint32_t rank = (uint32_t)point;
        if (steps_later)
            nodes[i] = rank;
        else if (!lists_all)
            nodes[i] = node_at(from, skips, point, &rank);
        else if (from->degree_sum)
            node_at(from, skips, point, &rank);
        const size_t hit = first_hit + le_random_below(next_bits(&random), hit_count);
        *next++ = (le_comparison){(uint32_t)hit, first + (lists_all ? rank : i), 1};
    }
    if (steps_later) step_over_gaps(skips, nodes, draws);
}

static unsigned __int128 user_weight(const sampler *from, size_t place)
{
    return (unsigned __int128)mass_of(from, from->plan->users[place]) * open_mass(from, place);
}

/* Deals a fold's draws to its users, and makes room for each one's. */
static void deal_to_users(sampler *from, uint32_t fold, uint32_t draws)
{
    le_plan *const plan = from->plan;
    const size_t begin = plan->fold_begin[fold], end = plan->fold_begin[fold + 1];
    if (from->degree_sum) {
        le_split_enter(plan->split, fold);
        for (le_node v = 0; v < plan->split->whole.node_count; v++)
            from->degree_sum[v + 1] = from->degree_sum[v] + plan->split->train.degree[v];
    }
    dealer users = {{le_random(from->key, fold), 0}, 0, draws, .is_sparse = draws < end - begin};
    for (size_t i = begin; i < end; i++)
        users.weight_left += user_weight(from, i);
    if (users.is_sparse && draws > 0)
        users.gap = next_gap(&users, (double)users.weight_left, draws);
    size_t *const first_pair = plan->pairs[from->kind].begin;
    le_sample *const sample = &plan->samples[from->kind];
    for (size_t i = begin; i < end; i++) {
        const uint32_t non_links = le_plan_non_links(plan, i);
        from->draws[i] = deal(&users, user_weight(from, i));
        from->first_comparison[i] = sample->count;
        sample->count += counts_cells(from, i) ? non_links * from->hit_count : from->draws[i];
        first_pair[i + 1] = first_pair[i] + MIN(from->draws[i], non_links);
    }
}

static le_status draw_for_users(const sampler *from, size_t begin, size_t end, le_error *error)
{
    const le_plan *const plan = from->plan;
    uint32_t largest = 0;
    for (size_t i = begin; i < end; i++)
        largest = MAX(largest, le_plan_degree(plan, i));
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (end - begin > 256)
    {
        g_auto(le_pool) pool = {0};
        gaps skips = {le_new(&pool, uint64_t, (size_t)largest + 1),
                      le_new(&pool, uint64_t, (size_t)largest + 2), 0};
        failed = pool.failed;
#pragma omp for schedule(dynamic, 256)
        for (size_t i = begin; i < end; i++)
            if (from->draws[i] > 0 && !failed) draw_for_user(from, i, &skips);
    }
    return failed ? le_out_of_memory(error) : LE_OK;
}

static unsigned __int128 fold_cells(const le_plan *plan, uint32_t fold)
{
    const size_t hits = le_plan_first_hit(plan, fold + 1) - le_plan_first_hit(plan, fold);
    return (unsigned __int128)hits * le_plan_fold_non_links(plan, fold);
}

le_status le_sample_draw(le_plan *plan, le_pair_kind kind, uint64_t count, le_error *error)
{
    static const le_stream streams[LE_PAIRS_COUNT] = {[LE_PAIRS_UNIFORM] = LE_STREAM_UNIFORM_PAIRS,
                                                      [LE_PAIRS_BY_DEGREE] = LE_STREAM_DEGREE_PAIRS,
                                                      [LE_PAIRS_AUDIT] = LE_STREAM_AUDIT_PAIRS};
    if (count > UINT32_MAX) return le_misuse(error, "--auc-samples must be below 2^32");
    const le_split *const split = plan->split;
    const uint64_t key = le_random(split->key, streams[kind]);
    dealer folds = {{le_random(key, UINT64_MAX), 0}, .draws_left = (uint32_t)count};
    for (uint32_t fold = 0; fold < split->fold_count; fold++)
        folds.weight_left += fold_cells(plan, fold);

    const size_t most_pairs = (size_t)MIN(count, folds.weight_left);
    const size_t most_comparisons = (size_t)MIN(count, 8 * folds.weight_left);
    plan->pairs[kind] = (le_pair_list){le_new(&plan->pool, size_t, plan->user_count + 1),
                                       le_new(&plan->pool, le_node, most_pairs)};
    plan->samples[kind] = (le_sample){le_new(&plan->pool, le_comparison, most_comparisons), 0};
    g_auto(le_pool) scratch = {0};
    sampler from = {plan,
                    kind,
                    key,
                    le_new(&scratch, uint32_t, plan->user_count),
                    le_new(&scratch, size_t, plan->user_count),
                    .degree_sum = NULL};
    if (kind == LE_PAIRS_BY_DEGREE)
        from.degree_sum = le_new(&scratch, uint64_t, (size_t)split->whole.node_count + 1);
    if (plan->pool.failed || scratch.failed) return le_out_of_memory(error);

    for (uint32_t fold = 0; fold < split->fold_count; fold++) {
        from.first_hit = le_plan_first_hit(plan, fold);
        from.hit_count = le_plan_first_hit(plan, fold + 1) - from.first_hit;
        deal_to_users(&from, fold, deal(&folds, fold_cells(plan, fold)));
        LE_TRY(draw_for_users(&from, plan->fold_begin[fold], plan->fold_begin[fold + 1], error));
    }
    return LE_OK;
}
