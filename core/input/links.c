/* No comparison sort is needed. The rows are dealt out by their later end, and rid of repeats; the
 * resulting lists, read in node order, fill each node's row in ascending order. Every such deal is
 * a counting sort, in which each part of the work has its own counters. O(rows + parts x nodes). */
#include "core/input/links.h"

#include "core/simd.h"

#include <omp.h>
#include <string.h>

enum { ROWS_PER_PART = 1 << 17, MAX_PARTS = 8, AHEAD = 32 };

typedef struct {
    le_node node_count;
    size_t parts;
    uint32_t *counters; /* by part and node */
    uint32_t *sizes;    /* by node */
} dealer;

static uint32_t *counters_of(const dealer *deal, size_t part)
{
    return deal->counters + part * deal->node_count;
}

static void reset(const dealer *deal)
{
    memset(deal->counters, 0, deal->parts * deal->node_count * sizeof *deal->counters);
}

/* Turns each part's counts into its first places. They follow the `sizes` that are taken. */
LE_KERNEL static void assign_places(const dealer *deal)
{
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const restrict counters = counters_of(deal, part);
        uint32_t *const restrict sizes = deal->sizes;
        for (size_t u = 0, end = deal->node_count; u < end; u++) {
            const uint32_t count = counters[u];
            counters[u] = sizes[u];
            sizes[u] += count;
        }
    }
}

/* A mask stands for the direction, since a branch on the greater end cannot be predicted. */
static le_node owner_of(le_node source, le_node target, le_node either)
{
    const le_node greater = -(le_node)((source & either) > target);
    return target ^ ((source ^ target) & greater);
}

/* Lists each row's source under its target; without direction, its lesser end under the other. */
static le_status group_rows(le_pool *pool, const dealer *deal, const le_rows *rows, bool directed,
                            le_adjacency *lists, size_t *loops, le_error *error)
{
    const le_node *const sources = rows->source, *const targets = rows->target;
    const le_node either = directed ? 0 : LE_NO_NODE;
    size_t loop_count = 0;
#pragma omp parallel for reduction(+ : loop_count) if (deal->parts > 1)
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const counters = counters_of(deal, part);
        const size_t end = rows->count * (part + 1) / deal->parts;
        for (size_t i = rows->count * part / deal->parts; i < end; i++) {
            const le_node u = sources[i], v = targets[i];
            counters[owner_of(u, v, either)] += u != v;
            loop_count += u == v;
        }
    }
    *loops = loop_count;
    assign_places(deal);
    LE_TRY(le_adjacency_allocate(pool, deal->node_count, deal->sizes, false, lists, error));
    /* Rows are limited to 32 bits, so the counters can hold whole places. */
#pragma omp parallel for if (deal->parts > 1)
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const places = counters_of(deal, part);
        le_node *const nodes = lists->nodes;
        for (size_t u = 0, count = deal->node_count; u < count; u++)
            places[u] += (uint32_t)lists->begin[u];
        const size_t end = rows->count * (part + 1) / deal->parts;
        for (size_t i = rows->count * part / deal->parts; i < end; i++) {
            const le_node u = sources[i], v = targets[i], owner = owner_of(u, v, either);
            if (u != v) nodes[places[owner]++] = u ^ v ^ owner;
        }
    }
    return LE_OK;
}

/* Cuts the nodes into parts with about as many arcs each. */
LE_KERNEL static void share_out(const dealer *deal, const le_adjacency *lists, le_node *bounds)
{
    size_t total = 0, sum = 0;
    for (le_node u = 0; u < deal->node_count; u++)
        total += le_arc_count(lists, u);
    le_node u = 0;
    for (size_t part = 0; part < deal->parts; part++) {
        for (const size_t share = total * part / deal->parts; sum < share; u++)
            sum += le_arc_count(lists, u);
        bounds[part] = u;
    }
    bounds[deal->parts] = deal->node_count;
}

/* Drops repeats, and counts in how many lists each node is. `marks` has a byte per part and node.
 */
static void drop_repeats(const dealer *deal, const le_adjacency *lists, const le_node *bounds,
                         uint8_t *marks)
{
#pragma omp parallel for if (deal->parts > 1)
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const counters = counters_of(deal, part);
        uint8_t *const listed = marks + part * deal->node_count;
        le_node *const nodes = lists->nodes;
        if (bounds[part] == bounds[part + 1]) continue;
        const size_t last = lists->end[bounds[part + 1] - 1] - 1;
        for (le_node v = bounds[part]; v < bounds[part + 1]; v++) {
            const size_t begin = lists->begin[v], end = lists->end[v];
            size_t kept = begin;
            for (size_t arc = begin; arc < end; arc++) {
                const le_node later = nodes[MIN(arc + AHEAD, last)], u = nodes[kept] = nodes[arc];
                __builtin_prefetch(&listed[later]);
                __builtin_prefetch(&counters[later]);
                kept += !listed[u];
                listed[u] = true;
            }
            for (size_t arc = begin; arc < kept; arc++) {
                listed[nodes[arc]] = false;
                counters[nodes[arc]]++;
            }
            lists->end[v] = kept;
        }
    }
}

static void count_members(const dealer *deal, const le_adjacency *lists, const le_node *bounds)
{
#pragma omp parallel for if (deal->parts > 1)
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const counters = counters_of(deal, part);
        for (le_node v = bounds[part]; v < bounds[part + 1]; v++)
            for (size_t arc = lists->begin[v]; arc < lists->end[v]; arc++)
                counters[lists->nodes[arc]]++;
    }
}

/* Enters each list's owner into the rows of its members. */
static void transpose(const dealer *deal, const le_adjacency *lists, const le_node *bounds,
                      const le_adjacency *out)
{
#pragma omp parallel for if (deal->parts > 1)
    for (size_t part = 0; part < deal->parts; part++) {
        uint32_t *const places = counters_of(deal, part);
        const le_adjacency from = *lists, to = *out;
        for (le_node v = bounds[part]; v < bounds[part + 1]; v++)
            for (size_t arc = from.begin[v], end = from.end[v]; arc < end; arc++) {
                const le_node u = from.nodes[arc];
                to.nodes[to.begin[u] + places[u]++] = v;
            }
    }
}

/* Fills the start of each row, for which `lesser` left room, from the greater neighbours. */
static void mirror(const dealer *deal, le_adjacency *lesser, const le_adjacency *out)
{
    for (le_node u = 0; u < deal->node_count; u++)
        lesser->begin[u] = out->begin[u] + le_arc_count(lesser, u);
    const le_adjacency greater = {lesser->begin, out->end, out->nodes, NULL};
    le_node bounds[MAX_PARTS + 1];
    share_out(deal, &greater, bounds);
    reset(deal);
    count_members(deal, &greater, bounds);
    memset(deal->sizes, 0, deal->node_count * sizeof *deal->sizes);
    assign_places(deal);
    transpose(deal, &greater, bounds, out);
}

le_status le_links_build(le_pool *pool, const le_rows *rows, le_pool *spent, le_graph *graph,
                         size_t *loops, le_error *error)
{
    g_auto(le_pool) scratch = {0};
    const le_node node_count = graph->node_count;
    const size_t parts =
        MIN((size_t)MIN(omp_get_max_threads(), MAX_PARTS), 1 + rows->count / ROWS_PER_PART);
    const dealer deal = {node_count, parts, le_new(&scratch, uint32_t, parts * node_count),
                         le_new(&scratch, uint32_t, node_count)};
    uint8_t *const marks = le_new(&scratch, uint8_t, parts * node_count);
    if (scratch.failed) return le_out_of_memory(error);
    le_adjacency lists;
    LE_TRY(group_rows(&scratch, &deal, rows, graph->directed, &lists, loops, error));
    if (spent) le_pool_clear(spent);

    le_node bounds[MAX_PARTS + 1];
    share_out(&deal, &lists, bounds);
    reset(&deal);
    drop_repeats(&deal, &lists, bounds, marks);
    for (le_node u = 0; u < node_count; u++)
        deal.sizes[u] = graph->directed ? 0 : le_arc_count(&lists, u);
    assign_places(&deal);
    LE_TRY(le_adjacency_allocate(pool, node_count, deal.sizes, graph->values != LE_VALUES_IGNORE,
                                 &graph->out, error));
    transpose(&deal, &lists, bounds, &graph->out);
    if (!graph->directed) mirror(&deal, &lists, &graph->out);
    return LE_OK;
}
