/* The sample grows as a tree: some of the centre's neighbours, then some of theirs. The same share
 * of each node's neighbours is taken where room allows, and every link within the sample is drawn,
 * so a dense graph still looks denser than a sparse one. The layout is Kamada and Kawai's. */
#include "core/drawing.h"

#include "core/input/igraph_guard.h"
#include "core/random.h"

#include <math.h>

enum { FIRST_RING = 60, MAX_DRAWN = 240, MAX_DRAWN_LINKS = 1500, ROUNDS_PER_NODE = 50 };

typedef struct {
    const le_graph *graph;
    uint64_t seed;
    le_node nodes[MAX_DRAWN];
    le_drawing *drawing;
} sketch;

static bool are_linked(const le_graph *graph, le_node u, le_node v)
{
    return le_find_arc(&graph->out, u, v) != LE_NO_ARC;
}

/* Adds the node with its links, unless it is there already or the page is full. */
static void add_node(sketch *state, le_node node, uint32_t hops)
{
    le_drawing *const drawing = state->drawing;
    const uint32_t point = (uint32_t)drawing->node_count;
    if (point == MAX_DRAWN || drawing->link_count >= MAX_DRAWN_LINKS) return;
    for (uint32_t i = 0; i < point; i++)
        if (state->nodes[i] == node) return;
    for (uint32_t i = 0; i < point; i++)
        if (are_linked(state->graph, node, state->nodes[i]))
            drawing->links[drawing->link_count++] = (le_drawn_link){i, point};
    state->nodes[point] = node;
    drawing->nodes[drawing->node_count++] =
        (le_drawn_node){.degree = state->graph->degree[node], .hops = hops};
}

/* Knuth's selection sampling: each neighbour is taken with the same chance. */
static void add_neighbors(sketch *state, le_node node, uint32_t wanted)
{
    const le_node *const neighbors = le_neighbors(&state->graph->out, node);
    const uint32_t count = state->graph->degree[node];
    const uint64_t key = le_random(state->seed, node);
    for (uint32_t i = 0; i < count && wanted > 0; i++) {
        if (le_random_below(le_random(key, i), count - i) >= wanted) continue;
        wanted--;
        add_node(state, neighbors[i],
                 are_linked(state->graph, state->nodes[0], neighbors[i]) ? 1 : 2);
    }
}

static void sample(sketch *state)
{
    const uint32_t *const degree = state->graph->degree;
    le_node centre = 0;
    for (le_node u = 1; u < state->graph->node_count; u++)
        if (degree[u] > degree[centre]) centre = u;
    add_node(state, centre, 0);
    add_neighbors(state, centre, FIRST_RING);
    const size_t ring_end = state->drawing->node_count;
    double arcs = 0;
    for (size_t i = 1; i < ring_end; i++)
        arcs += degree[state->nodes[i]];
    for (size_t i = 1; i < ring_end; i++) {
        const double share = (double)(MAX_DRAWN - ring_end) / arcs;
        add_neighbors(state, state->nodes[i], (uint32_t)lround(share * degree[state->nodes[i]]));
    }
}

static le_status place_nodes(const igraph_t *graph, const sketch *state, le_error *error)
{
    le_drawing *const drawing = state->drawing;
    const igraph_integer_t count = igraph_vcount(graph);
    igraph_matrix_t places;
    LE_TRY(le_igraph_check(igraph_matrix_init(&places, count, 2), error));
    /* Given a start, the layout draws no random number of its own. */
    for (igraph_integer_t i = 0; i < count; i++) {
        const double angle = 2 * G_PI * le_random_unit(le_random(~state->seed, (uint64_t)i));
        const double radius = drawing->nodes[i].hops * sqrt((double)count) / 4;
        MATRIX(places, i, 0) = radius * cos(angle);
        MATRIX(places, i, 1) = radius * sin(angle);
    }
    const igraph_error_t code =
        igraph_layout_kamada_kawai(graph, &places, true, ROUNDS_PER_NODE * count, 0, (double)count,
                                   NULL, NULL, NULL, NULL, NULL);
    for (igraph_integer_t i = 0; i < count; i++) {
        drawing->nodes[i].x = MATRIX(places, i, 0) - MATRIX(places, 0, 0);
        drawing->nodes[i].y = MATRIX(places, i, 1) - MATRIX(places, 0, 1);
    }
    igraph_matrix_destroy(&places);
    return le_igraph_check(code, error);
}

static le_status lay_out(void *context, le_error *error)
{
    const sketch *const state = context;
    const le_drawing *const drawing = state->drawing;
    igraph_integer_t ends[2 * (MAX_DRAWN_LINKS + MAX_DRAWN)];
    for (size_t i = 0; i < drawing->link_count; i++) {
        ends[2 * i] = drawing->links[i].from;
        ends[2 * i + 1] = drawing->links[i].to;
    }
    igraph_vector_int_t links = {0};
    igraph_vector_int_view(&links, ends, 2 * (igraph_integer_t)drawing->link_count);
    igraph_t graph;
    LE_TRY(le_igraph_check(
        igraph_create(&graph, &links, (igraph_integer_t)drawing->node_count, IGRAPH_UNDIRECTED),
        error));
    const le_status status = place_nodes(&graph, state, error);
    igraph_destroy(&graph);
    return status;
}

le_status le_graph_draw(le_pool *pool, const le_graph *graph, uint64_t seed, le_drawing *drawing,
                        le_error *error)
{
    *drawing = (le_drawing){.nodes = le_new(pool, le_drawn_node, MAX_DRAWN),
                            .links = le_new(pool, le_drawn_link, MAX_DRAWN_LINKS + MAX_DRAWN)};
    if (pool->failed) return le_out_of_memory(error);
    if (graph->node_count == 0) return LE_OK;
    g_auto(le_pool) scratch = {0};
    le_graph undirected;
    LE_TRY(le_graph_undirected(&scratch, graph, &undirected, error));
    sketch state = {.graph = &undirected, .seed = seed, .drawing = drawing};
    sample(&state);
    return le_with_igraph(lay_out, &state, error);
}
