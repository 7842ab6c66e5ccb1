/* The drawing of a network, and the critical-difference diagram (Demšar, JMLR 7, 2006). */
#include "plots/canvas.h"
#include "plots/escape.h"

#include <math.h>

void le_draw_network(le_canvas *canvas)
{
    const le_drawing *const drawing = canvas->chart->drawing;
    const le_drawn_node *const nodes = drawing->nodes;
    double left = INFINITY, right = -INFINITY, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < drawing->node_count; i++) {
        left = fmin(left, nodes[i].x);
        right = fmax(right, nodes[i].x);
        low = fmin(low, nodes[i].y);
        high = fmax(high, nodes[i].y);
    }
    g_string_append(canvas->data, "# links: x\ty\tdx\tdy\n");
    for (size_t i = 0; i < drawing->link_count; i++) {
        const le_drawn_node from = nodes[drawing->links[i].from], to = nodes[drawing->links[i].to];
        g_string_append_printf(canvas->data, "%g\t%g\t%g\t%g\n", from.x, from.y, to.x - from.x,
                               to.y - from.y);
    }
    const double span = fmax(fmax(right - left, high - low), 1e-9);
    g_string_append(canvas->data, "\n\n# nodes: x\ty\tradius\tcolour\n");
    for (size_t i = drawing->node_count; i-- > 0;)
        g_string_append_printf(
            canvas->data, "%g\t%g\t%g\t%d\n", nodes[i].x, nodes[i].y,
            span * (0.005 + 0.017 * sqrt(nodes[i].degree / fmax(nodes[0].degree, 1))),
            nodes[i].hops == 0   ? 0xD55E00
            : nodes[i].hops == 1 ? 0x0072B2
                                 : 0xA6D4F0);
    const double reach = 0.53 * span, x = (left + right) / 2, y = (low + high) / 2;
    le_canvas_say(canvas, "unset border; unset tics; set xrange [%g:%g]; set yrange [%g:%g]",
                  x - reach, x + reach, y - reach, y + reach);
    le_canvas_plot(
        canvas,
        "data index 0 using 1:2:3:4 with vectors nohead linecolor rgb '#aaaaaa' linewidth 0.25");
    le_canvas_plot(canvas, "data index 1 using 1:2:3:4 with circles linecolor rgb variable "
                           "linewidth 0.25 fillstyle solid 1 border linecolor rgb '#333333'");
    canvas->height = canvas->top + canvas->width;
}

static double rank_of(const le_chart *chart, guint place)
{
    return le_line_rank(chart->lines->pdata[place]);
}

/* A row per predictor, best first, so that any number of them fits. The cliques lie above. */
void le_draw_ranks(le_canvas *canvas)
{
    const le_chart *const chart = canvas->chart;
    const double clique_height = 5;
    double depth = clique_height * (chart->cliques->len + 1);
    for (guint i = 0; i < chart->lines->len; i++) {
        const le_line *const line = chart->lines->pdata[i];
        g_autofree char *name = le_wrap_points(line->label, canvas->width * 0.45);
        const double height = le_text_lines(name) * LE_LINE_HEIGHT + 2, middle = depth + height / 2;
        g_autofree char *place =
            g_strdup_printf("at graph 0, first %g right offset screen -4/W,0", depth + 6);
        le_canvas_text(canvas, "set label", name, place);
        canvas->left = fmax(canvas->left, le_text_points(name) + 8);
        depth += height;

        g_autofree char *label = le_printable(line->label);
        g_string_append_printf(canvas->data, "# %s\n%.9g\t%g\n\n\n", label, rank_of(chart, i),
                               middle);
        le_canvas_say(canvas,
                      "set arrow from graph 0, first %g to %g,%g nohead linecolor rgb '#999999' "
                      "linewidth 0.4",
                      middle, rank_of(chart, i), middle);
        le_canvas_say(canvas,
                      "set arrow from %g,0 to %g,%g nohead linecolor rgb '#999999' linewidth 0.4",
                      rank_of(chart, i), rank_of(chart, i), middle);
        le_canvas_say(canvas, "set label '%.2f' at screen 1-3/W, first %g right", rank_of(chart, i),
                      middle);
        le_canvas_plot(canvas, "data index %u using 1:2 with points linestyle %u", i,
                       line->style + 1);
    }
    const double overhang = (chart->x.high - chart->x.low) / 80;
    for (guint i = 0; i < chart->cliques->len; i++) {
        const le_clique clique = g_array_index(chart->cliques, le_clique, i);
        le_canvas_say(
            canvas,
            "set arrow from %g,%g to %g,%g nohead front linecolor rgb 'black' linewidth 2.2",
            rank_of(chart, clique.first) - overhang, clique_height * (i + 1),
            rank_of(chart, clique.last) + overhang, clique_height * (i + 1));
    }
    const le_scale scale = le_scale_fit(&chart->x, 1, 1, 9);
    le_canvas_say(canvas, "set border 4; unset xtics; unset ytics; set yrange [%g:0]", depth);
    le_canvas_say(canvas,
                  "set xrange [%g:%g]; set x2range [%g:%g]; set x2tics 1,%g nomirror out scale 0.5 "
                  "offset 0,-0.4",
                  scale.low - 3 * overhang, scale.high + overhang, scale.low - 3 * overhang,
                  scale.high + overhang, scale.step);
    g_autofree char *above = g_strdup_printf("at graph 0.5, screen 1-%g/H center", canvas->top + 7);
    le_canvas_text(canvas, "set label", chart->x.title, above);
    canvas->top += 26;
    canvas->right = 28;
    canvas->bottom = 3;
    canvas->height = canvas->top + depth + canvas->bottom;
}
