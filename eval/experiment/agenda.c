/* Making an agenda. What can be refused without reading a graph is refused first. */
#include "eval/experiment/agenda.h"

#include "core/generate/generate.h"
#include "eval/experiment/roster.h"
#include "eval/split.h"

#include <string.h>

static void free_study(void *item)
{
    le_study *const study = item;
    g_free(study->name);
    g_free(study->graph);
    le_fields_clear(&study->swept);
    le_method_clear(&study->method);
    g_ptr_array_unref(study->specs);
    g_free(study);
}

static le_status resolve_method(const le_request *request, le_study *study, le_error *error)
{
    const le_fields *const layers[] = {&request->config->experiment, &study->section->keys,
                                       &request->options};
    return le_method_resolve(layers, study->dataset, &study->method, error);
}

/* The caller frees it. */
static char *graph_of(const le_config *config, const le_section *section, const char **origin)
{
    const le_field *graph = le_fields_find(&section->keys, "graph");
    if (!graph) graph = le_fields_find(&config->experiment, "graph");
    const bool is_given = graph && (*graph->value || !section->folder);
    *origin = is_given ? graph->origin : section->origin;
    return is_given ? g_strdup(graph->value) : le_config_graph(section->folder, section->name);
}

static le_status located(le_status status, const char *origin, le_error *error)
{
    if (status != LE_OK && origin) le_error_prefix(error, "%s: ", origin);
    return status;
}

/* A section that is named for its graph stays so in a sweep; another gets the swept values. */
static char *study_name(const le_section *section, const char *graph, const char *expanded,
                        const le_fields *swept)
{
    if (strcmp(section->name, graph) == 0) return g_strdup(expanded);
    GString *const name = g_string_new(section->name);
    for (size_t i = 0; i < swept->count; i++)
        g_string_append_printf(name, "%c%s=%s", i ? ',' : ' ', swept->items[i].key,
                               swept->items[i].value);
    return g_string_free(name, FALSE);
}

static void clear_fields(void *fields)
{
    le_fields_clear(fields);
}

static gboolean same_name(const void *a, const void *b)
{
    return strcmp(((const le_study *)a)->name, ((const le_study *)b)->name) == 0;
}

static le_status add_studies(le_agenda *agenda, const le_section *section, le_error *error)
{
    const char *origin = NULL;
    g_autofree char *graph = graph_of(agenda->request->config, section, &origin);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) swept = g_array_new(FALSE, TRUE, sizeof(le_fields));
    g_array_set_clear_func(swept, clear_fields);
    if (g_str_has_prefix(graph, LE_SYNTHETIC_PREFIX)) {
        LE_TRY(located(le_sweep_expand(graph, texts, swept, error), origin, error));
    } else {
        g_ptr_array_add(texts, g_strdup(graph));
        g_array_set_size(swept, 1);
    }
    for (guint i = 0; i < texts->len; i++) {
        le_study *const study = g_new0(le_study, 1);
        study->section = section;
        study->origin = origin;
        study->graph = g_strdup(texts->pdata[i]);
        le_fields_merge(&study->swept, &g_array_index(swept, le_fields, i));
        study->name = study_name(section, graph, study->graph, &study->swept);
        study->specs = g_ptr_array_new();
        const bool is_taken =
            g_ptr_array_find_with_equal_func(agenda->studies, study, same_name, NULL);
        g_ptr_array_add(agenda->studies, study);
        if (is_taken)
            return located(le_misuse(error, "two datasets are called '%s'", study->name), origin,
                           error);
        LE_TRY(resolve_method(agenda->request, study, error));
    }
    return LE_OK;
}

static le_status choose_studies(le_agenda *agenda, le_error *error)
{
    const le_config *const config = agenda->request->config;
    const le_field *only = le_fields_find(&agenda->request->options, "dataset");
    if (!only) only = le_fields_find(&config->experiment, "dataset");
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (only) LE_TRY(le_sections_choose(config->datasets, "dataset section", only, chosen, error));
    for (guint i = 0; i < config->datasets->len; i++)
        if (!chosen->len || g_ptr_array_find(chosen, config->datasets->pdata[i], NULL))
            LE_TRY(add_studies(agenda, config->datasets->pdata[i], error));
    return LE_OK;
}

static le_status read_published(le_agenda *agenda, le_error *error)
{
    const char *const path = le_request_option(agenda->request, "published");
    if (!path) return LE_OK;
    const le_field *field = le_fields_find(&agenda->request->options, "published");
    if (!field) field = le_fields_find(&agenda->request->config->experiment, "published");
    g_autofree char *text = NULL;
    size_t size = 0;
    LE_TRY(located(le_config_file(path, &text, &size, error), field->origin, error));
    agenda->published = le_results_new();
    return le_published_parse(agenda->published, text, path, error);
}

static void tell_how_read(const le_study *study, const le_observer *observer)
{
    static const char *const values[] = {"", ", with weights", ", with distances", ", signed"};
    const le_dataset *const dataset = study->dataset;
    const char *const format = le_fields_get(&dataset->facts, "format");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s: %u nodes, %zu links, %s%s", study->name, dataset->graph.node_count,
                    dataset->graph.link_count, dataset->graph.directed ? "directed" : "undirected",
                    values[dataset->graph.values]);
    if (format) g_string_append_printf(text, " (%s)", format);
    le_remark(observer, "%s; %zu self-loops dropped, %zu repeats merged", text->str,
              dataset->self_loops, dataset->repeats);
    const char *const note = le_fields_get(&dataset->facts, "note");
    if (note) le_remark(observer, "%s: %s", study->name, note);
    g_autofree char *warning = le_names_lookalikes(&dataset->names);
    if (warning) le_warn(observer, "%s: %s", study->name, warning);
}

static le_status check_splits(const le_study *study, le_error *error)
{
    for (size_t probe = 0; study->specs->len && probe < study->method.probes.count; probe++) {
        const le_protocol protocol = le_method_protocol(&study->method, probe);
        LE_TRY(le_split_check(study->dataset, &protocol, error));
    }
    return LE_OK;
}

static le_status check_files(const le_agenda *agenda, const le_study *study, le_error *error)
{
    const le_protocol *const protocol = &study->method.protocol;
    const bool per_user = protocol->split == LE_SPLIT_PER_USER;
    for (guint i = 0; i < study->specs->len; i++) {
        bool several = study->method.probes.count > 1 || (per_user && protocol->batches > 1);
        for (guint j = 0; j < agenda->studies->len; j++) {
            const le_study *const other = agenda->studies->pdata[j];
            several |=
                other != study && g_ptr_array_find(other->specs, study->specs->pdata[i], NULL);
        }
        LE_TRY(le_spec_check_files(study->specs->pdata[i],
                                   per_user || protocol->split == LE_SPLIT_EDGES, several, error));
    }
    return LE_OK;
}

static le_status load_studies(le_request *request, le_agenda *agenda, const le_observer *observer,
                              le_error *error)
{
    for (guint i = 0; i < agenda->studies->len; i++) {
        le_study *const study = agenda->studies->pdata[i];
        const le_status status =
            le_request_load(request, study->graph, &study->method.options, &study->dataset, error);
        LE_TRY(located(status, study->origin, error));
        tell_how_read(study, observer);
        LE_TRY(resolve_method(request, study, error));
    }
    return LE_OK;
}

le_status le_agenda_make(le_request *request, const le_observer *observer, le_agenda *agenda,
                         le_error *error)
{
    agenda->request = request;
    agenda->studies = g_ptr_array_new_with_free_func(free_study);
    LE_TRY(choose_studies(agenda, error));
    LE_TRY(le_roster_assign(agenda, error));
    LE_TRY(read_published(agenda, error));

    LE_TRY(load_studies(request, agenda, observer, error));
    LE_TRY(le_roster_assign(agenda, error));
    for (guint i = 0; i < agenda->studies->len; i++) {
        const le_study *const study = agenda->studies->pdata[i];
        LE_TRY(located(check_splits(study, error), study->section->origin, error));
        LE_TRY(check_files(agenda, study, error));
    }
    return LE_OK;
}

void le_agenda_clear(le_agenda *agenda)
{
    g_clear_pointer(&agenda->studies, g_ptr_array_unref);
    g_clear_pointer(&agenda->spec_lists, g_ptr_array_unref);
    g_clear_pointer(&agenda->published, le_results_free);
}
