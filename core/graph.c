#include "core/graph.h"

#include "core/simd.h"

#include <math.h>

/* A quick pass over fewer than MANY rows or arcs takes less time than waking a thread. */
enum { ROWS_PER_TASK = 1024, MANY = 1 << 16, WORD = 64 };

le_status le_adjacency_allocate(le_pool *pool, le_node node_count, const uint32_t *sizes,
                                bool with_values, le_adjacency *adjacency, le_error *error)
{
    size_t *const begin = le_new(pool, size_t, node_count);
    size_t *const end = le_new(pool, size_t, node_count);
    if (pool->failed) return le_out_of_memory(error);
    size_t total = 0;
    for (le_node u = 0; u < node_count; u++) {
        begin[u] = total;
        total += sizes[u];
        end[u] = total;
    }
    *adjacency = (le_adjacency){begin, end, le_new(pool, le_node, total),
                                with_values ? le_new(pool, double, total) : NULL};
    return pool->failed ? le_out_of_memory(error) : LE_OK;
}

LE_KERNEL size_t le_adjacency_extent(const le_adjacency *adjacency, le_node node_count)
{
    size_t extent = 0;
    for (le_node u = 0; u < node_count; u++)
        extent = MAX(extent, adjacency->end[u]);
    return extent;
}

/* Filtering goes by 64 arcs at a time and not by rows, whose ends a CPU cannot predict. */
typedef struct {
    uint64_t wanted; /* a bit per arc */
    size_t before;   /* the wanted arcs of earlier words */
} arc_word;

LE_KERNEL static void find_wanted(const uint8_t *marks, size_t extent, uint8_t wanted,
                                  arc_word *words)
{
#pragma omp parallel for if (extent > 8 * MANY)
    for (size_t i = 0; i < extent / WORD; i++) {
        uint64_t bits = 0;
        for (size_t arc = 0; arc < WORD; arc++)
            bits |= (uint64_t)(marks[i * WORD + arc] == wanted) << arc;
        words[i].wanted = bits;
    }
    for (size_t arc = extent / WORD * WORD; arc < extent; arc++)
        words[arc / WORD].wanted |= (uint64_t)(marks[arc] == wanted) << arc % WORD;
    for (size_t i = 0; i <= extent / WORD; i++)
        words[i + 1].before = words[i].before + (size_t)__builtin_popcountll(words[i].wanted);
}

LE_INLINE size_t wanted_before(const arc_word *words, size_t arc)
{
    const arc_word word = words[arc / WORD];
    return word.before +
           (size_t)__builtin_popcountll(word.wanted & ((UINT64_C(1) << arc % WORD) - 1));
}

LE_KERNEL static void copy_wanted(le_node node_count, size_t extent, const arc_word *words,
                                  le_adjacency from, le_adjacency to)
{
#pragma omp parallel if (extent > MANY)
    {
#pragma omp for nowait
        for (le_node u = 0; u < node_count; u++) {
            to.begin[u] = wanted_before(words, from.begin[u]);
            to.end[u] = wanted_before(words, from.end[u]);
        }
#pragma omp for nowait
        for (size_t i = 0; i <= extent / WORD; i++) {
            size_t place = words[i].before;
            for (uint64_t bits = words[i].wanted; bits != 0; bits &= bits - 1, place++) {
                const size_t arc = i * WORD + (size_t)__builtin_ctzll(bits);
                to.nodes[place] = from.nodes[arc];
                if (from.values) to.values[place] = from.values[arc];
            }
        }
    }
}

le_status le_adjacency_filter(le_pool *pool, le_node node_count, const le_adjacency *source,
                              const uint8_t *marks, uint8_t wanted, le_adjacency *result,
                              le_error *error)
{
    g_auto(le_pool) scratch = {0};
    const size_t extent = le_adjacency_extent(source, node_count);
    arc_word *const words = le_new(&scratch, arc_word, extent / WORD + 2);
    if (scratch.failed) return le_out_of_memory(error);
    find_wanted(marks, extent, wanted, words);
    const size_t total = words[extent / WORD + 1].before;
    *result = (le_adjacency){le_new(pool, size_t, node_count), le_new(pool, size_t, node_count),
                             le_new(pool, le_node, total),
                             source->values ? le_new(pool, double, total) : NULL};
    if (pool->failed) return le_out_of_memory(error);
    copy_wanted(node_count, extent, words, *source, *result);
    return LE_OK;
}

static le_status transpose(le_pool *pool, le_node node_count, const le_adjacency *out,
                           le_adjacency *in, le_error *error)
{
    g_auto(le_pool) scratch = {0};
    uint32_t *const sizes = le_new(&scratch, uint32_t, node_count);
    if (scratch.failed) return le_out_of_memory(error);
    for (le_node u = 0; u < node_count; u++)
        for (size_t arc = out->begin[u]; arc < out->end[u]; arc++)
            sizes[out->nodes[arc]]++;
    LE_TRY(le_adjacency_allocate(pool, node_count, sizes, out->values, in, error));
    for (le_node u = 0; u < node_count; u++)
        for (size_t arc = out->begin[u]; arc < out->end[u]; arc++) {
            const le_node v = out->nodes[arc];
            const size_t place = in->end[v] - sizes[v]--;
            in->nodes[place] = u;
            if (out->values) in->values[place] = out->values[arc];
        }
    return LE_OK;
}

static uint32_t distinct_neighbors(const le_graph *graph, le_node node)
{
    const le_node *const out = le_neighbors(&graph->out, node);
    const le_node *const in = le_neighbors(&graph->in, node);
    const uint32_t out_count = le_arc_count(&graph->out, node);
    const uint32_t in_count = le_arc_count(&graph->in, node);
    uint32_t mutual = 0;
    for (uint32_t i = 0, j = 0; i < out_count && j < in_count;) {
        const le_node a = out[i], b = in[j];
        mutual += a == b;
        i += a <= b;
        j += b <= a;
    }
    return out_count + in_count - mutual;
}

le_status le_graph_complete(le_pool *pool, le_graph *graph, le_error *error)
{
    const le_node node_count = graph->node_count;
    graph->in = graph->out;
    if (graph->directed) LE_TRY(transpose(pool, node_count, &graph->out, &graph->in, error));
    graph->degree = le_new(pool, uint32_t, node_count);
    if (pool->failed) return le_out_of_memory(error);
    size_t arcs = 0;
#pragma omp parallel for schedule(static, ROWS_PER_TASK) reduction(+ : arcs)                      \
    if (node_count > (graph->directed ? ROWS_PER_TASK : MANY))
    for (le_node u = 0; u < node_count; u++) {
        const uint32_t count = le_arc_count(&graph->out, u);
        graph->degree[u] = graph->directed ? distinct_neighbors(graph, u) : count;
        arcs += count;
    }
    graph->link_count = graph->directed ? arcs : arcs / 2;
    return LE_OK;
}

le_status le_graph_filter(le_pool *pool, const le_graph *source, const uint8_t *marks,
                          uint8_t wanted, le_graph *result, le_error *error)
{
    *result = *source;
    LE_TRY(le_adjacency_filter(pool, source->node_count, &source->out, marks, wanted, &result->out,
                               error));
    return le_graph_complete(pool, result, error);
}

le_status le_graph_positive(le_pool *pool, const le_graph *source, le_graph *result,
                            le_error *error)
{
    *result = *source;
    if (source->values != LE_VALUES_SIGN) return LE_OK;
    g_auto(le_pool) scratch = {0};
    const size_t extent = le_adjacency_extent(&source->out, source->node_count);
    uint8_t *const positive = le_new(&scratch, uint8_t, extent);
    if (scratch.failed) return le_out_of_memory(error);
    for (size_t arc = 0; arc < extent; arc++)
        positive[arc] = source->out.values[arc] > 0;
    le_graph bare = *source;
    bare.values = LE_VALUES_IGNORE;
    bare.out.values = NULL;
    return le_graph_filter(pool, &bare, positive, true, result, error);
}

double le_merge_values(le_values kind, double first, double second)
{
    return kind == LE_VALUES_WEIGHT ? first + second : fmin(first, second);
}

static void merge_sides(const le_graph *source, le_node node, const le_adjacency *merged)
{
    const le_adjacency *const out = &source->out, *const in = &source->in;
    size_t i = out->begin[node], j = in->begin[node];
    for (size_t place = merged->begin[node]; place < merged->end[node]; place++) {
        const le_node a = i < out->end[node] ? out->nodes[i] : LE_NO_NODE;
        const le_node b = j < in->end[node] ? in->nodes[j] : LE_NO_NODE;
        merged->nodes[place] = MIN(a, b);
        if (merged->values)
            merged->values[place] =
                a == b  ? le_merge_values(source->values, out->values[i], in->values[j])
                : a < b ? out->values[i]
                        : in->values[j];
        i += a <= b;
        j += b <= a;
    }
}

le_status le_graph_undirected(le_pool *pool, const le_graph *source, le_graph *result,
                              le_error *error)
{
    *result = *source;
    if (!source->directed) return LE_OK;
    const le_node node_count = source->node_count;
    result->directed = false;
    LE_TRY(le_adjacency_allocate(pool, node_count, source->degree, source->out.values, &result->out,
                                 error));
#pragma omp parallel for schedule(dynamic, ROWS_PER_TASK) if (node_count > ROWS_PER_TASK)
    for (le_node u = 0; u < node_count; u++)
        merge_sides(source, u, &result->out);
    return le_graph_complete(pool, result, error);
}
