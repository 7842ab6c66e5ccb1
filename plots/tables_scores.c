/* The tables that compare predictors. */
#include "plots/escape.h"
#include "plots/prose.h"
#include "plots/tables.h"

#include <math.h>
#include <string.h>

le_table *le_setting_table(const le_view *view, const le_setting *setting, const char *kind,
                           guint key_columns)
{
    g_autofree char *name =
        view->results->settings->len == 1
            ? g_strdup(kind)
            : g_strjoin(" ", kind, setting->dataset,
                        le_view_is_main(view, setting) ? "" : setting->probe, NULL);
    return le_table_new(name, key_columns);
}

le_table *le_caption(const le_view *view, const le_setting *setting, le_table *table, char *caption)
{
    g_autofree char *notes = le_setting_notes(view, setting);
    le_table_finish(table, g_strconcat(caption, notes, NULL));
    g_free(caption);
    if (le_table_rows(table) && table->heads->len > table->key_columns) return table;
    le_table_free(table);
    return NULL;
}

typedef struct {
    le_estimate estimate;
    bool best;
    const char *mark;
} score;

static bool has_reference(const le_view *view, const le_setting *setting)
{
    return view->reference && le_setting_find(setting, view->reference);
}

/* A score for each of the view's shown labels. */
static score *score_all(const le_view *view, const le_setting *setting, le_measure measure)
{
    const guint count = g_strv_length(view->shown);
    score *const scores = g_new0(score, count + 1);
    const le_series *standard = NULL;
    double highest = -INFINITY;
    size_t rivals = 0;
    for (guint i = 0; i < count; i++) {
        const le_series *const series = le_setting_find(setting, view->shown[i]);
        scores[i].estimate =
            series ? le_series_estimate(setting, series, measure) : le_estimate_of(NULL, 0);
        rivals += scores[i].estimate.n > 0;
        if (scores[i].estimate.mean > highest) {
            highest = scores[i].estimate.mean;
            standard = series;
        }
    }
    if (has_reference(view, setting)) standard = le_setting_find(setting, view->reference);
    g_auto(le_comparison) comparison = le_compare(setting, measure);
    for (guint i = 0; i < count; i++) {
        const le_t_test test =
            le_comparison_test(&comparison, le_setting_find(setting, view->shown[i]), standard);
        scores[i].best = rivals > 1 && scores[i].estimate.mean == highest;
        scores[i].mark = test.no_variance ? "†" : test.p_holm < LE_SIGNIFICANCE ? "*" : "";
    }
    return scores;
}

/* Adds a row per predictor with a value: the `keys`, its name, and its score in each column. */
static void add_rows(le_table *table, const le_view *view, const char *const *keys,
                     const GPtrArray *columns, const le_setting *timed)
{
    for (guint i = 0; view->shown[i]; i++) {
        bool present = false;
        for (guint j = 0; j < columns->len; j++)
            present |= ((score *)columns->pdata[j])[i].estimate.n > 0;
        if (!present) continue;
        for (const char *const *key = keys; key && *key; key++)
            le_table_text(table, *key);
        le_table_text(table, le_view_name(view, view->shown[i]));
        for (guint j = 0; j < columns->len; j++) {
            const score one = ((score *)columns->pdata[j])[i];
            le_table_estimate(table, one.estimate, one.best, one.mark);
        }
        if (!timed) continue;
        const double seconds =
            le_series_seconds(le_setting_find(timed, view->shown[i]), false).mean;
        le_table_number(table, seconds, "%.3f");
    }
}

static bool has_mark(const le_table *table, const char *mark)
{
    for (guint i = 0; i < table->cells->len; i++)
        if (g_str_equal(g_array_index(table->cells, le_table_cell, i).mark, mark)) return true;
    return false;
}

static char *explain_marks(const le_view *view, const le_table *table, const char *units)
{
    bool everywhere = true;
    for (guint i = 0; i < view->results->settings->len; i++)
        everywhere &= has_reference(view, view->results->settings->pdata[i]);
    return g_strdup_printf(
        "Mean ± 95%% interval over %s. * differs from %s%s (t-test paired over %s, Holm's p < "
        "0.05).%s",
        units, view->reference ? le_view_name(view, view->reference) : "the best",
        view->reference && !everywhere ? ", or without it from the best" : "", units,
        has_mark(table, "†") ? " † differs by a constant: no variance, so no test." : "");
}

static le_table *finish_scores(const le_view *view, const le_setting *setting, le_table *table)
{
    g_autofree char *title = le_dataset_title(view, setting);
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    g_autofree char *marks = explain_marks(view, table, le_units_word(setting));
    return le_caption(view, setting, table,
                      g_strdup_printf("%s: %s. %s%s", title, protocol, marks,
                                      le_setting_run_count(setting) == 1
                                          ? " In one run only per-user metrics have these."
                                          : ""));
}

le_table *le_results_table(const le_view *view, const le_setting *setting, bool with_seconds)
{
    g_autoptr(GArray) measures = le_view_headline(view, setting);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    le_table *const table = le_setting_table(view, setting, "results", 1);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);
    for (guint i = 0; i < measures->len; i++) {
        const le_measure measure = g_array_index(measures, le_measure, i);
        g_autofree char *title = le_measure_title(setting, measure);
        le_table_column(table, title, LE_ESTIMATE_COLUMN);
        g_ptr_array_add(columns, score_all(view, setting, measure));
    }
    if (with_seconds) le_table_column(table, "Seconds/run", LE_NUMBER_COLUMN);
    add_rows(table, view, NULL, columns, with_seconds ? setting : NULL);
    return finish_scores(view, setting, table);
}

le_table *le_details_table(const le_view *view, const le_setting *setting)
{
    const guint groups = setting->groups ? g_strv_length(setting->groups) : 0;
    const guint cutoffs = setting->cutoffs ? g_strv_length(setting->cutoffs) : 0;
    if (cutoffs == 0 || groups * cutoffs < 2) return NULL;
    le_table *const table = le_setting_table(view, setting, "details", groups > 1 ? 3 : 2);
    table->detailed = true;
    if (groups > 1) le_table_column(table, "Group", LE_TEXT_COLUMN);
    le_table_column(table, "k", LE_TEXT_COLUMN);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);

    g_autoptr(GArray) measures = le_view_headline(view, setting);
    bool wanted[LE_METRIC_COUNT] = {0};
    for (guint i = 0; i < measures->len; i++) {
        const le_metric_id id = g_array_index(measures, le_measure, i).metric;
        if (wanted[id]) continue;
        wanted[id] =
            le_metrics[id].has_cutoff || (groups > 1 && le_metrics[id].scope != LE_PER_RUN);
        if (wanted[id]) le_table_column(table, le_metrics[id].title, LE_ESTIMATE_COLUMN);
    }
    for (guint i = 0; i < groups * cutoffs; i++) {
        const char *const keys[] = {setting->groups[i / cutoffs], setting->cutoffs[i % cutoffs],
                                    NULL};
        if (!le_view_has_cutoff(view, keys[1])) continue;
        g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
        for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++) {
            le_measure measure;
            if (wanted[id] && le_measure_find(setting, keys[0], id, keys[1], &measure))
                g_ptr_array_add(columns, score_all(view, setting, measure));
        }
        add_rows(table, view, keys + (groups == 1), columns, NULL);
    }
    return finish_scores(view, setting, table);
}

le_table *le_tests_table(const le_view *view, const le_setting *setting)
{
    g_autoptr(GArray) measures = le_view_headline(view, setting);
    if (measures->len == 0) return NULL;
    const le_measure measure = g_array_index(measures, le_measure, 0);
    le_table *const table = le_setting_table(view, setting, "tests", 2);
    table->detailed = true;
    le_table_column(table, "A", LE_TEXT_COLUMN);
    le_table_column(table, "B", LE_TEXT_COLUMN);
    le_table_column(table, "A − B", LE_ESTIMATE_COLUMN);
    for (const char *const *head = (const char *[]){"t", "p", "Holm's p", "Corrected p", NULL};
         *head; head++)
        le_table_column(table, *head, LE_NUMBER_COLUMN);

    g_autoptr(GPtrArray) shown = le_view_series(view, setting);
    g_auto(le_comparison) comparison = le_compare(setting, measure);
    for (guint i = 0; i < shown->len; i++)
        for (guint j = i + 1; j < shown->len; j++) {
            const le_series *const a = shown->pdata[i], *const b = shown->pdata[j];
            const le_t_test test = le_comparison_test(&comparison, a, b);
            if (test.difference.n == 0) continue;
            le_table_text(table, le_view_name(view, a->label));
            le_table_text(table, le_view_name(view, b->label));
            le_table_estimate(table, test.difference, false, test.no_variance ? "†" : "");
            le_table_number(table, test.t, "%.2f");
            le_table_number(table, test.p, "%.2g");
            le_table_number(table, test.p_holm, "%.2g");
            le_table_number(table, test.p_corrected, "%.2g");
        }
    g_autofree char *title = le_setting_title(view, setting);
    g_autofree char *what = le_measure_title(setting, measure);
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    return le_caption(
        view, setting, table,
        g_strdup_printf("Tests of %s on %s: %s. Two-tailed t-tests paired over %s; the "
                        "corrected p has Nadeau and Bengio's variance.%s",
                        what, title, protocol, le_units_word(setting),
                        has_mark(table, "†") ? " † no variance." : ""));
}

le_table *le_overview_table(const le_view *view, le_metric_id metric)
{
    g_autofree char *name = g_strconcat("overview ", le_metrics[metric].name, NULL);
    le_table *const table = le_table_new(name, 1);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) protocols = NULL;
    g_auto(GStrv) units = NULL;
    g_autofree char *what = NULL;
    for (guint i = 0; le_view_has_metric(view, metric) && i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        const le_measure measure = {0, metric,
                                    le_metrics[metric].has_cutoff ? le_view_cutoff(view, setting)
                                                                  : LE_NO_CUTOFF};
        le_place first = {0};
        if (!le_view_is_main(view, setting) || !le_setting_next(setting, &first) ||
            le_series_estimate(setting, first.series, measure).n == 0)
            continue;
        g_autofree char *own = le_measure_title(setting, measure);
        if (!what) what = g_strdup(own);
        if (!g_str_equal(what, own)) continue;
        g_autofree char *title = le_setting_title(view, setting);
        g_autofree char *protocol = le_protocol_phrase(setting, true);
        le_texts_add(&protocols, protocol);
        le_texts_add(&units, le_units_word(setting));
        le_table_column(table, title, LE_ESTIMATE_COLUMN);
        g_ptr_array_add(columns, score_all(view, setting, measure));
    }
    if (columns->len < 2) {
        le_table_free(table);
        return NULL;
    }
    add_rows(table, view, NULL, columns, NULL);
    g_autofree char *protocol = g_strjoinv("; or ", protocols);
    g_autofree char *unit = g_strjoinv(" or ", units);
    g_autofree char *marks = explain_marks(view, table, unit);
    return le_caption(view, NULL, table,
                      g_strdup_printf("%s by dataset: %s. %s", what, protocol, marks));
}

le_table *le_ranks_table(const le_view *view, const le_setting *setting)
{
    g_autofree char *what = NULL;
    g_auto(le_ranking) ranking = le_leading_ranking(view, setting, &what);
    const guint count = ranking.labels->len;
    if (count == 0) return NULL;
    guint standard = le_ranking_leader(&ranking);
    if (view->reference)
        g_ptr_array_find_with_equal_func(ranking.labels, view->reference, g_str_equal, &standard);

    le_table *const table = le_table_new("ranks", 1);
    le_table_column(table, "Predictor", LE_TEXT_COLUMN);
    for (const char *const *head = (const char *[]){"Mean rank", "W", "p", "Holm's p", NULL}; *head;
         head++)
        le_table_column(table, *head, LE_NUMBER_COLUMN);
    for (guint i = 0; i < count; i++) {
        if (le_text_index(view->shown, ranking.labels->pdata[i]) == LE_NO_CUTOFF) continue;
        const guint pair = MIN(i, standard) * count + MAX(i, standard);
        le_table_text(table, le_view_name(view, ranking.labels->pdata[i]));
        le_table_number(table, ranking.mean_ranks[i], "%.2f");
        le_table_number(table, ranking.wilcoxon[pair].statistic, "%g");
        le_table_number(table, ranking.wilcoxon[pair].p, "%.2g");
        le_table_number(table, ranking.p_holm[pair], "%.2g");
    }
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    return le_caption(
        view, NULL, table,
        g_strdup_printf("Ranks of %u predictors by %s over %zu datasets: %s. Friedman's χ² = %.2f, "
                        "p = %.2g. Wilcoxon's signed-rank tests are against %s, with Holm's "
                        "adjustment over all pairs.",
                        count, what, ranking.dataset_count, protocol, ranking.friedman.statistic,
                        ranking.friedman.p, le_view_name(view, ranking.labels->pdata[standard])));
}
