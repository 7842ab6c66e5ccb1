#include "core/input/dataset.h"

#include "core/generate/generate.h"
#include "core/input/format.h"
#include "core/input/manifest.h"
#include "core/text.h"

#include <string.h>

static le_status finish(le_listing *listing, le_name_table *names, const le_read_options *options,
                        le_dataset **dataset, le_error *error)
{
    g_autoptr(le_dataset) loaded = g_new0(le_dataset, 1);
    LE_TRY(le_dataset_assemble(listing, names, options, loaded, error));
    *dataset = g_steal_pointer(&loaded);
    return LE_OK;
}

static le_status check_listing(const le_listing *listing, le_direction direction, le_error *error)
{
    if (listing->mixed && direction != LE_UNDIRECTED)
        return le_fail(error, "some links have a direction and others none; say --undirected, or "
                              "list them all as arcs");
    for (size_t i = 0; i < listing->rows.count; i++)
        if (listing->rows.source[i] != listing->rows.target[i]) return LE_OK;
    return le_fail(error, listing->rows.count ? "there is no link, only self-loops"
                                              : "the graph is empty: there is no link");
}

le_status le_dataset_read(const char *path, le_stream *stream, const le_read_options *options,
                          le_dataset **dataset, le_error *error)
{
    g_autoptr(le_stream) opened = NULL;
    if (!stream)
        LE_TRY(le_in_file(path, le_stream_open(path, options->encoding, &opened, error), error));
    g_auto(le_name_table) names = {0};
    g_auto(le_listing) listing = {0};
    const le_table table = le_table_of(options, &names);
    LE_TRY(le_in_file(path, le_listing_read(stream ? stream : opened, &table, &listing, error),
                      error));
    LE_TRY(le_in_file(path, check_listing(&listing, options->direction, error), error));
    return finish(&listing, &names, options, dataset, error);
}

static le_status generate(const char *parameters, const le_read_options *options,
                          le_dataset **dataset, le_error *error)
{
    le_recipe recipe;
    LE_TRY(le_recipe_parse(parameters, &recipe, error));
    if (options->values != LE_VALUES_IGNORE || options->needs_time)
        return le_misuse(error, "a synthetic graph's links have no values and no times");
    g_auto(le_name_table) names = {0};
    g_auto(le_listing) listing = {.format = g_strdup("synthetic")};
    LE_TRY(le_generate(&listing.pool, &recipe, &listing.rows, &listing.note, error));
    LE_TRY(le_name_table_add_range(&names, 1, recipe.nodes, error));
    return finish(&listing, &names, options, dataset, error);
}

le_status le_dataset_load(const char *graph, const le_read_options *options, le_dataset **dataset,
                          le_error *error)
{
    if (g_str_has_prefix(graph, LE_SYNTHETIC_PREFIX))
        return le_in_file(
            graph, generate(graph + strlen(LE_SYNTHETIC_PREFIX), options, dataset, error), error);
    g_auto(le_fields) entry = {0};
    if (le_names_dataset(graph) && le_manifest_entry(graph, &entry))
        return le_manifest_load(graph, &entry, NULL, options, dataset, error);
    if (strpbrk(graph, "./") || g_str_equal(graph, "-") || g_file_test(graph, G_FILE_TEST_EXISTS))
        return le_dataset_read(graph, NULL, options, dataset, error);
    g_auto(GStrv) names = le_manifest_names();
    return le_fail(error, "there is no file or dataset '%.200s'; did you mean '%s'?", graph,
                   le_nearest_name(graph, (const char *const *)names));
}

void le_dataset_free(le_dataset *dataset)
{
    if (!dataset) return;
    le_pool_clear(&dataset->pool);
    le_fields_clear(&dataset->facts);
    g_free(dataset);
}
