/* The rows are grouped by source, and a user's are spread over a row of keys when asked for. */
#include "core/outside/scores.h"

#include "core/outside/outside.h"

/* Stands for a pair without a row; no score has this key. */
#define UNLISTED INT64_MIN

typedef struct {
    le_adjacency listed; /* in the file's order, not ascending */
    bool unlisted_last;
} table;

static void append(const le_adjacency *listed, le_node from, le_node to, double score)
{
    listed->nodes[listed->end[from]] = to;
    listed->values[listed->end[from]++] = score;
}

/* Keeps each pair's first score. A node's first `own` entries were listed that way round, and
 * must agree; the others stand in for missing reverses. */
static le_status drop_repeats(const le_names *names, const le_adjacency *listed,
                              const uint32_t *own, le_error *error)
{
    g_auto(le_pool) scratch = {0};
    size_t *const after = le_new(&scratch, size_t, names->count); /* a node's latest place + 1 */
    if (!after) return le_out_of_memory(error);
    for (le_node u = 0; u < names->count; u++) {
        const size_t begin = listed->begin[u], end = listed->end[u];
        listed->end[u] = begin;
        for (size_t entry = begin; entry < end; entry++) {
            const le_node v = listed->nodes[entry];
            const double score = listed->values[entry];
            if (after[v] <= begin) {
                append(listed, u, v, score);
                after[v] = listed->end[u];
            } else if (entry < begin + own[u] && listed->values[after[v] - 1] != score) {
                return le_fail(error, "the pair (%.200s, %.200s) has two scores, %s and %s",
                               names->text[u], names->text[v],
                               le_format_number(listed->values[after[v] - 1]).text,
                               le_format_number(score).text);
            }
        }
    }
    return LE_OK;
}

le_status le_scores_fit(le_model *model, const char *path, const char *encoding, le_error *error)
{
    const le_names *const names = model->training.names;
    const bool both_ways = !model->training.graph->directed;
    g_auto(le_pool) scratch = {0};
    le_rows rows;
    LE_TRY(le_pairs_read(&scratch, path, names, encoding, true, &rows, error));
    if (rows.count > INT32_MAX) return le_fail(error, "%s has over %d rows", path, INT32_MAX);

    table *const state = model->state = le_new(&model->pool, table, 1);
    uint32_t *const own = le_new(&scratch, uint32_t, names->count);
    uint32_t *const sizes = le_new(&scratch, uint32_t, names->count);
    if (!state || scratch.failed) return le_out_of_memory(error);
    state->unlisted_last = le_spec_is(model->variants[0], "unlisted", "last");
    for (size_t i = 0; i < rows.count; i++) {
        own[rows.source[i]]++;
        sizes[rows.source[i]]++;
        sizes[rows.target[i]] += both_ways;
    }
    le_adjacency *const listed = &state->listed;
    LE_TRY(le_adjacency_allocate(&model->pool, names->count, sizes, true, listed, error));
    memcpy(listed->end, listed->begin, names->count * sizeof *listed->end);
    for (size_t i = 0; i < rows.count; i++)
        append(listed, rows.source[i], rows.target[i], rows.value[i]);
    for (size_t i = 0; both_ways && i < rows.count; i++)
        append(listed, rows.target[i], rows.source[i], rows.value[i]);
    if (drop_repeats(names, listed, own, error) == LE_OK) return LE_OK;
    le_error_prefix(error, "%s: ", path);
    return LE_FAILED;
}

static le_status fit(le_model *model, le_error *error)
{
    g_autofree char *path = NULL;
    LE_TRY(le_file_to_read(model, &path, error));
    return le_scores_fit(model, path, model->training.encoding, error);
}

/* A key per node, UNLISTED between users; then room for one user's keys in the file's order. */
static void *new_scratch(const le_model *model, le_pool *pool)
{
    const size_t node_count = model->training.graph->node_count;
    le_key *const row = le_new(pool, le_key, 2 * node_count);
    for (size_t node = 0; row && node < node_count; node++)
        row[node] = UNLISTED;
    return row;
}

/* A node whose score the query needs and the row lacks, or LE_NO_NODE. */
static le_node find_missing(const le_query *query, const le_key *row, le_node node_count)
{
    for (size_t i = 0; i < query->target_count; i++)
        if (row[query->targets[i]] == UNLISTED) return query->targets[i];
    if (!le_query_ranks(query)) return LE_NO_NODE;
    for (le_node node = 0, known = 0; node < node_count; node++) {
        if (known < query->known_count && query->known[known] == node)
            known++;
        else if (row[node] == UNLISTED && (node != query->user || query->rank_self))
            return node;
    }
    return LE_NO_NODE;
}

static le_status refuse_missing(const le_model *model, le_node user, le_node node, le_error *error)
{
    const char *const *const names = model->training.names->text;
    return le_fail(error,
                   "the pair (%.200s, %.200s) has no score, and the metrics need it; score every "
                   "candidate, or add unlisted=last if these are top-k lists",
                   names[user], names[node]);
}

static le_status score_user(const le_model *model, le_key *row, const le_query *query,
                            le_sink *sink, le_error *error)
{
    const table *const state = model->state;
    const le_node node_count = model->training.graph->node_count;
    const le_node *const nodes = le_neighbors(&state->listed, query->user);
    const double *const scores = state->listed.values + state->listed.begin[query->user];
    const uint32_t count = le_arc_count(&state->listed, query->user);
    le_key *const keys = row + node_count;
    for (uint32_t i = 0; i < count; i++)
        row[nodes[i]] = keys[i] = le_key_of(scores[i]);

    const le_node missing =
        state->unlisted_last ? LE_NO_NODE : find_missing(query, row, node_count);
    if (missing != LE_NO_NODE) return refuse_missing(model, query->user, missing, error);
    if (query->named) {
        le_key *const whole = le_sink_row_buffer(sink);
        for (le_node node = 0; node < node_count; node++)
            whole[node] = MAX(row[node], LE_KEY_LAST);
        le_sink_dense_row(sink, query, 0);
    } else {
        le_key *const slots = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            slots[i] = MAX(row[query->targets[i]], LE_KEY_LAST);
        if (le_query_ranks(query)) le_offer_only(model, query, nodes, keys, count, sink);
        le_sink_end(sink);
    }
    for (uint32_t i = 0; i < count; i++)
        row[nodes[i]] = UNLISTED;
    return LE_OK;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    for (size_t i = 0; i < count; i++)
        LE_TRY(score_user(model, scratch, &queries[i], sink, error));
    return LE_OK;
}

const le_family le_scores_family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_scores = {
    .name = "scores",
    .help = "Your file of rows 'u v score'.",
    .parameters = (const le_parameter[]){{"file", LE_PATH, NULL, NULL,
                                          "the file; {run} stands for the run's number"},
                                         LE_UNLISTED_PARAMETER,
                                         {0}},
    .family = &le_scores_family,
    .version = 1,
    .uses_values = true,
    .is_outside = true,
};
