/* The generator of Symeonidis and Tiakas (FriendTNS, section 4.3). Each node has ten features,
 * uniform in [-1, 1], and similarity is their dot product. Again and again, a random node of least
 * degree links to a non-neighbour whose degree is below k: a random one with the given chance, else
 * the most similar.
 *
 * A node that is full or a neighbour stays so, hence each node walks down its ranking of the others
 * only once. It caches the next few; threads refill those caches ahead of the serial process. */
#include "core/generate/feature_tree.h"
#include "core/generate/generate.h"
#include "core/random.h"

enum { BATCH = 1024, NODES_PER_TASK = 16 };
enum { FEATURE_STREAM, ORDER_STREAM, LINK_STREAM };

typedef struct {
    le_match last; /* of the cached matches */
    uint32_t next, count;
    le_node nodes[LE_MATCHES];
} ranking;

typedef struct {
    const le_recipe *recipe;
    le_rows *rows;
    le_features *features;
    ranking *rankings;
    uint32_t *degrees;
    le_node *neighbors; /* k places for each node */
    bool *open;
    size_t open_count;

    le_pool tree_pool;
    const le_feature_tree *tree;
    size_t tree_size;
    le_node *listed; /* scratch */
} process;

static bool is_partner(const process *state, le_node u, le_node v)
{
    if (!state->open[v] || u == v) return false;
    const le_node *const neighbors = state->neighbors + (size_t)u * state->recipe->degree;
    unsigned linked = 0;
    for (uint32_t i = 0, degree = state->degrees[u]; i < degree; i++)
        linked |= neighbors[i] == v;
    return !linked;
}

static bool has_partner(const process *state, le_node u)
{
    if (state->open_count > (size_t)state->degrees[u] + 1) return true;
    size_t barred = 1;
    for (uint32_t i = 0; i < state->degrees[u]; i++)
        barred += state->open[state->neighbors[(size_t)u * state->recipe->degree + i]];
    return state->open_count > barred;
}

/* LE_NO_NODE if u has no partner. It changes only u's ranking. */
static le_node most_similar(const process *state, le_node u)
{
    ranking *const own = &state->rankings[u];
    for (;;) {
        for (; own->next < own->count; own->next++)
            if (is_partner(state, u, own->nodes[own->next])) return own->nodes[own->next];
        le_match matches[LE_MATCHES];
        own->next = 0;
        own->count = (uint32_t)le_feature_tree_search(state->tree, &state->features[u], own->last,
                                                      state->open, matches);
        if (own->count == 0) return LE_NO_NODE;
        own->last = matches[own->count - 1];
        for (uint32_t i = 0; i < own->count; i++)
            own->nodes[i] = le_matched_node(matches[i]);
    }
}

/* The random stream of the link that u is about to make. */
static uint64_t link_key(const process *state, le_node u)
{
    return le_random(le_random(le_random(state->recipe->seed, LINK_STREAM), u), state->degrees[u]);
}

static bool links_at_random(const process *state, le_node u)
{
    return le_random_unit(le_random(link_key(state, u), 0)) < state->recipe->randomness;
}

static le_node choose_partner(const process *state, le_node u)
{
    if (!links_at_random(state, u)) return most_similar(state, u);
    const uint64_t key = link_key(state, u);
    for (uint64_t draw = 1;; draw++) {
        const le_node v = (le_node)le_random_below(le_random(key, draw), state->recipe->nodes);
        if (is_partner(state, u, v)) return v;
    }
}

static void add_neighbor(process *state, le_node u, le_node v)
{
    state->neighbors[(size_t)u * state->recipe->degree + state->degrees[u]++] = v;
    state->open[u] = state->degrees[u] < state->recipe->degree;
    state->open_count -= !state->open[u];
}

/* Full nodes loosen the tree's bounds, so it is rebuilt without them now and then. */
static le_status refresh_tree(process *state, le_error *error)
{
    if (state->tree && 16 * state->open_count > 15 * state->tree_size) return LE_OK;
    state->tree_size = 0;
    for (le_node u = 0; u < state->recipe->nodes; u++)
        if (state->open[u]) state->listed[state->tree_size++] = u;
    le_pool_clear(&state->tree_pool);
    return le_feature_tree_build(&state->tree_pool, state->features, state->listed,
                                 state->tree_size, &state->tree, error);
}

/* Links those of the nodes that still have the degree. False if one finds no partner. */
static bool link_batch(process *state, const le_node *nodes, size_t count, uint32_t degree)
{
#pragma omp parallel for schedule(dynamic, NODES_PER_TASK) if (count == BATCH)
    for (size_t i = 0; i < count; i++)
        if (state->degrees[nodes[i]] == degree && !links_at_random(state, nodes[i]))
            most_similar(state, nodes[i]);
    for (const le_node *u = nodes; u < nodes + count; u++) {
        if (state->degrees[*u] != degree) continue;
        if (!has_partner(state, *u)) return false;
        const le_node v = choose_partner(state, *u);
        add_neighbor(state, *u, v);
        add_neighbor(state, v, *u);
        state->rows->source[state->rows->count] = *u;
        state->rows->target[state->rows->count++] = v;
    }
    return true;
}

static size_t shuffle_nodes_of(const process *state, uint32_t degree, le_node *nodes)
{
    const uint64_t key = le_random(le_random(state->recipe->seed, ORDER_STREAM), degree);
    size_t count = 0;
    for (le_node u = 0; u < state->recipe->nodes; u++) {
        if (state->degrees[u] != degree) continue;
        const size_t place = le_random_below(le_random(key, u), count + 1);
        nodes[count++] = nodes[place];
        nodes[place] = u;
    }
    return count;
}

static le_status run(process *state, le_node *turns, le_error *error)
{
    for (uint32_t degree = 0; degree < state->recipe->degree; degree++) {
        const size_t count = shuffle_nodes_of(state, degree, turns);
        for (size_t done = 0; done < count && state->open_count > 0; done += BATCH) {
            if (state->recipe->randomness < 1) LE_TRY(refresh_tree(state, error));
            if (!link_batch(state, turns + done, MIN(BATCH, count - done), degree)) return LE_OK;
        }
    }
    return LE_OK;
}

le_status le_generate_similar(const le_recipe *recipe, le_rows *rows, le_error *error)
{
    const le_node count = recipe->nodes;
    g_auto(le_pool) pool = {0};
    process state = {.recipe = recipe,
                     .rows = rows,
                     .features = le_new(&pool, le_features, count),
                     .rankings = le_new(&pool, ranking, count),
                     .degrees = le_new(&pool, uint32_t, count),
                     .neighbors = le_new(&pool, le_node, (size_t)count * recipe->degree),
                     .open = le_new(&pool, bool, count),
                     .open_count = count,
                     .listed = le_new(&pool, le_node, count)};
    le_node *const turns = le_new(&pool, le_node, count);
    if (pool.failed) return le_out_of_memory(error);
    const uint64_t key = le_random(recipe->seed, FEATURE_STREAM);
    for (le_node u = 0; u < count; u++) {
        for (uint64_t f = 0; f < LE_FEATURES; f++)
            state.features[u].value[f] =
                (float)(2 * le_random_unit(le_random(key, (uint64_t)u * LE_FEATURES + f)) - 1);
        state.rankings[u].last = UINT64_MAX;
        state.open[u] = true;
    }
    rows->count = 0;
    const le_status status = run(&state, turns, error);
    le_pool_clear(&state.tree_pool);
    return status;
}
