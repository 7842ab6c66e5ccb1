/* Figures declared by what they plot, and the charts that they make of a set of results. */
#ifndef LE_FIGURE_H
#define LE_FIGURE_H

#include "plots/chart.h"
#include "plots/view.h"

/* Marks an x as a swept parameter, for those whose name also means something else: `degree`. */
#define LE_SWEEP_PREFIX "sweep:"

/* What an axis shows. */
typedef enum {
    LE_OF_METRIC,
    LE_OF_SECONDS,
    LE_OF_SECONDS_PER_USER,
    /* Only x. */
    LE_OF_CUTOFF,
    LE_OF_OBSERVED,
    LE_OF_PROBE,
    LE_OF_DEGREE,
    LE_OF_PREDICTOR,
    LE_OF_GROUP,
    LE_OF_FALSE_POSITIVES,
    /* Only y. */
    LE_OF_NODES,
    LE_OF_TRUE_POSITIVES,
    LE_OF_TIED_SHARE,
    LE_OF_REVERSE_LINKS,
    LE_OF_PARAMETER, /* x, by any other name */
} le_quantity_kind;

typedef struct {
    le_quantity_kind kind;
    le_metric_id metric;
    const char *name, *title;
    const char *scale; /* NULL for the default */
    double low, high;  /* NaN to fit the data */
} le_quantity;

/* The ways in which results are many. */
typedef enum {
    LE_BY_PREDICTOR,
    LE_BY_CUTOFF,
    LE_BY_GROUP,
    LE_BY_DATASET,
    LE_BY_PROBE,
    LE_DIMENSIONS
} le_dimension;
extern const char *const le_dimension_names[];

typedef enum { LE_PLOT, LE_DRAWING, LE_CRITICAL_DIFFERENCE } le_figure_kind;

typedef enum { LE_UNSMOOTHED, LE_BEZIER, LE_BINS } le_smoothing;

/* A le_figure_spec, parsed. It borrows the spec's texts. */
typedef struct {
    const le_figure_spec *spec;
    le_figure_kind kind;
    le_quantity x, y;
    le_dimension series;
    le_smoothing smoothing;
    GStrv known; /* names that a filter's commas must not cut; may be NULL */
} le_figure;

le_status le_figure_parse(const le_figure_spec *spec, le_figure *figure, le_error *error);

/* Whether a thing with this name or family (which may be NULL) passes the figure's filter. */
bool le_figure_admits(const le_figure *figure, le_dimension dimension, const char *name,
                      const char *family);

/* Adds a le_chart for each value of whatever the figure leaves open; none if there is no data. */
void le_figure_plot(const le_view *view, const le_figure *figure, GPtrArray *charts);

/* A chart with the figure's name and `facet`, and its title. */
le_chart *le_figure_chart(const le_figure *figure, le_chart_kind kind, const char *facet);

/* The figure's own caption, if any, then the description and the notes, which it takes over. */
void le_figure_caption(const le_figure *figure, le_chart *chart, char *description, char *notes);

/* The le_chart of the declared figures, or else of those that the data supports; and of the audit.
 * Says on standard error which declared figures have no data. */
GPtrArray *le_charts(const le_view *view);

#endif
