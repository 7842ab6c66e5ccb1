#include "eval/experiment/ledger.h"

#include "core/topology.h"

#include <omp.h>
#include <string.h>

#define REMEDY "; use another --out, or --force to replace all that the folder holds"

static bool has_statistics(const le_setting *setting)
{
    return le_fields_get(&setting->facts, "components") != NULL;
}

/* What is empty binds nothing: a predictor that failed may come back mended. */
static bool series_is_empty(const void *item)
{
    const le_series *const series = item;
    for (uint32_t run = 1; run <= series->runs->len; run++)
        if (le_series_piece(series, run)) return false;
    return true;
}

static bool setting_is_empty(const void *item)
{
    const le_setting *const setting = item;
    return !le_setting_next(setting, &(le_place){0}) && !has_statistics(setting) &&
           !setting->drawing.node_count;
}

/* Drops the empty items that are not wanted now. The others keep their order, so that neither a
 * kill nor a failure changes it; but a command that names them all decides it. */
static void tidy(GPtrArray *items, GPtrArray *wanted, bool (*is_empty)(const void *))
{
    for (guint i = items->len; i-- > 0;)
        if (is_empty(items->pdata[i]) && !g_ptr_array_find(wanted, items->pdata[i], NULL))
            g_ptr_array_remove_index(items, i);
    for (guint i = 0; items->len == wanted->len && i < items->len; i++)
        items->pdata[i] = wanted->pdata[i];
}

/* Another probe share is a further setting, not a change. */
static void list_differences(const le_fields *stored, const le_fields *wanted, GString *text)
{
    g_auto(le_fields) both = {0};
    le_fields_merge(&both, stored);
    le_fields_merge(&both, wanted);
    for (size_t i = 0; i < both.count; i++) {
        const char *const key = both.items[i].key;
        const char *const old = le_fields_get(stored, key), *const new = le_fields_get(wanted, key);
        if (strcmp(key, "probe") == 0 || g_strcmp0(old, new) == 0) continue;
        g_string_append_printf(text, "%s%s%s was %.200s, and is now %.200s", text->len ? "; " : "",
                               strcmp(key, "fingerprint") ? "" : "the graph's ", key,
                               old ? old : "not set", new ? new : "not set");
    }
}

static le_status check_series(const le_study *study, const le_setting *setting, bool spares_empty,
                              le_error *error)
{
    for (guint i = 0; i < study->specs->len; i++) {
        const le_spec *const spec = study->specs->pdata[i];
        const le_series *const series = le_setting_find(setting, spec->label);
        if (!series || (spares_empty && series_is_empty(series))) continue;
        const char *const stored = le_fields_get(&series->facts, "canonical");
        if (!stored || !le_spec_continues(spec, stored))
            return le_fail(error,
                           "the stored results of '%s' come from other parameters, another "
                           "scorer file or another version: it was %.500s, and is now %.500s; "
                           "give it another label=" REMEDY,
                           spec->label, stored ? stored : "not recorded", spec->canonical);
    }
    return LE_OK;
}

static le_status check_study(const le_study *study, le_results *results, bool spares_empty,
                             le_error *error)
{
    g_auto(le_fields) wanted = {0};
    le_method_describe(&study->method, study->dataset, 0, &wanted);
    for (guint i = results->settings->len; i-- > 0;) {
        const le_setting *const setting = results->settings->pdata[i];
        if (strcmp(setting->dataset, study->name) != 0) continue;
        g_autoptr(GString) differences = g_string_new(NULL);
        list_differences(&setting->protocol, &wanted, differences);
        if (!differences->len)
            LE_TRY(check_series(study, setting, spares_empty, error));
        else if (spares_empty && setting_is_empty(setting))
            g_ptr_array_remove_index(results->settings, i);
        else
            return le_fail(error, "the stored results of '%s' differ: %.1500s" REMEDY, study->name,
                           differences->str);
    }
    return LE_OK;
}

le_setting *le_ledger_setting(const le_study *study, size_t probe, le_results *results)
{
    g_auto(le_fields) protocol = {0};
    le_method_describe(&study->method, study->dataset, probe, &protocol);
    /* By value: 0.50 resumes 0.5. */
    for (guint i = 0; i < results->settings->len; i++) {
        le_setting *const setting = results->settings->pdata[i];
        if (strcmp(setting->dataset, study->name) == 0 &&
            !g_strcmp0(le_fields_get(&setting->protocol, "probe"),
                       le_fields_get(&protocol, "probe")))
            return setting;
    }
    g_autofree char *split =
        g_strconcat(study->method.split_name, study->method.leaks ? " (leaking)" : "", NULL);
    le_setting *const setting =
        le_results_setting(results, study->name, split, study->method.probes.texts[probe]);
    le_fields_merge(&setting->protocol, &protocol);
    g_strfreev(setting->groups);
    setting->groups = g_strdupv(study->method.groups.texts);
    g_strfreev(setting->cutoffs);
    setting->cutoffs = g_strdupv(study->method.cutoffs.texts);
    return setting;
}

static le_status count_degrees(const le_graph *graph, le_setting *setting, le_error *error)
{
    g_auto(le_pool) pool = {0};
    uint32_t *const nodes = le_new(&pool, uint32_t, graph->node_count);
    if (pool.failed) return le_out_of_memory(error);
    size_t count = 0;
    for (le_node node = 0; node < graph->node_count; node++)
        count += nodes[le_arc_count(&graph->out, node)]++ == 0;
    setting->degrees = le_new(&setting->pool, le_degree_class, count);
    if (!setting->degrees) return le_out_of_memory(error);
    for (uint32_t degree = 0; degree < graph->node_count; degree++)
        if (nodes[degree])
            setting->degrees[setting->degree_count++] = (le_degree_class){degree, nodes[degree]};
    return LE_OK;
}

static void describe_dataset(const le_study *study, le_setting *setting)
{
    const le_dataset *const dataset = study->dataset;
    le_fields *const facts = &setting->facts;
    le_fields_set(facts, "graph", study->graph, NULL);
    le_fields_set(facts, "sweep-label", study->section->name, NULL);
    le_fields_printf(facts, "nodes", "%u", dataset->graph.node_count);
    le_fields_printf(facts, "links", "%zu", dataset->graph.link_count);
    le_fields_set(facts, "directed", dataset->graph.directed ? "true" : "false", NULL);
    le_fields_printf(facts, "self-loops", "%zu", dataset->self_loops);
    le_fields_printf(facts, "repeats", "%zu", dataset->repeats);
    le_fields_merge(facts, &dataset->facts);
    le_fields_merge(&setting->swept, &study->swept);

    const char *const note = le_options_text(&study->section->keys, "note", LE_IN_RUN);
    const char *const own_note = le_fields_get(&dataset->facts, "note");
    /* Apart, so that a short label such as "stand-in for ..." still goes with the name. */
    if (note && own_note) le_fields_set(facts, "graph-note", own_note, NULL);
    if (note) le_fields_set(facts, "note", note, NULL);
}

static void describe_series(const le_spec *spec, const le_graph *graph, le_series *series)
{
    const le_predictor *const predictor = spec->predictor;
    const bool ignores_values = graph->values == LE_VALUES_SIGN
                                    ? !predictor->is_signed
                                    : graph->values != LE_VALUES_IGNORE && !predictor->uses_values;
    le_fields_clear(&series->facts);
    le_fields_clear(&series->swept);
    le_fields_set(&series->facts, "canonical", spec->canonical, NULL);
    le_fields_set(&series->facts, "predictor", predictor->name, NULL);
    le_fields_set(&series->facts, "sweep-label", spec->sweep_label, NULL);
    if (predictor->citation) le_fields_set(&series->facts, "citation", predictor->citation, NULL);
    if (ignores_values) le_fields_set(&series->facts, "ignores-values", "true", NULL);
    le_fields_merge(&series->swept, &spec->swept);
}

static le_status enter_study(const le_study *study, le_results *results, GPtrArray *settings,
                             le_error *error)
{
    for (size_t probe = 0; probe < study->method.probes.count; probe++) {
        le_setting *const setting = le_ledger_setting(study, probe, results);
        if (!g_ptr_array_find(settings, setting, NULL)) g_ptr_array_add(settings, setting);
        describe_dataset(study, setting);
        if (!setting->degree_count) LE_TRY(count_degrees(&study->dataset->graph, setting, error));
        g_autoptr(GPtrArray) series = g_ptr_array_new();
        for (guint i = 0; i < study->specs->len; i++) {
            const le_spec *const spec = study->specs->pdata[i];
            g_ptr_array_add(series, le_setting_series(setting, spec->label));
            describe_series(spec, &study->dataset->graph, series->pdata[i]);
        }
        tidy(setting->series, series, series_is_empty);
    }
    return LE_OK;
}

static le_status check_reference(const le_agenda *agenda, const le_results *results,
                                 le_error *error)
{
    const le_request *const request = agenda->request;
    const le_field *reference = le_fields_find(&request->options, "reference");
    /* A config's reference may belong to a dataset that is left out. */
    if (!reference && !le_request_option(request, "dataset"))
        reference = le_fields_find(&request->config->experiment, "reference");
    if (!reference || !*reference->value) return LE_OK;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < results->settings->len; i++) {
        const le_setting *const setting = results->settings->pdata[i];
        for (guint j = 0; j < setting->series->len; j++)
            g_ptr_array_add(labels, ((le_series *)setting->series->pdata[j])->label);
    }
    g_ptr_array_add(labels, NULL);
    const char *const *const valid = (const char *const *)labels->pdata;
    if (g_strv_contains(valid, reference->value)) return LE_OK;
    const le_status status = le_unknown_name("predictor label", reference->value, valid, error);
    le_option_blame(error, "reference", reference->origin);
    return status;
}

static void describe_experiment(const le_agenda *agenda, le_results *results)
{
    static const char *const copied[] = {"title", "note", "reference", "published-source", NULL};
    const le_request *const request = agenda->request;
    const le_config *const config = request->config;
    if (agenda->published) {
        GPtrArray *const earlier = results->published;
        results->published = agenda->published->published;
        agenda->published->published = earlier;
        le_fields_merge(&results->about, &agenda->published->about);
    }
    le_fields_set(&results->about, "version", LE_VERSION, NULL);
    le_fields_printf(&results->about, "threads", "%d", omp_get_max_threads());
    if (request->command) le_fields_set(&results->about, "command", request->command, NULL);
    if (config->text->len) le_fields_set(&results->about, "config", config->text->str, NULL);
    for (const char *const *key = copied; *key; key++) {
        const char *const value = le_request_option(request, *key);
        if (value) le_fields_set(&results->about, *key, value, NULL);
    }
    if (config->text->len) g_ptr_array_set_size(results->figures, 0);
    for (guint i = 0; i < config->figures->len; i++) {
        const le_section *const figure = config->figures->pdata[i];
        le_fields *const keys = &le_results_figure(results, figure->name)->keys;
        le_fields_merge(keys, &figure->keys);
    }
}

le_status le_ledger_verify(const le_agenda *agenda, le_results *results, le_error *error)
{
    for (guint i = 0; i < agenda->studies->len; i++)
        LE_TRY(check_study(agenda->studies->pdata[i], results, false, error));
    return LE_OK;
}

le_status le_ledger_enter(const le_agenda *agenda, le_results *results, le_error *error)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    for (guint i = 0; i < agenda->studies->len; i++) {
        LE_TRY(check_study(agenda->studies->pdata[i], results, true, error));
        LE_TRY(enter_study(agenda->studies->pdata[i], results, settings, error));
    }
    tidy(results->settings, settings, setting_is_empty);
    describe_experiment(agenda, results);
    return check_reference(agenda, results, error);
}

le_status le_ledger_survey(const le_study *study, le_results *results, const le_observer *observer,
                           bool *added, le_error *error)
{
    const le_fields *const options = &study->method.options;
    le_setting *const setting = le_ledger_setting(study, 0, results);
    const bool lacks_statistics = le_options_flag(options, "stats") && !has_statistics(setting);
    const bool lacks_drawing = le_options_flag(options, "drawing") && !setting->drawing.node_count;
    *added = lacks_statistics || lacks_drawing;
    if (lacks_statistics) {
        le_remark(observer, "%s: computing its statistics", study->name);
        LE_TRY(le_topology(study->dataset, le_topology_keys, &setting->facts, error));
    }
    for (size_t probe = 1; probe < study->method.probes.count; probe++)
        le_fields_merge(&le_ledger_setting(study, probe, results)->facts, &setting->facts);
    if (!lacks_drawing) return LE_OK;
    return le_graph_draw(&setting->pool, &study->dataset->graph, study->method.protocol.seed,
                         &setting->drawing, error);
}
