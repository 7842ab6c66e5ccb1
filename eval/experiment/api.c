/* The public C API of core/linkeval.h, over a request and the scheduler. */
#include "core/outside/plugin.h"
#include "eval/experiment/options.h"
#include "eval/experiment/schedule.h"
#include "eval/store/export.h"

#include <gsl/gsl_errno.h>
#include <omp.h>
#include <string.h>

struct le_experiment {
    le_request request;
    const le_dataset *dataset; /* the request's; NULL unless it is about one graph */
    le_results *results;
    GArray *rows; /* le_result */
};

le_experiment *le_experiment_new(void)
{
    le_experiment *const experiment = g_new0(le_experiment, 1);
    experiment->request.predictors = g_ptr_array_new_with_free_func(g_free);
    experiment->request.ready_specs = le_spec_list_new();
    experiment->rows = g_array_new(FALSE, FALSE, sizeof(le_result));
    return experiment;
}

void le_experiment_free(le_experiment *experiment)
{
    if (!experiment) return;
    g_ptr_array_unref(experiment->request.predictors);
    g_ptr_array_unref(experiment->request.ready_specs);
    le_request_clear(&experiment->request);
    le_results_free(experiment->results);
    g_array_unref(experiment->rows);
    g_free(experiment);
}

le_status le_experiment_set(le_experiment *experiment, const char *name, const char *value,
                            le_error *error)
{
    const le_option *option = NULL;
    LE_TRY(le_option_lookup(name, LE_IN_RUN, &option, error));
    if (strcmp(name, "predictor") == 0) return le_experiment_add(experiment, value, error);
    /* Apart from the earlier options, so that a later call may turn `directed` round. */
    g_auto(le_fields) change = {0};
    LE_TRY(le_options_set(&change, option, value, NULL, error));
    le_fields_merge(&experiment->request.options, &change);
    return LE_OK;
}

le_status le_experiment_load(le_experiment *experiment, const char *source, le_error *error)
{
    le_request *const request = &experiment->request;
    experiment->dataset = NULL;
    g_clear_pointer(&request->graphs, g_hash_table_unref);
    LE_TRY(le_request_open(request, source, error));
    if (request->config->text->len || strstr(source, "sweep:")) return LE_OK;
    return le_request_load(request, source, &request->options, &experiment->dataset, error);
}

const le_graph *le_experiment_graph(const le_experiment *experiment, const char *const **names)
{
    if (names) *names = experiment->dataset ? experiment->dataset->names.text : NULL;
    return experiment->dataset ? &experiment->dataset->graph : NULL;
}

le_status le_experiment_add(le_experiment *experiment, const char *spec, le_error *error)
{
    g_autoptr(GPtrArray) parsed = le_spec_list_new();
    if (strcmp(spec, "baselines") != 0) LE_TRY(le_spec_parse(spec, NULL, NULL, parsed, error));
    g_ptr_array_add(experiment->request.predictors, g_strdup(spec));
    return LE_OK;
}

le_status le_experiment_add_plugin(le_experiment *experiment, const le_plugin *plugin,
                                   const char *label, const char *version, le_error *error)
{
    return le_spec_from_plugin(plugin, label, version, experiment->request.ready_specs, error);
}

static void list_rows(const le_results *results, GArray *rows)
{
    for (le_place at = {0}; le_results_next(results, &at);) {
        for (size_t i = 0; i < at.piece->value_count; i++) {
            const le_value *const value = &at.piece->values[i];
            const le_result row = {.dataset = at.setting->dataset,
                                   .split = at.setting->split,
                                   .probe = at.setting->probe,
                                   .predictor = at.series->label,
                                   .run = at.run,
                                   .group = at.setting->groups[value->group],
                                   .metric = le_metrics[value->metric].name,
                                   .k = le_setting_cutoff(at.setting, value->cutoff),
                                   .value = value->value};
            g_array_append_val(rows, row);
        }
    }
}

le_status le_experiment_run(le_experiment *experiment, le_error *error)
{
    le_request *const request = &experiment->request;
    if (!request->config) return le_misuse(error, "call le_experiment_load() first");
    g_array_set_size(experiment->rows, 0);
    g_clear_pointer(&experiment->results, le_results_free);

    const int callers_threads = omp_get_max_threads();
    g_auto(le_outcome) outcome = {0};
    const le_status status = le_schedule(request, le_request_option(request, "out"), NULL,
                                         &(le_observer){0}, &outcome, error);
    omp_set_num_threads(callers_threads);
    if (status == LE_OK) {
        /* Moved out, so that the folder is unlocked at once. */
        experiment->results = le_results_new();
        const le_results empty = *experiment->results;
        *experiment->results = *outcome.results;
        *outcome.results = empty;
        list_rows(experiment->results, experiment->rows);
    }
    if (!outcome.failures) return status;
    *error = outcome.first_failure;
    return LE_FAILED;
}

const le_result *le_experiment_results(const le_experiment *experiment, size_t *count)
{
    *count = experiment->rows->len;
    return (const le_result *)experiment->rows->data;
}

le_status le_experiment_export(const le_experiment *experiment, const char *table, FILE *file,
                               le_error *error)
{
    if (!experiment->results) return le_misuse(error, "there are no results; run the experiment");
    gsl_error_handler_t *const callers_handler = gsl_set_error_handler_off();
    const le_status status =
        le_export(experiment->results, table ? table : le_export_tables[0], file, error);
    gsl_set_error_handler(callers_handler);
    return status;
}
