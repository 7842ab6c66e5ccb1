/* Text, styles, scales and the legend; and the script that holds them. */
#include "plots/canvas.h"

#include "plots/escape.h"

#include <math.h>
#include <string.h>

static const double COLUMN_WIDTH = 240, FULL_WIDTH = 504; /* 85 and 178 mm */
static const double SAMPLE = 22, LEGEND_GAP = 8, EDGE = 3;

void le_canvas_say(le_canvas *canvas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(canvas->commands, format, arguments);
    va_end(arguments);
    g_string_append_c(canvas->commands, '\n');
}

void le_canvas_plot(le_canvas *canvas, const char *format, ...)
{
    if (canvas->plots->len) g_string_append(canvas->plots, ", \\\n    ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(canvas->plots, format, arguments);
    va_end(arguments);
}

void le_canvas_text(le_canvas *canvas, const char *before, const char *text, const char *after)
{
    g_string_append_printf(canvas->commands, "%s ", before);
    le_escape_gnuplot(canvas->commands, text);
    le_canvas_say(canvas, " noenhanced %s", after);
}

/* In ems, for Helvetica and its likes. */
static double letter_width(gunichar c)
{
    if (c >= 128) return g_unichar_iswide(c) ? 1.05 : 0.7;
    if (strchr("ijl'|", (int)c)) return 0.25;
    if (strchr(" ftrI.,:;-()[]/!`\"", (int)c)) return 0.34;
    if (strchr("mwMW@%", (int)c)) return 0.95;
    return g_ascii_isupper(c) || c == '&' ? 0.74 : 0.58;
}

double le_text_points(const char *text)
{
    double longest = 0, line = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        line = *text == '\n' ? 0 : line + LE_FONT_SIZE * letter_width(g_utf8_get_char(text));
        longest = fmax(longest, line);
    }
    return longest;
}

guint le_text_lines(const char *text)
{
    guint lines = 1;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

char *le_wrap_points(const char *text, double points)
{
    for (size_t width = (size_t)(points / 2) + 1;; width--) {
        char *const wrapped = le_wrap(text, width);
        if (width == 1 || le_text_points(wrapped) <= points) return wrapped;
        g_free(wrapped);
    }
}

const char *le_style_colour(guint style)
{
    /* Okabe and Ito's palette for colour-blind readers, without its faint yellow. */
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#222222"};
    return colours[style % G_N_ELEMENTS(colours)];
}

/* The three cycles have no common factor: dash and marker repeat together after 65 styles. */
void le_canvas_style(le_canvas *canvas, guint style)
{
    static const char *const dashes[] = {"solid", "(6,3)", "(1,2.5)", "(7,2.5,1,2.5)", "(3,3)"};
    static const int markers[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2, 1, 3};
    le_canvas_say(canvas,
                  "set style line %u linecolor rgb '%s' linewidth 1 dashtype %s pointtype %d",
                  style + 1, le_style_colour(style), dashes[style % G_N_ELEMENTS(dashes)],
                  markers[style % G_N_ELEMENTS(markers)]);
}

static void legend_entry(le_canvas *canvas, const le_line *line, const char *label, double x,
                         double y)
{
    const le_chart_kind kind = canvas->chart->kind;
    if (kind == LE_LINES)
        le_canvas_say(canvas,
                      "set arrow from screen %g/W,%g/H to screen %g/W,%g/H nohead linestyle %u", x,
                      y, x + SAMPLE - 3, y, line->style + 1);
    if (kind == LE_BARS || kind == LE_COLUMNS)
        le_canvas_say(canvas,
                      "set object rectangle from screen %g/W,%g/H to screen %g/W,%g/H noclip "
                      "fillcolor rgb '%s' fillstyle solid 0.4 noborder",
                      x, y - 3.5, x + SAMPLE - 3, y + 3.5, le_style_colour(line->style));
    le_canvas_say(canvas, "set label '' at screen %g/W,%g/H point linestyle %u front",
                  x + (SAMPLE - 3) / 2, y, line->style + 1);
    g_autofree char *place = g_strdup_printf("at screen %g/W,%g/H left", x + SAMPLE, y);
    le_canvas_text(canvas, "set label", label, place);
}

void le_canvas_legend(le_canvas *canvas)
{
    const GPtrArray *const lines = canvas->chart->lines;
    if (!canvas->chart->legend) return;
    const double room = canvas->width - 2 * EDGE + LEGEND_GAP;
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    double column = 0;
    for (guint i = 0; i < lines->len; i++) {
        g_ptr_array_add(labels, le_wrap_points(((le_line *)lines->pdata[i])->label,
                                               room - SAMPLE - LEGEND_GAP));
        column = fmax(column, SAMPLE + le_text_points(labels->pdata[i]) + LEGEND_GAP);
    }
    const guint most = MAX(1, (guint)(room / column)),
                rows = MAX(1, (lines->len + most - 1) / most);
    const guint columns = (lines->len + rows - 1) / rows;
    const double left = (canvas->width - columns * column + LEGEND_GAP) / 2;
    canvas->bottom += EDGE;
    for (guint row = rows; row-- > 0;) {
        guint height = 1;
        for (guint i = row; i < lines->len; i += rows)
            height = MAX(height, le_text_lines(labels->pdata[i]));
        canvas->bottom += height * LE_LINE_HEIGHT;
        for (guint i = row, place = 0; i < lines->len; i += rows, place++)
            legend_entry(canvas, lines->pdata[i], labels->pdata[i], left + place * column,
                         canvas->bottom - LE_LINE_HEIGHT / 2.0);
    }
}

static le_scale fit_log(const le_axis *axis, double least, double most, double ticks)
{
    le_scale scale = {
        isnan(axis->low) ? pow(10, floor(log10(least))) : axis->low,
        isnan(axis->high) ? fmax(most * 1.2, pow(10, floor(log10(least)) + 1)) : axis->high, 10};
    if (scale.high <= scale.low) scale.high = 10 * scale.low;
    scale.step = pow(10, ceil(log10(scale.high / scale.low) / (ticks + 1)));
    return scale;
}

le_scale le_scale_fit(const le_axis *axis, double least, double most, double ticks)
{
    if (least > most) least = most = 1; /* nothing lies in the range */
    if (axis->log) return fit_log(axis, least, most, ticks);
    if (!isnan(axis->low)) least = axis->low;
    if (!isnan(axis->high)) most = axis->high;
    if (most - least <= 1e-9 * fabs(most)) {
        const double room = most == 0 ? 1 : fabs(most) / 10;
        most = isnan(axis->high) ? fmax(least, most) + room : most;
        least = isnan(axis->low) && least != 0 ? fmin(least, most) - room : least;
    }
    const double rough = (most - least) / ticks, decade = pow(10, floor(log10(rough)));
    double step = decade * (rough > 5 * decade   ? 10
                            : rough > 2 * decade ? 5
                            : rough > decade     ? 2
                                                 : 1);
    if (axis->whole) step = fmax(step, 1);
    return (le_scale){isnan(axis->low) ? floor(least / step + 1e-9) * step : least,
                      isnan(axis->high) ? ceil(most / step - 1e-9) * step : most, step};
}

static int tick_decimals(le_scale scale)
{
    return (int)fmax(0, -floor(log10(scale.step) + 1e-9));
}

static double tick_width(const le_axis *axis, le_scale scale)
{
    g_autofree char *widest = g_strdup_printf("%.*f", tick_decimals(scale), scale.high);
    return axis->log ? le_text_points("10000") : le_text_points(widest) + (scale.low < 0 ? 3 : 0);
}

le_scale le_scale_across(const le_axis *axis, double least, double most, double length)
{
    for (int ticks = (int)fmin(10, length / 22);; ticks--) {
        const le_scale scale = le_scale_fit(axis, least, most, MAX(ticks, 1));
        const double steps = axis->log ? log(scale.high / scale.low) / log(scale.step)
                                       : (scale.high - scale.low) / scale.step;
        if (ticks <= 1 || length / steps >= tick_width(axis, scale) + 6) return scale;
    }
}

double le_canvas_axis(le_canvas *canvas, char name, const le_axis *axis, le_scale scale)
{
    const bool plain = scale.low >= 1e-3 && scale.high < 1e5;
    g_autofree char *format = axis->log ? g_strdup(plain ? "%g" : "10^{%L}")
                                        : g_strdup_printf("%%.%df", tick_decimals(scale));
    if (axis->log) le_canvas_say(canvas, "set logscale %c", name);
    le_canvas_say(canvas, "set %crange [%.12g:%.12g]", name, scale.low, scale.high);
    le_canvas_say(canvas, "set %ctics %g format '%s' offset %s", name, scale.step, format,
                  name == 'x' ? "0,0.35" : "0.5,0");
    return tick_width(axis, scale);
}

static void add_title(le_canvas *canvas)
{
    if (!canvas->chart->title) return;
    g_autofree char *title = le_wrap_points(canvas->chart->title, canvas->width - 2 * EDGE);
    le_canvas_text(canvas, "set label", title, "at screen 0.5,1-7/H center");
    canvas->top += le_text_lines(title) * LE_LINE_HEIGHT + 2;
}

void le_chart_script(const le_chart *chart, GString *script, GString *data)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    g_autoptr(GString) plots = g_string_new(NULL);

    le_canvas canvas = {.chart = chart,
                        .width = chart->full_width ? FULL_WIDTH : COLUMN_WIDTH,
                        .commands = commands,
                        .data = data,
                        .plots = plots};
    add_title(&canvas);
    for (guint i = 0; i < chart->lines->len; i++)
        le_canvas_style(&canvas, ((le_line *)chart->lines->pdata[i])->style);
    (chart->kind == LE_NETWORK ? le_draw_network
     : chart->kind == LE_RANKS ? le_draw_ranks
                               : le_draw_plot)(&canvas);

    g_autofree char *page = g_strdup_printf(
        "W = %.1f; H = %.1f\nset lmargin at screen %g/W; set rmargin at screen 1-%g/W\n"
        "set bmargin at screen %g/H; set tmargin at screen 1-%g/H",
        canvas.width, ceil(canvas.height), canvas.left, canvas.right, canvas.bottom, canvas.top);
    le_fill_template(script, "figure.gp",
                     (const char *[]){"name", chart->name, "page", page, "commands", commands->str,
                                      "plots", plots->str, NULL});
}
