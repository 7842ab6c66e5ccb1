/* CH2-L3: the sum of sqrt(q(a) q(b)) over the paths u-a-b-v. C differs from pair to pair, so each
 * pair is scored by itself. With A the first inner nodes and B the second ones,
 *     i(a) = the paths through a + a's neighbours in A \ B,
 * and likewise for b. Each node keeps the links among its neighbours as a bit matrix, which makes
 * the last term a count of bits. For a top list, a cheap bound rules out most pairs. */
#include "core/predictors/ch2.h"
#include "core/simd.h"
#include "core/sort.h"

#include <math.h>

#define MOST_MATRIX_BYTES 8e9

enum { WORD = 64 };

typedef struct {
    le_graph graph;
    size_t *matrix_start;
    uint64_t *matrices;
    double *root, *inverse_root; /* of 0 to the highest degree + 1 */
    uint32_t highest_degree;
} tables;

/* The inner nodes at one end of a pair's paths, known by their place among the end's neighbours. */
typedef struct {
    uint32_t *places, count;
    uint32_t *paths; /* by place */
    bool *is_shared; /* by place: the node links to the other end too */
    uint64_t *only;  /* a bit by place: the node is inner at this end and not at the other */
    double *weights; /* by place: sqrt(q) */
} side;

typedef struct {
    uint32_t first, count; /* in `via`: the user's neighbours that link to the node */
    uint32_t place;        /* among the user's neighbours, from 1; else 0 */
} approach;

typedef struct {
    double walks, normalised;
} reach;

typedef struct {
    approach *approaches;
    uint32_t *via;
    le_node *second, *third; /* the nodes that walks of two and of three hops end at */
    size_t second_count;
    reach *reaches;
    le_key *bounds, *keys;
    le_node *chosen;
    side near, far;
} workspace;

static size_t words_for(size_t bits)
{
    return (bits + WORD - 1) / WORD;
}

static void fill_matrix(const tables *state, le_node v, uint32_t *places)
{
    const le_adjacency *const links = &state->graph.out;
    const le_node *const neighbors = le_neighbors(links, v);
    const uint32_t degree = state->graph.degree[v];
    if (degree < 2) return;
    for (uint32_t i = 0; i < degree; i++)
        places[neighbors[i]] = i + 1;
    uint64_t *row = state->matrices + state->matrix_start[v];
    for (uint32_t i = 0; i < degree; i++, row += words_for(degree))
        for (size_t arc = links->begin[neighbors[i]]; arc < links->end[neighbors[i]]; arc++) {
            const uint32_t place = places[links->nodes[arc]];
            if (place) row[(place - 1) / WORD] |= UINT64_C(1) << (place - 1) % WORD;
        }
    for (uint32_t i = 0; i < degree; i++)
        places[neighbors[i]] = 0;
}

static le_status fill_matrices(const tables *state, le_error *error)
{
    const le_node node_count = state->graph.node_count;
    bool failed = false;
#pragma omp parallel reduction(| : failed) if (node_count > 1024)
    {
        g_auto(le_pool) pool = {0};
        uint32_t *const places = le_new(&pool, uint32_t, node_count);
        failed = pool.failed;
#pragma omp for schedule(dynamic, 64)
        for (le_node v = 0; v < node_count; v++)
            if (places) fill_matrix(state, v, places);
    }
    return failed ? le_out_of_memory(error) : LE_OK;
}

static le_status fit(le_model *model, le_error *error)
{
    le_pool *const pool = &model->pool;
    const le_node node_count = model->training.graph->node_count;
    tables *const state = model->state = le_new(pool, tables, 1);
    size_t *const starts = le_new(pool, size_t, node_count);
    if (pool->failed) return le_out_of_memory(error);
    LE_TRY(le_graph_undirected(pool, model->training.graph, &state->graph, error));
    model->slack = LE_ROUNDING_SLACK;

    size_t words = 0;
    for (le_node v = 0; v < node_count; v++) {
        const uint32_t degree = state->graph.degree[v];
        starts[v] = words;
        words += degree * words_for(degree);
        state->highest_degree = MAX(state->highest_degree, degree);
    }
    if (8.0 * (double)words > MOST_MATRIX_BYTES)
        return le_fail(error,
                       "the graph's hubs would need %.0f GB, and the limit is %.0f; try l3 instead",
                       8e-9 * (double)words, 1e-9 * MOST_MATRIX_BYTES);
    const size_t roots = (size_t)state->highest_degree + 2;
    state->matrix_start = starts;
    state->matrices = le_new(pool, uint64_t, words);
    state->root = le_new(pool, double, roots);
    state->inverse_root = le_new(pool, double, roots);
    if (pool->failed) return le_out_of_memory(error);
    for (size_t i = 1; i < roots; i++) {
        state->root[i] = sqrt((double)i);
        state->inverse_root[i] = 1 / state->root[i];
    }
    return fill_matrices(state, error);
}

static side new_side(le_pool *pool, size_t degree)
{
    return (side){.places = le_new(pool, uint32_t, degree + 1),
                  .paths = le_new(pool, uint32_t, degree),
                  .is_shared = le_new(pool, bool, degree),
                  .only = le_new(pool, uint64_t, words_for(degree)),
                  .weights = le_new(pool, double, degree)};
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const tables *const state = model->state;
    const size_t room = (size_t)state->graph.node_count + 1;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    *scratch = (workspace){.approaches = le_new(pool, approach, room),
                           .via = le_new(pool, uint32_t, le_most_two_hop_walks(&state->graph)),
                           .second = le_new(pool, le_node, room),
                           .third = le_new(pool, le_node, room),
                           .reaches = le_new(pool, reach, room),
                           .bounds = le_new(pool, le_key, room),
                           .keys = le_new(pool, le_key, room),
                           .chosen = le_new(pool, le_node, room),
                           .near = new_side(pool, state->highest_degree),
                           .far = new_side(pool, state->highest_degree)};
    return scratch;
}

/* Groups the paths user-a-b by b. */
static void enter_user(const le_adjacency *links, le_node user, workspace *work)
{
    const le_node *const firsts = le_neighbors(links, user);
    const uint32_t degree = le_arc_count(links, user);
    size_t count = 0;
    for (uint32_t i = 0; i < degree; i++) {
        work->approaches[firsts[i]].place = i + 1;
        for (size_t arc = links->begin[firsts[i]]; arc < links->end[firsts[i]]; arc++) {
            work->second[count] = links->nodes[arc];
            count += work->approaches[links->nodes[arc]].count++ == 0;
        }
    }
    uint32_t end = 0;
    for (size_t i = 0; i < count; i++)
        work->approaches[work->second[i]].first = end += work->approaches[work->second[i]].count;
    for (uint32_t i = 0; i < degree; i++)
        for (size_t arc = links->begin[firsts[i]]; arc < links->end[firsts[i]]; arc++)
            work->via[--work->approaches[links->nodes[arc]].first] = i;
    work->approaches[user].count = 0;
    work->second_count = count;
}

static void leave_user(const le_adjacency *links, le_node user, workspace *work)
{
    for (size_t i = 0; i < work->second_count; i++)
        work->approaches[work->second[i]].count = 0;
    for (size_t arc = links->begin[user]; arc < links->end[user]; arc++)
        work->approaches[links->nodes[arc]].place = 0;
}

/* Finds the inner nodes at both ends, and the paths through each. */
LE_INLINE void count_paths(const le_node *seconds, uint32_t degree, uint32_t place_of_v,
                           workspace *work)
{
    const side near = work->near, far = work->far;
    uint32_t reached = 0, near_count = 0, far_count = 0;
    for (uint32_t j = 0; j < degree; j++) {
        far.places[reached] = j;
        /* If v is the user's neighbour, each b is approached through v itself. */
        reached += work->approaches[seconds[j]].count > (place_of_v != 0);
    }
    for (; far_count < reached; far_count++) {
        const uint32_t j = far.places[far_count];
        const approach b = work->approaches[seconds[j]];
        far.paths[j] = b.count - (place_of_v != 0);
        far.only[j / WORD] |= UINT64_C(1) << j % WORD;
        for (const uint32_t *a = work->via + b.first, *end = a + b.count; a < end; a++) {
            if (*a + 1 == place_of_v) continue;
            near.places[near_count] = *a;
            near_count += near.paths[*a]++ == 0;
        }
    }
    for (uint32_t i = 0; i < near_count; i++)
        near.only[near.places[i] / WORD] |= UINT64_C(1) << near.places[i] % WORD;
    work->near.count = near_count;
    work->far.count = far_count;
}

/* Deals with the neighbours of both ends. Only a node two hops away or less can have any. */
LE_INLINE void mark_shared(const le_node *seconds, uint32_t degree, uint32_t shared,
                           const workspace *work)
{
    const side near = work->near, far = work->far;
    for (uint32_t j = 0; j < degree && shared > 0; j++) {
        const uint32_t place = work->approaches[seconds[j]].place;
        if (!place) continue;
        shared--;
        const uint32_t i = place - 1;
        near.is_shared[i] = near.paths[i] > 0;
        far.is_shared[j] = far.paths[j] > 0;
        if (!near.paths[i] || !far.paths[j]) continue;
        near.only[i / WORD] &= ~(UINT64_C(1) << i % WORD);
        far.only[j / WORD] &= ~(UINT64_C(1) << j % WORD);
    }
}

/* Sets the weights of the inner nodes next to `end`, and clears the side's counts. */
LE_INLINE void weigh(const tables *state, le_node end, side inner)
{
    const le_node *const neighbors = le_neighbors(&state->graph.out, end);
    const size_t words = words_for(state->graph.degree[end]);
    const uint64_t *const matrix = state->matrices + state->matrix_start[end];
    for (uint32_t i = 0; i < inner.count; i++) {
        const uint32_t place = inner.places[i];
        uint32_t within = inner.paths[place];
        for (size_t word = 0; inner.count > 1 && word < words; word++)
            within +=
                (uint32_t)__builtin_popcountll(matrix[place * words + word] & inner.only[word]);
        const uint32_t degree = state->graph.degree[neighbors[place]];
        inner.weights[place] =
            state->root[1 + within] * state->inverse_root[degree - within - inner.is_shared[place]];
        inner.paths[place] = 0;
        inner.is_shared[place] = false;
    }
    for (uint32_t i = 0; i < inner.count; i++)
        inner.only[inner.places[i] / WORD] = 0;
}

LE_KERNEL static le_key score_pair(const tables *state, le_node user, le_node v, workspace *work)
{
    if (v == user) return 0;
    const le_node *const seconds = le_neighbors(&state->graph.out, v);
    const approach to_v = work->approaches[v];
    count_paths(seconds, state->graph.degree[v], to_v.place, work);
    if (work->far.count == 0) return 0;
    mark_shared(seconds, state->graph.degree[v], to_v.count, work);
    weigh(state, user, work->near);
    weigh(state, v, work->far);
    if (to_v.place) work->near.weights[to_v.place - 1] = 0;
    double total = 0;
    for (uint32_t i = 0; i < work->far.count; i++) {
        const approach b = work->approaches[seconds[work->far.places[i]]];
        double sum = 0;
        for (uint32_t j = 0; j < b.count; j++)
            sum += work->near.weights[work->via[b.first + j]];
        total += sum * work->far.weights[work->far.places[i]];
    }
    return le_key_of(total);
}

/* Lists the ends of three-hop walks with a bound on each one's score. With P walks, i(z) <= P and
 * so q(z) <= (1 + P) min(1, (P + 2) / deg z). */
static size_t bound_scores(const tables *state, le_node user, workspace *work)
{
    const le_graph *const graph = &state->graph;
    const le_node *const firsts = le_neighbors(&graph->out, user);
    reach *const reaches = work->reaches;
    size_t count = 0;
    for (size_t i = 0; i < work->second_count; i++) {
        const le_node node = work->second[i];
        const approach b = work->approaches[node];
        double normalised = 0;
        for (uint32_t j = 0; j < b.count; j++)
            normalised += state->inverse_root[graph->degree[firsts[work->via[b.first + j]]]];
        normalised *= state->inverse_root[graph->degree[node]];
        const le_node *const ends = le_neighbors(&graph->out, node);
        for (uint32_t j = 0, degree = b.count ? graph->degree[node] : 0; j < degree; j++) {
            work->third[count] = ends[j];
            count += reaches[ends[j]].walks == 0;
            reaches[ends[j]].walks += b.count;
            reaches[ends[j]].normalised += normalised;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const reach v = reaches[work->third[i]];
        const double bound = (1 + v.walks) * MIN(v.walks, (v.walks + 2) * v.normalised);
        work->bounds[i] = le_key_of(bound * (1 + 1e-9));
        reaches[work->third[i]] = (reach){0};
    }
    return count;
}

/* Offers those of the listed nodes whose bound lies in [low, high). */
static void offer_between(const tables *state, const le_query *query, size_t listed, le_key low,
                          le_key high, workspace *work, le_sink *sink)
{
    size_t count = 0;
    for (size_t i = 0; i < listed; i++) {
        work->chosen[count] = work->third[i];
        count += (work->bounds[i] >= low) & (work->bounds[i] < high);
    }
    for (size_t i = 0; i < count; i++)
        work->keys[i] = score_pair(state, query->user, work->chosen[i], work);
    le_sink_offer(sink, work->chosen, work->keys, count);
}

static void offer_candidates(const tables *state, const le_query *query, workspace *work,
                             le_sink *sink)
{
    const size_t listed = bound_scores(state, query->user, work);
    /* The most promising come first, to raise the floor. */
    const size_t promising = 8 * (size_t)query->top + query->known_count;
    le_key cut = 0;
    if (!query->whole_row && promising < listed) {
        memcpy(work->keys, work->bounds, listed * sizeof(le_key));
        cut = le_select_key(work->keys, listed, promising);
    }
    offer_between(state, query, listed, cut, INT64_MAX, work, sink);
    if (cut > 0) offer_between(state, query, listed, le_sink_floor(sink), cut, work, sink);
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error G_GNUC_UNUSED)
{
    const tables *const state = model->state;
    for (const le_query *query = queries; query < queries + count; query++) {
        enter_user(&state->graph.out, query->user, scratch);
        le_key *const slots = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            slots[i] = score_pair(state, query->user, query->targets[i], scratch);
        if (le_query_ranks(query)) offer_candidates(state, query, scratch, sink);
        le_sink_end(sink);
        leave_user(&state->graph.out, query->user, scratch);
    }
    return LE_OK;
}

static const le_family family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_ch2_l3 = {
    .name = "ch2-l3",
    .help = "Paths of three links, weighed by their inner nodes' links to each other over their "
            "links elsewhere.",
    .citation = LE_CH2_CITATION,
    .family = &family,
    .version = 1,
};
