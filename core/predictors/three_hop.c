/* Sums over the walks u → a → b → v: L3, and the local path index A² + εA³. The walks are merged at
 * b, so a user costs the links of the nodes two steps away, not the number of walks. */
#include "core/predictors/spread.h"

#include "core/simd.h"

#include <math.h>

enum { L3, LOCAL_PATH };

typedef struct {
    double *weights; /* by inner node */
    double two_hop_factor, three_hop_factor;
} walk_weights;

typedef struct {
    le_sparse_row near, far;
} rows;

static void weigh_node(const le_model *model, le_node node)
{
    const uint32_t degree = MAX(model->training.graph->degree[node], 1);
    ((const walk_weights *)model->state)->weights[node] =
        model->variants[0]->predictor->formula == L3 ? 1 / sqrt(degree) : 1;
}

static le_status fit(le_model *model, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    const le_node node_count = model->training.graph->node_count;
    walk_weights *const state = model->state = le_new(&model->pool, walk_weights, 1);
    double *const weights = le_new(&model->pool, double, node_count);
    if (model->pool.failed) return le_out_of_memory(error);
    *state = spec->predictor->formula == L3
                 ? (walk_weights){weights, 0, 1}
                 : (walk_weights){weights, 1, le_spec_number(spec, "epsilon")};
    for (le_node node = 0; node < node_count; node++)
        weigh_node(model, node);
    model->slack = LE_ROUNDING_SLACK;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    weigh_node(model, u);
    weigh_node(model, v);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_node count = model->training.graph->node_count;
    rows *const scratch = le_new(pool, rows, 1);
    if (scratch) *scratch = (rows){le_sparse_row_new(pool, count), le_sparse_row_new(pool, count)};
    return scratch;
}

static void answer_targets(const le_model *model, const double *near, const le_query *query,
                           le_sink *sink)
{
    const walk_weights *const state = model->state;
    const le_adjacency *const in = &model->training.graph->in;
    le_key *const keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++) {
        const le_node target = query->targets[i];
        double sum = 0;
        for (size_t arc = in->begin[target]; arc < in->end[target]; arc++)
            sum += near[in->nodes[arc]] * state->weights[in->nodes[arc]];
        keys[i] = le_key_of(state->three_hop_factor * sum + state->two_hop_factor * near[target]);
    }
    le_sink_end(sink);
}

LE_KERNEL static void combine_rows(const walk_weights *state, const double *restrict near,
                                   double *restrict far, le_node count, double *restrict scores)
{
    const double two = state->two_hop_factor, three = state->three_hop_factor;
    for (le_node node = 0; node < count; node++) {
        scores[node] = three * far[node] + two * near[node];
        far[node] = 0;
    }
}

static void answer_row(const le_model *model, rows *scratch, const le_query *query, le_sink *sink)
{
    const walk_weights *const state = model->state;
    const le_graph *const graph = model->training.graph;
    const le_adjacency *const out = &graph->out;
    const le_sparse_row *const near = &scratch->near;
    le_sparse_row *const far = &scratch->far;
    size_t arcs = 0;
    for (size_t i = 0; i < near->count; i++)
        arcs += le_arc_count(out, near->touched[i]);
    const bool dense = arcs > graph->node_count / 4;
    for (size_t i = 0; i < near->count; i++) {
        le_prefetch_rows(out, near->touched, near->count, i);
        const le_node b = near->touched[i];
        const double weight = near->scores[b] * state->weights[b];
        if (dense)
            le_add_to_each(far->scores, le_neighbors(out, b), le_arc_count(out, b), weight);
        else
            le_spread(far, le_neighbors(out, b), le_arc_count(out, b), weight);
    }
    if (dense) {
        combine_rows(state, near->scores, far->scores, graph->node_count,
                     (double *)le_sink_row_buffer(sink));
        le_sink_dense_row(sink, query, 0);
        return;
    }
    for (size_t i = 0; i < far->count; i++)
        far->scores[far->touched[i]] *= state->three_hop_factor;
    for (size_t i = 0; state->two_hop_factor > 0 && i < near->count; i++)
        le_spread(far, &near->touched[i], 1, near->scores[near->touched[i]]);
    le_sparse_row_answer(far, sink, query, 0);
}

static le_status score(const le_model *model, void *memory, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    (void)error;
    const walk_weights *const state = model->state;
    const le_adjacency *const out = &model->training.graph->out;
    rows *const scratch = memory;
    le_sparse_row *const near = &scratch->near;
    for (const le_query *query = queries; query < queries + count; query++) {
        for (size_t arc = out->begin[query->user]; arc < out->end[query->user]; arc++) {
            const le_node a = out->nodes[arc];
            le_spread(near, le_neighbors(out, a), le_arc_count(out, a), state->weights[a]);
        }
        if (le_query_ranks(query))
            answer_row(model, scratch, query, sink);
        else
            answer_targets(model, near->scores, query, sink);
        for (; near->count > 0; near->count--)
            near->scores[near->touched[near->count - 1]] = 0;
    }
    return LE_OK;
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .link_changed = link_changed};

const le_predictor le_predictor_l3 = {
    .name = "l3",
    .help = "The sum of 1 / sqrt(deg a * deg b) over the walks u-a-b-v.",
    .citation = "Kovács et al., Nature Communications 10, 2019",
    .family = &family,
    .formula = L3,
    .version = 1,
};

static const le_parameter local_path_parameters[] = {
    {"epsilon", LE_NUMBER, "0.001", "(0,1000]", "the weight of a walk of three links"},
    {0},
};

const le_predictor le_predictor_local_path = {
    .name = "local-path",
    .help = "The walks of two links, plus epsilon times those of three.",
    .citation = "Lü, Jin and Zhou, Physical Review E 80, 2009",
    .parameters = local_path_parameters,
    .family = &family,
    .formula = LOCAL_PATH,
    .version = 1,
};
