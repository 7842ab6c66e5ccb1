#include "eval/experiment/request.h"

#include "core/generate/generate.h"
#include "core/input/manifest.h"
#include "eval/experiment/options.h"

#include <string.h>

/* Only known endings go: KONECT's files are all called out.NAME. */
static char *name_of(const char *source)
{
    static const char *const endings[] = {
        "gz",  "bz2", "xz",  "zst",     "zip", "tar",   "tgz",      "txt", "csv", "tsv",
        "mtx", "gml", "net", "graphml", "xml", "edges", "edgelist", "dat", "ini", NULL};
    if (strcmp(source, "-") == 0) return g_strdup("stdin");
    char *const name = g_path_get_basename(source);
    for (char *dot = strrchr(name, '.'); dot && dot != name; dot = strrchr(name, '.')) {
        g_autofree char *ending = g_ascii_strdown(dot + 1, -1);
        if (!g_strv_contains(endings, ending)) break;
        *dot = '\0';
    }
    return name;
}

/* NULL if the source is a graph. A file hides a shipped config of the same name. */
static char *config_path(const char *source)
{
    g_autofree char *lower = g_ascii_strdown(source, -1);
    if (g_str_has_suffix(lower, ".ini")) return g_strdup(source);
    return g_file_test(source, G_FILE_TEST_IS_REGULAR) ? NULL : le_config_shipped(source);
}

static void add_graph(le_config *config, const le_field *graph)
{
    g_autofree char *name = name_of(graph->value);
    le_section *const section = le_section_add(config->datasets, name, graph->origin);
    le_fields_set(&section->keys, "graph", graph->value, graph->origin);
}

static bool is_bare_name(const char *graph)
{
    return !strpbrk(graph, "./") && !g_str_has_prefix(graph, LE_SYNTHETIC_PREFIX) &&
           strcmp(graph, "-") != 0;
}

static le_status unknown_source(const char *source, le_error *error)
{
    g_auto(GStrv) datasets = le_manifest_names();
    g_auto(GStrv) configs = le_config_names();
    g_autoptr(GStrvBuilder) both = g_strv_builder_new();
    g_strv_builder_addv(both, (const char **)datasets);
    g_strv_builder_addv(both, (const char **)configs);
    g_auto(GStrv) names = g_strv_builder_end(both);
    return le_fail(error, "there is no file, dataset or config '%.200s'; did you mean '%s'?",
                   source, le_nearest_name(source, (const char *const *)names));
}

le_status le_request_open(le_request *request, const char *source, le_error *error)
{
    g_autofree char *path = config_path(source);
    g_autoptr(le_config) config = NULL;
    if (path) {
        LE_TRY(le_config_read(path, &config, error));
    } else {
        if (is_bare_name(source) && !le_names_dataset(source) &&
            !g_file_test(source, G_FILE_TEST_EXISTS))
            return unknown_source(source, error);
        config = le_config_new();
        le_fields_set(&config->experiment, "graph", source, NULL);
    }
    const le_field *const graph = le_fields_find(&config->experiment, "graph");
    if (!config->datasets->len && !graph)
        return le_misuse(error, "%s names no graph; add a section [dataset NAME] with graph = FILE",
                         source);
    if (!config->datasets->len) add_graph(config, graph);

    le_config_free(request->config);
    request->config = g_steal_pointer(&config);
    g_free(request->name);
    request->name = g_strdelimit(name_of(source), ":,=", '-');
    return LE_OK;
}

const char *le_request_option(const le_request *request, const char *name)
{
    const char *const value = le_fields_get(&request->options, name);
    return value ? value : le_options_text(&request->config->experiment, name, LE_IN_RUN);
}

bool le_request_flag(const le_request *request, const char *name)
{
    return g_strcmp0(le_request_option(request, name), "true") == 0;
}

static void free_dataset(void *dataset)
{
    le_dataset_free(dataset);
}

/* A config means the same in every working folder, whatever files that holds. */
static le_status load_named(const char *name, const le_read_options *reading, le_dataset **dataset,
                            le_error *error)
{
    g_auto(le_fields) entry = {0};
    if (le_manifest_entry(name, &entry))
        return le_manifest_load(name, &entry, NULL, reading, dataset, error);
    g_auto(GStrv) names = le_manifest_names();
    return le_fail(error,
                   "'%.200s' is no dataset, and no file beside the config; did you mean '%s'?",
                   name, le_nearest_name(name, (const char *const *)names));
}

le_status le_request_load(le_request *request, const char *graph, const le_fields *options,
                          const le_dataset **dataset, le_error *error)
{
    const le_read_options reading = le_options_reading(options);
    const char *const texts[] = {
        graph,        reading.columns,  reading.node_list, reading.encoding,
        reading.test, reading.negatives};
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%d %d %d %d", reading.direction, reading.values, reading.values_chosen,
                    reading.needs_time);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_append_printf(key, "\n%s", texts[i] ? texts[i] : "");

    if (!request->graphs)
        request->graphs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_dataset);
    le_dataset *loaded = g_hash_table_lookup(request->graphs, key->str);
    if (!loaded) {
        const bool is_named = request->config->text->len && is_bare_name(graph);
        LE_TRY((is_named ? load_named : le_dataset_load)(graph, &reading, &loaded, error));
        g_hash_table_insert(request->graphs, g_strdup(key->str), loaded);
    }
    *dataset = loaded;
    return LE_OK;
}

void le_request_clear(le_request *request)
{
    g_free(request->name);
    le_config_free(request->config);
    le_fields_clear(&request->options);
    g_clear_pointer(&request->graphs, g_hash_table_unref);
    *request = (le_request){0};
}
