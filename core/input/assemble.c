/* From the listed rows of a graph, and of --test, --negatives and --node-list, to a dataset. */
#include "core/input/fingerprint.h"
#include "core/input/format.h"
#include "core/input/links.h"
#include "core/input/node_list.h"

#include <string.h>

enum { ROWS_PER_TASK = 1 << 14 };

/* The columns that the user chose for the graph hold here too, if the file is wide enough. */
static le_status read_further(le_pool *pool, const char *path, const char *encoding, le_table table,
                              le_rows *rows, le_error *error)
{
    g_autoptr(le_stream) stream = NULL;
    LE_TRY(le_in_file(path, le_stream_open(path, encoding, &stream, error), error));
    table.needs_time = false;
    table.columns_optional = true;
    LE_TRY(le_in_file(path, le_table_read(pool, stream, &table, rows, NULL, error), error));
    return LE_OK;
}

static le_status read_further_files(const le_read_options *options, le_name_table *names,
                                    le_dataset *dataset, le_error *error)
{
    le_table table = le_table_of(options, names);
    /* No predictor sees a probe link's weight, but its sign makes it a hit or a miss. */
    table.values_optional = options->values != LE_VALUES_SIGN;
    if (options->node_list)
        LE_TRY(le_in_file(options->node_list,
                          le_node_list_read(options->node_list, options->encoding, names, error),
                          error));
    if (options->test)
        LE_TRY(read_further(&dataset->pool, options->test, options->encoding, table,
                            &dataset->test_rows, error));
    table.values = LE_VALUES_IGNORE;
    table.values_chosen = true;
    if (options->negatives)
        LE_TRY(read_further(&dataset->pool, options->negatives, options->encoding, table,
                            &dataset->negatives, error));
    return LE_OK;
}

static void renumber(const le_rows *rows, const le_name_table *names, const le_node *places)
{
#pragma omp parallel for if (rows->count > 8 * (size_t)ROWS_PER_TASK)
    for (size_t first = 0; first < rows->count; first += ROWS_PER_TASK) {
        const size_t count = MIN(rows->count - first, ROWS_PER_TASK);
        le_numerals_renumber(&names->numerals, names->count, places, rows->source + first, count);
        le_numerals_renumber(&names->numerals, names->count, places, rows->target + first, count);
    }
}

static le_status order_nodes(le_name_table *names, const le_rows *rows, le_dataset *dataset,
                             le_error *error)
{
    g_auto(le_pool) scratch = {0};
    le_node *const places = le_new(&scratch, le_node, le_name_table_size(names));
    if (scratch.failed) return le_out_of_memory(error);
    LE_TRY(le_name_table_sort(names, &dataset->pool, &dataset->names, places, error));
    renumber(rows, names, places);
    renumber(&dataset->test_rows, names, places);
    renumber(&dataset->negatives, names, places);
    le_name_table_clear(names);
    return LE_OK;
}

/* Returns how many there were. */
static size_t drop_loops(le_rows *rows)
{
    const size_t count = rows->count;
    rows->count = 0;
    for (size_t i = 0; i < count; i++)
        if (rows->source[i] != rows->target[i]) le_rows_copy(rows, rows->count++, rows, i, 1);
    return count - rows->count;
}

/* Makes *rows, in `pool`, its old rows followed by `more`. */
static le_status append(le_pool *pool, le_rows *rows, le_rows more, le_error *error)
{
    le_rows all = {.count = rows->count + more.count};
    LE_TRY(le_check_size(0, all.count, error));
    LE_TRY(le_rows_allocate(pool, &all, rows->value, rows->time || more.time, error));
    le_rows_copy(&all, 0, rows, 0, rows->count);
    le_rows_copy(&all, rows->count, &more, 0, more.count);
    *rows = all;
    return LE_OK;
}

static le_status build(le_pool *pool, const le_rows *rows, le_pool *spent, le_graph *graph,
                       size_t *loops, le_error *error)
{
    const bool has_values = graph->values != LE_VALUES_IGNORE;
    LE_TRY(le_links_build(pool, rows, has_values ? NULL : spent, graph, loops, error));
    return le_links_merge(pool, rows, graph, NULL, error);
}

/* The row that comes first by name among those that are links, so that line order cannot show. */
static bool find_listed(const le_rows *rows, const le_adjacency *links, const le_names *names,
                        const char **ends)
{
    uint64_t first = UINT64_MAX;
    for (size_t i = 0; i < rows->count; i++)
        if (le_find_arc(links, rows->source[i], rows->target[i]) != LE_NO_ARC)
            first = MIN(first, (uint64_t)rows->source[i] << 32 | rows->target[i]);
    if (first == UINT64_MAX) return false;
    ends[0] = names->text[first >> 32];
    ends[1] = names->text[(le_node)first];
    return true;
}

static le_status add_test(le_listing *listing, const char *path, le_dataset *dataset,
                          le_error *error)
{
    dataset->has_test = true;
    dataset->self_loops += drop_loops(&dataset->test_rows);
    if (dataset->test_rows.count == 0) return le_fail(error, "%s: there is no link", path);
    le_rows rows = {.value = listing->rows.value};
    LE_TRY(append(&listing->pool, &rows, dataset->test_rows, error));
    le_graph test = dataset->graph;
    size_t loops = 0;
    LE_TRY(build(&dataset->pool, &rows, NULL, &test, &loops, error));
    dataset->test = test.out;
    const char *ends[2];
    if (find_listed(&listing->rows, &test.out, &dataset->names, ends))
        return le_fail(error,
                       "%s: the link %.200s %.200s is in both the training and the test file; "
                       "remove it from one%s",
                       path, ends[0], ends[1],
                       test.directed ? "" : ", or say --directed if direction matters");
    return append(&listing->pool, &listing->rows, rows, error);
}

static le_status check_negatives(const char *path, le_dataset *dataset, le_error *error)
{
    drop_loops(&dataset->negatives);
    if (dataset->negatives.count == 0) return le_fail(error, "%s: there is no pair", path);
    const char *ends[2];
    if (!find_listed(&dataset->negatives, &dataset->graph.out, &dataset->names, ends)) return LE_OK;
    return le_fail(error, "%s: the pair %.200s %.200s is a link, so it cannot be a negative", path,
                   ends[0], ends[1]);
}

static le_status add_reverses(le_listing *listing, le_dataset *dataset, le_error *error)
{
    dataset->self_loops += drop_loops(&listing->rows);
    const le_rows rows = listing->rows;
    return append(&listing->pool, &listing->rows,
                  (le_rows){rows.count, rows.target, rows.source, rows.value, rows.time}, error);
}

le_status le_dataset_assemble(le_listing *listing, le_name_table *names,
                              const le_read_options *options, le_dataset *dataset, le_error *error)
{
    LE_TRY(read_further_files(options, names, dataset, error));
    LE_TRY(order_nodes(names, &listing->rows, dataset, error));
    le_graph *const graph = &dataset->graph;
    *graph = (le_graph){.node_count = dataset->names.count, .values = options->values};
    graph->directed = options->direction == LE_AS_DECLARED ? listing->directed
                                                           : options->direction == LE_DIRECTED;
    if (graph->directed && listing->symmetric) LE_TRY(add_reverses(listing, dataset, error));
    if (options->needs_time) {
        dataset->rows.value = listing->rows.value;
        LE_TRY(append(&dataset->pool, &dataset->rows, listing->rows, error));
        drop_loops(&dataset->rows);
    }
    if (options->test) LE_TRY(add_test(listing, options->test, dataset, error));

    size_t loops = 0;
    LE_TRY(build(&dataset->pool, &listing->rows, &listing->pool, graph, &loops, error));
    le_pool_clear(&listing->pool);
    LE_TRY(le_graph_complete(&dataset->pool, graph, error));
    dataset->self_loops += loops;
    dataset->repeats = listing->rows.count - loops - graph->link_count;
    if (options->negatives) LE_TRY(check_negatives(options->negatives, dataset, error));
    le_fields_set(&dataset->facts, "format", listing->format, NULL);
    if (listing->note) le_fields_set(&dataset->facts, "note", listing->note, NULL);
    return le_dataset_fingerprint(dataset, error);
}

le_status le_dataset_before(le_pool *pool, const le_dataset *dataset, double before,
                            le_graph *graph, double **times, le_error *error)
{
    const le_rows *const all = &dataset->rows;
    g_auto(le_pool) scratch = {0};
    le_rows rows = {.count = all->count};
    LE_TRY(le_rows_allocate(&scratch, &rows, all->value, true, error));
    rows.count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->time[i] < before) le_rows_copy(&rows, rows.count++, all, i, 1);
    *graph = dataset->graph;
    size_t loops = 0;
    LE_TRY(le_links_build(pool, &rows, NULL, graph, &loops, error));
    LE_TRY(le_links_merge(pool, &rows, graph, times, error));
    return le_graph_complete(pool, graph, error);
}
