/* Predictors that see only degrees: dv, and du · dv. Every user ranks the nodes in the same order,
 * so a top is a prefix of one list, and a whole row is its histogram. */
#include "core/predictor.h"
#include "core/sort.h"

enum { POPULARITY, PREFERENTIAL_ATTACHMENT };

typedef struct {
    le_node *nodes; /* by falling in-degree */
    size_t *level_begin;
    size_t level_count;
    uint32_t *level_of; /* by node */
} order;

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    const le_node count = graph->node_count;
    order *const state = model->state = le_new(&model->pool, order, 1);
    le_key *const keys = le_new(&model->pool, le_key, count);
    if (model->pool.failed) return le_out_of_memory(error);
    *state = (order){le_new(&model->pool, le_node, count),
                     le_new(&model->pool, size_t, (size_t)count + 1), 0,
                     le_new(&model->pool, uint32_t, count)};
    if (model->pool.failed) return le_out_of_memory(error);
    for (le_node v = 0; v < count; v++)
        keys[v] = (le_key)le_arc_count(&graph->in, v) << 32 | v;
    le_sort_keys(keys, count);
    for (le_node i = 0; i < count; i++) {
        if (i == 0 || keys[i] >> 32 != keys[i - 1] >> 32)
            state->level_begin[state->level_count++] = i;
        state->nodes[i] = (le_node)keys[i];
        state->level_of[state->nodes[i]] = (uint32_t)state->level_count - 1;
    }
    state->level_begin[state->level_count] = count;
    le_pool_release(&model->pool, keys);
    return LE_OK;
}

/* How many nodes of each level are no candidates. */
static void *new_scratch(const le_model *model, le_pool *pool)
{
    return le_new(pool, uint32_t, ((const order *)model->state)->level_count);
}

static le_key key_of(const le_model *model, le_node user, le_node node)
{
    const le_graph *const graph = model->training.graph;
    const bool is_product = model->variants[0]->predictor->formula == PREFERENTIAL_ATTACHMENT;
    return le_key_of((is_product ? le_arc_count(&graph->out, user) : 1.0) *
                     le_arc_count(&graph->in, node));
}

static void count_excluded(const order *state, const le_query *query, uint32_t *excluded,
                           uint32_t step)
{
    for (uint32_t i = 0; i < query->known_count; i++)
        excluded[state->level_of[query->known[i]]] += step;
    if (!query->rank_self) excluded[state->level_of[query->user]] += step;
}

static void offer_levels(const le_model *model, uint32_t *excluded, const le_query *query,
                         le_sink *sink)
{
    const order *const state = model->state;
    count_excluded(state, query, excluded, 1);
    size_t offered = 0;
    for (size_t level = 0; level < state->level_count; level++) {
        const size_t begin = state->level_begin[level], end = state->level_begin[level + 1];
        const le_key key = key_of(model, query->user, state->nodes[begin]);
        if (key == 0 || (offered >= query->top && !query->whole_row)) break;
        const uint32_t candidates = (uint32_t)(end - begin) - excluded[level];
        if (query->named && offered < query->top)
            for (size_t i = begin; i < end; i++)
                le_sink_offer(sink, &state->nodes[i], &key, 1);
        else
            le_sink_ties(sink, key, candidates);
        offered += candidates;
    }
    count_excluded(state, query, excluded, UINT32_MAX);
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    (void)error;
    for (const le_query *query = queries; query < queries + count; query++) {
        le_key *const keys = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            keys[i] = key_of(model, query->user, query->targets[i]);
        if (le_query_ranks(query)) offer_levels(model, scratch, query, sink);
        le_sink_end(sink);
    }
    return LE_OK;
}

static const le_family family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_popularity = {
    .name = "popularity",
    .help = "The candidate's number of followers.",
    .citation = "Cremonesi, Koren and Turrin, RecSys 2010",
    .family = &family,
    .formula = POPULARITY,
    .version = 1,
};

const le_predictor le_predictor_preferential_attachment = {
    .name = "preferential-attachment",
    .help = "The product of the two degrees.",
    .citation = "Barabási and Albert, Science 286, 1999",
    .family = &family,
    .formula = PREFERENTIAL_ATTACHMENT,
    .version = 1,
};
