#include "core/predictors/walk/matrices.h"

#include <float.h>
#include <suitesparse/cs.h>

typedef struct {
    le_matrix matrix;
    size_t rows, entries;
} builder;

static builder new_builder(le_pool *pool, const le_graph *graph, size_t unknowns_per_node,
                           size_t entries_per_arc)
{
    const size_t room = entries_per_arc * graph->link_count * (graph->directed ? 1 : 2);
    return (builder){{le_new(pool, size_t, unknowns_per_node * graph->node_count + 1),
                      le_new(pool, uint32_t, room), le_new(pool, double, room), NULL},
                     0,
                     0};
}

static void add(builder *to, uint32_t column, double weight)
{
    to->matrix.columns[to->entries] = column;
    to->matrix.weights[to->entries++] = weight;
}

static void end_row(builder *to)
{
    to->matrix.begin[++to->rows] = to->entries;
}

le_matrix le_rwr_matrix(le_pool *pool, const le_graph *graph, double damping, bool transposed)
{
    builder walk = new_builder(pool, graph, 1, 1);
    double *const strength = le_new(pool, double, graph->node_count);
    if (pool->failed) return walk.matrix;
    for (le_node u = 0; u < graph->node_count; u++)
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++)
            strength[u] += le_strength(graph, &graph->out, arc);
    const le_adjacency *const side = transposed ? &graph->out : &graph->in;
    for (le_node v = 0; v < graph->node_count; v++, end_row(&walk))
        for (size_t arc = side->begin[v]; arc < side->end[v]; arc++)
            add(&walk, side->nodes[arc],
                damping * le_strength(graph, side, arc) /
                    strength[transposed ? v : side->nodes[arc]]);
    return walk.matrix;
}

le_matrix le_katz_matrix(le_pool *pool, const le_graph *graph, double beta)
{
    builder walk = new_builder(pool, graph, 1, 1);
    for (le_node v = 0; !pool->failed && v < graph->node_count; v++, end_row(&walk))
        for (size_t arc = graph->in.begin[v]; arc < graph->in.end[v]; arc++)
            add(&walk, graph->in.nodes[arc], beta * le_strength(graph, &graph->in, arc));
    return walk.matrix;
}

le_matrix le_salsa_matrix(le_pool *pool, const le_graph *graph, double damping)
{
    const le_adjacency *const in = &graph->in, *const out = &graph->out;
    const le_node count = graph->node_count;
    builder walk = new_builder(pool, graph, 2, 2);
    for (le_node y = 0; !pool->failed && y < count; y++, end_row(&walk))
        for (size_t arc = in->begin[y]; arc < in->end[y]; arc++)
            add(&walk, count + in->nodes[arc], 1.0 / le_arc_count(out, in->nodes[arc]));
    for (le_node x = 0; !pool->failed && x < count; x++, end_row(&walk))
        for (size_t arc = out->begin[x]; arc < out->end[x]; arc++)
            add(&walk, out->nodes[arc], damping / le_arc_count(in, out->nodes[arc]));
    return walk.matrix;
}

le_matrix le_signed_rwr_matrix(le_pool *pool, const le_graph *graph, double damping, double beta,
                               double gamma)
{
    const le_adjacency *const in = &graph->in;
    builder walk = new_builder(pool, graph, 2, 3);
    for (int row = 0; !pool->failed && row < 2; row++) {
        const bool to_positive = row == 0;
        for (le_node v = 0; v < graph->node_count; v++, end_row(&walk))
            for (size_t arc = in->begin[v]; arc < in->end[v]; arc++) {
                const le_node from = in->nodes[arc];
                const bool is_positive = graph->values != LE_VALUES_SIGN || in->values[arc] > 0;
                const double step = damping / le_arc_count(&graph->out, from);
                const double turns_positive = is_positive ? 1 - gamma : beta;
                if (is_positive == to_positive) add(&walk, from, step);
                add(&walk, graph->node_count + from,
                    step * (to_positive ? turns_positive : 1 - turns_positive));
            }
    }
    return walk.matrix;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_dld, cs_dl_dfree)

/* Zeroes the entries between strong components, which add no eigenvalue but slow the search. */
static bool keep_cycles(le_pool *pool, const le_matrix *walk, le_node count)
{
    const size_t entries = walk->begin[count];
    cs_dl pattern = {(cs_long_t)entries,
                     count,
                     count,
                     le_new(pool, cs_long_t, (size_t)count + 1),
                     le_new(pool, cs_long_t, entries),
                     NULL,
                     -1};
    cs_long_t *const component = le_new(pool, cs_long_t, count);
    if (pool->failed) return false;
    for (size_t row = 0; row <= count; row++)
        pattern.p[row] = (cs_long_t)walk->begin[row];
    for (size_t entry = 0; entry < entries; entry++)
        pattern.i[entry] = walk->columns[entry];
    g_autoptr(cs_dld) blocks = cs_dl_scc(&pattern);
    if (!blocks) return false;
    for (cs_long_t block = 0; block < blocks->nb; block++)
        for (cs_long_t place = blocks->r[block]; place < blocks->r[block + 1]; place++)
            component[blocks->p[place]] = block;
    for (le_node row = 0; row < count; row++)
        for (size_t entry = walk->begin[row]; entry < walk->begin[row + 1]; entry++)
            if (component[walk->columns[entry]] != component[row]) walk->weights[entry] = 0;
    return true;
}

/* For any positive x, the largest (Wx)ᵢ / xᵢ bounds W's eigenvalues (Collatz and Wielandt). Returns
 * that, and takes a step of the power method, shifted so that it cannot oscillate. */
static double tighten_bound(const le_matrix *walk, le_node count, double *vector, double *product)
{
    double bound = 0, largest = 0;
    for (le_node row = 0; row < count; row++) {
        product[row] = 0;
        for (size_t entry = walk->begin[row]; entry < walk->begin[row + 1]; entry++)
            product[row] += walk->weights[entry] * vector[walk->columns[entry]];
        bound = MAX(bound, product[row] / vector[row]);
    }
    for (le_node row = 0; row < count; row++) {
        vector[row] = product[row] + bound / 4 * vector[row];
        largest = MAX(largest, vector[row]);
    }
    for (le_node row = 0; row < count && bound > 0; row++)
        vector[row] = MAX(vector[row] / largest, 1e-200);
    return bound;
}

le_status le_katz_check(const le_graph *graph, double beta, le_error *error)
{
    const le_node count = graph->node_count;
    g_auto(le_pool) pool = {0};
    const le_matrix walk = le_katz_matrix(&pool, graph, 1);
    double *const vector = le_new(&pool, double, count), *const product =
                                                             le_new(&pool, double, count);
    if (pool.failed || (graph->directed && !keep_cycles(&pool, &walk, count)))
        return le_out_of_memory(error);
    for (le_node row = 0; row < count; row++)
        vector[row] = 1;
    const size_t steps = CLAMP(500000000 / (walk.begin[count] + count), 200, 20000);
    double bound = DBL_MAX;
    for (size_t step = 0; step < steps; step++) {
        bound = tighten_bound(&walk, count, vector, product);
        if (beta * bound < 1 - 1e-12) return LE_OK;
    }
    return le_fail(
        error,
        "the sum diverges at beta=%g: it must be below the limit %.3g (%.6g), which is 1 "
        "/ the training graph's largest eigenvalue",
        beta, 1 / bound, 1 / bound);
}
