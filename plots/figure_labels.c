/* A plot's axes, name and caption. */
#include "plots/plotter.h"
#include "plots/prose.h"

#include <math.h>
#include <string.h>

/* A parameter whose values span this ratio gets a log scale, as do times. */
static const double LOG_RATIO = 100;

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

static void finish_axis(const le_plotter *plot, const le_facet *made, const le_quantity *quantity,
                        le_axis *axis)
{
    const char *const k = made->values[LE_BY_CUTOFF][0] + strlen("k = ");
    const le_quantity_kind kind = quantity->kind;
    const bool one_k = le_quantity_has_cutoff(quantity) && !made->values[LE_BY_CUTOFF][1];
    if (kind == LE_OF_CUTOFF && le_is_share(k) && !axis->categories)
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

static void describe(const le_plotter *plot, const le_facet *made)
{
    le_chart *const chart = made->chart;
    g_autofree char *datasets = g_strjoinv("; ", made->values[LE_BY_DATASET]);
    g_autofree char *protocols = g_strjoinv("; or ", made->protocols);
    g_autofree char *units = g_strjoinv(" or ", made->units);
    g_autofree char *across = g_strdup(chart->x.title);
    if (plot->figure->x.kind != LE_OF_PARAMETER && g_ascii_islower(across[1]))
        *across = g_ascii_tolower(*across);
    GString *const text = g_string_new(chart->y.title);
    g_string_append_printf(text, " %s %s on %s", chart->x.categories ? "by" : "against", across,
                           datasets);
    for (le_dimension d = LE_BY_PREDICTOR; d <= LE_BY_GROUP; d++) {
        const bool traced = d == plot->along && plot->figure->x.kind == LE_OF_METRIC;
        char *const *const values = made->values[d];
        if (traced && values[1])
            g_string_append_printf(text, ", from %s to %s", values[0],
                                   values[g_strv_length((char **)values) - 1]);
        else if (le_tells_charts(plot, d) && d != LE_BY_CUTOFF &&
                 !g_str_equal(values[0], "all users"))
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
    le_figure_caption(plot->figure, chart, g_string_free(text, false),
                      le_notes(plot->view, made->settings));
}

/* Adds to the name whatever tells the chart from its siblings. */
static void name_facet(const le_plotter *plot, const le_facet *made)
{
    GString *const name = g_string_new(plot->figure->spec->name);
    for (le_dimension d = 0; d < LE_DIMENSIONS; d++) {
        bool varies = false;
        for (guint i = 0; i < plot->facets->len && le_tells_charts(plot, d); i++)
            varies |= !g_str_equal(((le_facet *)plot->facets->pdata[i])->values[d][0],
                                   made->values[d][0]);
        if (varies) g_string_append_printf(name, " %s", made->values[d][0]);
    }
    g_free(made->chart->name);
    made->chart->name = g_string_free(name, false);
}

void le_facet_label(const le_plotter *plot, const le_facet *made)
{
    finish_axis(plot, made, &plot->figure->x, &made->chart->x);
    finish_axis(plot, made, &plot->figure->y, &made->chart->y);
    name_facet(plot, made);
    if (made->leaks) le_chart_warn(made->chart, "leaking split");
    describe(plot, made);
}
