#include "core/predictors/nearest.h"

le_nearest le_nearest_new(le_pool *pool, const le_graph *graph)
{
    const le_node count = graph->node_count;
    return (le_nearest){.has_lengths = le_has_lengths(graph),
                        .reached = le_new(pool, le_node, count),
                        .distance = le_new(pool, double, count),
                        .state = le_new(pool, uint32_t, count),
                        .heap = le_new(pool, le_node, count)};
}

void le_nearest_start(le_nearest *search, le_node source)
{
    for (size_t i = 0; i < search->reached_count; i++)
        search->state[search->reached[i]] = 0;
    search->reached_count = search->settled_count = 0;
    le_nearest_relax(search, source, 0);
}

static void put(le_nearest *search, size_t place, le_node node)
{
    search->heap[place] = node;
    search->state[node] = (uint32_t)place + 1;
}

void le_nearest_lift(le_nearest *search, le_node node)
{
    size_t place = search->state[node] - 1;
    for (; place > 0; place = (place - 1) / 2) {
        const le_node parent = search->heap[(place - 1) / 2];
        if (search->distance[parent] <= search->distance[node]) break;
        put(search, place, parent);
    }
    put(search, place, node);
}

/* Sinks the hole at the top to a leaf, and lifts the heap's last node from there. */
static void close_heap(le_nearest *search, size_t size)
{
    const le_node *const heap = search->heap;
    size_t place = 0;
    for (size_t child = 1; child < size; child = 2 * place + 1) {
        child +=
            search->distance[heap[child + 1]] < search->distance[heap[child]] && child + 1 < size;
        put(search, place, heap[child]);
        place = child;
    }
    search->state[heap[size]] = (uint32_t)place + 1;
    le_nearest_lift(search, heap[size]);
}

le_node le_nearest_next(le_nearest *search)
{
    const size_t open = search->reached_count - search->settled_count;
    if (open == 0) return LE_NO_NODE;
    const le_node node =
        search->has_lengths ? search->heap[0] : search->reached[search->settled_count];
    if (search->has_lengths && open > 1) close_heap(search, open - 1);
    search->settled_count++;
    search->state[node] = LE_SETTLED;
    return node;
}
