/* The value and time of a link that several rows list: the summed weight, the least distance, the
 * latest sign, the earliest time. */
#include "core/input/links.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS_PER_TASK = 1 << 14, NODES_PER_TASK = 256 };

/* Each link's rows as a chain. Entries are a row plus one, and 0 ends a chain. */
typedef struct {
    const le_rows *rows;
    uint32_t *first, *next;
    double *terms; /* room to sort weights in, handed out through `used` */
    size_t used;
} chains;

static int compare_weights(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Added in ascending order, so that the rounding does not follow the file's order. */
static double sum_weights(chains *chain, uint32_t first)
{
    const double *const weights = chain->rows->value;
    size_t count = 0;
    double sum = 0;
    for (uint32_t row = first; row; row = chain->next[row - 1], count++)
        sum += weights[row - 1];
    if (count <= 2) return sum;
    double *const terms = chain->terms + __atomic_fetch_add(&chain->used, count, __ATOMIC_RELAXED);
    for (uint32_t row = first, i = 0; row; row = chain->next[row - 1])
        terms[i++] = weights[row - 1];
    qsort(terms, count, sizeof *terms, compare_weights);
    sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += terms[i];
    return sum;
}

static double merged_value(chains *chain, le_values kind, uint32_t first)
{
    if (kind == LE_VALUES_WEIGHT) return sum_weights(chain, first);
    const le_rows *const rows = chain->rows;
    double value = INFINITY, latest = -INFINITY;
    for (uint32_t row = first; row; row = chain->next[row - 1]) {
        const double time = kind == LE_VALUES_SIGN && rows->time ? rows->time[row - 1] : 0;
        if (time > latest) value = rows->value[row - 1];
        if (time == latest) value = le_merge_values(kind, value, rows->value[row - 1]);
        latest = fmax(latest, time);
    }
    return value;
}

static double earliest_time(const chains *chain, uint32_t first)
{
    double time = INFINITY;
    for (uint32_t row = first; row; row = chain->next[row - 1])
        time = fmin(time, chain->rows->time[row - 1]);
    return time;
}

static void link_rows(const chains *chain, const le_graph *graph)
{
    const le_rows *const rows = chain->rows;
#pragma omp parallel for if (rows->count > ROWS_PER_TASK)
    for (size_t i = 0; i < rows->count; i++) {
        const le_node u = rows->source[i], v = rows->target[i];
        if (u == v) continue;
        const size_t arc = graph->directed ? le_find_arc(&graph->out, u, v)
                                           : le_find_arc(&graph->out, MIN(u, v), MAX(u, v));
        chain->next[i] = __atomic_exchange_n(&chain->first[arc], (uint32_t)i + 1, __ATOMIC_RELAXED);
    }
}

le_status le_links_merge(le_pool *pool, const le_rows *rows, le_graph *graph, double **times,
                         le_error *error)
{
    const le_adjacency *const out = &graph->out;
    if (!out->values && !times) return LE_OK;
    const size_t extent = le_adjacency_extent(out, graph->node_count);
    g_auto(le_pool) scratch = {0};
    chains chain = {
        rows, le_new(&scratch, uint32_t, extent), le_new(&scratch, uint32_t, rows->count),
        le_new(&scratch, double, graph->values == LE_VALUES_WEIGHT ? rows->count : 0), 0};
    if (times) *times = le_new(pool, double, extent);
    if (scratch.failed || pool->failed) return le_out_of_memory(error);
    link_rows(&chain, graph);

    bool overflows = false;
#pragma omp parallel for schedule(dynamic, NODES_PER_TASK)                                         \
    reduction(||                                                                                   \
              : overflows) if (rows->count > ROWS_PER_TASK)
    for (le_node u = 0; u < graph->node_count; u++)
        for (size_t arc = out->begin[u]; arc < out->end[u]; arc++) {
            const uint32_t first = chain.first[arc];
            if (!first) continue;
            const size_t twin = graph->directed ? arc : le_find_arc(out, out->nodes[arc], u);
            if (times) (*times)[arc] = (*times)[twin] = earliest_time(&chain, first);
            if (!out->values) continue;
            out->values[arc] = out->values[twin] = merged_value(&chain, graph->values, first);
            overflows = overflows || isinf(out->values[arc]);
        }
    return overflows ? le_fail(error, "a repeated link's weights sum to infinity") : LE_OK;
}
