/* linkeval run: the experiment, then its table and report. */
#include "bench/cluster.h"
#include "bench/command.h"
#include "bench/console.h"
#include "plots/report.h"

/* From the texts, so that the sweeps of datasets that --dataset leaves out count too. */
static GStrv swept_parameters(const le_request *request)
{
    g_autofree char *text = g_strjoin("\n", request->config->text->str, request->command, NULL);
    g_autoptr(GRegex) sweep = g_regex_new("([\\w.-]+) *= *sweep:", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (g_regex_match(sweep, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static le_status open_request(const le_invocation *invocation, le_request *request, le_error *error)
{
    le_fields_merge(&request->options, &invocation->options);
    request->predictors = invocation->predictors;
    request->command = invocation->command_line;
    LE_TRY(le_request_open(request, invocation->operands->pdata[0], error));
    g_auto(GStrv) swept = swept_parameters(request);
    for (guint i = 0; i < request->config->figures->len; i++) {
        const le_section *const section = request->config->figures->pdata[i];
        const le_figure_spec figure = {section->name, section->keys};
        LE_TRY(le_figure_check(&figure, error));
        LE_TRY(le_figure_check_x(&figure, (const char *const *)swept, error));
    }
    return LE_OK;
}

static le_status present(const le_request *request, const le_results *results, const char *folder,
                         le_error *error)
{
    le_summary_print(results, stdout, le_request_flag(request, "quiet") ? NULL : stderr);
    if (le_request_flag(request, "no-report")) {
        printf("\nResults: %s/results.h5\n", folder);
        return LE_OK;
    }
    fflush(stdout);
    LE_TRY(le_report_write(results, &(le_fields){0}, folder, error));
    printf("\nReport: %s/report.html\n", folder);
    return LE_OK;
}

le_status le_command_run(const le_invocation *invocation, le_error *error)
{
    const le_cluster *const cluster = le_cluster_get();
    g_auto(le_request) request = {0};
    LE_TRY(le_cluster_agree(cluster, open_request(invocation, &request, error), error));
    const char *const out = le_request_option(&request, "out");
    g_autofree char *folder = out ? g_strdup(out) : g_build_filename("results", request.name, NULL);

    le_console console;
    const le_observer observer =
        le_console_open(&console, le_request_flag(&request, "quiet") || !le_cluster_leads());
    g_auto(le_outcome) outcome = {0};
    const le_status status = le_schedule(&request, folder, cluster, &observer, &outcome, error);
    le_console_clear(&console);
    if (status != LE_OK || !le_cluster_leads()) return status;

    LE_TRY(present(&request, outcome.results, folder, error));
    if (!outcome.failures) return LE_OK;
    return le_fail(error, "%zu predictor%s failed, as told above; the others' results are kept",
                   outcome.failures, outcome.failures == 1 ? "" : "s");
}
