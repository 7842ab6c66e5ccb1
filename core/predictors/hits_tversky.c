/* HITS with Tversky similarity (Carullo, Castiglione, De Santis and Palmieri, 2015). Each followee
 * i of the user is worth r(i) = a·local(i) + b·Ψ(i) + c·global(i), and a candidate scores the sum
 * over the followees that follow it. One run of HITS per user serves every a, b, c and α. */
#include "core/predictors/authority.h"
#include "core/predictors/spread.h"

typedef struct {
    double local, similarity, global, alpha;
} blend;

typedef struct {
    blend *blends; /* per variant */
    bool needs_local, needs_global;
} settings;

/* Arrays lie beside the user's followees. */
typedef struct {
    le_authority *authority;
    double *local, *global, *worth;
    uint32_t *shared; /* how many of the user's followees each one follows */
    le_sparse_row row;
} workspace;

static le_status fit(le_model *model, le_error *error)
{
    settings *const state = model->state = le_new(&model->pool, settings, 1);
    blend *const blends = le_new(&model->pool, blend, model->variant_count);
    if (model->pool.failed) return le_out_of_memory(error);
    state->blends = blends;
    for (size_t i = 0; i < model->variant_count; i++) {
        const le_spec *const spec = model->variants[i];
        blends[i] = (blend){le_spec_number(spec, "a"), le_spec_number(spec, "b"),
                            le_spec_number(spec, "c"), le_spec_number(spec, "alpha")};
        state->needs_local |= blends[i].local > 0;
        state->needs_global |= blends[i].global > 0;
    }
    model->slack = LE_ROUNDING_SLACK;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    (void)model, (void)u, (void)v;
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_node count = model->training.graph->node_count;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (scratch)
        *scratch = (workspace){le_authority_new(pool, count), le_new(pool, double, count),
                               le_new(pool, double, count),   le_new(pool, double, count),
                               le_new(pool, uint32_t, count), le_sparse_row_new(pool, count)};
    return scratch;
}

static bool study_user(const le_model *model, workspace *scratch, le_node user)
{
    const settings *const state = model->state;
    const le_graph *const graph = model->training.graph;
    return le_local_authority(scratch->authority, graph, user, scratch->shared,
                              state->needs_local ? scratch->local : NULL) &&
           (!state->needs_global ||
            le_global_authority(scratch->authority, graph, user, scratch->global));
}

static void weigh_followees(const le_adjacency *out, le_node user, blend mix, workspace *scratch)
{
    const uint32_t count = le_arc_count(out, user);
    for (uint32_t i = 0; i < count; i++) {
        const double shared = scratch->shared[i];
        const double theirs = le_arc_count(out, le_neighbors(out, user)[i]);
        const double divisor =
            shared + mix.alpha * (count - shared) + (1 - mix.alpha) * (theirs - shared);
        scratch->worth[i] = mix.local * scratch->local[i] +
                            mix.similarity * (shared > 0 ? shared / divisor : 0) +
                            mix.global * scratch->global[i];
    }
}

static le_status score(const le_model *model, void *memory, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    const settings *const state = model->state;
    const le_adjacency *const out = &model->training.graph->out;
    workspace *const scratch = memory;
    for (const le_query *query = queries; query < queries + count; query++) {
        if (!study_user(model, scratch, query->user)) return le_out_of_memory(error);
        const le_node *const followees = le_neighbors(out, query->user);
        for (size_t variant = 0; variant < model->variant_count; variant++) {
            weigh_followees(out, query->user, state->blends[variant], scratch);
            for (uint32_t i = 0; i < le_arc_count(out, query->user); i++)
                if (scratch->worth[i] > 0)
                    le_spread(&scratch->row, le_neighbors(out, followees[i]),
                              le_arc_count(out, followees[i]), scratch->worth[i]);
            le_sparse_row_answer(&scratch->row, sink, query, variant);
        }
    }
    return LE_OK;
}

static void explain(const le_model *model, void *memory, le_node user, le_node node, GString *text)
{
    workspace *const scratch = memory;
    if (!study_user(model, scratch, user)) return;
    weigh_followees(&model->training.graph->out, user, ((const settings *)model->state)->blends[0],
                    scratch);
    le_explain_middles(model, user, node, scratch->worth, text);
}

static const le_family family = {.fit = fit,
                                 .new_scratch = new_scratch,
                                 .score = score,
                                 .explain = explain,
                                 .link_changed = link_changed,
                                 .shares_pass = true};

static const le_parameter parameters[] = {
    {"a", LE_NUMBER, "1", "[0,1e9]", "the weight of local authority"},
    {"b", LE_NUMBER, "1", "[0,1e9]", "the weight of Tversky similarity"},
    {"c", LE_NUMBER, "0", "[0,1e9]", "the weight of global authority"},
    {"alpha", LE_NUMBER, "0.85", "[0,1]", "how much the user's unshared followees count"},
    {0},
};

const le_predictor le_predictor_hits_tversky = {
    .name = "hits-tversky",
    .help = "The authority and similarity of the followees who follow the candidate.",
    .citation = "Carullo, Castiglione, De Santis and Palmieri, World Wide Web 18, 2015",
    .parameters = parameters,
    .family = &family,
    .version = 1,
};
