/* BM25 for contact recommendation (Sanz-Cruzado and Castells, ECIR 2019): the sum, over the
 * user's neighbours t in either direction that link to v with strength w, of
 *     (k + 1) w idf(t) / (k (1 - b + b len(v) / mean len) + w).
 * Costs one step per two-hop path. idf is negative for a node that links to over half of all, and
 * then terms cancel; such a user is summed in extended precision, so that ties still hold. */
#include "core/predictor.h"

#include <float.h>
#include <math.h>

typedef struct {
    le_graph either_way;
    long double k;
    long double *damping; /* by v: the denominator without w */
    double *terms;        /* beside graph->out.nodes */
} weights;

typedef struct {
    long double sum, magnitude;
} exact_sum;

typedef struct {
    double *row;
    le_node *touched;
    exact_sum *sums;
} workspace;

/* Negative, zero or positive as idf is. */
static int64_t rarity(const le_graph *graph, le_node t)
{
    return (int64_t)graph->node_count - 2 * (int64_t)le_arc_count(&graph->out, t);
}

static long double idf(const le_graph *graph, le_node t)
{
    const uint32_t f = le_arc_count(&graph->out, t), fewer = MIN(f, graph->node_count - f);
    const long double size = log1pl((graph->node_count - 2.0L * fewer) / (fewer + 0.5L));
    return f == fewer ? size : -size;
}

static long double saturation(const weights *state, const le_graph *graph, size_t arc)
{
    const long double w = le_strength(graph, &graph->out, arc);
    return (state->k + 1) * w / (state->damping[graph->out.nodes[arc]] + w);
}

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    const le_node node_count = graph->node_count;
    weights *const state = model->state = le_new(&model->pool, weights, 1);
    if (!state) return le_out_of_memory(error);
    state->damping = le_new(&model->pool, long double, node_count);
    state->terms = le_new(&model->pool, double, le_adjacency_extent(&graph->out, node_count));
    if (model->pool.failed) return le_out_of_memory(error);
    state->k = le_spec_number(model->variants[0], "k");
    model->slack = LE_ROUNDING_SLACK;

    long double *const lengths = state->damping, total = 0;
    for (le_node v = 0; v < node_count; v++) {
        for (size_t arc = graph->out.begin[v]; arc < graph->out.end[v]; arc++)
            lengths[v] += le_strength(graph, &graph->out, arc);
        total += lengths[v];
    }
    const long double b = le_spec_number(model->variants[0], "b");
    for (le_node v = 0; v < node_count && total > 0; v++)
        state->damping[v] = state->k * (1 - b + b * lengths[v] * node_count / total);
#pragma omp parallel for schedule(dynamic, 1024) if (node_count > 1024)
    for (le_node t = 0; t < node_count; t++) {
        const long double weight = idf(graph, t);
        for (size_t arc = graph->out.begin[t]; arc < graph->out.end[t]; arc++)
            state->terms[arc] = fmax((double)(weight * saturation(state, graph, arc)), DBL_MIN);
    }
    return le_graph_undirected(&model->pool, graph, &state->either_way, error);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const size_t node_count = model->training.graph->node_count;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    *scratch = (workspace){le_new(pool, double, node_count), le_new(pool, le_node, node_count + 1),
                           le_new(pool, exact_sum, node_count)};
    return scratch;
}

/* Every term must be positive. Returns the number of nodes touched. */
static size_t add_terms(const le_model *model, workspace scratch, const le_node *middles,
                        uint32_t count)
{
    const le_adjacency out = model->training.graph->out;
    const double *const terms = ((const weights *)model->state)->terms;
    size_t touched = 0;
    for (uint32_t i = 0; i < count; i++)
        for (size_t arc = out.begin[middles[i]], end = out.end[middles[i]]; arc < end; arc++) {
            const le_node v = out.nodes[arc];
            scratch.touched[touched] = v;
            touched += ((const le_key *)scratch.row)[v] == 0;
            scratch.row[v] += terms[arc];
        }
    return touched;
}

static size_t add_cancelling_terms(const le_model *model, workspace scratch, const le_node *middles,
                                   uint32_t count)
{
    const le_graph *const graph = model->training.graph;
    size_t touched = 0;
    for (uint32_t i = 0; i < count; i++) {
        const le_node t = middles[i];
        const long double weight = idf(graph, t);
        for (size_t arc = graph->out.begin[t]; arc < graph->out.end[t] && weight != 0; arc++) {
            exact_sum *const entry = &scratch.sums[graph->out.nodes[arc]];
            const long double term = weight * saturation(model->state, graph, arc);
            scratch.touched[touched] = graph->out.nodes[arc];
            touched += entry->magnitude == 0;
            entry->sum += term;
            entry->magnitude += fabsl(term);
        }
    }
    for (size_t i = 0; i < touched; i++) {
        exact_sum *const entry = &scratch.sums[scratch.touched[i]];
        const bool cancelled = fabsl(entry->sum) <= 256 * LDBL_EPSILON * entry->magnitude;
        ((le_key *)scratch.row)[scratch.touched[i]] = cancelled ? 0 : le_key_of((double)entry->sum);
        *entry = (exact_sum){0};
    }
    return touched;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error G_GNUC_UNUSED)
{
    const le_adjacency *const either_way = &((const weights *)model->state)->either_way.out;
    const workspace *const work = scratch;
    for (const le_query *query = queries; query < queries + count; query++) {
        const le_node *const middles = le_neighbors(either_way, query->user);
        const uint32_t degree = le_arc_count(either_way, query->user);
        bool positive = true;
        for (uint32_t i = 0; i < degree; i++)
            positive &= rarity(model->training.graph, middles[i]) > 0;
        const size_t touched =
            (positive ? add_terms : add_cancelling_terms)(model, *work, middles, degree);
        le_sink_sparse_row(sink, query, 0, (le_key *)work->row, work->touched, touched);
    }
    return LE_OK;
}

static const le_family family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_bm25 = {
    .name = "bm25",
    .help = "BM25, with the user's neighbours as the query and a node's in-links as its document.",
    .citation = "Sanz-Cruzado and Castells, Information retrieval models for contact "
                "recommendation in social networks, ECIR 2019",
    .parameters =
        (const le_parameter[]){
            {"k", LE_NUMBER, "1", "[0,inf)", "how slowly a link's strength saturates"},
            {"b", LE_NUMBER, "0.5", "[0,1]", "how much a node's many out-links count against it"},
            {0}},
    .family = &family,
    .version = 1,
    .uses_values = true,
};
