/* What a run prints when it ends. */
#include "plots/audit.h"
#include "plots/escape.h"
#include "plots/prose.h"
#include "plots/report.h"
#include "plots/tables.h"

#include <unistd.h>

static void print_table(le_table *owned, FILE *file)
{
    g_autoptr(le_table) table = owned;
    if (!table) return;
    g_autoptr(GString) text = g_string_new("\n");
    g_autofree char *caption = le_wrap(table->caption, 100);
    g_string_append_printf(text, "%s\n\n", caption);
    le_table_terminal(table, isatty(fileno(file)) && !g_getenv("NO_COLOR"), text);
    fputs(text->str, file);
    fflush(file);
}

/* The other shares of a probe sweep only get what matters most. */
static void print_audit(const le_view *view, const le_setting *setting, FILE *file)
{
    g_autoptr(GArray) findings = le_audit(view, setting);
    const char *opening = "\n";
    for (guint i = 0; i < findings->len; i++) {
        const le_finding *const finding = &g_array_index(findings, le_finding, i);
        if (finding->routine || !(finding->serious || le_view_is_main(view, setting) ||
                                  g_str_equal(finding->topic, "Reverse links")))
            continue;
        g_autofree char *sentence = le_printable(finding->sentence);
        fprintf(file, "%saudit%s %s\n", opening, finding->serious ? "!" : ":", sentence);
        opening = "";
    }
}

void le_summary_print(const le_results *results, FILE *table, FILE *messages)
{
    g_auto(le_view) view = {0};
    le_error unused;
    if (le_view_init(&view, results, &(le_fields){0}, &unused) != LE_OK) return;
    for (guint i = 0; i < results->settings->len; i++) {
        print_table(le_results_table(&view, results->settings->pdata[i], true), table);
        if (messages) print_audit(&view, results->settings->pdata[i], messages);
    }
    print_table(le_published_table(&view), table);
    le_table *const errors = le_errors_table(&view);
    g_autofree char *unmatched = errors ? NULL : le_unmatched_sentence(results);
    if (unmatched && messages) fprintf(messages, "%s\n", unmatched);
    print_table(errors, table);
}

void le_tests_explain(const le_results *results, FILE *messages)
{
    bool constant = false;
    for (guint i = 0; i < results->settings->len; i++) {
        const le_setting *const setting = results->settings->pdata[i];
        if (le_setting_run_count(setting) == 1)
            fprintf(messages, "%s has one run, so its per-user metrics are paired over %s.\n",
                    setting->dataset, le_units_word(setting));
        g_autoptr(GArray) measures = le_setting_measures(setting);
        for (guint j = 0; j < measures->len && !constant; j++) {
            g_auto(le_comparison) all = le_compare(setting, g_array_index(measures, le_measure, j));
            for (guint pair = 0; pair < setting->series->len * setting->series->len; pair++)
                constant |= all.tests[pair].no_variance;
        }
    }
    if (constant)
        fputs("Rows with an empty t have no variance: the difference is constant.\n", messages);
}
