#include "core/nearby.h"

/* A counting sort, which leaves out the nodes without a link. Returns how many it listed. */
static le_node list_by_degree(const le_graph *graph, le_node *next, le_node *nodes)
{
    for (le_node u = 0; u < graph->node_count; u++)
        next[graph->degree[u]]++;
    le_node linked = 0;
    for (uint32_t degree = graph->node_count; degree > 0; degree--) {
        const le_node count = next[degree];
        next[degree] = linked;
        linked += count;
    }
    for (le_node u = 0; u < graph->node_count; u++)
        if (graph->degree[u] > 0) nodes[next[graph->degree[u]]++] = u;
    return linked;
}

static void number_nodes(const le_graph *graph, const le_node *roots, le_node linked,
                         le_nearby *result)
{
    le_node *const place_of = result->place_of, *const queue = result->node_at;
    for (le_node u = 0; u < graph->node_count; u++)
        place_of[u] = linked;
    result->components = graph->node_count - linked;
    for (le_node head = 0, tail = 0; tail < linked; roots++) {
        if (place_of[*roots] < linked) continue;
        result->components++;
        queue[tail] = *roots;
        for (place_of[*roots] = tail++; head < tail; head++)
            for (size_t arc = graph->out.begin[queue[head]]; arc < graph->out.end[queue[head]];
                 arc++) {
                const le_node v = graph->out.nodes[arc];
                if (place_of[v] < linked) continue;
                queue[tail] = v;
                place_of[v] = tail++;
            }
    }
}

/* Going through the in-links by place leaves every row in order. */
static void copy_links(const le_graph *source, const le_nearby *result, uint32_t *missing)
{
    const le_adjacency in = source->in, out = result->graph.out;
    for (le_node place = 0; place + 1 < result->graph.node_count; place++) {
        const le_node v = result->node_at[place];
        for (size_t arc = in.begin[v], end = in.end[v]; arc < end; arc++) {
            const le_node from = result->place_of[in.nodes[arc]];
            const size_t copy = out.end[from] - missing[from]--;
            out.nodes[copy] = place;
            if (out.values) out.values[copy] = le_length(source, &in, arc);
        }
    }
}

le_status le_nearby_make(le_pool *pool, const le_graph *source, le_nearby *result, le_error *error)
{
    const size_t room = (size_t)source->node_count + 1;
    const bool has_lengths = le_has_lengths(source);
    g_auto(le_pool) scratch = {0};
    le_node *const counts = le_new(&scratch, le_node, room);
    le_node *const roots = le_new(&scratch, le_node, room);
    uint32_t *const sizes = le_new(&scratch, uint32_t, room);
    *result = (le_nearby){.graph.directed = source->directed,
                          .graph.values = has_lengths ? LE_VALUES_DISTANCE : LE_VALUES_IGNORE,
                          .place_of = le_new(pool, le_node, room),
                          .node_at = le_new(pool, le_node, room)};
    if (scratch.failed || pool->failed) return le_out_of_memory(error);
    const le_node linked = list_by_degree(source, counts, roots);
    number_nodes(source, roots, linked, result);

    le_graph *const graph = &result->graph;
    graph->node_count = linked + 1;
    for (le_node place = 0; place < linked; place++)
        sizes[place] = le_arc_count(&source->out, result->node_at[place]);
    LE_TRY(le_adjacency_allocate(pool, graph->node_count, sizes, has_lengths, &graph->out, error));
    copy_links(source, result, sizes);
    return le_graph_complete(pool, graph, error);
}
