/* The page of one figure, in points (1/72 inch), and the gnuplot commands that fill it. Margins and
 * legends are laid out here, since gnuplot's own differ by terminal and can cover the data. */
#ifndef LE_CANVAS_H
#define LE_CANVAS_H

#include "plots/chart.h"

enum { LE_FONT_SIZE = 8, LE_LINE_HEIGHT = 10 };

typedef struct {
    const le_chart *chart;
    double width, height;
    double left, right, top, bottom; /* the margins around the plot */
    GString *commands, *data;
    GString *plots; /* the parts of the plot command */
} le_canvas;

void le_canvas_say(le_canvas *canvas, const char *format, ...) G_GNUC_PRINTF(2, 3);
void le_canvas_plot(le_canvas *canvas, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says `before`, the quoted text with no markup in force, and ends the command with `after`. */
void le_canvas_text(le_canvas *canvas, const char *before, const char *text, const char *after);

/* An upper estimate of the longest line's width, and the number of lines. */
double le_text_points(const char *text);
guint le_text_lines(const char *text);

/* A copy in lines of at most that many points. */
char *le_wrap_points(const char *text, double points);

/* Colour, dash and marker all follow from the style, so lines also differ in greyscale. */
const char *le_style_colour(guint style);
void le_canvas_style(le_canvas *canvas, guint style);

/* Adds the legend below everything else, and widens the bottom margin for it. */
void le_canvas_legend(le_canvas *canvas);

/* An axis fitted to its data. */
typedef struct {
    double low, high, step; /* on a log scale the step is a factor */
} le_scale;

le_scale le_scale_fit(const le_axis *axis, double least, double most, double ticks);

/* The same for an axis that runs across the page, with as many ticks as its length has room for. */
le_scale le_scale_across(const le_axis *axis, double least, double most, double length);

/* Sets range and ticks of gnuplot's axis 'x' or 'y'. Returns the widest tick label's width. */
double le_canvas_axis(le_canvas *canvas, char name, const le_axis *axis, le_scale scale);

/* Each sets the height and the margins, below a title that canvas->top already allows for. */
void le_draw_plot(le_canvas *canvas);
void le_draw_network(le_canvas *canvas);
void le_draw_ranks(le_canvas *canvas);

#endif
