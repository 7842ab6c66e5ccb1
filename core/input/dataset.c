#include "core/input/dataset.h"

#include "core/input/format.h"

le_status le_dataset_load(const char *graph, const le_read_options *options, le_dataset **dataset,
                          le_error *error)
{
    g_autoptr(le_dataset) loaded = g_new0(le_dataset, 1);
    g_auto(le_name_table) names = {0};
    g_auto(le_listing) listing = {0};
    g_autoptr(le_stream) stream = NULL;
    const le_table table = le_table_of(options, &names);
    LE_TRY(le_in_file(graph, le_stream_open(graph, options->encoding, &stream, error), error));
    LE_TRY(le_in_file(graph, le_listing_read(stream, &table, &listing, error), error));
    LE_TRY(le_dataset_assemble(&listing, &names, options, loaded, error));
    if (loaded->graph.link_count == 0) return le_fail(error, "%s: there is no link", graph);
    *dataset = g_steal_pointer(&loaded);
    return LE_OK;
}

void le_dataset_free(le_dataset *dataset)
{
    if (!dataset) return;
    le_pool_clear(&dataset->pool);
    le_fields_clear(&dataset->facts);
    g_free(dataset);
}
