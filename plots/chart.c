/* Making and freeing charts. */
#include "plots/chart.h"

#include <math.h>

static void free_line(void *data)
{
    le_line *const line = data;
    g_free(line->key);
    g_free(line->label);
    g_array_unref(line->points);
    g_free(line);
}

le_chart *le_chart_new(le_chart_kind kind, const char *name)
{
    const le_chart chart = {.kind = kind,
                            .name = g_strdup(name),
                            .x = {.low = NAN, .high = NAN},
                            .y = {.low = NAN, .high = NAN},
                            .lines = g_ptr_array_new_with_free_func(free_line),
                            .cliques = g_array_new(false, false, sizeof(le_clique))};
    return g_memdup2(&chart, sizeof chart);
}

void le_chart_free(le_chart *chart)
{
    g_free(chart->name);
    g_free(chart->title);
    g_free(chart->caption);
    g_free(chart->x.title);
    g_free(chart->y.title);
    g_strfreev(chart->x.categories);
    g_ptr_array_unref(chart->lines);
    g_array_unref(chart->cliques);
    g_free(chart);
}

void le_chart_warn(le_chart *chart, const char *warning)
{
    g_autofree char *title = chart->title;
    chart->title = g_strdup_printf("%s%s(%s)", title ? title : "", title ? " " : "", warning);
}

le_line *le_chart_line(le_chart *chart, const char *key, const char *label, guint style)
{
    for (guint i = 0; i < chart->lines->len; i++)
        if (g_str_equal(((le_line *)chart->lines->pdata[i])->key, key))
            return chart->lines->pdata[i];
    const le_line line = {g_strdup(key), g_strdup(label), style,
                          g_array_new(false, false, sizeof(le_point))};
    g_ptr_array_add(chart->lines, g_memdup2(&line, sizeof line));
    return chart->lines->pdata[chart->lines->len - 1];
}
