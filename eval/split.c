#include "eval/split.h"

#include "eval/batch.h"
#include "eval/hiding.h"
#include "eval/stream.h"

#include <string.h>

static bool is_fully_reciprocal(const le_graph *graph)
{
    for (le_node u = 0; u < graph->node_count; u++)
        if (graph->degree[u] != le_arc_count(&graph->out, u)) return false;
    return graph->link_count > 0;
}

static bool test_parts_reverses(const le_dataset *dataset)
{
    const le_adjacency *const test = &dataset->test;
    for (le_node u = 0; u < dataset->graph.node_count; u++)
        for (size_t arc = test->begin[u]; arc < test->end[u]; arc++)
            if (le_find_arc(&dataset->graph.out, test->nodes[arc], u) != LE_NO_ARC &&
                le_find_arc(test, test->nodes[arc], u) == LE_NO_ARC)
                return true;
    return false;
}

le_status le_split_check(const le_dataset *dataset, const le_protocol *protocol, le_error *error)
{
    const le_graph *const graph = &dataset->graph;
    const bool may_part =
        graph->directed && (protocol->split != LE_SPLIT_GIVEN || test_parts_reverses(dataset));
    if (may_part && protocol->reciprocal == LE_RECIPROCAL_DEFAULT && is_fully_reciprocal(graph))
        return le_fail(error,
                       "every link has its reverse, so this is undirected data, and hiding one "
                       "direction would leak the answer; read it with --undirected, or choose "
                       "--reciprocal together or --reciprocal apart");
    if (may_part && protocol->split == LE_SPLIT_GIVEN &&
        protocol->reciprocal == LE_RECIPROCAL_TOGETHER)
        return le_fail(error, "--reciprocal together does not hold: the reverse of a link of "
                              "--test is a training link");
    if (!protocol->connected && protocol->split != LE_SPLIT_TEMPORAL) return LE_OK;
    /* Whether these two can be cut shows only in cutting them. */
    g_auto(le_split) trial = {0};
    return le_split_make(dataset, protocol, 1, &trial, error);
}

static void read_as_arcs(le_graph *graph)
{
    if (graph->directed) return;
    graph->directed = true;
    graph->link_count *= 2;
}

/* A training link merges only its rows from before the cut. */
static le_status train_on_earlier_rows(le_split *split, const le_dataset *dataset, le_error *error)
{
    le_graph earlier;
    LE_TRY(le_dataset_before(&split->pool, dataset, split->cut, &earlier, NULL, error));
    if (split->whole.directed) read_as_arcs(&earlier);
    g_auto(le_pool) scratch = {0};
    uint8_t *const marks =
        le_new(&scratch, uint8_t, le_adjacency_extent(&earlier.out, earlier.node_count));
    if (scratch.failed) return le_out_of_memory(error);
    for (le_node u = 0; u < earlier.node_count; u++)
        for (size_t arc = earlier.out.begin[u]; arc < earlier.out.end[u]; arc++)
            marks[arc] = split->marks[le_find_arc(&split->whole.out, u, earlier.out.nodes[arc])];
    return le_graph_filter(&split->pool, &earlier, marks, LE_ARC_KEPT, &split->train, error);
}

static le_status hide(le_split *split, const le_dataset *dataset, const le_protocol *protocol,
                      le_error *error)
{
    switch (protocol->split) {
    case LE_SPLIT_EDGES:
        return le_hide_uniformly(split, protocol, error);
    case LE_SPLIT_PER_USER:
        return le_hide_per_user(split, protocol, error);
    case LE_SPLIT_TEMPORAL:
        return le_hide_latest(split, dataset, protocol, error);
    case LE_SPLIT_GIVEN:
        le_hide_given(split, dataset);
    }
    return LE_OK;
}

le_status le_split_make(const le_dataset *dataset, const le_protocol *protocol, uint32_t run,
                        le_split *split, le_error *error)
{
    *split = (le_split){.names = &dataset->names,
                        .key = le_run_key(protocol->seed, run),
                        .whole = dataset->graph,
                        .fold_count = 1};
    le_graph *const whole = &split->whole;
    if (protocol->reciprocal == LE_RECIPROCAL_APART) read_as_arcs(whole);
    split->paired = !whole->directed || protocol->reciprocal == LE_RECIPROCAL_TOGETHER;
    const size_t arcs = le_adjacency_extent(&whole->out, whole->node_count);
    split->marks = le_new(&split->pool, uint8_t, arcs);
    if (split->pool.failed) return le_out_of_memory(error);
    LE_TRY(hide(split, dataset, protocol, error));
    LE_TRY(le_adjacency_filter(&split->pool, whole->node_count, &whole->out, split->marks,
                               LE_ARC_PROBE, &split->probe, error));

    if (split->fold_of) {
        for (size_t arc = 0; arc < arcs; arc++)
            split->hidden_links += split->marks[arc] != LE_ARC_KEPT;
        split->hidden_links /= whole->directed ? 1 : 2;
        LE_TRY(le_batches_prepare(split, error));
        le_split_enter(split, 0);
        return LE_OK;
    }
    LE_TRY(protocol->split == LE_SPLIT_TEMPORAL
               ? train_on_earlier_rows(split, dataset, error)
               : le_graph_filter(&split->pool, whole, split->marks, LE_ARC_KEPT, &split->train,
                                 error));
    split->hidden_links = whole->link_count - split->train.link_count;
    return LE_OK;
}

static le_status keep_training_rows(le_pool *pool, const le_split *split, le_rows *rows,
                                    le_error *error)
{
    const le_rows all = *rows;
    *rows = (le_rows){0, le_new(pool, le_node, all.count), le_new(pool, le_node, all.count),
                      all.value ? le_new(pool, double, all.count) : NULL,
                      le_new(pool, double, all.count)};
    if (pool->failed) return le_out_of_memory(error);
    for (size_t i = 0; i < all.count; i++) {
        if (all.time[i] >= split->cut ||
            le_find_arc(&split->train.out, all.source[i], all.target[i]) == LE_NO_ARC)
            continue;
        rows->source[rows->count] = all.source[i];
        rows->target[rows->count] = all.target[i];
        if (all.value) rows->value[rows->count] = all.value[i];
        rows->time[rows->count++] = all.time[i];
    }
    return LE_OK;
}

le_status le_split_remainder(le_pool *pool, const le_split *split, const le_dataset *dataset,
                             le_dataset *remainder, le_error *error)
{
    *remainder = (le_dataset){.names = dataset->names, .graph = split->train};
    if (split->fold_of)
        return le_graph_filter(pool, &split->whole, split->marks, LE_ARC_KEPT, &remainder->graph,
                               error);
    if (!dataset->rows.time) return LE_OK;
    /* Its rows are read as the dataset's were; a split by time never parts an undirected link. */
    if (split->train.directed && !dataset->graph.directed) {
        remainder->graph.directed = false;
        remainder->graph.link_count /= 2;
    }
    remainder->rows = dataset->rows;
    return keep_training_rows(pool, split, &remainder->rows, error);
}

void le_split_clear(le_split *split)
{
    le_pool_clear(&split->pool);
    *split = (le_split){0};
}
