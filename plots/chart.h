/* A figure as points and words, ready to be drawn. */
#ifndef LE_CHART_H
#define LE_CHART_H

#include "core/drawing.h"

typedef struct {
    double x, y;
    double half_width; /* of y's 95% interval; NaN if there is none */
    double order;      /* along the line */
} le_point;

typedef struct {
    char *key; /* tells it from the chart's other lines */
    char *label;
    guint style;
    GArray *points;
} le_line;

typedef struct {
    char *title;
    bool log, whole;  /* whole: counts, with no ticks between them */
    double low, high; /* NaN to fit the data */
    GStrv categories; /* if set, a position is an index into these */
} le_axis;

typedef enum {
    LE_LINES,
    LE_SCATTER,
    LE_COLUMNS, /* upright bars over categories */
    LE_BARS,    /* lying bars, so that long names can be read; x runs down the page */
    LE_NETWORK,
    LE_RANKS, /* a line per predictor, best first, whose one point has its mean rank as x */
} le_chart_kind;

static inline double le_line_rank(const le_line *line)
{
    return g_array_index(line->points, le_point, 0).x;
}

/* Predictors, by their places in a ranking, that no test tells apart. */
typedef struct {
    guint first, last;
} le_clique;

typedef struct {
    le_chart_kind kind;
    char *name; /* of its files */
    char *title, *caption;
    bool full_width, smooth, diagonal, audit;
    bool legend;
    le_axis x, y;
    GPtrArray *lines;
    const le_drawing *drawing;
    GArray *cliques;
} le_chart;

le_chart *le_chart_new(le_chart_kind kind, const char *name);
void le_chart_free(le_chart *chart);

/* Puts the words in the title, so that they stay with a figure that loses its caption. */
void le_chart_warn(le_chart *chart, const char *warning);

/* Finds the line, or adds it. */
le_line *le_chart_line(le_chart *chart, const char *key, const char *label, guint style);

/* Appends the gnuplot script and the data file, NAME.dat, that it reads. */
void le_chart_script(const le_chart *chart, GString *script, GString *data);

#endif
