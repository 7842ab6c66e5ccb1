#include "eval/batch.h"

#include <string.h>

typedef struct {
    le_node *rows;
    size_t count;
    bool *is_edited;
} edited_rows;

struct le_batch_editor {
    edited_rows out, in;
    bool entered;
};

static le_status copy_side(le_pool *pool, le_node node_count, const le_adjacency *source,
                           le_adjacency *copy, edited_rows *edits, le_error *error)
{
    const size_t arcs = le_adjacency_extent(source, node_count);
    *copy =
        (le_adjacency){source->begin, le_new(pool, size_t, node_count), le_new(pool, le_node, arcs),
                       source->values ? le_new(pool, double, arcs) : NULL};
    *edits = (edited_rows){le_new(pool, le_node, node_count), 0, le_new(pool, bool, node_count)};
    if (pool->failed) return le_out_of_memory(error);
    memcpy(copy->end, source->end, node_count * sizeof *copy->end);
    memcpy(copy->nodes, source->nodes, arcs * sizeof *copy->nodes);
    if (copy->values) memcpy(copy->values, source->values, arcs * sizeof *copy->values);
    return LE_OK;
}

le_status le_batches_prepare(le_split *split, le_error *error)
{
    le_pool *const pool = &split->pool;
    const le_graph *const whole = &split->whole;
    le_graph *const train = &split->train;
    *train = *whole;
    train->degree = le_new(pool, uint32_t, whole->node_count);
    split->editor = le_new(pool, struct le_batch_editor, 1);
    if (pool->failed) return le_out_of_memory(error);
    LE_TRY(
        copy_side(pool, whole->node_count, &whole->out, &train->out, &split->editor->out, error));
    train->in = train->out;
    if (!whole->directed) return LE_OK;
    return copy_side(pool, whole->node_count, &whole->in, &train->in, &split->editor->in, error);
}

static void restore_rows(const le_adjacency *whole, const le_adjacency *train, edited_rows *edits)
{
    for (size_t i = 0; i < edits->count; i++) {
        const le_node u = edits->rows[i];
        const size_t begin = whole->begin[u], size = le_arc_count(whole, u);
        memcpy(train->nodes + begin, whole->nodes + begin, size * sizeof *train->nodes);
        if (train->values)
            memcpy(train->values + begin, whole->values + begin, size * sizeof *train->values);
        train->end[u] = whole->end[u];
        edits->is_edited[u] = false;
    }
    edits->count = 0;
}

/* Returns whether the arc was there to be struck out. */
static bool strike_arc(const le_adjacency *whole, const le_adjacency *train, edited_rows *edits,
                       le_node u, le_node v)
{
    const size_t arc = le_find_arc(whole, u, v);
    if (arc == LE_NO_ARC || train->nodes[arc] == LE_NO_NODE) return false;
    train->nodes[arc] = LE_NO_NODE;
    if (!edits->is_edited[u]) edits->rows[edits->count++] = u;
    edits->is_edited[u] = true;
    return true;
}

static void strike_link(le_split *split, le_node u, le_node v)
{
    const le_graph *const whole = &split->whole;
    le_graph *const train = &split->train;
    struct le_batch_editor *const editor = split->editor;
    if (!strike_arc(&whole->out, &train->out, &editor->out, u, v)) return;
    strike_arc(&whole->in, &train->in, whole->directed ? &editor->in : &editor->out, v, u);
    train->link_count--;
    const size_t reverse = le_find_arc(&whole->out, v, u);
    if (reverse != LE_NO_ARC && train->out.nodes[reverse] != LE_NO_NODE) return;
    train->degree[u]--;
    train->degree[v]--;
}

static void close_gaps(const le_adjacency *train, const edited_rows *edits)
{
    for (size_t i = 0; i < edits->count; i++) {
        const le_node u = edits->rows[i];
        size_t place = train->begin[u];
        for (size_t arc = place, end = train->end[u]; arc < end; arc++) {
            const le_node v = train->nodes[arc];
            train->nodes[place] = v;
            if (train->values) train->values[place] = train->values[arc];
            place += v != LE_NO_NODE;
        }
        train->end[u] = place;
    }
}

void le_split_enter(le_split *split, uint32_t fold)
{
    struct le_batch_editor *const editor = split->editor;
    if (!editor || (editor->entered && split->fold == fold)) return;
    const le_graph *const whole = &split->whole;
    le_graph *const train = &split->train;
    editor->entered = true;
    split->fold = fold;
    restore_rows(&whole->out, &train->out, &editor->out);
    restore_rows(&whole->in, &train->in, &editor->in);
    memcpy(train->degree, whole->degree, whole->node_count * sizeof *train->degree);
    train->link_count = whole->link_count;

    for (le_node u = 0; u < whole->node_count; u++) {
        if (split->fold_of[u] != fold) continue;
        for (size_t arc = split->probe.begin[u]; arc < split->probe.end[u]; arc++) {
            strike_link(split, u, split->probe.nodes[arc]);
            if (split->paired && whole->directed) strike_link(split, split->probe.nodes[arc], u);
        }
    }
    close_gaps(&train->out, &editor->out);
    close_gaps(&train->in, &editor->in);
}
