/* The local indices: a sum over Z = out(u) ∩ in(v), perhaps divided by a function of du = |out(u)|
 * and dv = |in(v)|. There are only three sums, so the paths of two links from a user are walked at
 * most three times however many indices are asked for. */
#include "core/predictors/spread.h"

#include "core/simd.h"
#include "core/sort.h"

#include <math.h>

typedef enum {
    COMMON_NEIGHBORS,
    RESOURCE_ALLOCATION,
    ADAMIC_ADAR, /* last, since it may not reach a node that the others do */
    SUM_COUNT,
    JACCARD = SUM_COUNT,
    SALTON,
    SORENSEN,
    HUB_PROMOTED,
    HUB_DEPRESSED,
    LEICHT_HOLME_NEWMAN,
} formula;

typedef struct {
    double *weights[SUM_COUNT]; /* by middle node; NULL for a sum that no variant needs */
    size_t last_variant[SUM_COUNT];
    uint32_t *in_count; /* NULL if no variant divides */
} local_state;

typedef struct {
    le_sparse_row row;
    double *sums, *in_counts, *quotients; /* beside row.touched */
    le_node *middles;                     /* for printed scores */
} local_scratch;

static formula formula_of(const le_model *model, size_t variant)
{
    return (formula)model->variants[variant]->predictor->formula;
}

static formula sum_of(formula index)
{
    return index < SUM_COUNT ? index : COMMON_NEIGHBORS;
}

static double weight_of(formula sum, uint32_t degree)
{
    /* A node of one neighbour lies between that neighbour and itself, where 1 / ln 1 counts as 0.
     */
    if (sum == ADAMIC_ADAR) return degree > 1 ? 1 / log(degree) : 0;
    return sum == RESOURCE_ALLOCATION && degree > 0 ? 1.0 / degree : 1;
}

static void describe_node(const le_model *model, le_node node)
{
    const local_state *const state = model->state;
    const le_graph *const graph = model->training.graph;
    for (formula sum = 0; sum < SUM_COUNT; sum++)
        if (state->weights[sum]) state->weights[sum][node] = weight_of(sum, graph->degree[node]);
    if (state->in_count) state->in_count[node] = le_arc_count(&graph->in, node);
}

static le_status fit(le_model *model, le_error *error)
{
    const le_node node_count = model->training.graph->node_count;
    local_state *const state = model->state = le_new(&model->pool, local_state, 1);
    for (size_t i = 0; state && i < model->variant_count; i++) {
        const formula index = formula_of(model, i);
        state->last_variant[sum_of(index)] = i;
        if (!state->weights[sum_of(index)])
            state->weights[sum_of(index)] = le_new(&model->pool, double, node_count);
        if (index >= SUM_COUNT && !state->in_count)
            state->in_count = le_new(&model->pool, uint32_t, node_count);
    }
    if (model->pool.failed) return le_out_of_memory(error);
#pragma omp parallel for if (node_count > 4096)
    for (le_node node = 0; node < node_count; node++)
        describe_node(model, node);
    model->slack = LE_ROUNDING_SLACK;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    describe_node(model, u);
    describe_node(model, v);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_node count = model->training.graph->node_count;
    local_scratch *const scratch = le_new(pool, local_scratch, 1);
    if (scratch)
        *scratch = (local_scratch){le_sparse_row_new(pool, count), le_new(pool, double, count),
                                   le_new(pool, double, count), le_new(pool, double, count),
                                   le_new(pool, le_node, count)};
    return scratch;
}

/* Needs a path from u to v, so that no divisor is 0. */
LE_INLINE double quotient(formula index, double common, double du, double dv)
{
    switch (index) {
    case JACCARD:
        return common / (du + dv - common);
    case SALTON:
        return common / sqrt(du * dv);
    case SORENSEN:
        return 2 * common / (du + dv);
    case HUB_PROMOTED:
        return common / MIN(du, dv);
    case HUB_DEPRESSED:
        return common / MAX(du, dv);
    default:
        return common / (du * dv);
    }
}

LE_INLINE void divide_each(formula index, const local_scratch *scratch, double du)
{
    const double *const restrict sums = scratch->sums, *const restrict dv = scratch->in_counts;
    double *const restrict quotients = scratch->quotients;
    const size_t count = scratch->row.count;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        quotients[i] = quotient(index, sums[i], du, dv[i]);
}

/* A loop per formula, so that each is vectorised. */
LE_KERNEL static void divide_row(formula index, const local_scratch *scratch, double du)
{
    if (index == JACCARD) divide_each(JACCARD, scratch, du);
    if (index == SALTON) divide_each(SALTON, scratch, du);
    if (index == SORENSEN) divide_each(SORENSEN, scratch, du);
    if (index == HUB_PROMOTED) divide_each(HUB_PROMOTED, scratch, du);
    if (index == HUB_DEPRESSED) divide_each(HUB_DEPRESSED, scratch, du);
    if (index == LEICHT_HOLME_NEWMAN) divide_each(LEICHT_HOLME_NEWMAN, scratch, du);
}

static void begin_answer(const le_model *model, const double *scores, const le_query *query,
                         size_t variant, le_sink *sink)
{
    const local_state *const state = model->state;
    const formula index = formula_of(model, variant);
    const double du = le_arc_count(&model->training.graph->out, query->user);
    const bool divides = state->in_count && index >= SUM_COUNT;
    le_key *const target_keys = le_sink_begin(sink, query, variant);
    for (size_t i = 0; i < query->target_count; i++) {
        const le_node target = query->targets[i];
        const double sum = fabs(scores[target]);
        target_keys[i] =
            le_key_of(divides && sum > 0 ? quotient(index, sum, du, state->in_count[target]) : sum);
    }
}

static void end_answer(const le_model *model, const local_scratch *scratch, const le_query *query,
                       size_t variant, le_sink *sink)
{
    const formula index = formula_of(model, variant);
    if (le_query_ranks(query)) {
        if (index >= SUM_COUNT)
            divide_row(index, scratch, le_arc_count(&model->training.graph->out, query->user));
        const double *const scores = index >= SUM_COUNT ? scratch->quotients : scratch->sums;
        le_sink_offer_all(sink, scratch->row.touched, (const le_key *)scores, scratch->row.count);
    }
    le_sink_end(sink);
}

static void collect_sums(const local_scratch *scratch, bool clears)
{
    double *const restrict scores = scratch->row.scores, *const restrict sums = scratch->sums;
    const le_node *const restrict touched = scratch->row.touched;
#pragma GCC unroll 4
    for (size_t i = 0, count = scratch->row.count; i < count; i++) {
        sums[i] = scores[touched[i]];
        if (clears) scores[touched[i]] = 0;
    }
}

/* Answers the variants that rest on the sum in the row, and clears its listed nodes. */
static void answer_variants(const le_model *model, const local_scratch *scratch,
                            const le_query *query, formula sum, le_sink *sink)
{
    const local_state *const state = model->state;
    const le_sparse_row *const row = &scratch->row;
    if (sum == COMMON_NEIGHBORS && state->in_count && le_query_ranks(query))
        for (size_t i = 0, count = row->count; i < count; i++)
            scratch->in_counts[i] = state->in_count[row->touched[i]];
    bool collected = false;
    for (size_t variant = 0; variant <= state->last_variant[sum]; variant++) {
        if (sum_of(formula_of(model, variant)) != sum) continue;
        begin_answer(model, row->scores, query, variant, sink);
        const bool is_last = variant == state->last_variant[sum];
        if (!collected) collect_sums(scratch, is_last);
        for (size_t i = 0, count = collected && is_last ? row->count : 0; i < count; i++)
            row->scores[row->touched[i]] = 0;
        collected = true;
        end_answer(model, scratch, query, variant, sink);
    }
}

static void set_excluded(const le_query *query, double *scores, double value)
{
    for (uint32_t i = 0; i < query->known_count; i++)
        scores[query->known[i]] = value;
    if (!query->rank_self) scores[query->user] = value;
}

/* Summing by degree keeps even the last digit of a printed score independent of the names. */
static const le_node *order_middles(const le_graph *graph, le_node user, local_scratch *scratch)
{
    const le_node *const neighbors = le_neighbors(&graph->out, user);
    const uint32_t count = le_arc_count(&graph->out, user);
    le_key *const order = (le_key *)scratch->sums;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (le_key)graph->degree[neighbors[i]] << 32 | neighbors[i];
    le_sort_keys(order, count);
    for (uint32_t i = 0; i < count; i++)
        scratch->middles[i] = (le_node)order[i];
    return scratch->middles;
}

static void sum_paths(const le_adjacency *out, const le_node *middles, uint32_t count,
                      const double *weights, bool lists, le_sparse_row *row)
{
    for (uint32_t first = 0; first < count; first += LE_FETCHED_ROWS) {
        const uint32_t size = MIN(count - first, LE_FETCHED_ROWS);
        le_fetched_row rows[LE_FETCHED_ROWS];
        le_fetch_rows(out, middles + first, size, weights, rows);
        for (const le_fetched_row *middle = rows; middle < rows + size; middle++) {
            if (middle->weight == 0) continue;
            if (lists)
                le_spread(row, middle->nodes, middle->count, middle->weight);
            else
                le_add_to_each(row->scores, middle->nodes, middle->count, middle->weight);
        }
    }
}

static void score_user(const le_model *model, local_scratch *scratch, const le_query *query,
                       le_sink *sink)
{
    const local_state *const state = model->state;
    const le_graph *const graph = model->training.graph;
    const le_node *const middles = model->training.precise
                                       ? order_middles(graph, query->user, scratch)
                                       : le_neighbors(&graph->out, query->user);
    le_sparse_row *const row = &scratch->row;
    row->count = 0;
    /* Starting them at -0 keeps the nodes that are no candidates off the list. */
    set_excluded(query, row->scores, -0.0);
    bool lists = true;
    for (formula sum = 0; sum < SUM_COUNT; sum++) {
        if (!state->weights[sum]) continue;
        sum_paths(&graph->out, middles, le_arc_count(&graph->out, query->user), state->weights[sum],
                  lists, row);
        lists = false;
        answer_variants(model, scratch, query, sum, sink);
        set_excluded(query, row->scores, 0);
    }
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    (void)error;
    const le_adjacency *const out = &model->training.graph->out;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count) __builtin_prefetch(le_neighbors(out, queries[i + 1].user));
        score_user(model, scratch, &queries[i], sink);
    }
    return LE_OK;
}

static void explain(const le_model *model, void *scratch, le_node user, le_node node, GString *text)
{
    (void)scratch;
    le_explain_middles(model, user, node, NULL, text);
}

static const le_family family = {.fit = fit,
                                 .new_scratch = new_scratch,
                                 .score = score,
                                 .explain = explain,
                                 .link_changed = link_changed,
                                 .shares_pass = true};

#define LOCAL_INDEX(name, index, help, citation)                                                   \
    {                                                                                              \
        name, help, citation, NULL, &family, index, .version = 1                                   \
    }

const le_predictor le_predictor_common_neighbors =
    LOCAL_INDEX("common-neighbors", COMMON_NEIGHBORS, "The number of common friends (FOAF).",
                "Newman, Physical Review E 64, 2001");
const le_predictor le_predictor_adamic_adar =
    LOCAL_INDEX("adamic-adar", ADAMIC_ADAR, "The sum of 1 / ln(degree) over the common friends.",
                "Adamic and Adar, Social Networks 25, 2003");
const le_predictor le_predictor_resource_allocation = LOCAL_INDEX(
    "resource-allocation", RESOURCE_ALLOCATION, "The sum of 1 / degree over the common friends.",
    "Zhou, Lü and Zhang, European Physical Journal B 71, 2009");
const le_predictor le_predictor_jaccard =
    LOCAL_INDEX("jaccard", JACCARD, "Common friends over the friends of either node.",
                "Jaccard, Bulletin de la Société Vaudoise des Sciences Naturelles 37, 1901");
const le_predictor le_predictor_salton =
    LOCAL_INDEX("salton", SALTON, "Common friends over the geometric mean of the degrees.",
                "Salton and McGill, Introduction to Modern Information Retrieval, 1983");
const le_predictor le_predictor_sorensen =
    LOCAL_INDEX("sorensen", SORENSEN, "Common friends over the mean of the degrees.",
                "Sørensen, Biologiske Skrifter 5, 1948");
const le_predictor le_predictor_hub_promoted =
    LOCAL_INDEX("hub-promoted", HUB_PROMOTED, "Common friends over the lesser degree.",
                "Ravasz, Somera, Mongru, Oltvai and Barabási, Science 297, 2002");
const le_predictor le_predictor_hub_depressed =
    LOCAL_INDEX("hub-depressed", HUB_DEPRESSED, "Common friends over the greater degree.",
                "Zhou, Lü and Zhang, European Physical Journal B 71, 2009");
const le_predictor le_predictor_leicht_holme_newman = LOCAL_INDEX(
    "leicht-holme-newman", LEICHT_HOLME_NEWMAN, "Common friends over the product of the degrees.",
    "Leicht, Holme and Newman, Physical Review E 73, 2006");
