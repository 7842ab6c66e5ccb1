/* Nodes are in name order and rows are sorted, so the graph's own arrays are a canonical form.
 * Lists in file order enter as a sum of their rows' hashes. Stored results and the manifest hold
 * fingerprints: what goes in must not change. */
#include "core/input/fingerprint.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static void add_adjacency(XXH3_state_t *state, const le_adjacency *links, le_node node_count)
{
    const size_t extent = le_adjacency_extent(links, node_count);
    XXH3_128bits_update(state, links->end, node_count * sizeof *links->end);
    XXH3_128bits_update(state, links->nodes, extent * sizeof *links->nodes);
    if (links->values) XXH3_128bits_update(state, links->values, extent * sizeof *links->values);
}

static void add_rows(XXH3_state_t *state, const le_rows *rows, bool ordered)
{
    uint64_t sums[2] = {rows->count, 0};
    for (size_t i = 0; i < rows->count; i++) {
        const le_node u = rows->source[i], v = rows->target[i];
        const double row[] = {ordered ? u : MIN(u, v), ordered ? v : MAX(u, v),
                              rows->value ? rows->value[i] : 0, rows->time ? rows->time[i] : 0};
        const XXH128_hash_t hash = XXH3_128bits(row, sizeof row);
        sums[0] += hash.low64;
        sums[1] += hash.high64;
    }
    XXH3_128bits_update(state, sums, sizeof sums);
}

/* Without values, only a link's earliest row matters. */
static le_status add_times(XXH3_state_t *state, const le_dataset *dataset, le_error *error)
{
    if (dataset->rows.value) {
        add_rows(state, &dataset->rows, dataset->graph.directed);
        return LE_OK;
    }
    g_auto(le_pool) scratch = {0};
    le_graph graph;
    double *times = NULL;
    LE_TRY(le_dataset_before(&scratch, dataset, INFINITY, &graph, &times, error));
    XXH3_128bits_update(state, times,
                        le_adjacency_extent(&graph.out, graph.node_count) * sizeof *times);
    return LE_OK;
}

le_status le_dataset_fingerprint(le_dataset *dataset, le_error *error)
{
    const le_graph *const graph = &dataset->graph;
    const bool has_times = dataset->rows.time;
    const uint64_t kind[] = {graph->node_count, graph->directed, graph->values, has_times,
                             dataset->has_test};
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, kind, sizeof kind);
    XXH3_128bits_update(&state, dataset->names.hash, graph->node_count * sizeof(uint64_t));
    add_adjacency(&state, &graph->out, graph->node_count);
    if (has_times) LE_TRY(add_times(&state, dataset, error));
    add_rows(&state, &dataset->test_rows, true);
    add_rows(&state, &dataset->negatives, true);
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    g_snprintf(dataset->fingerprint, sizeof dataset->fingerprint, "%016" PRIx64 "%016" PRIx64,
               (uint64_t)hash.high64, (uint64_t)hash.low64);
    return LE_OK;
}
