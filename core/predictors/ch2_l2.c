/* CH2-L2: the sum of q(z) over the paths u-z-v. The user's neighbours are taken 64 at a time, and
 * each node gets a bit for those that it links to, so i(z) is the bits that z and v share. */
#include "core/predictors/ch2.h"
#include "core/simd.h"

enum { WORD = 64 };

typedef struct {
    double *row;
    le_node *touched;
    uint64_t *bits;
    uint32_t *inner; /* i(z) of each of the user's walks, in order */
} workspace;

static le_status fit(le_model *model, le_error *error)
{
    model->slack = LE_ROUNDING_SLACK;
    model->state = le_new(&model->pool, le_graph, 1);
    if (!model->state) return le_out_of_memory(error);
    return le_graph_undirected(&model->pool, model->training.graph, model->state, error);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_graph *const graph = model->state;
    const size_t node_count = graph->node_count;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    *scratch = (workspace){le_new(pool, double, node_count), le_new(pool, le_node, node_count + 1),
                           le_new(pool, uint64_t, node_count),
                           le_new(pool, uint32_t, le_most_two_hop_walks(graph))};
    return scratch;
}

LE_INLINE void mark(const le_adjacency *links, const le_node *middles, size_t count, bool set,
                    uint64_t *bits)
{
    for (size_t i = 0; i < count; i++) {
        const le_node *const ends = le_neighbors(links, middles[i]);
        for (uint32_t j = 0, degree = le_arc_count(links, middles[i]); j < degree; j++)
            bits[ends[j]] = set ? bits[ends[j]] | UINT64_C(1) << i : 0;
    }
}

LE_KERNEL static void count_inner(const le_graph *graph, le_node user, workspace scratch)
{
    const le_node *const middles = le_neighbors(&graph->out, user);
    const size_t count = graph->degree[user];
    for (size_t first = 0; first < count && count > 1; first += WORD) {
        mark(&graph->out, middles + first, MIN(WORD, count - first), true, scratch.bits);
        uint32_t *inner = scratch.inner;
        for (size_t i = 0; i < count; i++) {
            const le_node *const ends = le_neighbors(&graph->out, middles[i]);
            const uint32_t degree = graph->degree[middles[i]];
            const uint64_t own = scratch.bits[middles[i]];
            for (uint32_t j = 0; own && j < degree; j++)
                inner[j] += (uint32_t)__builtin_popcountll(own & scratch.bits[ends[j]]);
            inner += degree;
        }
        mark(&graph->out, middles + first, MIN(WORD, count - first), false, scratch.bits);
    }
}

/* Returns the number of nodes touched. */
static size_t add_weights(const le_graph *graph, le_node user, workspace scratch)
{
    size_t touched = 0;
    uint32_t *inner = scratch.inner;
    for (size_t arc = graph->out.begin[user]; arc < graph->out.end[user]; arc++) {
        const le_node *const ends = le_neighbors(&graph->out, graph->out.nodes[arc]);
        const uint32_t degree = graph->degree[graph->out.nodes[arc]];
        for (uint32_t j = 0; j < degree; j++) {
            const le_node v = ends[j];
            scratch.touched[touched] = v;
            touched += ((const le_key *)scratch.row)[v] == 0;
            /* Only the walk back to the user, which is struck out below, can lack a divisor. */
            scratch.row[v] += (1.0 + inner[j]) / MAX(degree - 1 - inner[j], 1);
            inner[j] = 0;
        }
        inner += degree;
    }
    scratch.row[user] = 0;
    return touched;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error G_GNUC_UNUSED)
{
    const workspace *const work = scratch;
    for (const le_query *query = queries; query < queries + count; query++) {
        count_inner(model->state, query->user, *work);
        const size_t touched = add_weights(model->state, query->user, *work);
        le_sink_sparse_row(sink, query, 0, (le_key *)work->row, work->touched, touched);
    }
    return LE_OK;
}

static const le_family family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_ch2_l2 = {
    .name = "ch2-l2",
    .help = "Common neighbours, weighed by their links to each other over their links elsewhere.",
    .citation = LE_CH2_CITATION,
    .family = &family,
    .version = 1,
};
