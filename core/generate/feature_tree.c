/* A k-d tree with sixteen children to a branch, so that one pass of vector arithmetic scores a leaf
 * or bounds all children.
 *
 * A box's far corner is a poor bound once the longest vectors are gone, so their length R counts
 * too: for any m > 0, q.x <= m R^2 + sum over features of the largest (q - m x) x within the box.
 */
#include "core/generate/feature_tree.h"

#include "core/simd.h"

#include <math.h>
#include <string.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Half would be best for a ball; the cube's sides favour less. It affects only the speed. */
#define PULL 0.28F
/* How strongly the tree prefers to part long vectors from short ones. */
#define LENGTH_SCALE 4.0F

enum { AXES = LE_FEATURES + 1, FAN = 16, MAX_LEVELS = 8, FOUND_ROOM = 2 * LE_MATCHES + FAN };

/* The boxes of FAN siblings. A leaf's points are boxes with one side. Unused lanes are NaN. */
typedef struct {
    float feature[LE_FEATURES][FAN];
} side;

struct le_feature_tree {
    int levels;
    side *low[MAX_LEVELS], *high[MAX_LEVELS]; /* level 0 has the points */
    float *lengths[MAX_LEVELS];               /* the greatest in each box, squared */
    float longest;
    le_node *nodes;
};

typedef struct {
    float axes[AXES]; /* the features, and then the scaled length */
    le_node node;
} point;

static int widest_axis(const point *points, size_t count)
{
    float sums[AXES] = {0}, squares[AXES] = {0};
    const size_t step = 1 + count / 256;
    float taken = 0;
    for (size_t i = 0; i < count; i += step, taken++)
        for (int f = 0; f < AXES; f++) {
            sums[f] += points[i].axes[f];
            squares[f] += points[i].axes[f] * points[i].axes[f];
        }
    int widest = 0;
    for (int f = 0; f < AXES; f++) {
        squares[f] -= sums[f] * sums[f] / taken;
        if (squares[f] > squares[widest]) widest = f;
    }
    return widest;
}

/* Hoare's selection: puts the `place` least points first. */
static void partition(point *points, ptrdiff_t count, ptrdiff_t place, int f)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const float pivot = points[place].axes[f];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (points[i].axes[f] < pivot)
                i++;
            while (pivot < points[j].axes[f])
                j--;
            if (i > j) break;
            const point swapped = points[i];
            points[i++] = points[j];
            points[j--] = swapped;
        }
        if (j < place) low = i;
        if (place < i) high = j;
    }
}

/* Cuts at powers of two, so that each run of FAN, or of FAN runs, is a cell of the tree. */
static void arrange(point *points, size_t count)
{
    if (count <= FAN) return;
    const size_t half = (size_t)1 << (g_bit_storage(count - 1) - 1);
    partition(points, (ptrdiff_t)count, (ptrdiff_t)half, widest_axis(points, count));
    arrange(points, half);
    arrange(points + half, count - half);
}

static float squared_length(const le_features *features)
{
    float sum = 0;
    for (int f = 0; f < LE_FEATURES; f++)
        sum += features->value[f] * features->value[f];
    return sum;
}

static side *new_sides(le_pool *pool, size_t lanes)
{
    const size_t count = (lanes + FAN - 1) / FAN;
    side *const sides = le_new(pool, side, count);
    for (int f = 0; sides && f < LE_FEATURES; f++)
        for (int lane = 0; lane < FAN; lane++)
            sides[count - 1].feature[f][lane] = NAN;
    return sides;
}

static void enclose(const le_feature_tree *tree, int level, size_t box)
{
    for (size_t i = box * FAN; i < (box + 1) * FAN; i++)
        tree->lengths[level][box] = MAX(tree->lengths[level][box], tree->lengths[level - 1][i]);
    for (int f = 0; f < LE_FEATURES; f++) {
        const float *const lows = tree->low[level - 1][box].feature[f];
        const float *const highs = tree->high[level - 1][box].feature[f];
        float low = lows[0], high = highs[0];
        for (int lane = 1; lane < FAN; lane++) {
            low = lows[lane] < low ? lows[lane] : low;
            high = highs[lane] > high ? highs[lane] : high;
        }
        tree->low[level][box / FAN].feature[f][box % FAN] = low;
        tree->high[level][box / FAN].feature[f][box % FAN] = high;
    }
}

le_status le_feature_tree_build(le_pool *pool, const le_features *features, const le_node *nodes,
                                size_t count, const le_feature_tree **tree, le_error *error)
{
    le_feature_tree *const built = le_new(pool, le_feature_tree, 1);
    point *const points = le_new(pool, point, count);
    le_node *const order = le_new(pool, le_node, count);
    side *const leaves = new_sides(pool, count);
    float *const lengths = le_new(pool, float, count + FAN), longest = 0;
    if (pool->failed) return le_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        memcpy(points[i].axes, &features[nodes[i]], sizeof *features);
        points[i].axes[LE_FEATURES] = LENGTH_SCALE * sqrtf(squared_length(&features[nodes[i]]));
        points[i].node = nodes[i];
    }
    arrange(points, count);
    for (size_t i = 0; i < count; i++) {
        order[i] = points[i].node;
        lengths[i] = squared_length(&features[order[i]]);
        longest = MAX(longest, lengths[i]);
        for (int f = 0; f < LE_FEATURES; f++)
            leaves[i / FAN].feature[f][i % FAN] = points[i].axes[f];
    }
    le_pool_release(pool, points);
    *built = (le_feature_tree){1, {leaves}, {leaves}, {lengths}, longest, order};
    for (; count > FAN; built->levels++) {
        count = (count + FAN - 1) / FAN;
        built->low[built->levels] = new_sides(pool, count);
        built->high[built->levels] = new_sides(pool, count);
        built->lengths[built->levels] = le_new(pool, float, count + FAN);
        if (pool->failed) return le_out_of_memory(error);
        for (size_t box = 0; box < count; box++)
            enclose(built, built->levels, box);
    }
    *tree = built;
    return LE_OK;
}

typedef struct {
    const le_feature_tree *tree;
    le_features query;
    float pull;       /* the bound's m */
    le_features peak; /* q / 2m, where its terms are largest */
    const bool *open;
    le_match ceiling;
    float floor; /* no lesser product is among the best */
    size_t count;
    le_match found[FOUND_ROOM];
} search;

LE_INLINE le_match match_of(float product, le_node node)
{
    uint32_t bits;
    product += 0.0F; /* -0 is 0 */
    memcpy(&bits, &product, sizeof bits);
    return (le_match)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | (le_node)~node;
}

static float product_of(le_match match)
{
    const uint32_t key = (uint32_t)(match >> 32), bits = key >> 31 ? key ^ 1U << 31 : ~key;
    float product;
    memcpy(&product, &bits, sizeof product);
    return product;
}

/* Keeps the best, in order. Counting ranks has no branch to mispredict. */
LE_KERNEL static void keep_best(search *state)
{
    le_match ranked[FOUND_ROOM];
    const size_t count = state->count;
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < count; j++)
            rank += state->found[j] > state->found[i];
        ranked[rank] = state->found[i];
    }
    state->count = MIN(count, LE_MATCHES);
    memcpy(state->found, ranked, state->count * sizeof *ranked);
    if (count >= LE_MATCHES) state->floor = product_of(ranked[LE_MATCHES - 1]);
}

typedef float lanes __attribute__((vector_size(FAN * sizeof(float))));

/* As bits. */
LE_INLINE unsigned reaching_floor(const search *state, const float *sums)
{
    unsigned reaching = 0;
#ifdef __SSE__
    for (int lane = 0; lane < FAN; lane += 4)
        reaching |= (unsigned)_mm_movemask_ps(
                        _mm_cmpge_ps(_mm_loadu_ps(sums + lane), _mm_set1_ps(state->floor)))
                    << lane;
#else
    for (int lane = 0; lane < FAN; lane++)
        reaching |= (unsigned)(sums[lane] >= state->floor) << lane;
#endif
    return reaching;
}

LE_INLINE void multiply(const search *state, const side *points, float *products)
{
    lanes sum = {0};
    for (int f = 0; f < LE_FEATURES; f++)
        sum += state->query.value[f] * *(const lanes *)points->feature[f];
    memcpy(products, &sum, sizeof sum);
}

LE_INLINE void bound(const search *state, int level, size_t box, float *bounds)
{
    const side *const low = &state->tree->low[level][box], *const high =
                                                               &state->tree->high[level][box];
    const float *const lengths = state->tree->lengths[level] + box * FAN;
    const float margin = 1e-4F; /* far above any rounding error */
#pragma omp simd simdlen(FAN)
    for (int lane = 0; lane < FAN; lane++) {
        float sum = state->pull * lengths[lane] + margin;
#pragma GCC unroll 10
        for (int f = 0; f < LE_FEATURES; f++) {
            const float peak = state->peak.value[f], least = low->feature[f][lane],
                        most = high->feature[f][lane];
            const float raised = peak > least ? peak : least, x = raised < most ? raised : most;
            sum += (state->query.value[f] - state->pull * x) * x;
        }
        bounds[lane] = sum;
    }
}

LE_INLINE void visit_leaf(search *state, size_t leaf)
{
    const side *const points = &state->tree->low[0][leaf];
    float products[FAN];
    multiply(state, points, products);
    for (unsigned left = reaching_floor(state, products); left; left &= left - 1) {
        const size_t lane = (size_t)__builtin_ctz(left);
        const le_node node = state->tree->nodes[leaf * FAN + lane];
        const le_match match = state->found[state->count] = match_of(products[lane], node);
        state->count += state->open[node] & (match < state->ceiling);
    }
    if (state->count >= 2 * LE_MATCHES) keep_best(state);
}

LE_KERNEL static void visit(search *state, int level, size_t box)
{
    if (level == 0) {
        visit_leaf(state, box);
        return;
    }
    float bounds[FAN];
    bound(state, level, box, bounds);
    const unsigned reaching = reaching_floor(state, bounds);
    /* The most promising child goes first, to raise the floor early. */
    uint8_t order[FAN] = {0};
    for (unsigned left = reaching; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        int rank = 0;
#pragma omp simd reduction(+ : rank)
        for (int other = 0; other < FAN; other++)
            rank +=
                (bounds[other] > bounds[lane]) | ((bounds[other] == bounds[lane]) & (other < lane));
        order[rank] = (uint8_t)lane;
    }
    for (int i = 0; i < __builtin_popcount(reaching) && bounds[order[i]] >= state->floor; i++) {
        if (level == 1)
            visit_leaf(state, box * FAN + order[i]);
        else
            visit(state, level - 1, box * FAN + order[i]);
    }
}

size_t le_feature_tree_search(const le_feature_tree *tree, const le_features *query,
                              le_match ceiling, const bool *open, le_match *matches)
{
    search state = {
        .tree = tree, .query = *query, .open = open, .ceiling = ceiling, .floor = -INFINITY};
    state.pull = PULL * sqrtf((squared_length(query) + 1e-3F) / (tree->longest + 1e-3F));
    for (int f = 0; f < LE_FEATURES; f++)
        state.peak.value[f] = query->value[f] / (2 * state.pull);
    visit(&state, tree->levels - 1, 0);
    keep_best(&state);
    memcpy(matches, state.found, state.count * sizeof *matches);
    return state.count;
}
