/* Sorts the cells of the results (a setting, a predictor, a group and a cut-off) into charts, lines
 * and points. Each dimension lies along x, tells lines apart, or else tells charts apart. */
#include "plots/plotter.h"
#include "plots/prose.h"

static void free_facet(void *data)
{
    le_facet *const one = data;
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++)
        g_strfreev(one->values[d]);
    g_strfreev(one->protocols);
    g_strfreev(one->units);
    g_ptr_array_unref(one->settings);
    g_free(one);
}

static le_dimension along_x(const le_view *view, const le_figure *figure)
{
    switch (figure->x.kind) {
    case LE_OF_METRIC: /* two metrics trace a curve as k grows */
        return le_quantity_has_cutoff(&figure->x) && le_quantity_has_cutoff(&figure->y) &&
                       figure->series != LE_BY_CUTOFF
                   ? LE_BY_CUTOFF
                   : LE_DIMENSIONS;
    case LE_OF_CUTOFF:
        return LE_BY_CUTOFF;
    case LE_OF_OBSERVED:
    case LE_OF_PROBE:
        return LE_BY_PROBE;
    case LE_OF_PREDICTOR:
        return LE_BY_PREDICTOR;
    case LE_OF_GROUP:
        return LE_BY_GROUP;
    case LE_OF_PARAMETER:
        for (guint i = 0; i < view->results->settings->len; i++)
            if (le_fields_find(&((le_setting *)view->results->settings->pdata[i])->swept,
                               figure->x.name))
                return LE_BY_DATASET;
        return LE_BY_PREDICTOR;
    default:
        return LE_DIMENSIONS;
    }
}

/* Without a filter, a dimension that would only multiply the charts keeps one value. */
static bool takes_all(const le_plotter *plot, le_dimension dimension)
{
    return dimension == plot->along || dimension == plot->figure->series ||
           le_fields_find(&plot->figure->spec->keys, le_dimension_names[dimension]);
}

static bool admits_group(const le_plotter *plot, const le_plot_cell *at)
{
    if (!plot->matters[LE_BY_GROUP] || !takes_all(plot, LE_BY_GROUP)) return at->group == 0;
    if (!le_fields_find(&plot->figure->spec->keys, "group"))
        return at->group || !at->setting->groups[1];
    return le_figure_admits(plot->figure, LE_BY_GROUP, at->setting->groups[at->group], NULL);
}

static bool admits_cutoff(const le_plotter *plot, const le_plot_cell *at)
{
    if (!plot->matters[LE_BY_CUTOFF] || at->cutoff == LE_NO_CUTOFF)
        return !plot->matters[LE_BY_CUTOFF] && at->cutoff == LE_NO_CUTOFF;
    if (!takes_all(plot, LE_BY_CUTOFF))
        return at->cutoff == (plot->figure->y.kind == LE_OF_REVERSE_LINKS
                                  ? 0
                                  : le_view_cutoff(plot->view, at->setting));
    const char *const k = at->setting->cutoffs[at->cutoff];
    return le_view_has_cutoff(plot->view, k) &&
           le_figure_admits(plot->figure, LE_BY_CUTOFF, k, NULL);
}

static le_chart_kind chart_kind(const le_plotter *plot)
{
    const le_quantity_kind x = plot->figure->x.kind;
    if (x == LE_OF_PREDICTOR) return LE_BARS;
    if (x == LE_OF_GROUP) return LE_COLUMNS;
    const bool scattered = x < LE_OF_CUTOFF && plot->along == LE_DIMENSIONS;
    return scattered || plot->figure->y.kind == LE_OF_NODES ? LE_SCATTER : LE_LINES;
}

static bool tells_lines(const le_plotter *plot, le_dimension dimension)
{
    return plot->matters[dimension] && dimension == plot->figure->series &&
           (dimension != plot->along || le_swept_along(plot, dimension));
}

static le_facet *facet_of(le_plotter *plot, const le_plot_cell *at)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++) {
        g_autofree char *value = le_cell_name(plot, at, d);
        /* Datasets that share a chart may each have a probe share of their own. */
        if (le_tells_charts(plot, d) && (d != LE_BY_PROBE || takes_all(plot, d)))
            g_string_append_printf(key, "%s\n", value);
    }
    if (plot->figure->series != LE_BY_DATASET) g_string_append(key, at->setting->split);
    const uint32_t index = le_texts_add(&plot->facet_keys, key->str);
    if (index == plot->facets->len) {
        le_facet *const added = g_new0(le_facet, 1);
        added->settings = g_ptr_array_new();
        added->chart = le_figure_chart(plot->figure, chart_kind(plot), "");
        g_ptr_array_add(plot->facets, added);
    }
    return plot->facets->pdata[index];
}

static le_line *line_of(const le_plotter *plot, const le_plot_cell *at, le_chart *chart,
                        guint point)
{
    const le_figure *const figure = plot->figure;
    if (figure->y.kind == LE_OF_REVERSE_LINKS) {
        const char *const label = point ? "Without known reverses" : "All hits";
        chart->legend = true;
        return le_chart_line(chart, label, label, point);
    }
    g_autofree char *label = le_cell_name(plot, at, figure->series);
    chart->legend = tells_lines(plot, figure->series);
    if (figure->series != LE_BY_PREDICTOR || !plot->matters[LE_BY_PREDICTOR])
        return le_chart_line(chart, chart->legend ? label : "", label, chart->lines->len);
    /* A sweep's line has the style of its first member. */
    return le_chart_line(chart, le_swept_along(plot, LE_BY_PREDICTOR) ? label : at->series->label,
                         label, le_text_index(plot->view->labels, at->series->label));
}

static void plot_cell(le_plotter *plot, const le_plot_cell *at)
{
    g_autoptr(GArray) points = le_cell_points(plot, at);
    if (points->len == 0) return;
    le_facet *const into = facet_of(plot, at);
    le_chart *const chart = into->chart;
    const char *const category = le_cell_category(plot, at);
    const char *const k = le_setting_cutoff(at->setting, at->cutoff);
    for (guint i = 0; i < points->len; i++) {
        le_point point = g_array_index(points, le_point, i);
        if (category)
            point.x = point.order = le_texts_add(&chart->x.categories, category);
        else if (plot->along == LE_BY_CUTOFF)
            point.order = g_ascii_strtod(k, NULL);
        if (plot->figure->x.kind == LE_OF_METRIC && plot->figure->x.metric == LE_RECALL)
            point.order = point.x; /* which also orders counts among shares */
        g_array_append_val(line_of(plot, at, chart, i)->points, point);
    }
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++) {
        g_autofree char *value = le_cell_name(plot, at, d);
        le_texts_add(&into->values[d], value);
    }
    g_autofree char *protocol = le_protocol_phrase(
        at->setting, plot->along != LE_BY_PROBE && plot->figure->series != LE_BY_PROBE);
    le_texts_add(&into->protocols, protocol);
    g_ptr_array_add(into->settings, (void *)at->setting);
    into->leaks |= le_setting_leaks(at->setting) && plot->matters[LE_BY_PREDICTOR] &&
                   !tells_lines(plot, LE_BY_DATASET);
    le_texts_add(&into->units, le_units_word(at->setting));
}

static void plot_setting(le_plotter *plot, const le_setting *setting)
{
    const le_figure *const figure = plot->figure;
    if (!setting->groups ||
        !le_figure_admits(figure, LE_BY_DATASET, setting->dataset,
                          le_fields_get(&setting->facts, "sweep-label")) ||
        !le_figure_admits(figure, LE_BY_PROBE, setting->probe, NULL) ||
        !(takes_all(plot, LE_BY_PROBE) || le_view_is_main(plot->view, setting)))
        return;
    g_autoptr(GPtrArray) shown = le_view_series(plot->view, setting);
    const uint32_t cutoffs = setting->cutoffs ? g_strv_length(setting->cutoffs) : 0;
    for (guint i = 0; i < shown->len; i++) {
        le_plot_cell at = {.setting = setting, .series = shown->pdata[i]};
        if (!le_figure_admits(figure, LE_BY_PREDICTOR, at.series->label,
                              le_fields_get(&at.series->facts, "sweep-label")))
            continue;
        for (at.group = 0; setting->groups[at.group]; at.group++)
            for (uint32_t k = 0; k <= cutoffs && admits_group(plot, &at); k++) {
                at.cutoff = k < cutoffs ? k : LE_NO_CUTOFF;
                if (admits_cutoff(plot, &at)) plot_cell(plot, &at);
            }
        if (!plot->matters[LE_BY_PREDICTOR]) break;
    }
}

static gint compare_points(gconstpointer first, gconstpointer second)
{
    const le_point *const a = first, *const b = second;
    return (a->order > b->order) - (a->order < b->order);
}

void le_figure_plot(const le_view *view, const le_figure *figure, GPtrArray *charts)
{
    const le_quantity *const x = &figure->x, *const y = &figure->y;
    if ((x->kind == LE_OF_METRIC && !le_view_has_metric(view, x->metric)) ||
        (y->kind == LE_OF_METRIC && !le_view_has_metric(view, y->metric)))
        return;
    g_autoptr(GPtrArray) facets = g_ptr_array_new_with_free_func(free_facet);
    le_plotter plot = {
        view,
        figure,
        along_x(view, figure),
        {[LE_BY_PREDICTOR] = y->kind != LE_OF_NODES,
         [LE_BY_CUTOFF] = le_quantity_has_cutoff(x) || le_quantity_has_cutoff(y),
         [LE_BY_GROUP] = y->kind == LE_OF_METRIC && le_metrics[y->metric].scope != LE_PER_RUN,
         [LE_BY_DATASET] = true,
         [LE_BY_PROBE] = true},
        NULL,
        facets};
    for (guint i = 0; i < view->results->settings->len; i++)
        plot_setting(&plot, view->results->settings->pdata[i]);
    g_strfreev(plot.facet_keys);

    for (guint i = 0; i < facets->len; i++) {
        const le_facet *const made = facets->pdata[i];
        le_chart *const chart = made->chart;
        for (guint j = 0; j < chart->lines->len; j++)
            g_array_sort(((le_line *)chart->lines->pdata[j])->points, compare_points);
        chart->diagonal = y->kind == LE_OF_TRUE_POSITIVES;
        chart->smooth = chart->kind == LE_LINES && figure->smoothing == LE_BEZIER;
        le_facet_label(&plot, made);
        g_ptr_array_add(charts, chart);
    }
}
