/* SimRank (Jeh and Widom, KDD 2002): s(a, a) = 1, and s(a, b) is `decay` times the mean of s over
 * the pairs of their in-neighbours. The whole matrix is iterated until every entry, however small,
 * has settled relative to itself. Each sweep costs nodes x links, and memory is 16 nodes^2 bytes.
 * Without direction the sweep's eigenvalues are real, so Chebyshev's method speeds it up. */
#include "core/predictor.h"
#include "core/simd.h"

#include <math.h>

enum { MOST_NODES = 20000, SMALL_GRAPH = 1000, MOST_SWEEPS = 20000, LANES = 8, TILE = 128 };

/* Nodes that have links are renumbered in breadth-first order, so that the rows which a sweep
 * reads together stay in the cache. Their number is padded to whole tiles. */
typedef struct {
    size_t size, stride;
    le_node *place; /* by node; LE_NO_NODE without links */
    le_adjacency in;
    double *share; /* 1 / in-degree, or 0 */
    double *scores, *previous;
} matrix;

typedef struct {
    double decay, relaxation, tolerance;
} step;

static size_t visit(const le_adjacency *links, le_node node, le_node *place, le_node *order,
                    size_t count)
{
    for (size_t arc = links->begin[node]; arc < links->end[node]; arc++) {
        if (place[links->nodes[arc]] != LE_NO_NODE) continue;
        place[links->nodes[arc]] = (le_node)count;
        order[count++] = links->nodes[arc];
    }
    return count;
}

static le_status renumber(le_pool *pool, const le_graph *graph, matrix *state, le_error *error)
{
    le_node *const place = state->place = le_new(pool, le_node, graph->node_count);
    le_node *const order = le_new(pool, le_node, graph->node_count);
    uint32_t *const sizes = le_new(pool, uint32_t, graph->node_count + TILE);
    double *const share = state->share = le_new(pool, double, graph->node_count + TILE);
    if (pool->failed) return le_out_of_memory(error);
    memset(place, 0xff, graph->node_count * sizeof *place);
    size_t count = 0;
    for (le_node root = 0, next = 0; root < graph->node_count; root++) {
        if (place[root] != LE_NO_NODE || graph->degree[root] == 0) continue;
        place[root] = (le_node)count;
        for (order[count++] = root; next < count; next++) {
            count = visit(&graph->in, order[next], place, order, count);
            count = visit(&graph->out, order[next], place, order, count);
            sizes[next] = le_arc_count(&graph->in, order[next]);
            share[next] = sizes[next] ? 1.0 / sizes[next] : 0;
        }
    }
    state->size = (count + TILE - 1) / TILE * TILE;
    state->stride = state->size + LANES; /* rows must not share their cache sets */
    LE_TRY(le_adjacency_allocate(pool, (le_node)state->size, sizes, false, &state->in, error));
    for (size_t a = 0; a < count; a++)
        for (uint32_t i = 0; i < sizes[a]; i++)
            state->in.nodes[state->in.begin[a] + i] = place[le_neighbors(&graph->in, order[a])[i]];
    return LE_OK;
}

/* means[j][lane] is the decayed mean of column j over the in-neighbours of row first + lane. */
LE_INLINE void average_rows(const matrix *state, size_t first, double decay, double *restrict sums,
                            double *restrict means)
{
    const size_t size = state->size, stride = state->stride;
    double factors[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t a = first + lane;
        double *const sum = sums + lane * stride;
        factors[lane] = decay * state->share[a];
        for (size_t arc = state->in.begin[a]; arc < state->in.end[a]; arc++) {
            const double *const row = state->scores + state->in.nodes[arc] * stride;
            if (arc == state->in.begin[a])
                memcpy(sum, row, size * sizeof *sum);
            else
                for (size_t j = 0; j < size; j++)
                    sum[j] += row[j];
        }
    }
    for (size_t start = 0; start < size; start += TILE)
#pragma omp simd
        for (size_t j = start; j < start + TILE; j++)
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LANES; lane++)
                means[j * LANES + lane] = sums[lane * stride + j] * factors[lane];
}

/* Meanwhile fetches the same tile of `rows`. */
LE_INLINE void average_columns(const matrix *state, size_t start, const double *restrict means,
                               const double *rows, double tile[restrict LANES][TILE])
{
    double sums[TILE][LANES];
    for (size_t j = 0; j < TILE; j++) {
        __builtin_prefetch(rows + j % LANES * state->stride + start + j / LANES * LANES, 1);
        double sum[LANES] = {0};
        for (size_t arc = state->in.begin[start + j]; arc < state->in.end[start + j]; arc++)
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++)
                sum[lane] += means[(size_t)state->in.nodes[arc] * LANES + lane];
        memcpy(sums[j], sum, sizeof sum);
    }
    for (size_t j = 0; j < TILE; j++)
        for (size_t lane = 0; lane < LANES; lane++)
            tile[lane][j] = sums[j][lane] * state->share[start + j];
}

LE_INLINE bool differs(const double *plain, const double *now, double tolerance)
{
    int64_t any = 0;
#pragma omp simd reduction(| : any)
    for (size_t j = 0; j < TILE; j++)
        any |= fabs(plain[j] - now[j]) > tolerance * fabs(plain[j]) + 1e-300;
    return any;
}

/* Writes the next values of LANES rows over the previous ones. Returns whether any entry still
 * moves, which it does not look into if `moving` says so already. */
LE_KERNEL static bool sweep_rows(const matrix *state, size_t first, step by, bool moving,
                                 double *scratch)
{
    double *const means = scratch + LANES * state->stride;
    average_rows(state, first, by.decay, scratch, means);
    for (size_t start = 0; start < state->size; start += TILE) {
        double tile[LANES][TILE];
        average_columns(state, start, means, state->previous + first * state->stride, tile);
        for (size_t lane = 0, a = first; lane < LANES; lane++, a++) {
            double *const plain = tile[lane], *const next =
                                                  state->previous + a * state->stride + start;
            if (a >= start && a < start + TILE) plain[a - start] = 1;
            moving =
                moving || differs(plain, state->scores + a * state->stride + start, by.tolerance);
#pragma omp simd
            for (size_t j = 0; j < TILE; j++)
                next[j] = plain[j] + (by.relaxation - 1) * (plain[j] - next[j]);
        }
    }
    return moving;
}

static le_status sweep(matrix *state, step by, bool *moving, le_error *error)
{
    bool moved = false, failed = false;
#pragma omp parallel reduction(| : moved, failed) if (state->size > 2 * TILE)
    {
        g_auto(le_pool) pool = {0};
        double *const scratch = le_new(&pool, double, 2 * LANES * state->stride);
        failed = pool.failed;
#pragma omp for schedule(dynamic, 4)
        for (size_t first = 0; first < state->size; first += LANES)
            if (scratch) moved = sweep_rows(state, first, by, moved, scratch);
    }
    double *const next = state->previous;
    state->previous = state->scores;
    state->scores = next;
    *moving = moved;
    return failed ? le_out_of_memory(error) : LE_OK;
}

/* A small decay makes small differences decide. In a small graph, one tie that holds only in the
 * limit can move a metric, and full precision is cheap. */
static double tolerance_for(double decay, size_t size)
{
    return size < SMALL_GRAPH ? 1e-13 : fmax(1e-13, 1e-4 * (1 - decay) * pow(decay, 4));
}

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    if (graph->node_count > MOST_NODES)
        return le_fail(error,
                       "the graph has %u nodes, and the limit is %d, since SimRank holds every "
                       "pair in memory; try rwr instead",
                       graph->node_count, MOST_NODES);
    matrix *const state = model->state = le_new(&model->pool, matrix, 1);
    if (!state) return le_out_of_memory(error);
    LE_TRY(renumber(&model->pool, graph, state, error));
    state->scores = le_new(&model->pool, double, state->size * state->stride);
    state->previous = le_new(&model->pool, double, state->size * state->stride);
    if (model->pool.failed) return le_out_of_memory(error);
    for (size_t a = 0; a < state->size; a++)
        state->scores[a * state->stride + a] = 1;
    model->slack = 16 * LE_ROUNDING_SLACK;

    const double decay = le_spec_number(model->variants[0], "decay");
    step by = {decay, 1, tolerance_for(decay, state->size)};
    bool moving = true;
    for (int count = 0; moving; count++) {
        if (count == MOST_SWEEPS)
            return le_fail(error, "SimRank did not settle in %d sweeps; lower decay=", MOST_SWEEPS);
        LE_TRY(sweep(state, by, &moving, error));
        if (!graph->directed)
            by.relaxation = 1 / (1 - decay * decay * (count == 0 ? 2 : by.relaxation) / 4);
    }
    le_pool_release(&model->pool, state->previous);
    return LE_OK;
}

static le_key key_of_pair(const matrix *state, le_node u, le_node v)
{
    const le_node a = state->place[u], b = state->place[v];
    if (u == v) return le_key_of(1);
    if (a == LE_NO_NODE || b == LE_NO_NODE) return 0;
    return MAX(le_key_of(state->scores[a * state->stride + b]), 0);
}

static le_status score(const le_model *model, void *scratch G_GNUC_UNUSED, const le_query *queries,
                       size_t count, le_sink *sink, le_error *error G_GNUC_UNUSED)
{
    for (const le_query *query = queries; query < queries + count; query++) {
        le_key *const row = le_sink_row_buffer(sink);
        for (le_node v = 0; v < model->training.graph->node_count; v++)
            row[v] = key_of_pair(model->state, query->user, v);
        le_sink_dense_row(sink, query, 0);
    }
    return LE_OK;
}

static const le_family family = {.fit = fit, .score = score};

const le_predictor le_predictor_simrank = {
    .name = "simrank",
    .help = "Nodes are alike if their in-neighbours are; for graphs of up to 20,000 nodes.",
    .citation = "Jeh and Widom, SimRank: a measure of structural-context similarity, KDD 2002",
    .parameters = (const le_parameter[]){{"decay", LE_NUMBER, "0.8", "(0,1)",
                                          "the share of similarity that passes along a link"},
                                         {0}},
    .family = &family,
    .version = 1,
};
