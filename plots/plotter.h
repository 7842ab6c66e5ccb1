/* What the parts of le_figure_plot() share. */
#ifndef LE_PLOTTER_H
#define LE_PLOTTER_H

#include "plots/figure.h"

typedef struct {
    const le_setting *setting;
    const le_series *series;
    uint32_t group, cutoff;
} le_plot_cell;

/* A chart in the making. */
typedef struct {
    le_chart *chart;
    GStrv values[LE_DIMENSIONS]; /* those that its cells have */
    GStrv protocols, units;
    GPtrArray *settings;
    bool leaks;
} le_facet;

typedef struct {
    const le_view *view;
    const le_figure *figure;
    le_dimension along; /* LE_DIMENSIONS if none */
    bool matters[LE_DIMENSIONS];
    GStrv facet_keys;
    GPtrArray *facets;
} le_plotter;

static inline bool le_quantity_has_cutoff(const le_quantity *quantity)
{
    return quantity->kind == LE_OF_TIED_SHARE || quantity->kind == LE_OF_REVERSE_LINKS ||
           (quantity->kind == LE_OF_METRIC && le_metrics[quantity->metric].has_cutoff);
}

static inline bool le_swept_along(const le_plotter *plot, le_dimension dimension)
{
    return plot->along == dimension && plot->figure->x.kind == LE_OF_PARAMETER;
}

static inline bool le_tells_charts(const le_plotter *plot, le_dimension dimension)
{
    return plot->matters[dimension] && dimension != plot->figure->series &&
           (dimension != plot->along || le_swept_along(plot, dimension));
}

static inline bool le_is_share(const char *k)
{
    return g_str_has_suffix(k, "%");
}

/* What the cell is called in a legend or a caption. The caller frees it. */
char *le_cell_name(const le_plotter *plot, const le_plot_cell *at, le_dimension dimension);

/* The name of the cell's place along x, where that is not a number; else NULL. */
const char *le_cell_category(const le_plotter *plot, const le_plot_cell *at);

/* An array of le_point. */
GArray *le_cell_points(const le_plotter *plot, const le_plot_cell *at);

/* Gives a chart that has all its points its axes, name and caption. */
void le_facet_label(const le_plotter *plot, const le_facet *made);

#endif
