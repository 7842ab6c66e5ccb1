/* A small frontier pushes its bits along its links. A large one is pulled in by the nodes that
 * some live lane has yet to reach. A node passes on all its bits and not only the new ones, which
 * does no harm and spares an array. */
#include "core/lanes.h"

#include "core/simd.h"

#include <string.h>

enum { WORDS = LE_LANES / 64 };
typedef uint64_t bits __attribute__((vector_size(LE_LANES / 8)));

struct le_lanes {
    bits live; /* the lanes that have a frontier */
    const le_graph *graph;
    bits *seen, *next;            /* by node; equal between steps */
    le_node *current, *following; /* the nodes that the last step changed, and that this one may */
    size_t current_count;
    bool *is_listed;
    size_t pulled_arcs; /* at most what the next pull will read */
};

le_lanes *le_lanes_new(le_pool *pool, const le_graph *graph)
{
    const size_t count = (size_t)graph->node_count + 1;
    le_lanes *const search = le_new(pool, le_lanes, 1);
    if (!search) return NULL;
    *search = (le_lanes){.graph = graph,
                         .seen = le_new(pool, bits, count),
                         .next = le_new(pool, bits, count),
                         .current = le_new(pool, le_node, count),
                         .following = le_new(pool, le_node, count),
                         .is_listed = le_new(pool, bool, count)};
    return pool->failed ? NULL : search;
}

LE_INLINE bool any(const bits *lanes)
{
    uint64_t merged = 0;
    for (size_t word = 0; word < WORDS; word++)
        merged |= (*lanes)[word];
    return merged != 0;
}

void le_lanes_start(le_lanes *search, const le_node *sources, size_t count)
{
    const le_graph *const graph = search->graph;
    search->current_count = 0;
    memset(search->seen, 0, graph->node_count * sizeof(bits));
    memset(search->next, 0, graph->node_count * sizeof(bits));
    search->live = (bits){0};
    search->pulled_arcs = graph->link_count * (graph->directed ? 1 : 2);
    for (size_t lane = 0; lane < count; lane++) {
        const le_node source = sources[lane];
        if (!any(&search->seen[source])) search->current[search->current_count++] = source;
        search->seen[source][lane / 64] |= UINT64_C(1) << lane % 64;
        search->next[source] = search->seen[source];
        search->live |= search->seen[source];
    }
}

/* Both return how many nodes they listed in `following`. */
LE_KERNEL static size_t push(le_lanes *search)
{
    const le_adjacency out = search->graph->out;
    bits *const next = search->next;
    bool *const is_listed = search->is_listed;
    le_node *const following = search->following;
    size_t count = 0;
    for (size_t i = 0; i < search->current_count; i++) {
        const le_node u = search->current[i];
        const bits lanes = search->seen[u];
        for (size_t arc = out.begin[u], end = out.end[u]; arc < end; arc++) {
            const le_node v = out.nodes[arc];
            next[v] |= lanes;
            following[count] = v;
            count += !is_listed[v];
            is_listed[v] = true;
        }
    }
    for (size_t i = 0; i < count; i++)
        is_listed[following[i]] = false;
    return count;
}

#define GATHER(bytes)                                                                              \
    {                                                                                              \
        typedef uint64_t part __attribute__((vector_size(bytes), may_alias));                      \
        part parts[sizeof(bits) / (bytes)];                                                        \
        memcpy(parts, &seen[v], sizeof parts);                                                     \
        for (size_t arc = in.begin[v], end = in.end[v]; arc < end; arc++)                          \
            for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)                                       \
                parts[i] |= ((const part *)&seen[in.nodes[arc]])[i];                               \
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)                                           \
            ((part *)lanes)[i] = parts[i];                                                         \
    }

LE_KERNEL static size_t pull(le_lanes *search)
{
    const le_adjacency in = search->graph->in;
    const bits *const seen = search->seen;
    const bits live = search->live;
    size_t count = 0, arcs = 0;
    for (le_node v = 0; v < search->graph->node_count; v++) {
        const bits missing = live & ~seen[v];
        if (in.begin[v] == in.end[v] || !any(&missing)) continue;
        bits *const lanes = &search->next[v];
        LE_WITH_VECTOR_BYTES(GATHER);
        const bits fresh = missing & *lanes;
        search->following[count] = v;
        count += any(&fresh);
        const bits still_missing = missing & ~*lanes;
        arcs += any(&still_missing) ? le_arc_count(&in, v) : 0;
    }
    search->pulled_arcs = arcs;
    return count;
}

/* Takes over the new bits, and counts them by lane in bytes that are emptied in time. */
LE_KERNEL static void advance(le_lanes *search, size_t listed, uint32_t *counts)
{
    bits live = {0};
    size_t kept = 0;
    for (size_t start = 0; start < listed; start += UINT8_MAX) {
        bits bytes[8] = {{0}};
        for (size_t i = start; i < MIN(listed, start + UINT8_MAX); i++) {
            const le_node v = search->following[i];
            const bits fresh = search->next[v] & ~search->seen[v];
            search->seen[v] |= fresh;
            live |= fresh;
            search->following[kept] = v;
            kept += any(&fresh);
            for (unsigned bit = 0; bit < 8; bit++)
                bytes[bit] += (fresh >> bit) & UINT64_C(0x0101010101010101);
        }
        for (unsigned bit = 0; bit < 8; bit++)
            for (size_t byte = 0; byte < LE_LANES / 8; byte++)
                counts[byte * 8 + bit] += (uint8_t)(bytes[bit][byte / 8] >> (byte % 8 * 8));
    }
    le_node *const unused = search->current;
    search->current = search->following;
    search->following = unused;
    search->current_count = kept;
    search->live = live;
}

bool le_lanes_step(le_lanes *search, uint32_t counts[LE_LANES])
{
    /* A push reads and writes where a pull only reads. */
    enum { PUSH_COST = 2 };
    size_t pushed_arcs = 0;
    for (size_t i = 0; i < search->current_count; i++)
        pushed_arcs += le_arc_count(&search->graph->out, search->current[i]);
    const bool pushes =
        pushed_arcs * PUSH_COST < search->pulled_arcs + 2 * search->graph->node_count;
    memset(counts, 0, LE_LANES * sizeof *counts);
    advance(search, pushes ? push(search) : pull(search), counts);
    return search->current_count > 0;
}

const uint64_t *le_lanes_reached(const le_lanes *search)
{
    return (const uint64_t *)search->seen;
}
