/* The tables that describe: datasets, predictors, times, the audit and published values. */
#include "core/text.h"
#include "plots/prose.h"
#include "plots/tables.h"

#include <math.h>

static void add_columns(le_table *table, le_column_kind kind, const char *const *heads)
{
    for (; *heads; heads++)
        le_table_column(table, *heads, kind);
}

le_table *le_audit_table(const le_view *view, const le_setting *setting)
{
    const uint32_t cutoff = le_view_cutoff(view, setting);
    if (cutoff == LE_NO_CUTOFF) return NULL;
    const bool directed = le_setting_audit(setting, LE_AUDIT_REVERSE_SHARE).n > 0;
    g_autofree char *tied = g_strconcat("Tied share of top ", setting->cutoffs[cutoff], NULL);
    g_autofree char *precision = g_strconcat("Precision@", setting->cutoffs[0], NULL);
    le_table *const table = le_setting_table(view, setting, "audit", 1);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);
    add_columns(table, LE_ESTIMATE_COLUMN,
                (const char *[]){tied, directed ? precision : NULL, "Without reverses", NULL});
    g_autoptr(GPtrArray) shown = le_view_series(view, setting);
    for (guint i = 0; i < shown->len; i++) {
        const le_series *const series = shown->pdata[i];
        const le_estimate ties = le_series_audit(series, LE_AUDIT_TIED_SHARE, cutoff);
        if (ties.n == 0) continue;
        le_table_text(table, le_view_name(view, series->label));
        le_table_estimate(table, ties, false, "");
        for (le_audit_id id = LE_AUDIT_PRECISION_WITH_REVERSE;
             directed && id <= LE_AUDIT_PRECISION_WITHOUT_REVERSE; id++)
            le_table_estimate(table, le_series_audit(series, id, 0), false, "");
    }
    g_autofree char *title = le_dataset_title(view, setting);
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    return le_caption(view, setting, table,
                      g_strdup_printf("Audit of %s: %s. The share of places that ties decide%s.",
                                      title, protocol,
                                      directed ? ", and precision over all users, before and after "
                                                 "hits whose reverse is in training count as misses"
                                               : ""));
}

static double fact_number(const le_setting *setting, const char *key)
{
    double number = 0;
    return le_parse_number(le_fact(&setting->facts, key), &number) ? number : NAN;
}

le_table *le_datasets_table(const le_view *view)
{
    static const struct {
        const char *key, *head, *format;
    } facts[] = {
        {"nodes", "Nodes", "%.0f"},
        {"links", "Links", "%.0f"},
        {"mean-degree", "Mean degree", "%.2f"},
        {"mean-distance", "Mean distance", "%.2f"},
        {"clustering", "Clustering", "%.4f"},
        {"diameter", "Diameter", "%.0f"},
        {"components", "Components", "%.0f"},
        {"reciprocity", "Reciprocity", "%.3f"},
        {"self-loops", "Loops", "%.0f"},
        {"repeats", "Repeats", "%.0f"},
    };
    const GPtrArray *const settings = view->results->settings;
    le_table *const table = le_table_new("datasets", 1);
    add_columns(table, LE_TEXT_COLUMN, (const char *[]){"Dataset", "Directed", NULL});
    bool known[G_N_ELEMENTS(facts)] = {0};
    for (size_t j = 0; j < G_N_ELEMENTS(facts); j++) {
        for (guint i = 0; i < settings->len; i++)
            known[j] |= !isnan(fact_number(settings->pdata[i], facts[j].key));
        if (known[j]) le_table_column(table, facts[j].head, LE_NUMBER_COLUMN);
    }
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        if (!le_view_is_main(view, setting)) continue;
        g_autofree char *title = le_dataset_title(view, setting);
        le_table_text(table, title);
        le_table_text(table,
                      g_str_equal(le_fact(&setting->facts, "directed"), "true") ? "yes" : "no");
        for (size_t j = 0; j < G_N_ELEMENTS(facts); j++)
            if (known[j])
                le_table_number(table, fact_number(setting, facts[j].key), facts[j].format);
    }
    return le_caption(view, NULL, table,
                      g_strdup("The datasets, after self-loops were dropped and repeats merged."));
}

le_table *le_timings_table(const le_view *view)
{
    le_table *const table = le_table_new("timings", 2);
    table->detailed = view->results->settings->len > 1;
    bool whole_rows = false;
    add_columns(table, LE_TEXT_COLUMN, (const char *[]){"Dataset", "Predictor", NULL});
    add_columns(table, LE_NUMBER_COLUMN, (const char *[]){"Seconds/run", "ms/user", NULL});
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        g_autoptr(GPtrArray) shown = le_view_series(view, setting);
        for (guint j = 0; j < shown->len && le_view_is_main(view, setting); j++) {
            const le_series *const series = shown->pdata[j];
            whole_rows |= g_ascii_strtod(le_fact(&setting->protocol, "time-rows"), NULL) > 0;
            g_autofree char *title = le_setting_title(view, setting);
            le_table_text(table, title);
            le_table_text(table, le_view_name(view, series->label));
            le_table_number(table, le_series_seconds(series, false).mean, "%.3g");
            le_table_number(table, 1000 * le_series_seconds(series, true).mean, "%.3g");
        }
    }
    return le_caption(
        view, NULL, table,
        g_strdup_printf(
            "Mean time to fit, score and measure one run (threads: %s), with a pass that "
            "predictors share divided evenly; and one thread's time per user%s.",
            le_fact(&view->results->about, "threads"),
            whole_rows ? ", which under --time-rows is that of one predictor alone, for all nodes"
                       : ""));
}

le_table *le_predictors_table(const le_view *view)
{
    le_table *const table = le_table_new("predictors", 1);
    add_columns(table, LE_TEXT_COLUMN,
                (const char *[]){"Predictor", "Parameters", "Tuned to", NULL});
    g_auto(GStrv) listed = NULL;
    for (guint i = 0; i < view->results->settings->len; i++) {
        g_autoptr(GPtrArray) shown = le_view_series(view, view->results->settings->pdata[i]);
        for (guint j = 0; j < shown->len; j++) {
            const le_series *const series = shown->pdata[j];
            g_auto(GStrv) choices = g_new0(char *, 1);
            for (uint32_t run = 1; run <= series->runs->len; run++) {
                const le_piece *const piece = le_series_piece(series, run);
                if (piece) le_texts_add(&choices, le_fact(&piece->notes, "tuned"));
            }
            g_autofree char *tuned = g_strjoinv(" or ", choices);
            const char *const canonical = le_fact(&series->facts, "canonical");
            g_autofree char *row = g_strjoin("\n", series->label, canonical, tuned, NULL);
            if (le_text_index(listed, row) != LE_NO_CUTOFF) continue;
            le_texts_add(&listed, row);
            le_table_text(table, le_view_name(view, series->label));
            le_table_text(table, canonical);
            le_table_text(table, *tuned ? tuned : "–");
        }
    }
    table->detailed = true;
    return le_caption(view, NULL, table, g_strdup("The predictors, with all their parameters."));
}

static GArray *shown_replications(const le_view *view)
{
    g_autoptr(GArray) all = le_replications(view->results);
    GArray *const shown = g_array_new(false, false, sizeof(le_replication));
    for (guint i = 0; i < all->len; i++) {
        const le_replication one = g_array_index(all, le_replication, i);
        const le_metric_id metric = le_metric_find(one.published->metric);
        if ((!one.series || le_text_index(view->shown, one.series->label) != LE_NO_CUTOFF) &&
            (metric == LE_METRIC_COUNT || le_view_has_metric(view, metric)) &&
            le_view_has_cutoff(view, one.published->k))
            g_array_append_val(shown, one);
    }
    return shown;
}

/* About four digits of the larger of the value and the one beside it; none after whole numbers. */
static void add_figure(le_table *table, double value, double beside)
{
    const double size = fmax(fabs(value), fabs(beside));
    le_table_number(table, value,
                    (value == floor(value) && beside == floor(beside)) || size >= 1000 ? "%.0f"
                    : size >= 100                                                      ? "%.1f"
                    : size >= 10                                                       ? "%.2f"
                    : size >= 0.001                                                    ? "%.4f"
                                                                                       : "%.2e");
}

le_table *le_published_table(const le_view *view)
{
    g_autoptr(GArray) all = shown_replications(view);
    bool datasets = false, groups = false, deviations = false;
    for (guint i = 0; i < all->len; i++) {
        const le_replication *const one = &g_array_index(all, le_replication, i);
        datasets |= one->setting != g_array_index(all, le_replication, 0).setting;
        groups |= *one->published->group != '\0';
        deviations |= !isnan(one->published->deviation);
    }
    le_table *const table = le_table_new("published", 2U + datasets + groups);
    if (datasets) le_table_column(table, "Dataset", LE_TEXT_COLUMN);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);
    if (groups) le_table_column(table, "Group", LE_TEXT_COLUMN);
    le_table_column(table, "Metric", LE_TEXT_COLUMN);
    le_table_column(table, "Published", LE_NUMBER_COLUMN);
    if (deviations) le_table_column(table, "Its deviation", LE_NUMBER_COLUMN);
    add_columns(table, LE_NUMBER_COLUMN, (const char *[]){"Measured", "Difference", NULL});
    for (guint i = 0; i < all->len; i++) {
        const le_replication *const one = &g_array_index(all, le_replication, i);
        const le_published *const row = one->published;
        g_autofree char *metric = g_strconcat(row->metric, *row->k ? "@" : "", row->k, NULL);
        g_autofree char *title =
            (one->series ? le_setting_title : le_dataset_title)(view, one->setting);
        if (datasets) le_table_text(table, title);
        le_table_text(table, one->series ? le_view_name(view, one->series->label) : "–");
        if (groups) le_table_text(table, *row->group ? row->group : "all");
        le_table_text(table, metric);
        add_figure(table, row->value, 0);
        if (deviations) add_figure(table, row->deviation, row->value);
        add_figure(table, one->measured, 0);
        add_figure(table, one->measured - row->value, row->value);
    }
    g_autofree char *place =
        datasets || all->len == 0
            ? NULL
            : le_setting_title(view, g_array_index(all, le_replication, 0).setting);
    const char *const source = le_fact(&view->results->about, "published-source");
    return le_caption(
        view, NULL, table,
        g_strdup_printf(
            "Published and measured values%s%s; the difference is measured − published.%s%s",
            place ? " on " : "", place ? place : "", *source ? " Source: " : "", source));
}

le_table *le_errors_table(const le_view *view)
{
    g_autoptr(GArray) all = shown_replications(view);
    g_autoptr(GArray) errors = le_replication_errors(all);
    le_table *const table = le_table_new("published-errors", 1);
    le_table_column(table, "Metric", LE_TEXT_COLUMN);
    add_columns(table, LE_NUMBER_COLUMN,
                (const char *[]){"Values", "Mean absolute error", "Largest", NULL});
    for (guint i = 0; i < errors->len; i++) {
        const le_replication_error one = g_array_index(errors, le_replication_error, i);
        le_table_text(table, one.metric);
        le_table_number(table, (double)one.count, "%.0f");
        add_figure(table, one.mean, 0);
        add_figure(table, one.largest, 0);
    }
    g_autofree char *unmatched = le_unmatched_sentence(view->results);
    return le_caption(view, NULL, table,
                      g_strconcat("How far the measured values lie from the published.",
                                  unmatched ? " " : NULL, unmatched, NULL));
}
