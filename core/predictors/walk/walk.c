/* Predictors that sum over walks of every length: rwr, katz, salsa and signed-rwr. Each is a linear
 * system, solved per user. A walker that restarts when stuck spends its time in proportion to the
 * visits of one that stops there, so restarts need no more than a division by the total. */
#include "core/predictors/walk/walk.h"

#include "core/predictors/walk/matrices.h"

#include <math.h>
#include <stdio.h>

static le_matrix matrix_of(le_pool *pool, const le_model *model, bool backward)
{
    const le_walk *const state = model->state;
    const le_graph *const graph = model->training.graph;
    const le_spec *const spec = model->variants[0];
    switch (state->kind) {
    case LE_KATZ:
        return le_katz_matrix(pool, graph, state->damping);
    case LE_SALSA:
        return le_salsa_matrix(pool, graph, state->damping);
    case LE_SIGNED_RWR:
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

static le_status prepare(le_model *model, bool backward, le_system *system, le_error *error)
{
    const le_walk_kind kind = ((const le_walk *)model->state)->kind;
    const le_training *const training = &model->training;
    g_auto(le_pool) pool = {0};
    const le_matrix matrix = matrix_of(&pool, model, backward);
    if (pool.failed) return le_out_of_memory(error);
    const le_solving solving = {training->user_count, tolerance_for(training),
                                le_walk_needs_only_tops(model)};
    const uint32_t size = training->graph->node_count * (kind == LE_RWR || kind == LE_KATZ ? 1 : 2);
    LE_TRY(le_system_make(&model->pool, &matrix, size, solving, system, error));
    model->slack = MAX(model->slack, le_solver_slack(system));
    return LE_OK;
}

static le_status find_totals(le_model *model, le_walk *state, le_error *error)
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
    le_walk *const state = model->state = le_new(&model->pool, le_walk, 1);
    if (!state) return le_out_of_memory(error);
    state->kind = (le_walk_kind)spec->predictor->formula;
    state->damping = le_spec_number(spec, state->kind == LE_KATZ ? "beta" : "damping");
    model->block = LE_SOLVER_LANES;
    if (state->kind == LE_KATZ) LE_TRY(le_katz_check(model->training.graph, state->damping, error));
    LE_TRY(prepare(model, false, &state->forward, error));
    /* The users whom a rough solution leaves in doubt should fill lanes of their own. */
    while (state->forward.rough_tolerance > 0 && model->block < LE_LARGEST_WALK_BLOCK &&
           8 * model->block <= model->training.user_count)
        model->block *= 2;
    if (state->kind != LE_RWR || !le_spec_is(spec, "symmetric", "true")) return LE_OK;
    LE_TRY(prepare(model, true, &state->backward, error));
    return find_totals(model, state, error);
}

static le_number_text format(const le_model *model, le_key key)
{
    (void)model;
    le_number_text result;
    snprintf(result.text, sizeof result.text, "%.13Lg", le_wide_score(key));
    return result;
}

static const le_family family = {
    .fit = fit, .new_scratch = le_walk_new_scratch, .score = le_walk_score, .format = format};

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
    .formula = LE_RWR,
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
    .formula = LE_KATZ,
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
    .formula = LE_SALSA,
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
    .formula = LE_SIGNED_RWR,
    .version = 1,
    .is_signed = true,
};
