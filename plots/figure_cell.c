/* The names and points that one cell of the results gives to a figure. */
#include "core/text.h"
#include "plots/plotter.h"
#include "plots/prose.h"

#include <math.h>

/* A sweep's name with the values of all its parameters but the one along x. */
static char *family_name(const le_fields *facts, const le_fields *swept, const char *along)
{
    GString *const name = g_string_new(le_fact(facts, "sweep-label"));
    for (size_t i = 0; i < swept->count; i++)
        if (!g_str_equal(swept->items[i].key, along))
            g_string_append_printf(name, ", %s=%s", swept->items[i].key, swept->items[i].value);
    return g_string_free(name, false);
}

char *le_cell_name(const le_plotter *plot, const le_plot_cell *at, le_dimension dimension)
{
    const char *const parameter = plot->figure->x.name;
    switch (dimension) {
    case LE_BY_PREDICTOR:
        return le_swept_along(plot, dimension)
                   ? family_name(&at->series->facts, &at->series->swept, parameter)
                   : g_strdup(le_view_name(plot->view, at->series->label));
    case LE_BY_CUTOFF:
        return g_strconcat("k = ", le_setting_cutoff(at->setting, at->cutoff), NULL);
    case LE_BY_GROUP:
        return at->group ? g_strconcat("out-degree ", at->setting->groups[at->group], NULL)
                         : g_strdup("all users");
    case LE_BY_DATASET: {
        g_autofree char *family = family_name(&at->setting->facts, &at->setting->swept, parameter);
        return le_qualified_name(plot->view, at->setting,
                                 le_swept_along(plot, dimension) ? family : at->setting->dataset);
    }
    default:
        return g_strconcat("probe ", at->setting->probe, NULL);
    }
}

static le_estimate estimate_of(const le_quantity *quantity, const le_plot_cell *at)
{
    const uint32_t cutoff = le_quantity_has_cutoff(quantity) ? at->cutoff : LE_NO_CUTOFF;
    if (quantity->kind == LE_OF_METRIC)
        return le_series_estimate(at->setting, at->series,
                                  (le_measure){at->group, quantity->metric, cutoff});
    if (quantity->kind == LE_OF_TIED_SHARE)
        return le_series_audit(at->series, LE_AUDIT_TIED_SHARE, cutoff);
    return le_series_seconds(at->series, quantity->kind == LE_OF_SECONDS_PER_USER);
}

const char *le_cell_category(const le_plotter *plot, const le_plot_cell *at)
{
    const le_quantity_kind kind = plot->figure->x.kind;
    if (kind == LE_OF_PREDICTOR) return le_view_name(plot->view, at->series->label);
    if (kind == LE_OF_GROUP) return at->setting->groups[at->group];
    char *const *const cutoffs = at->setting->cutoffs;
    for (size_t i = 1; kind == LE_OF_CUTOFF && cutoffs[i]; i++)
        if (le_is_share(cutoffs[i]) != le_is_share(cutoffs[0])) return cutoffs[at->cutoff];
    if (kind != LE_OF_PARAMETER) return NULL;
    const char *const value =
        le_fields_get(plot->along == LE_BY_DATASET ? &at->setting->swept : &at->series->swept,
                      plot->figure->x.name);
    double number = 0;
    return value && !le_parse_number(value, &number) ? value : NULL;
}

static double x_of(const le_plotter *plot, const le_plot_cell *at)
{
    const le_quantity *const x = &plot->figure->x;
    const char *text = NULL;
    if (le_cell_category(plot, at)) return 0;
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

GArray *le_cell_points(const le_plotter *plot, const le_plot_cell *at)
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
