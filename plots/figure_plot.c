/* Sorts the cells of the results (a setting, a predictor, a group and a cut-off) into charts, lines
 * and points. Each dimension lies along x, tells lines apart, or else tells charts apart. */
#include "core/text.h"
#include "plots/figure.h"
#include "plots/prose.h"

#include <math.h>
#include <string.h>

/* A parameter whose values span this ratio gets a log scale, as do times. */
static const double LOG_RATIO = 100;

typedef struct {
    const le_setting *setting;
    const le_series *series;
    uint32_t group, cutoff;
} cell;

/* A chart in the making. */
typedef struct {
    le_chart *chart;
    GStrv values[LE_DIMENSIONS]; /* those that its cells have */
    GStrv protocols, units;
} facet;

typedef struct {
    const le_view *view;
    const le_figure *figure;
    le_dimension along; /* LE_DIMENSIONS if none */
    bool matters[LE_DIMENSIONS];
    GStrv facet_keys;
    GPtrArray *facets;
} plotter;

static void free_facet(void *data)
{
    facet *const one = data;
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++)
        g_strfreev(one->values[d]);
    g_strfreev(one->protocols);
    g_strfreev(one->units);
    g_free(one);
}

static bool has_cutoff(const le_quantity *quantity)
{
    return quantity->kind == LE_OF_TIED_SHARE || quantity->kind == LE_OF_REVERSE_LINKS ||
           (quantity->kind == LE_OF_METRIC && le_metrics[quantity->metric].has_cutoff);
}

static le_dimension along_x(const le_view *view, const le_figure *figure)
{
    switch (figure->x.kind) {
    case LE_OF_METRIC: /* two metrics trace a curve as k grows */
        return has_cutoff(&figure->x) && has_cutoff(&figure->y) && figure->series != LE_BY_CUTOFF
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

static bool swept_along(const plotter *plot, le_dimension dimension)
{
    return plot->along == dimension && plot->figure->x.kind == LE_OF_PARAMETER;
}

/* A sweep's name with the values of all its parameters but the one along x. */
static char *family_name(const le_fields *facts, const le_fields *swept, const char *along)
{
    GString *const name = g_string_new(le_fact(facts, "sweep-label"));
    for (size_t i = 0; i < swept->count; i++)
        if (!g_str_equal(swept->items[i].key, along))
            g_string_append_printf(name, ", %s=%s", swept->items[i].key, swept->items[i].value);
    return g_string_free(name, false);
}

static char *value_of(const plotter *plot, const cell *at, le_dimension dimension)
{
    const char *const parameter = plot->figure->x.name;
    switch (dimension) {
    case LE_BY_PREDICTOR:
        return swept_along(plot, dimension)
                   ? family_name(&at->series->facts, &at->series->swept, parameter)
                   : g_strdup(le_view_name(plot->view, at->series->label));
    case LE_BY_CUTOFF:
        return g_strconcat("k = ", le_setting_cutoff(at->setting, at->cutoff), NULL);
    case LE_BY_GROUP:
        return at->group ? g_strconcat("out-degree ", at->setting->groups[at->group], NULL)
                         : g_strdup("all users");
    case LE_BY_DATASET:
        return swept_along(plot, dimension)
                   ? family_name(&at->setting->facts, &at->setting->swept, parameter)
                   : le_dataset_title(at->setting);
    default:
        return g_strconcat("probe ", at->setting->probe, NULL);
    }
}

/* Without a filter, a dimension that would only multiply the charts keeps one value. */
static bool takes_all(const plotter *plot, le_dimension dimension)
{
    return dimension == plot->along || dimension == plot->figure->series ||
           le_fields_find(&plot->figure->spec->keys, le_dimension_names[dimension]);
}

static bool admits_group(const plotter *plot, const cell *at)
{
    if (!plot->matters[LE_BY_GROUP] || !takes_all(plot, LE_BY_GROUP)) return at->group == 0;
    if (!le_fields_find(&plot->figure->spec->keys, "group"))
        return at->group || !at->setting->groups[1];
    return le_figure_admits(plot->figure, LE_BY_GROUP, at->setting->groups[at->group], NULL);
}

static bool admits_cutoff(const plotter *plot, const cell *at)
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

static le_estimate estimate_of(const le_quantity *quantity, const cell *at)
{
    const uint32_t cutoff = has_cutoff(quantity) ? at->cutoff : LE_NO_CUTOFF;
    if (quantity->kind == LE_OF_METRIC)
        return le_series_estimate(at->setting, at->series,
                                  (le_measure){at->group, quantity->metric, cutoff});
    if (quantity->kind == LE_OF_TIED_SHARE)
        return le_series_audit(at->series, LE_AUDIT_TIED_SHARE, cutoff);
    return le_series_seconds(at->series, quantity->kind == LE_OF_SECONDS_PER_USER);
}

static bool is_share(const char *k)
{
    return g_str_has_suffix(k, "%");
}

/* The name of the cell's place along x, where that is not a number. */
static const char *category_of(const plotter *plot, const cell *at)
{
    const le_quantity_kind kind = plot->figure->x.kind;
    if (kind == LE_OF_PREDICTOR) return le_view_name(plot->view, at->series->label);
    if (kind == LE_OF_GROUP) return at->setting->groups[at->group];
    char *const *const cutoffs = at->setting->cutoffs;
    for (size_t i = 1; kind == LE_OF_CUTOFF && cutoffs[i]; i++)
        if (is_share(cutoffs[i]) != is_share(cutoffs[0])) return cutoffs[at->cutoff];
    if (kind != LE_OF_PARAMETER) return NULL;
    const char *const value =
        le_fields_get(plot->along == LE_BY_DATASET ? &at->setting->swept : &at->series->swept,
                      plot->figure->x.name);
    double number = 0;
    return value && !le_parse_number(value, &number) ? value : NULL;
}

static double x_of(const plotter *plot, const cell *at)
{
    const le_quantity *const x = &plot->figure->x;
    const char *text = NULL;
    if (category_of(plot, at)) return 0;
    if (x->kind < LE_OF_CUTOFF) return estimate_of(x, at).mean;
    if (x->kind == LE_OF_CUTOFF) return g_ascii_strtod(at->setting->cutoffs[at->cutoff], NULL);
    if (x->kind == LE_OF_PARAMETER)
        text = le_fact(plot->along == LE_BY_DATASET ? &at->setting->swept : &at->series->swept,
                       x->name);
    double number = 0;
    if (!le_parse_number(text ? text : at->setting->probe, &number)) return NAN;
    return x->kind == LE_OF_OBSERVED ? 1 - number : number;
}

static void add_point(GArray *points, double x, le_estimate y)
{
    const le_point point = {x, y.mean, y.half_width, x};
    if (!isnan(x) && !isnan(y.mean)) g_array_append_val(points, point);
}

static GArray *points_of(const plotter *plot, const cell *at)
{
    const le_figure *const figure = plot->figure;
    GArray *const points = g_array_new(false, false, sizeof(le_point));
    if (figure->y.kind == LE_OF_NODES) {
        for (size_t i = 0; i < at->setting->degree_count; i++)
            add_point(points, at->setting->degrees[i].degree,
                      (le_estimate){.mean = at->setting->degrees[i].users, .half_width = NAN});
    } else if (figure->x.kind == LE_OF_DEGREE) {
        g_autoptr(GArray) all = le_series_by_degree(
            at->setting, at->series, (le_measure){at->group, figure->y.metric, at->cutoff},
            figure->smoothing == LE_BINS);
        for (guint i = 0; i < all->len; i++)
            add_point(points, g_array_index(all, le_degree_estimate, i).degree,
                      g_array_index(all, le_degree_estimate, i).estimate);
    } else if (figure->y.kind == LE_OF_TRUE_POSITIVES) {
        for (size_t i = 0; i < LE_ROC_POINTS; i++)
            add_point(points, (double)i / (LE_ROC_POINTS - 1), le_series_roc(at->series, i));
    } else if (figure->y.kind == LE_OF_REVERSE_LINKS) {
        add_point(points, 0,
                  le_series_audit(at->series, LE_AUDIT_PRECISION_WITH_REVERSE, at->cutoff));
        add_point(points, 0,
                  le_series_audit(at->series, LE_AUDIT_PRECISION_WITHOUT_REVERSE, at->cutoff));
    } else {
        add_point(points, x_of(plot, at), estimate_of(&figure->y, at));
    }
    return points;
}

static le_chart_kind chart_kind(const plotter *plot)
{
    const le_quantity_kind x = plot->figure->x.kind;
    if (x == LE_OF_PREDICTOR) return LE_BARS;
    if (x == LE_OF_GROUP) return LE_COLUMNS;
    const bool scattered = x < LE_OF_CUTOFF && plot->along == LE_DIMENSIONS;
    return scattered || plot->figure->y.kind == LE_OF_NODES ? LE_SCATTER : LE_LINES;
}

static bool tells_lines(const plotter *plot, le_dimension dimension)
{
    return plot->matters[dimension] && dimension == plot->figure->series &&
           (dimension != plot->along || swept_along(plot, dimension));
}

static bool tells_charts(const plotter *plot, le_dimension dimension)
{
    return plot->matters[dimension] && dimension != plot->figure->series &&
           (dimension != plot->along || swept_along(plot, dimension));
}

static facet *facet_of(plotter *plot, const cell *at)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++) {
        g_autofree char *value = value_of(plot, at, d);
        /* Datasets that share a chart may each have a probe share of their own. */
        if (tells_charts(plot, d) && (d != LE_BY_PROBE || takes_all(plot, d)))
            g_string_append_printf(key, "%s\n", value);
    }
    if (plot->figure->series != LE_BY_DATASET) g_string_append(key, at->setting->split);
    const uint32_t index = le_texts_add(&plot->facet_keys, key->str);
    if (index == plot->facets->len) {
        facet *const added = g_new0(facet, 1);
        added->chart = le_figure_chart(plot->figure, chart_kind(plot), "");
        g_ptr_array_add(plot->facets, added);
    }
    return plot->facets->pdata[index];
}

static le_line *line_of(const plotter *plot, const cell *at, le_chart *chart, guint point)
{
    const le_figure *const figure = plot->figure;
    if (figure->y.kind == LE_OF_REVERSE_LINKS) {
        const char *const label = point ? "Without known reverses" : "All hits";
        chart->legend = true;
        return le_chart_line(chart, label, label, point);
    }
    const bool own_style = figure->series == LE_BY_PREDICTOR && plot->matters[LE_BY_PREDICTOR] &&
                           !swept_along(plot, LE_BY_PREDICTOR);
    g_autofree char *label = value_of(plot, at, figure->series);
    chart->legend = tells_lines(plot, figure->series);
    if (own_style)
        return le_chart_line(chart, at->series->label, label,
                             le_text_index(plot->view->labels, at->series->label));
    return le_chart_line(chart, chart->legend ? label : "", label, chart->lines->len);
}

static void plot_cell(plotter *plot, const cell *at)
{
    g_autoptr(GArray) points = points_of(plot, at);
    if (points->len == 0) return;
    facet *const into = facet_of(plot, at);
    le_chart *const chart = into->chart;
    const char *const category = category_of(plot, at);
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
        g_autofree char *value = value_of(plot, at, d);
        le_texts_add(&into->values[d], value);
    }
    g_autofree char *protocol = le_protocol_phrase(
        at->setting, plot->along != LE_BY_PROBE && plot->figure->series != LE_BY_PROBE);
    le_texts_add(&into->protocols, protocol);
    le_texts_add(&into->units, le_units_word(at->setting));
}

static void plot_setting(plotter *plot, const le_setting *setting)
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
        cell at = {.setting = setting, .series = shown->pdata[i]};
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

static bool spans_decades(const le_chart *chart, bool of_x)
{
    double least = INFINITY, most = 0;
    for (guint i = 0; i < chart->lines->len; i++) {
        const GArray *const points = ((le_line *)chart->lines->pdata[i])->points;
        for (guint j = 0; j < points->len; j++) {
            const le_point point = g_array_index(points, le_point, j);
            least = fmin(least, of_x ? point.x : point.y);
            most = fmax(most, of_x ? point.x : point.y);
        }
    }
    return least > 0 && most >= LOG_RATIO * least;
}

static void finish_axis(const plotter *plot, const facet *made, const le_quantity *quantity,
                        le_axis *axis)
{
    const char *const k = made->values[LE_BY_CUTOFF][0] + strlen("k = ");
    const le_quantity_kind kind = quantity->kind;
    const bool one_k = has_cutoff(quantity) && !made->values[LE_BY_CUTOFF][1];
    if (kind == LE_OF_CUTOFF && is_share(k) && !axis->categories)
        axis->title = g_strdup("List length, in % of the known links");
    else if (kind == LE_OF_TIED_SHARE && one_k)
        axis->title = g_strconcat("Tied share of the top ", k, NULL);
    else
        axis->title = g_strconcat(quantity->title, one_k ? "@" : "", one_k ? k : "", NULL);
    const bool may_log = kind == LE_OF_SECONDS || kind == LE_OF_SECONDS_PER_USER ||
                         kind == LE_OF_PARAMETER || kind == LE_OF_CUTOFF;
    axis->log = quantity->scale
                    ? g_str_equal(quantity->scale, "log")
                    : plot->figure->y.kind == LE_OF_NODES ||
                          (may_log && spans_decades(made->chart, axis == &made->chart->x));
    axis->log &= !axis->categories;
    axis->whole = kind == LE_OF_CUTOFF || kind == LE_OF_DEGREE || kind == LE_OF_NODES;
    axis->low = quantity->low;
    axis->high = quantity->high;
}

static void describe(const plotter *plot, const facet *made)
{
    le_chart *const chart = made->chart;
    g_autofree char *datasets = g_strjoinv("; ", made->values[LE_BY_DATASET]);
    g_autofree char *protocols = g_strjoinv("; or ", made->protocols);
    g_autofree char *units = g_strjoinv(" or ", made->units);
    GString *const text = g_string_new(chart->y.title);
    g_string_append_printf(text, " %s %s on %s", chart->x.categories ? "by" : "against",
                           chart->x.title, datasets);
    for (le_dimension d = LE_BY_PREDICTOR; d <= LE_BY_GROUP; d++) {
        const bool traced = d == plot->along && plot->figure->x.kind == LE_OF_METRIC;
        char *const *const values = made->values[d];
        if (traced && values[1])
            g_string_append_printf(text, ", from %s to %s", values[0],
                                   values[g_strv_length((char **)values) - 1]);
        else if (tells_charts(plot, d) && d != LE_BY_CUTOFF && !g_str_equal(values[0], "all users"))
            g_string_append_printf(text, ", %s", values[0]);
    }
    bool intervals = false;
    for (guint i = 0; i < chart->lines->len; i++)
        intervals |= !isnan(
            g_array_index(((le_line *)chart->lines->pdata[i])->points, le_point, 0).half_width);
    if (plot->matters[LE_BY_PREDICTOR]) g_string_append_printf(text, ": %s", protocols);
    if (plot->figure->smoothing == LE_BINS)
        g_string_append(text, ". Users are pooled by out-degree: 1, 2–3, 4–7 and so on");
    if (chart->smooth)
        g_string_append(text, ". Curves are Bézier-smoothed");
    else if (intervals)
        g_string_append_printf(text, ". %s are 95%% intervals over %s",
                               chart->kind == LE_LINES ? "Bands" : "Whiskers", units);
    g_string_append_c(text, '.');
    le_figure_caption(plot->view, plot->figure, chart, g_string_free(text, false));
}

/* Adds to the name whatever tells the chart from its siblings. */
static void name_facet(const plotter *plot, const facet *made)
{
    GString *const name = g_string_new(plot->figure->spec->name);
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++) {
        bool varies = false;
        for (guint i = 0; i < plot->facets->len && tells_charts(plot, d); i++)
            varies |=
                !g_str_equal(((facet *)plot->facets->pdata[i])->values[d][0], made->values[d][0]);
        if (varies) g_string_append_printf(name, " %s", made->values[d][0]);
    }
    g_free(made->chart->name);
    made->chart->name = g_string_free(name, false);
}

void le_figure_plot(const le_view *view, const le_figure *figure, GPtrArray *charts)
{
    const le_quantity *const x = &figure->x, *const y = &figure->y;
    if ((x->kind == LE_OF_METRIC && !le_view_has_metric(view, x->metric)) ||
        (y->kind == LE_OF_METRIC && !le_view_has_metric(view, y->metric)))
        return;
    g_autoptr(GPtrArray) facets = g_ptr_array_new_with_free_func(free_facet);
    plotter plot = {
        view,
        figure,
        along_x(view, figure),
        {[LE_BY_PREDICTOR] = y->kind != LE_OF_NODES,
         [LE_BY_CUTOFF] = has_cutoff(x) || has_cutoff(y),
         [LE_BY_GROUP] = y->kind == LE_OF_METRIC && le_metrics[y->metric].scope != LE_PER_RUN,
         [LE_BY_DATASET] = true,
         [LE_BY_PROBE] = true},
        NULL,
        facets};
    for (guint i = 0; i < view->results->settings->len; i++)
        plot_setting(&plot, view->results->settings->pdata[i]);
    g_strfreev(plot.facet_keys);

    for (guint i = 0; i < facets->len; i++) {
        const facet *const made = facets->pdata[i];
        le_chart *const chart = made->chart;
        for (guint j = 0; j < chart->lines->len; j++)
            g_array_sort(((le_line *)chart->lines->pdata[j])->points, compare_points);
        chart->diagonal = y->kind == LE_OF_TRUE_POSITIVES;
        chart->smooth = chart->kind == LE_LINES && figure->smoothing == LE_BEZIER;
        finish_axis(&plot, made, x, &chart->x);
        finish_axis(&plot, made, y, &chart->y);
        name_facet(&plot, made);
        describe(&plot, made);
        g_ptr_array_add(charts, chart);
    }
}
