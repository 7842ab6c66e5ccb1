/* A pair's score is summed in one fixed order, wherever and on whatever CPU it is computed, so
 * equal vectors tie exactly. Top lists score only what the sieve of shortlist.c lets through. */
#include "core/outside/embedding.h"

#include "core/outside/outside.h"
#include "core/outside/shortlist.h"
#include "core/simd.h"

#include <math.h>

enum { GROUP = 4, ROWS = 16 };

typedef struct {
    le_vectors vectors;
    le_node node_count;
    bool euclidean;
    const le_sieve *sieve; /* may be NULL */
} embedding;

typedef struct {
    le_shortlists *shortlists;
    le_key *rows;
    const le_query *for_rows[ROWS], *for_lists[LE_SHORTLIST_USERS]; /* waiting for a full block */
    size_t row_count, list_count;
} workspace;

typedef double quad __attribute__((vector_size(32)));

/* Dividing by the largest entry first gives multiples of a vector the same result. */
static void normalise(double *vector, size_t dimensions)
{
    double largest = 0, sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        largest = fmax(largest, fabs(vector[i]));
    if (largest == 0) return;
    for (size_t i = 0; i < dimensions; i++) {
        vector[i] /= largest;
        sum += vector[i] * vector[i];
    }
    for (size_t i = 0; i < dimensions; i++)
        vector[i] /= sqrt(sum);
}

le_status le_embedding_fit(le_model *model, const char *path, const char *encoding, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    embedding *const state = model->state = le_new(&model->pool, embedding, 1);
    if (!state) return le_out_of_memory(error);
    le_vectors *const vectors = &state->vectors;
    LE_TRY(le_vectors_read(&model->pool, path, model->training.names, encoding, vectors, error));
    state->node_count = model->training.graph->node_count;
    state->euclidean = le_spec_is(spec, "similarity", "euclidean");
    if (le_spec_is(spec, "similarity", "cosine"))
        for (le_node v = 0; v < state->node_count; v++)
            normalise(vectors->values + v * vectors->stride, vectors->dimensions);
    state->sieve = le_sieve_new(&model->pool, vectors, state->node_count, state->euclidean);
    model->block = LE_SHORTLIST_USERS;
    le_fields_printf(&model->notes, "nodes-without-vector", "%u",
                     state->node_count - vectors->count);
    return LE_OK;
}

static le_status fit(le_model *model, le_error *error)
{
    g_autofree char *path = NULL;
    LE_TRY(le_file_to_read(model, &path, error));
    return le_embedding_fit(model, path, model->training.encoding, error);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const embedding *const state = model->state;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    scratch->rows = le_new(pool, le_key, (size_t)ROWS * state->node_count);
    if (state->sieve) scratch->shortlists = le_shortlists_new(pool, state->sieve);
    return scratch;
}

LE_INLINE void sum_terms(const le_vectors *vectors, le_node one, const le_node *others,
                         bool euclidean, quad *sums)
{
    const quad *const from = (const quad *)(vectors->values + one * vectors->stride);
    const quad *to[GROUP];
    for (size_t i = 0; i < GROUP; i++)
        to[i] = (const quad *)(vectors->values + others[i] * vectors->stride);
    quad even[GROUP] = {0}, odd[GROUP] = {0};
    for (size_t j = 0; j < vectors->stride / 4; j += 2)
        for (size_t i = 0; i < GROUP; i++) {
            const quad a = from[j] - to[i][j], b = from[j + 1] - to[i][j + 1];
            even[i] += euclidean ? a * a : from[j] * to[i][j];
            odd[i] += euclidean ? b * b : from[j + 1] * to[i][j + 1];
        }
    for (size_t i = 0; i < GROUP; i++)
        sums[i] = even[i] + odd[i];
}

/* Scores one node with `count` others, into keys `spacing` apart. Scores are symmetric. */
LE_KERNEL static void score_pairs(const embedding *state, le_node one, const le_node *others,
                                  size_t count, le_key *keys, size_t spacing)
{
    const bool *const has_vector = state->vectors.has_vector;
    for (size_t first = 0; first < count; first += GROUP) {
        le_node group[GROUP];
        for (size_t i = 0; i < GROUP; i++)
            group[i] = others[MIN(first + i, count - 1)];
        quad sums[GROUP];
        if (state->euclidean)
            sum_terms(&state->vectors, one, group, true, sums);
        else
            sum_terms(&state->vectors, one, group, false, sums);
        for (size_t i = 0; i < GROUP && first + i < count; i++) {
            const double sum = (sums[i][0] + sums[i][2]) + (sums[i][1] + sums[i][3]);
            const le_key key = le_key_of(state->euclidean ? -sqrt(sum) : sum);
            keys[(first + i) * spacing] =
                has_vector[one] && has_vector[group[i]] ? key : LE_KEY_LAST;
        }
    }
}

static void answer_rows(const embedding *state, workspace *work, le_sink *sink)
{
    const size_t node_count = state->node_count, count = work->row_count;
    le_node users[ROWS];
    for (size_t i = 0; i < count; i++)
        users[i] = work->for_rows[i]->user;
    for (le_node v = 0; v < node_count && count > 0; v++)
        score_pairs(state, v, users, count, work->rows + v, node_count);
    for (size_t i = 0; i < count; i++) {
        memcpy(le_sink_row_buffer(sink), work->rows + i * node_count, node_count * sizeof(le_key));
        le_sink_dense_row(sink, work->for_rows[i], 0);
    }
    work->row_count = 0;
}

static void queue_row(const embedding *state, workspace *work, const le_query *query, le_sink *sink)
{
    work->for_rows[work->row_count++] = query;
    if (work->row_count == ROWS) answer_rows(state, work, sink);
}

/* Answers with the targets and these nodes; every other candidate comes last. */
static void answer_from(const le_model *model, const le_query *query, const le_node *nodes,
                        size_t count, le_sink *sink)
{
    const embedding *const state = model->state;
    le_key keys[LE_SHORTLIST_ROOM];
    score_pairs(state, query->user, nodes, count, keys, 1);
    if (!query->named) {
        score_pairs(state, query->user, query->targets, query->target_count,
                    le_sink_begin(sink, query, 0), 1);
        if (le_query_ranks(query)) le_offer_only(model, query, nodes, keys, count, sink);
        le_sink_end(sink);
        return;
    }
    le_key *const row = le_sink_row_buffer(sink);
    for (le_node v = 0; v < state->node_count; v++)
        row[v] = LE_KEY_LAST;
    for (size_t i = 0; i < count; i++)
        row[nodes[i]] = keys[i];
    for (size_t i = 0; i < query->target_count; i++)
        score_pairs(state, query->user, &query->targets[i], 1, &row[query->targets[i]], 1);
    le_sink_dense_row(sink, query, 0);
}

static void answer_lists(const le_model *model, workspace *work, le_sink *sink)
{
    if (work->list_count > 0)
        le_shortlists_find(work->shortlists, work->for_lists, work->list_count);
    for (size_t i = 0; i < work->list_count; i++) {
        size_t count;
        const le_node *const nodes = le_shortlist(work->shortlists, i, &count);
        if (nodes)
            answer_from(model, work->for_lists[i], nodes, count, sink);
        else
            queue_row(model->state, work, work->for_lists[i], sink);
    }
    work->list_count = 0;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error G_GNUC_UNUSED)
{
    const embedding *const state = model->state;
    workspace *const work = scratch;
    for (const le_query *query = queries; query < queries + count; query++) {
        if (!le_query_ranks(query) || !state->vectors.has_vector[query->user])
            answer_from(model, query, &query->user, 0, sink);
        else if (!state->sieve || query->whole_row || query->top > LE_SHORTLIST_TOP)
            queue_row(state, work, query, sink);
        else
            work->for_lists[work->list_count++] = query;
        if (work->list_count == LE_SHORTLIST_USERS) answer_lists(model, work, sink);
    }
    answer_lists(model, work, sink);
    answer_rows(state, work, sink);
    return LE_OK;
}

const le_family le_embedding_family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_embedding = {
    .name = "embedding",
    .help = "The similarity of your node vectors, in word2vec's text format.",
    .parameters = (const le_parameter[]){{"file", LE_PATH, NULL, NULL,
                                          "the file; {run} stands for the run's number"},
                                         LE_SIMILARITY_PARAMETER,
                                         {0}},
    .family = &le_embedding_family,
    .version = 1,
    .uses_values = true,
    .is_outside = true,
};
