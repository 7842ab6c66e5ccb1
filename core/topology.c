#include "core/topology.h"

#include "core/lanes.h"
#include "core/nearby.h"
#include "core/text.h"

const char *const le_topology_keys[] = {"nodes",         "links",       "directed",    "self-loops",
                                        "repeats",       "reciprocity", "mean-degree", "clustering",
                                        "mean-distance", "diameter",    "components",  NULL};

static void set_number(le_fields *fields, const char *key, double number)
{
    le_fields_set(fields, key, le_format_number(number).text, NULL);
}

static void describe_counts(const le_dataset *dataset, le_fields *found)
{
    const le_graph *const graph = &dataset->graph;
    uint64_t degrees = 0;
    for (le_node u = 0; u < graph->node_count; u++)
        degrees += graph->degree[u];
    le_fields_printf(found, "nodes", "%u", graph->node_count);
    le_fields_printf(found, "links", "%zu", graph->link_count);
    le_fields_set(found, "directed", graph->directed ? "true" : "false", NULL);
    le_fields_printf(found, "self-loops", "%zu", dataset->self_loops);
    le_fields_printf(found, "repeats", "%zu", dataset->repeats);
    /* An arc adds 2 to the degrees alone, and 1 with its reverse. */
    const double links = (double)graph->link_count;
    if (links > 0)
        set_number(found, "reciprocity",
                   graph->directed ? (2 * links - (double)degrees) / links : 1);
    set_number(found, "mean-degree", (double)degrees / graph->node_count);
}

/* Each link once, from its end of lesser degree, so that hubs have short rows. */
static le_status orient_links(le_pool *pool, const le_graph *graph, le_adjacency *upward,
                              le_error *error)
{
    const le_adjacency *const out = &graph->out;
    uint8_t *const rises = le_new(pool, uint8_t, le_adjacency_extent(out, graph->node_count));
    if (pool->failed) return le_out_of_memory(error);
    for (le_node u = 0; u < graph->node_count; u++)
        for (size_t arc = out->begin[u]; arc < out->end[u]; arc++) {
            const le_node v = out->nodes[arc];
            rises[arc] =
                graph->degree[u] != graph->degree[v] ? graph->degree[u] < graph->degree[v] : u < v;
        }
    return le_adjacency_filter(pool, graph->node_count, out, rises, true, upward, error);
}

/* The links among a node's neighbours. */
static uint64_t count_triangles(const le_graph *graph, const le_adjacency *upward, le_node node,
                                bool *is_neighbor)
{
    const le_node *const neighbors = le_neighbors(&graph->out, node);
    uint64_t count = 0;
    for (uint32_t i = 0; i < graph->degree[node]; i++)
        is_neighbor[neighbors[i]] = true;
    for (uint32_t i = 0; i < graph->degree[node]; i++)
        for (size_t arc = upward->begin[neighbors[i]]; arc < upward->end[neighbors[i]]; arc++)
            count += is_neighbor[upward->nodes[arc]];
    for (uint32_t i = 0; i < graph->degree[node]; i++)
        is_neighbor[neighbors[i]] = false;
    return count;
}

static le_status describe_clustering(const le_graph *graph, le_fields *found, le_error *error)
{
    g_auto(le_pool) pool = {0};
    double *const local = le_new(&pool, double, graph->node_count);
    le_adjacency upward;
    LE_TRY(orient_links(&pool, graph, &upward, error));
    bool failed = false;
#pragma omp parallel reduction(|| : failed)
    {
        g_auto(le_pool) own = {0};
        bool *const is_neighbor = le_new(&own, bool, graph->node_count);
        failed = own.failed;
#pragma omp for schedule(dynamic, 64)
        for (le_node u = 0; u < graph->node_count; u++) {
            const double degree = graph->degree[u];
            if (degree >= 2 && !failed)
                local[u] = (double)count_triangles(graph, &upward, u, is_neighbor) /
                           (degree * (degree - 1) / 2);
        }
    }
    if (failed) return le_out_of_memory(error);
    long double sum = 0;
    for (le_node u = 0; u < graph->node_count; u++)
        sum += local[u];
    set_number(found, "clustering", (double)(sum / graph->node_count));
    return LE_OK;
}

static le_status describe_distances(const le_graph *graph, le_fields *found, le_error *error)
{
    uint64_t pairs = 0, diameter = 0;
    unsigned __int128 total = 0;
    bool failed = false;
#pragma omp parallel reduction(+ : pairs, total) reduction(max : diameter) reduction(|| : failed)
    {
        g_auto(le_pool) pool = {0};
        le_lanes *const search = le_lanes_new(&pool, graph);
        failed = !search;
#pragma omp for schedule(dynamic)
        for (size_t first = 0; first < graph->node_count; first += LE_LANES) {
            if (failed) continue;
            le_node sources[LE_LANES];
            for (size_t lane = 0; lane < LE_LANES; lane++)
                sources[lane] = (le_node)(first + lane);
            le_lanes_start(search, sources, MIN(graph->node_count - first, LE_LANES));
            uint32_t counts[LE_LANES];
            for (uint64_t level = 1; le_lanes_step(search, counts); level++) {
                uint64_t reached = 0;
                for (size_t lane = 0; lane < LE_LANES; lane++)
                    reached += counts[lane];
                pairs += reached;
                total += (unsigned __int128)reached * level;
                diameter = MAX(diameter, level);
            }
        }
    }
    if (failed) return le_out_of_memory(error);
    if (pairs > 0) set_number(found, "mean-distance", (double)((long double)total / pairs));
    set_number(found, "diameter", (double)diameter);
    return LE_OK;
}

static le_status describe_shape(const le_graph *directed, const char *const *keys, le_fields *found,
                                le_error *error)
{
    const bool distances =
        g_strv_contains(keys, "mean-distance") || g_strv_contains(keys, "diameter");
    const bool clustering = g_strv_contains(keys, "clustering");
    if (!distances && !clustering && !g_strv_contains(keys, "components")) return LE_OK;
    g_auto(le_pool) pool = {0};
    le_graph graph;
    LE_TRY(le_graph_undirected(&pool, directed, &graph, error));
    if (clustering) LE_TRY(describe_clustering(&graph, found, error));
    if (!distances && !g_strv_contains(keys, "components")) return LE_OK;
    le_nearby nearby;
    LE_TRY(le_nearby_make(&pool, &graph, &nearby, error));
    le_fields_printf(found, "components", "%zu", nearby.components);
    return distances ? describe_distances(&nearby.graph, found, error) : LE_OK;
}

le_status le_topology(const le_dataset *dataset, const char *const *keys, le_fields *result,
                      le_error *error)
{
    g_auto(le_fields) found = {0};
    describe_counts(dataset, &found);
    LE_TRY(describe_shape(&dataset->graph, keys, &found, error));
    for (; *keys; keys++) {
        const char *const value = le_fields_get(&found, *keys);
        if (value) le_fields_set(result, *keys, value, NULL);
    }
    return LE_OK;
}
