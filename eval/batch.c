#include "eval/batch.h"

#include <string.h>
#include <wchar.h>

typedef struct {
    le_node *rows;
    size_t count;
    bool *is_edited;
} edited_rows;

/* Where a link stands in the out-links and in the in-links; LE_NO_ARC if there is no such link. */
typedef struct {
    size_t out, in;
} link_places;

/* A probe link. Every fold is entered several times, so the searches are done once. */
typedef struct {
    le_node from, to;
    link_places forth, back;
} hidden_link;

struct le_batch_editor {
    hidden_link *links; /* fold by fold */
    size_t *fold_end;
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
    *edits = (edited_rows){le_new(pool, le_node, (size_t)node_count + 1), 0,
                           le_new(pool, bool, node_count)};
    if (pool->failed) return le_out_of_memory(error);
    memcpy(copy->end, source->end, node_count * sizeof *copy->end);
    memcpy(copy->nodes, source->nodes, arcs * sizeof *copy->nodes);
    if (copy->values) memcpy(copy->values, source->values, arcs * sizeof *copy->values);
    return LE_OK;
}

static link_places find_link(const le_graph *whole, le_node u, le_node v)
{
    const size_t out = le_find_arc(&whole->out, u, v);
    return (link_places){out, out == LE_NO_ARC ? LE_NO_ARC : le_find_arc(&whole->in, v, u)};
}

static le_status list_hidden_links(le_split *split, le_error *error)
{
    const le_adjacency *const probe = &split->probe;
    const le_graph *const whole = &split->whole;
    const size_t count = le_adjacency_extent(probe, whole->node_count);
    hidden_link *const links = split->editor->links = le_new(&split->pool, hidden_link, count);
    size_t *const next = split->editor->fold_end =
        le_new(&split->pool, size_t, split->fold_count + 1);
    if (split->pool.failed) return le_out_of_memory(error);
    for (le_node u = 0; u < whole->node_count; u++)
        next[split->fold_of[u] + 1] += le_arc_count(probe, u);
    for (uint32_t fold = 0; fold < split->fold_count; fold++)
        next[fold + 1] += next[fold];
    for (le_node u = 0; u < whole->node_count; u++)
        for (size_t arc = probe->begin[u]; arc < probe->end[u]; arc++)
            links[next[split->fold_of[u]]++] = (hidden_link){.from = u, .to = probe->nodes[arc]};
#pragma omp parallel for if (count > 4096)
    for (size_t i = 0; i < count; i++) {
        hidden_link *const link = &links[i];
        link->forth = find_link(whole, link->from, link->to);
        link->back = whole->directed ? find_link(whole, link->to, link->from)
                                     : (link_places){link->forth.in, link->forth.out};
    }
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
    LE_TRY(list_hidden_links(split, error));
    LE_TRY(
        copy_side(pool, whole->node_count, &whole->out, &train->out, &split->editor->out, error));
    train->in = train->out;
    if (!whole->directed) return LE_OK;
    return copy_side(pool, whole->node_count, &whole->in, &train->in, &split->editor->in, error);
}

static void restore_rows(const le_adjacency *whole, const le_adjacency *train, edited_rows *edits)
{
#pragma omp parallel for schedule(dynamic, 256) if (edits->count > 512)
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

static void strike_arc(const le_adjacency *train, edited_rows *edits, le_node row, size_t arc)
{
    train->nodes[arc] = LE_NO_NODE;
    edits->rows[edits->count] = row;
    edits->count += !edits->is_edited[row];
    edits->is_edited[row] = true;
}

static void strike_link(le_split *split, le_node u, le_node v, link_places link, size_t reverse)
{
    le_graph *const train = &split->train;
    struct le_batch_editor *const editor = split->editor;
    if (link.out == LE_NO_ARC || train->out.nodes[link.out] == LE_NO_NODE) return;
    strike_arc(&train->out, &editor->out, u, link.out);
    strike_arc(&train->in, train->directed ? &editor->in : &editor->out, v, link.in);
    train->link_count--;
    const bool were_last = reverse == LE_NO_ARC || train->out.nodes[reverse] == LE_NO_NODE;
    train->degree[u] -= were_last;
    train->degree[v] -= were_last;
}

static size_t next_gap(const le_node *nodes, size_t from, size_t end)
{
    _Static_assert(sizeof(wchar_t) == sizeof(le_node), "wmemchr() searches nodes");
    const wchar_t *const row = (const wchar_t *)nodes;
    const wchar_t *const gap = wmemchr(row + from, (wchar_t)LE_NO_NODE, end - from);
    return gap ? (size_t)(gap - row) : end;
}

static void close_gaps(const le_adjacency *train, const edited_rows *edits)
{
#pragma omp parallel for schedule(dynamic, 256) if (edits->count > 512)
    for (size_t i = 0; i < edits->count; i++) {
        const le_node u = edits->rows[i];
        const size_t end = train->end[u];
        size_t place = next_gap(train->nodes, train->begin[u], end);
        for (size_t arc = place + 1; arc < end;) {
            const size_t size = next_gap(train->nodes, arc, end) - arc;
            le_move_arcs(train, place, arc, size);
            place += size;
            arc += size + 1;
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

    for (size_t i = fold > 0 ? editor->fold_end[fold - 1] : 0; i < editor->fold_end[fold]; i++) {
        const hidden_link *const link = &editor->links[i];
        strike_link(split, link->from, link->to, link->forth, link->back.out);
        if (split->paired) strike_link(split, link->to, link->from, link->back, link->forth.out);
    }
    close_gaps(&train->out, &editor->out);
    close_gaps(&train->in, &editor->in);
}
