/* Which figures a report has, and the two that are not plots of x and y. */
#include "plots/figure.h"
#include "plots/prose.h"

#include <math.h>
#include <stdio.h>

/* Beyond this many datasets, each gets only the first figure that its data supports. */
enum { FEW_DATASETS = 3, CROWDED = 12 };

le_chart *le_figure_chart(const le_figure *figure, le_chart_kind kind, const char *facet)
{
    g_autofree char *name = g_strconcat(figure->spec->name, " ", facet, NULL);
    le_chart *const chart = le_chart_new(kind, name);
    chart->title = g_strdup(le_fields_get(&figure->spec->keys, "title"));
    return chart;
}

void le_figure_caption(const le_figure *figure, le_chart *chart, char *description, char *notes)
{
    const char *const own = le_fact(&figure->spec->keys, "caption");
    chart->caption = g_strconcat(own, *own ? " " : "", description, notes, NULL);
    g_free(notes);
    g_free(description);
}

static bool admits_dataset(const le_figure *figure, const le_setting *setting)
{
    return le_figure_admits(figure, LE_BY_DATASET, setting->dataset,
                            le_fields_get(&setting->facts, "sweep-label"));
}

static bool admits_setting(const le_view *view, const le_figure *figure, const le_setting *setting)
{
    return admits_dataset(figure, setting) &&
           (le_fields_find(&figure->spec->keys, "probe")
                ? le_figure_admits(figure, LE_BY_PROBE, setting->probe, NULL)
                : le_view_is_main(view, setting));
}

/* Any one of a dataset's settings may hold its drawing. */
static void draw_networks(const le_view *view, const le_figure *figure, GPtrArray *charts)
{
    g_auto(GStrv) drawn = NULL;
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        if (!setting->drawing.link_count || !admits_dataset(figure, setting) ||
            le_text_index(drawn, setting->dataset) != LE_NO_CUTOFF)
            continue;
        le_texts_add(&drawn, setting->dataset);
        le_chart *const chart = le_figure_chart(
            figure, LE_NETWORK, view->results->settings->len > 1 ? setting->dataset : "");
        g_autofree char *title = le_dataset_title(view, setting);
        chart->drawing = &setting->drawing;
        le_figure_caption(
            figure, chart,
            g_strdup_printf(
                "%s: %zu nodes around the one of highest degree (%u, in orange). Dark nodes are "
                "its neighbours; larger nodes have more links in the whole graph.",
                title, setting->drawing.node_count, setting->drawing.nodes[0].degree),
            le_setting_notes(view, setting));
        g_ptr_array_add(charts, chart);
    }
}

static gint compare_ranks(gconstpointer first, gconstpointer second)
{
    const double a = le_line_rank(*(le_line *const *)first),
                 b = le_line_rank(*(le_line *const *)second);
    return (a > b) - (a < b);
}

/* The longest stretches of the order whose ends do not differ. */
static void find_cliques(le_chart *chart, const le_ranking *ranking)
{
    for (guint first = 0, covered = 0; first < chart->lines->len; first++) {
        guint last = first;
        while (last + 1 < chart->lines->len &&
               !le_ranking_separates(ranking, le_line_rank(chart->lines->pdata[first]),
                                     le_line_rank(chart->lines->pdata[last + 1])))
            last++;
        if (last == first || last <= covered) continue;
        g_array_append_val(chart->cliques, ((le_clique){first, last}));
        covered = last;
    }
}

static bool choose_measure(const le_view *view, const le_figure *figure, const le_setting *setting,
                           le_measure *measure)
{
    const char *const k = le_fields_get(&figure->spec->keys, "k");
    const char *const group = le_fields_get(&figure->spec->keys, "group");
    g_autoptr(GArray) headline = le_view_headline(view, setting);
    return headline->len &&
           le_measure_find(
               setting, group ? group : "all",
               *figure->y.name ? figure->y.metric : g_array_index(headline, le_measure, 0).metric,
               k ? k : le_setting_cutoff(setting, le_view_cutoff(view, setting)), measure) &&
           le_view_has_metric(view, measure->metric);
}

static void draw_ranks(const le_view *view, const le_figure *figure, GPtrArray *charts)
{
    g_autoptr(GPtrArray) admitted = g_ptr_array_new();
    for (guint i = 0; i < view->results->settings->len; i++)
        if (admits_setting(view, figure, view->results->settings->pdata[i]))
            g_ptr_array_add(admitted, view->results->settings->pdata[i]);
    le_measure measure;
    if (admitted->len == 0 || !choose_measure(view, figure, admitted->pdata[0], &measure)) return;
    const le_setting *const first = admitted->pdata[0];
    g_autoptr(GPtrArray) peers = le_peer_settings(admitted, first);
    g_auto(le_ranking) ranking = le_rank_across(peers, first->groups[measure.group], measure.metric,
                                                le_setting_cutoff(first, measure.cutoff));
    le_chart *const chart = le_figure_chart(figure, LE_RANKS, "");
    for (guint i = 0; i < ranking.labels->len; i++) {
        const char *const label = ranking.labels->pdata[i];
        if (le_text_index(view->shown, label) == LE_NO_CUTOFF ||
            !le_figure_admits(figure, LE_BY_PREDICTOR, label,
                              le_fields_get(&le_setting_find(first, label)->facts, "sweep-label")))
            continue;
        le_line *const line = le_chart_line(chart, label, le_view_name(view, label),
                                            le_text_index(view->labels, label));
        g_array_append_val(line->points, ((le_point){ranking.mean_ranks[i], 0, NAN, 0}));
    }
    if (chart->lines->len < 2) {
        le_chart_free(chart);
        return;
    }
    g_ptr_array_sort(chart->lines, compare_ranks);
    find_cliques(chart, &ranking);
    if (le_setting_leaks(first)) le_chart_warn(chart, "leaking split");
    g_autofree char *what = le_measure_title(first, measure);
    g_autofree char *protocol = le_protocol_phrase(first, true);
    chart->x = (le_axis){
        g_strconcat("Mean rank by ", what, NULL), false, true, 1, ranking.labels->len, NULL};
    le_figure_caption(
        figure, chart,
        g_strdup_printf("Critical differences in %s over %zu datasets: %s. Friedman's p = %.2g. A "
                        "thick bar joins predictors that Friedman's and Nemenyi's tests do not "
                        "tell apart at 0.05; the critical difference is %.2f.",
                        what, ranking.dataset_count, protocol, ranking.friedman.p,
                        ranking.critical_difference),
        le_notes(view, peers));
    g_ptr_array_add(charts, chart);
}

static GStrv known_names(const le_view *view)
{
    GStrv known = g_strdupv(view->labels);
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        le_texts_add(&known, setting->dataset);
        le_texts_add(&known, le_fact(&setting->facts, "sweep-label"));
        for (guint j = 0; j < setting->series->len; j++)
            le_texts_add(&known,
                         le_fact(&((le_series *)setting->series->pdata[j])->facts, "sweep-label"));
    }
    return known;
}

/* Returns how many charts it added. */
static guint add_figure(const le_view *view, const le_figure_spec *spec, GPtrArray *charts)
{
    le_figure figure;
    le_error error;
    if (le_figure_parse(spec, &figure, &error) != LE_OK) return 0;
    g_auto(GStrv) known = known_names(view);
    figure.known = known;
    const guint before = charts->len;
    (figure.kind == LE_PLOT      ? le_figure_plot
     : figure.kind == LE_DRAWING ? draw_networks
                                 : draw_ranks)(view, &figure, charts);
    const char *const size = view->size ? view->size : le_fields_get(&spec->keys, "size");
    for (guint i = before; i < charts->len; i++) {
        le_chart *const chart = charts->pdata[i];
        chart->full_width = size ? g_str_equal(size, "full")
                                 : chart->kind != LE_BARS && chart->lines->len > CROWDED;
    }
    return charts->len - before;
}

static guint longest_line(const le_chart *chart)
{
    guint longest = 0;
    for (guint i = 0; i < chart->lines->len; i++)
        longest = MAX(longest, ((le_line *)chart->lines->pdata[i])->points->len);
    return longest;
}

/* Tries a figure with the keys and values in `pairs`, and keeps its charts that show something. */
static guint try_figure(const le_view *view, const char *name, const char *const *pairs,
                        GPtrArray *charts)
{
    g_auto(le_fields) keys = {0};
    for (; *pairs; pairs += 2)
        le_fields_set(&keys, pairs[0], pairs[1], NULL);
    const guint before = charts->len;
    add_figure(view, &(le_figure_spec){(char *)name, keys}, charts);
    for (guint i = charts->len; i-- > before;) {
        const le_chart *const chart = charts->pdata[i];
        const bool curve = chart->kind == LE_LINES || chart->kind == LE_COLUMNS;
        if ((curve && longest_line(chart) < 2) ||
            (chart->kind == LE_SCATTER && chart->lines->len < 2))
            g_ptr_array_remove_index(charts, i);
    }
    return charts->len - before;
}

static guint try_plot(const le_view *view, const char *x, const char *y, GPtrArray *charts)
{
    g_autofree char *name = g_strconcat(y, " ", x, NULL);
    return try_figure(view, name, (const char *[]){"x", x, "y", y, NULL}, charts);
}

static GStrv swept_parameters(const le_results *results)
{
    GStrv names = g_new0(char *, 1);
    for (le_place at = {0}; le_results_next(results, &at);) {
        for (size_t i = 0; i < at.setting->swept.count; i++)
            le_texts_add(&names, at.setting->swept.items[i].key);
        for (size_t i = 0; i < at.series->swept.count; i++)
            le_texts_add(&names, at.series->swept.items[i].key);
    }
    return names;
}

static void pick_figures(const le_view *view, bool few, GPtrArray *charts)
{
    le_place first = {0};
    if (!le_results_next(view->results, &first)) return;
    g_autoptr(GArray) headline = le_view_headline(view, first.setting);
    if (headline->len == 0) return;
    const char *const lead = le_metrics[g_array_index(headline, le_measure, 0).metric].name;
    const bool curves =
        try_plot(view, "recall", "precision", charts) || try_plot(view, "k", lead, charts);
    if (few || !curves) try_plot(view, "predictor", lead, charts);
    try_figure(view, "critical-difference", (const char *[]){"kind", "critical-difference", NULL},
               charts);
    try_plot(view, "observed", lead, charts);
    g_auto(GStrv) parameters = swept_parameters(view->results);
    for (char **parameter = parameters; *parameter; parameter++) {
        g_autofree char *x = g_strconcat(LE_SWEEP_PREFIX, *parameter, NULL);
        try_plot(view, x, lead, charts);
    }
    try_figure(view, "network", (const char *[]){"kind", "network", NULL}, charts);
    if (!few) return;
    if (!view->metrics || le_view_has_metric(view, LE_AUC) ||
        le_view_has_metric(view, LE_AUC_EXACT))
        try_figure(view, "roc",
                   (const char *[]){"x", "false-positive-rate", "y", "true-positive-rate", NULL},
                   charts);
    try_plot(view, "group", lead, charts);
    g_autofree char *by_degree = g_strconcat(lead, " degree", NULL);
    try_figure(view, by_degree,
               (const char *[]){"x", "degree", "y", lead, "x-scale", "log", "smooth", "bins", NULL},
               charts);
    try_plot(view, "seconds", lead, charts);
}

GPtrArray *le_charts(const le_view *view)
{
    GPtrArray *const charts = g_ptr_array_new_with_free_func((GDestroyNotify)le_chart_free);
    const GPtrArray *const figures = view->results->figures;
    for (guint i = 0; i < figures->len; i++) {
        const le_figure_spec *const spec = figures->pdata[i];
        if (add_figure(view, spec, charts) == 0)
            fprintf(stderr,
                    "The figure '%s' is left out: these results have no data for its x, y and "
                    "filters.\n",
                    spec->name);
    }
    guint datasets = 0;
    for (guint i = 0; i < view->results->settings->len; i++)
        datasets += le_view_is_main(view, view->results->settings->pdata[i]);
    if (charts->len == 0) pick_figures(view, datasets <= FEW_DATASETS, charts);

    const guint before = charts->len;
    try_figure(view, "audit-reverse-links",
               (const char *[]){"x", "predictor", "y", "reverse-links", NULL}, charts);
    if (datasets <= FEW_DATASETS)
        try_figure(view, "audit-ties", (const char *[]){"x", "predictor", "y", "tied-share", NULL},
                   charts);
    for (guint i = before; i < charts->len; i++)
        ((le_chart *)charts->pdata[i])->audit = true;
    return charts;
}
