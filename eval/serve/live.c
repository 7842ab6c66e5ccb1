#include "eval/serve/live.h"

static size_t room_for(size_t size)
{
    return 2 * size + 4;
}

/* Walking the opposite side in the new order leaves each row sorted. */
static le_status copy_side(le_pool *pool, const le_adjacency *side, const le_adjacency *opposite,
                           const le_node *source_of, const le_node *new_of, le_node node_count,
                           le_adjacency *copy, le_room *room, le_error *error)
{
    *copy = (le_adjacency){le_new(pool, size_t, node_count), le_new(pool, size_t, node_count), NULL,
                           NULL};
    *room = (le_room){le_new(pool, size_t, node_count), 0, 0};
    if (pool->failed) return le_out_of_memory(error);
    for (le_node u = 0; u < node_count; u++) {
        copy->begin[u] = copy->end[u] = room->used;
        room->used += source_of[u] == LE_NO_NODE ? 0 : le_arc_count(side, source_of[u]);
        room->limit[u] = room->used;
    }
    room->size = room->used + room_for(room->used) + room_for(node_count);
    copy->nodes = le_new(pool, le_node, room->size);
    if (side->values) copy->values = le_new(pool, double, room->size);
    if (pool->failed) return le_out_of_memory(error);
    for (le_node v = 0; v < node_count; v++) {
        if (source_of[v] == LE_NO_NODE) continue;
        for (size_t arc = opposite->begin[source_of[v]]; arc < opposite->end[source_of[v]]; arc++) {
            const size_t place = copy->end[new_of[opposite->nodes[arc]]]++;
            copy->nodes[place] = v;
            if (copy->values) copy->values[place] = opposite->values[arc];
        }
    }
    return LE_OK;
}

le_status le_live_copy(le_pool *pool, const le_graph *source, const le_node *source_of,
                       const le_node *new_of, le_node node_count, le_live_graph *live,
                       le_error *error)
{
    le_graph *const graph = &live->graph;
    *graph = *source;
    graph->node_count = node_count;
    graph->degree = le_new(pool, uint32_t, node_count);
    LE_TRY(copy_side(pool, &source->out, &source->in, source_of, new_of, node_count, &graph->out,
                     &live->out, error));
    for (le_node u = 0; u < node_count; u++)
        if (source_of[u] != LE_NO_NODE) graph->degree[u] = source->degree[source_of[u]];
    graph->in = graph->out;
    if (!graph->directed) return LE_OK;
    return copy_side(pool, &source->in, &source->out, source_of, new_of, node_count, &graph->in,
                     &live->in, error);
}

bool le_live_has_room(const le_live_graph *live, le_node u, le_node v)
{
    const size_t for_u = room_for(le_arc_count(&live->graph.out, u));
    const size_t for_v = room_for(le_arc_count(&live->graph.in, v));
    if (!live->graph.directed) return live->out.used + for_u + for_v <= live->out.size;
    return live->out.used + for_u <= live->out.size && live->in.used + for_v <= live->in.size;
}

static void set_arc(const le_adjacency *side, le_room *room, le_node u, le_node v,
                    const double *value)
{
    const size_t size = le_arc_count(side, u);
    size_t arc = le_find_arc(side, u, v);
    if (!value) {
        if (arc != LE_NO_ARC) le_move_arcs(side, arc, arc + 1, --side->end[u] - arc);
        return;
    }
    if (arc == LE_NO_ARC) {
        if (side->end[u] == room->limit[u]) {
            le_move_arcs(side, room->used, side->begin[u], size);
            side->begin[u] = room->used;
            side->end[u] = room->used + size;
            room->limit[u] = room->used += room_for(size);
        }
        arc = side->begin[u] + le_nodes_before(le_neighbors(side, u), size, v);
        le_move_arcs(side, arc + 1, arc, side->end[u]++ - arc);
        side->nodes[arc] = v;
    }
    if (side->values) side->values[arc] = *value;
}

void le_live_set(le_live_graph *live, le_node u, le_node v, const double *value)
{
    le_graph *const graph = &live->graph;
    const int change = (value != NULL) - (le_find_arc(&graph->out, u, v) != LE_NO_ARC);
    set_arc(&graph->out, &live->out, u, v, value);
    set_arc(&graph->in, graph->directed ? &live->in : &live->out, v, u, value);
    graph->link_count += (size_t)change;
    if (graph->directed && le_find_arc(&graph->out, v, u) != LE_NO_ARC) return;
    graph->degree[u] += (uint32_t)change;
    graph->degree[v] += (uint32_t)change;
}
