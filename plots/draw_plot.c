/* Lines with bands, scattered points, and bars with whiskers. */
#include "plots/canvas.h"
#include "plots/escape.h"

#include <math.h>

enum { MOST_MARKERS = 12, SPARSE_MARKERS = 7, JAGGED = 40 };
static const double BAR_ROOM = 0.8; /* of the distance between categories */

static const le_line *line_at(const le_chart *chart, guint index)
{
    return chart->lines->pdata[index];
}

static bool has_bars(const le_chart *chart)
{
    return chart->kind == LE_BARS || chart->kind == LE_COLUMNS;
}

static bool is_visible(const le_chart *chart, const le_point *point)
{
    return !(point->x < chart->x.low) && !(point->x > chart->x.high) &&
           !(chart->x.log && point->x <= 0) && !(chart->y.log && point->y <= 0);
}

typedef struct {
    double least_x, most_x, least_y, most_y;
} extent;

/* A degree that few runs saw has a huge interval, which is cut off rather than shown whole. */
static extent extent_of(const le_chart *chart)
{
    extent all = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    double lowest = INFINITY, highest = -INFINITY;
    guint most_points = 0;
    for (guint i = 0; i < chart->lines->len; i++)
        for (guint j = 0; j < line_at(chart, i)->points->len; j++) {
            const le_point *const point = &g_array_index(line_at(chart, i)->points, le_point, j);
            if (!is_visible(chart, point)) continue;
            most_points = MAX(most_points, j + 1);
            all = (extent){fmin(all.least_x, point->x), fmax(all.most_x, point->x),
                           fmin(all.least_y, point->y), fmax(all.most_y, point->y)};
            lowest = fmin(lowest, point->y - point->half_width);
            highest = fmax(highest, point->y + point->half_width);
        }
    const double slack =
        chart->x.whole && most_points > JAGGED ? (all.most_y - all.least_y) / 5 : INFINITY;
    if (!chart->smooth) {
        if (!chart->y.log)
            all.least_y = fmin(all.least_y, fmax(fmax(lowest, 0), all.least_y - slack));
        if (all.most_y <= 1 && highest > 1) highest = 1;
        all.most_y = fmax(all.most_y, fmin(highest, all.most_y + slack));
    }
    if (has_bars(chart) && !chart->y.log) all.least_y = 0;
    if (chart->kind == LE_SCATTER && !chart->x.log) all.most_x += (all.most_x - all.least_x) / 50;
    return all;
}

/* Bars that share a category stand side by side. */
static double bar_width(const le_chart *chart)
{
    return BAR_ROOM / (chart->legend ? chart->lines->len : 1);
}

/* Returns the number of points. */
static guint write_block(le_canvas *canvas, guint index, double floor)
{
    const le_chart *const chart = canvas->chart;
    const le_line *const line = line_at(chart, index);
    const double shift =
        has_bars(chart) && chart->legend ? (index + 0.5) * bar_width(chart) - BAR_ROOM / 2 : 0;
    g_autofree char *label = le_printable(line->label);
    guint count = 0;
    for (guint i = 0; i < line->points->len; i++) {
        const le_point *const point = &g_array_index(line->points, le_point, i);
        if (!is_visible(chart, point)) continue;
        if (count++ == 0) g_string_append_printf(canvas->data, "# %s\n# x\ty\tlow\thigh\n", label);
        const double half = isnan(point->half_width) ? 0 : point->half_width;
        g_string_append_printf(canvas->data, "%.9g\t%.9g\t%.9g\t%.9g\n", point->x + shift, point->y,
                               chart->y.log ? fmax(point->y - half, floor) : point->y - half,
                               point->y + half);
    }
    if (count) g_string_append(canvas->data, "\n\n");
    return count;
}

static void plot_line(le_canvas *canvas, guint block, guint style, guint count)
{
    const le_chart *const chart = canvas->chart;
    /* The thinner the line, the more of a jagged curve can be seen. */
    const bool jagged = count > JAGGED && !chart->smooth && !chart->diagonal;
    const guint every = count > MOST_MARKERS ? count / SPARSE_MARKERS : 1;
    const guint first = every > 1 ? (block * 2 + 1) * every / (2 * chart->lines->len) : 0;
    if (chart->smooth && count > 2) {
        /* Before the axes, since a table's numbers would be rounded as their ticks are. */
        g_autofree char *table =
            g_strdup_printf("set samples 400; set table $smooth%u\n"
                            "plot data index %u using 1:2 smooth bezier; unset table\n",
                            block, block);
        g_string_prepend(canvas->commands, table);
        le_canvas_plot(canvas, "$smooth%u with lines linestyle %u", block, style);
        le_canvas_plot(canvas, "$smooth%u every 60::%u with points linestyle %u", block,
                       (block * 2 + 1) * 30 / chart->lines->len, style);
        return;
    }
    le_canvas_plot(canvas, "data index %u using 1:2 with lines linestyle %u%s", block, style,
                   jagged ? " linewidth 0.5" : "");
    le_canvas_plot(canvas, "data index %u every %u::%u using 1:2 with points linestyle %u", block,
                   every, first, style);
}

/* A bar's marker stands in its middle, clear of the whisker, and only where a legend needs it. */
static void plot_whiskers(le_canvas *canvas, guint block, guint style, double floor)
{
    const le_chart *const chart = canvas->chart;
    const bool lying = chart->kind == LE_BARS;
    le_canvas_plot(canvas, "data index %u using %s with vectors arrowstyle 1", block,
                   lying ? "3:1:($4>$3 ? $4-$3 : NaN):(0)" : "1:3:(0):($4>$3 ? $4-$3 : NaN)");
    if (has_bars(chart) && !chart->legend) return;
    g_autofree char *y = has_bars(chart) ? g_strdup_printf("(($2+%g)/2)", floor) : g_strdup("2");
    le_canvas_plot(canvas, "data index %u using %s:%s with points linestyle %u", block,
                   lying ? y : "1", lying ? "1" : y, style);
}

static void plot_bars(le_canvas *canvas, guint block, guint style, double floor)
{
    const double half = bar_width(canvas->chart) / 2;
    g_autofree char *columns =
        canvas->chart->kind == LE_BARS
            ? g_strdup_printf("2:1:(%g):2:($1-%g):($1+%g)", floor, half, half)
            : g_strdup_printf("1:2:($1-%g):($1+%g):(%g):2", half, half, floor);
    le_canvas_plot(
        canvas,
        "data index %u using %s with boxxyerror linecolor rgb '%s' fillstyle solid 0.4 noborder",
        block, columns, le_style_colour(style));
}

/* Bands and bars first, so that none hides another's line. */
static void plot_all(le_canvas *canvas, double floor)
{
    const le_chart *const chart = canvas->chart;
    g_autofree guint *counts = g_new0(guint, chart->lines->len + 1);
    if (chart->diagonal)
        le_canvas_plot(canvas, "x with lines linecolor rgb '#bbbbbb' linewidth 0.5");
    for (guint i = 0, block = 0; i<chart->lines->len; block += counts[i++]> 0) {
        const guint style = line_at(chart, i)->style;
        counts[i] = write_block(canvas, i, floor);
        if (counts[i] && has_bars(chart)) plot_bars(canvas, block, style, floor);
        if (counts[i] > 1 && chart->kind == LE_LINES && !chart->smooth)
            le_canvas_plot(canvas,
                           "data index %u using 1:3:4 with filledcurves linecolor rgb '%s' "
                           "fillstyle transparent solid %.2g noborder",
                           block, le_style_colour(style), fmin(0.15, 1.0 / chart->lines->len));
    }
    for (guint i = 0, block = 0; i<chart->lines->len; block += counts[i++]> 0) {
        const guint style = line_at(chart, i)->style + 1;
        if (counts[i] > 1 && chart->kind == LE_LINES)
            plot_line(canvas, block, style, counts[i]);
        else if (counts[i])
            plot_whiskers(canvas, block, style, floor);
    }
    if (canvas->plots->len == 0) le_canvas_plot(canvas, "NaN");
}

typedef struct {
    double width;
    guint lines;
} text_size;

static text_size set_categories(le_canvas *canvas, char name, double room)
{
    char *const *const categories = canvas->chart->x.categories;
    const double last = g_strv_length((char **)categories) - 0.4;
    le_canvas_say(canvas, "set %crange [%g:%g]", name, name == 'y' ? last : -0.6,
                  name == 'y' ? -0.6 : last);

    text_size size = {0, 1};
    for (guint i = 0; categories[i]; i++) {
        g_autofree char *wrapped = le_wrap_points(categories[i], room);
        size = (text_size){fmax(size.width, le_text_points(wrapped)),
                           MAX(size.lines, le_text_lines(wrapped))};
        /* A label, since a tick's text is a format and hangs from its first line. */
        g_autofree char *place =
            name == 'y' ? g_strdup_printf("at graph 0, first %u right offset screen -4/W,%g/H", i,
                                          (le_text_lines(wrapped) - 1) * LE_LINE_HEIGHT / 2.0)
                        : g_strdup_printf("at first %u, graph 0 center offset screen 0,-8/H", i);
        le_canvas_text(canvas, "set label", wrapped, place);
    }
    le_canvas_say(canvas, "unset %ctics", name);
    return size;
}

static void set_titles(le_canvas *canvas, const char *across, const char *up, double ticks_height)
{
    g_autofree char *below =
        g_strdup_printf("at graph 0.5, screen %g/H center", canvas->bottom + 7);
    le_canvas_text(canvas, "set label", across, below);
    if (up) le_canvas_text(canvas, "set label", up, "at screen 7/W, graph 0.5 center rotate by 90");
    canvas->bottom += 17 + ticks_height;
}

static void lay_out_lying(le_canvas *canvas, const extent *all)
{
    const le_chart *const chart = canvas->chart;
    const text_size names = set_categories(canvas, 'y', canvas->width * 0.45);
    const le_scale scale =
        le_scale_across(&chart->y, all->least_y, all->most_y, canvas->width - names.width - 20);
    canvas->left = names.width + 8;
    canvas->right = le_canvas_axis(canvas, 'x', &chart->y, scale) / 2 + 3;
    le_canvas_say(canvas, "set grid xtics back linestyle 999");
    set_titles(canvas, chart->y.title, NULL, LE_LINE_HEIGHT);
    const double row =
        fmax(names.lines * LE_LINE_HEIGHT + 3, chart->legend ? 8.0 * chart->lines->len : 0);
    canvas->height =
        canvas->top + canvas->bottom + fmax(50, row * g_strv_length(chart->x.categories));
    plot_all(canvas, scale.low);
}

static void lay_out_upright(le_canvas *canvas, const extent *all)
{
    const le_chart *const chart = canvas->chart;
    const le_scale scale = le_scale_fit(&chart->y, all->least_y, all->most_y, 7);
    canvas->left = 21 + le_canvas_axis(canvas, 'y', &chart->y, scale);
    canvas->right = 5;
    guint tick_lines = 1;
    if (chart->x.categories)
        tick_lines = set_categories(canvas, 'x',
                                    (canvas->width - canvas->left - canvas->right) /
                                        g_strv_length(chart->x.categories))
                         .lines;
    else
        canvas->right = 3 + le_canvas_axis(canvas, 'x', &chart->x,
                                           le_scale_across(&chart->x, all->least_x, all->most_x,
                                                           canvas->width - canvas->left - 10)) /
                                2;
    le_canvas_say(canvas, "set grid ytics back linestyle 999");
    set_titles(canvas, chart->x.title, chart->y.title, tick_lines * LE_LINE_HEIGHT);
    canvas->height = canvas->top + canvas->bottom + (chart->full_width ? 220 : 140);
    plot_all(canvas, scale.low);
}

void le_draw_plot(le_canvas *canvas)
{
    const extent all = extent_of(canvas->chart);
    canvas->top += 7;
    le_canvas_legend(canvas);
    (canvas->chart->kind == LE_BARS ? lay_out_lying : lay_out_upright)(canvas, &all);
}
