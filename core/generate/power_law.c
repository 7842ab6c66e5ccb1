/* Chung and Lu's model with an exact number of links. The first x nodes hold the share
 * W(x) = (x / n)^c of the weight, with c = (exponent - 2) / (exponent - 1), and a pair is linked in
 * proportion to its ends' weights. Each node is given its number of links to heavier nodes, and
 * draws those by itself: so no link comes twice, and threads change nothing. O(links). */
#include "core/generate/generate.h"
#include "core/random.h"

#include <math.h>
#include <omp.h>

enum { BISECTIONS = 48, NODES_PER_TASK = 1024 };

static double expected_links(const double *shares, le_node count, double scale)
{
    double sum = 0;
    for (le_node u = 0; u < count; u++)
        sum += MIN(scale * shares[u], u);
    return sum;
}

/* Node u has room for u links, so the scale that gives the total has no closed form. */
static double find_scale(const double *shares, le_node count, double links)
{
    double low = 0, high = links;
    while (expected_links(shares, count, high) < links) {
        low = high;
        high *= 2;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        *(expected_links(shares, count, middle) < links ? &low : &high) = middle;
    }
    return low;
}

static void allot_links(const double *shares, le_node count, size_t links, uint32_t *sizes)
{
    const double scale = find_scale(shares, count, (double)links);
    double owed = 0;
    for (le_node u = 0; u < count; u++) {
        owed += MIN(scale * shares[u], u);
        sizes[u] = (uint32_t)MIN((size_t)owed, MIN(u, links));
        owed -= sizes[u];
        links -= sizes[u];
    }
    for (le_node u = count; links > 0 && u-- > 0;) { /* what rounding left */
        const uint32_t more = (uint32_t)MIN(links, u - sizes[u]);
        sizes[u] += more;
        links -= more;
    }
}

/* A node that is drawn again gives way to the heaviest one that is free. */
static void draw_partners(uint64_t key, le_node node, double power, uint32_t count, bool *taken,
                          le_node *partners)
{
    le_node heaviest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double place = node * pow(le_random_unit(le_random(key, i)), power);
        le_node partner = MIN((le_node)place, node - 1);
        while (taken[partner])
            partner = heaviest++;
        taken[partner] = true;
        partners[i] = partner;
    }
    for (uint32_t i = 0; i < count; i++)
        taken[partners[i]] = false;
}

le_status le_generate_power_law(const le_recipe *recipe, le_rows *rows, le_error *error)
{
    const le_node count = recipe->nodes;
    g_auto(le_pool) scratch = {0};
    double *const shares = le_new(&scratch, double, count);
    uint32_t *const sizes = le_new(&scratch, uint32_t, count);
    size_t *const starts = le_new(&scratch, size_t, count);
    bool *const taken = le_new(&scratch, bool, (size_t)omp_get_max_threads() * count);
    if (scratch.failed) return le_out_of_memory(error);

    const double concavity = (recipe->exponent - 2) / (recipe->exponent - 1);
    for (le_node u = 1; u < count; u++)
        shares[u] = pow((double)u / count, 2 * concavity) * expm1(concavity * log1p(1.0 / u));
    allot_links(shares, count, rows->count, sizes);
    for (le_node u = 1; u < count; u++)
        starts[u] = starts[u - 1] + sizes[u - 1];
    const uint64_t key = le_random(recipe->seed, 0);
#pragma omp parallel for schedule(dynamic, NODES_PER_TASK) if (count > NODES_PER_TASK)
    for (le_node u = 1; u < count; u++) {
        draw_partners(le_random(key, u), u, 1 / concavity, sizes[u],
                      taken + (size_t)omp_get_thread_num() * count, rows->source + starts[u]);
        for (uint32_t i = 0; i < sizes[u]; i++)
            rows->target[starts[u] + i] = u;
    }
    return LE_OK;
}
