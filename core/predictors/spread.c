#include "core/predictors/spread.h"

enum { MOST_NAMED = 20 };

typedef struct {
    le_node node;
    double weight;
} middle;

static int compare_middles(const void *first, const void *second)
{
    const middle *const a = first, *const b = second;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return a->node < b->node ? -1 : 1;
}

void le_explain_middles(const le_model *model, le_node user, le_node node, const double *weights,
                        GString *text)
{
    const le_graph *const graph = model->training.graph;
    g_autoptr(GArray) middles = g_array_new(false, false, sizeof(middle));
    for (uint32_t i = 0; i < le_arc_count(&graph->out, user); i++) {
        const middle found = {le_neighbors(&graph->out, user)[i], weights ? weights[i] : 0};
        if (le_find_arc(&graph->in, node, found.node) != LE_NO_ARC)
            g_array_append_val(middles, found);
    }
    g_array_sort(middles, compare_middles);
    g_string_append(text, middles->len > 0 ? "via " : "no common friend");
    for (guint i = 0; i < MIN(middles->len, MOST_NAMED); i++) {
        const middle *const found = &g_array_index(middles, middle, i);
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               model->training.names->text[found->node]);
        if (weights) g_string_append_printf(text, " (%.3g)", found->weight);
    }
    if (middles->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more", middles->len - MOST_NAMED);
}
