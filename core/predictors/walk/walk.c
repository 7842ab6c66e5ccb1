/* Predictors that sum over walks of every length: rwr, katz, salsa and signed-rwr. Each is a linear
 * system, solved per user. A walker that restarts when stuck spends its time in proportion to the
 * visits of one that stops there, so restarts need no more than a division by the total. */
#include "core/predictor.h"
#include "core/predictors/walk/certain.h"
#include "core/predictors/walk/matrices.h"

#include <math.h>
#include <stdio.h>

/* A longer top nearly always holds two scores that a rough solution cannot tell apart. */
enum { LONGEST_ROUGH_TOP = 32, LARGEST_BLOCK = 8 * LE_SOLVER_LANES };

typedef enum { RWR, KATZ, SALSA, SIGNED_RWR } walk_kind;

typedef struct {
    walk_kind kind;
    double damping; /* or katz's beta */
    le_system forward;
    le_system backward; /* for a symmetric rwr */
    double *totals;     /* for a symmetric rwr: by source, the sum of its visits */
} walk;

typedef struct {
    le_solver *forward, *backward;
    le_key *keys, *spare_keys;
} solvers;

static le_matrix matrix_of(le_pool *pool, const le_model *model, bool backward)
{
    const walk *const state = model->state;
    const le_graph *const graph = model->training.graph;
    const le_spec *const spec = model->variants[0];
    switch (state->kind) {
    case KATZ:
        return le_katz_matrix(pool, graph, state->damping);
    case SALSA:
        return le_salsa_matrix(pool, graph, state->damping);
    case SIGNED_RWR:
        return le_signed_rwr_matrix(pool, graph, state->damping, le_spec_number(spec, "beta"),
                                    le_spec_number(spec, "gamma"));
    default:
        return le_rwr_matrix(pool, graph, state->damping, backward);
    }
}

/* The fewer users a metric averages over, the more one swap of two near-equal scores moves it.
 * Below 2,000, even a tie that rounding breaks could move it by 0.001. */
static double tolerance_for(const le_training *training)
{
    if (training->precise || training->run_user_count < 2000) return 0;
    const double crowd = (double)training->run_user_count / 30000;
    return 0.05 * CLAMP(crowd * crowd, 0.01, 1);
}

static bool needs_only_tops(const le_model *model)
{
    const walk_kind kind = ((const walk *)model->state)->kind;
    const le_training *const training = &model->training;
    return (kind == RWR || kind == KATZ) && !training->precise && !training->needs_pairs &&
           !training->needs_rows;
}

static le_status prepare(le_model *model, bool backward, le_system *system, le_error *error)
{
    const walk_kind kind = ((const walk *)model->state)->kind;
    const le_training *const training = &model->training;
    g_auto(le_pool) pool = {0};
    const le_matrix matrix = matrix_of(&pool, model, backward);
    if (pool.failed) return le_out_of_memory(error);
    const le_solving solving = {training->user_count, tolerance_for(training),
                                needs_only_tops(model)};
    const uint32_t size = training->graph->node_count * (kind == RWR || kind == KATZ ? 1 : 2);
    LE_TRY(le_system_make(&model->pool, &matrix, size, solving, system, error));
    model->slack = MAX(model->slack, le_solver_slack(system));
    return LE_OK;
}

static le_status find_totals(le_model *model, walk *state, le_error *error)
{
    g_auto(le_pool) pool = {0};
    le_solver *const solver = le_solver_new(&pool, &state->backward);
    state->totals = le_new(&model->pool, double, state->backward.size);
    if (pool.failed || model->pool.failed) return le_out_of_memory(error);
    size_t count = 1;
    LE_TRY(le_solver_solve(solver, &(uint32_t){LE_EVERY_SOURCE}, &count, 0, error));
    for (le_node node = 0; node < state->backward.size; node++)
        state->totals[node] = (double)le_solver_value(solver, 0, node);
    return LE_OK;
}

static le_status fit(le_model *model, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    walk *const state = model->state = le_new(&model->pool, walk, 1);
    if (!state) return le_out_of_memory(error);
    state->kind = (walk_kind)spec->predictor->formula;
    state->damping = le_spec_number(spec, state->kind == KATZ ? "beta" : "damping");
    model->block = LE_SOLVER_LANES;
    if (state->kind == KATZ) LE_TRY(le_katz_check(model->training.graph, state->damping, error));
    LE_TRY(prepare(model, false, &state->forward, error));
    /* The users whom a rough solution leaves in doubt should fill lanes of their own. */
    while (state->forward.rough_tolerance > 0 && model->block < LARGEST_BLOCK &&
           8 * model->block <= model->training.user_count)
        model->block *= 2;
    if (state->kind != RWR || !le_spec_is(spec, "symmetric", "true")) return LE_OK;
    LE_TRY(prepare(model, true, &state->backward, error));
    return find_totals(model, state, error);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const walk *const state = model->state;
    solvers *const scratch = le_new(pool, solvers, 1);
    if (!scratch) return NULL;
    scratch->forward = le_solver_new(pool, &state->forward);
    if (state->totals) scratch->backward = le_solver_new(pool, &state->backward);
    scratch->keys = le_new(pool, le_key, model->training.graph->node_count);
    scratch->spare_keys = le_new(pool, le_key, model->training.graph->node_count);
    return scratch;
}

/* One user's solution. */
typedef struct {
    const le_model *model;
    const solvers *solved;
    size_t lane;
    le_node user;
    double factor;
} solution;

static double factor_of(const walk *state, const le_solver *solver, size_t lane)
{
    if (state->kind == KATZ) return 1;
    return state->kind == SALSA ? 1 - state->damping : (double)(1 / le_solver_total(solver, lane));
}

/* Whether every candidate's score is the factor times its own unknown. */
static bool is_plain(const walk *state, const le_query *query)
{
    return !state->totals && !(state->kind == KATZ && query->rank_self);
}

static le_key key_of(const solution *of, le_node node)
{
    const walk *const state = of->model->state;
    const le_graph *const graph = of->model->training.graph;
    const le_solver *const forward = of->solved->forward;
    long double score = le_solver_value(forward, of->lane, node);
    if (state->kind == KATZ && node == of->user) {
        /* The walk of no links does not count. */
        score = 0;
        for (size_t arc = graph->in.begin[node]; arc < graph->in.end[node]; arc++)
            score += state->damping * le_strength(graph, &graph->in, arc) *
                     le_solver_value(forward, of->lane, graph->in.nodes[arc]);
    }
    score *= of->factor;
    if (state->totals)
        score += le_solver_value(of->solved->backward, of->lane, node) / state->totals[node];
    return le_wide_key(score);
}

static const le_key *keys_of(const solution *of, const le_shortlist *shortlist)
{
    for (size_t i = 0; i < shortlist->count; i++)
        of->solved->keys[i] = key_of(of, shortlist->unknowns[i]);
    return of->solved->keys;
}

static bool is_certain(const solution *of, const le_query *query, const le_shortlist *shortlist)
{
    return shortlist && shortlist->count != SIZE_MAX &&
           le_top_is_certain(of->model->training.graph, query, shortlist, keys_of(of, shortlist),
                             of->solved->spare_keys);
}

static void answer(const solution *of, const le_query *query, const le_shortlist *shortlist,
                   le_sink *sink)
{
    const le_node count = of->model->training.graph->node_count;
    const bool plain = is_plain(of->model->state, query);
    const bool is_listed = shortlist && shortlist->count != SIZE_MAX && plain && !query->whole_row;
    if (le_query_ranks(query) && !is_listed) {
        le_key *const row = le_sink_row_buffer(sink);
        if (plain) le_solver_keys(of->solved->forward, of->lane, of->factor, count, row);
        for (le_node node = 0; !plain && node < count; node++)
            row[node] = key_of(of, node);
        row[query->user] = key_of(of, query->user);
        le_sink_dense_row(sink, query, 0);
        return;
    }
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++)
        target_keys[i] = key_of(of, query->targets[i]);
    if (query->top > 0)
        le_sink_offer(sink, shortlist->unknowns, keys_of(of, shortlist), shortlist->count);
    le_sink_end(sink);
}

typedef struct {
    const le_query *queries[LARGEST_BLOCK];
    size_t count;
} query_list;

/* Answers the first *count queries, and lowers *count if that is more than fit. With `doubtful`,
 * those whose top is not yet certain are put there instead. */
static le_status score_lanes(const le_model *model, const solvers *scratch,
                             const le_query *const *queries, size_t *count, query_list *doubtful,
                             le_sink *sink, le_error *error)
{
    const walk *const state = model->state;
    const le_node node_count = model->training.graph->node_count;
    uint32_t sources[LE_SOLVER_LANES];
    size_t best = 0;
    bool only_tops = needs_only_tops(model);
    for (size_t lane = 0; lane < *count; lane++) {
        const le_query *const query = queries[lane];
        sources[lane] = query->user + (state->kind == SALSA ? node_count : 0);
        const bool lists = query->top > 0 && !query->whole_row && is_plain(state, query);
        if (lists) best = MAX(best, (size_t)query->top + query->known_count + 1);
        only_tops &= lists && query->loose_targets;
    }
    LE_TRY(le_solver_solve(scratch->forward, sources, count, only_tops ? best : 0, error));
    if (scratch->backward) LE_TRY(le_solver_solve(scratch->backward, sources, count, 0, error));
    if (state->kind == SIGNED_RWR) le_solver_subtract(scratch->forward, node_count);
    const le_shortlist *const shortlists =
        best > 0 ? le_solver_shortlists(scratch->forward, best, node_count) : NULL;
    for (size_t lane = 0; lane < *count; lane++) {
        const solution of = {model, scratch, lane, queries[lane]->user,
                             factor_of(state, scratch->forward, lane)};
        /* A short list of positive scores would pass the negative ones off as zeros. */
        const bool suffices =
            shortlists && (state->kind != SIGNED_RWR || shortlists[lane].count >= best);
        const le_shortlist *const shortlist = suffices ? &shortlists[lane] : NULL;
        if (doubtful && !is_certain(&of, queries[lane], shortlist))
            doubtful->queries[doubtful->count++] = queries[lane];
        else
            answer(&of, queries[lane], shortlist, sink);
    }
    return LE_OK;
}

static le_status score_list(const le_model *model, const solvers *scratch, const query_list *list,
                            query_list *doubtful, le_sink *sink, le_error *error)
{
    le_solver_reset(scratch->forward, doubtful);
    if (scratch->backward) le_solver_reset(scratch->backward, false);
    for (size_t done = 0, lanes; done < list->count; done += lanes) {
        lanes = MIN(list->count - done, LE_SOLVER_LANES);
        LE_TRY(score_lanes(model, scratch, list->queries + done, &lanes, doubtful, sink, error));
    }
    return LE_OK;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    const walk *const state = model->state;
    query_list rough = {0}, rest = {0};
    for (const le_query *query = queries; query < queries + count; query++) {
        const bool tries_rough = state->forward.rough_tolerance > 0 && is_plain(state, query) &&
                                 query->loose_targets && query->top <= LONGEST_ROUGH_TOP;
        query_list *const list = tries_rough ? &rough : &rest;
        list->queries[list->count++] = query;
    }
    LE_TRY(score_list(model, scratch, &rough, &rest, sink, error));
    return score_list(model, scratch, &rest, NULL, sink, error);
}

static le_number_text format(const le_model *model, le_key key)
{
    (void)model;
    le_number_text result;
    snprintf(result.text, sizeof result.text, "%.13Lg", le_wide_score(key));
    return result;
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .format = format};

#define DAMPING(fallback)                                                                          \
    {                                                                                              \
        "damping", LE_NUMBER, fallback, "(0,1)", "the chance of going on, rather than returning"   \
    }

static const le_parameter rwr_parameters[] = {
    DAMPING("0.85"),
    {"symmetric", LE_CHOICE, "false", "false|true", "add the score of the reverse pair"},
    {0},
};

const le_predictor le_predictor_rwr = {
    .name = "rwr",
    .help = "Random walk with restart: the share of its time that the walker spends at a node.",
    .citation = "Tong, Faloutsos and Pan, ICDM 2006",
    .parameters = rwr_parameters,
    .family = &family,
    .formula = RWR,
    .version = 1,
    .uses_values = true,
};

static const le_parameter katz_parameters[] = {
    {"beta", LE_NUMBER, "0.001", "(0,inf)", "a link's weight; below 1 / the largest eigenvalue"},
    {0},
};

const le_predictor le_predictor_katz = {
    .name = "katz",
    .help = "The walks of every length l, each weighted by beta^l.",
    .citation = "Katz, Psychometrika 18, 1953",
    .parameters = katz_parameters,
    .family = &family,
    .formula = KATZ,
    .version = 1,
    .uses_values = true,
};

static const le_parameter salsa_parameters[] = {DAMPING("0.8"), {0}};

const le_predictor le_predictor_salsa = {
    .name = "salsa",
    .help = "Personalised SALSA: a walk that alternates out-links and in-links.",
    .citation = "Gupta, Goel, Lin, Sharma, Wang and Zadeh, WWW 2013",
    .parameters = salsa_parameters,
    .family = &family,
    .formula = SALSA,
    .version = 1,
};

static const le_parameter signed_rwr_parameters[] = {
    DAMPING("0.85"),
    {"beta", LE_NUMBER, "0.5", "[0,1]", "the chance that a negative link turns a negative walker"},
    {"gamma", LE_NUMBER, "0.5", "[0,1]", "the chance that a positive link leaves it negative"},
    {0},
};

const le_predictor le_predictor_signed_rwr = {
    .name = "signed-rwr",
    .help = "Random walk with restart whose walker carries a sign: positive time less negative.",
    .citation = "Jung, Jin, Sael and Kang, ICDM 2016",
    .parameters = signed_rwr_parameters,
    .family = &family,
    .formula = SIGNED_RWR,
    .version = 1,
    .is_signed = true,
};
