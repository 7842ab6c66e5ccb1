/* The tie formulas against every order of a group, and the sort against qsort(). */
#include "core/random.h"
#include "core/sort.h"
#include "eval/ties.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void assert_close(long double found, long double expected)
{
    if (!(fabsl(found - expected) <= 1e-13L * expected))
        fail_msg("%.18Lg is not %.18Lg", found, expected);
}

/* Each set bit of a mask is a place that holds a hit. */
static void check_group(le_group group, uint64_t k, uint64_t hits_above)
{
    long double orders = 0, reached = 0, reciprocal = 0, precision = 0;
    for (unsigned mask = 1; mask < 1U << group.tied; mask++) {
        if ((uint64_t)__builtin_popcount(mask) != group.hits) continue;
        const uint64_t first = group.above + (uint64_t)__builtin_ctz(mask) + 1;
        orders++;
        reached += first <= k;
        reciprocal += 1.0L / first;
        for (uint64_t place = 0, hits = hits_above; place < group.tied; place++)
            if (mask >> place & 1) precision += (long double)++hits / (group.above + place + 1);
    }
    assert_close(le_chance_of_hit(group, k), reached / orders);
    assert_close(le_reciprocal_rank(group), reciprocal / orders);
    assert_close(le_precision_sum(group, hits_above), precision / orders);
}

static void expectations_agree_with_every_order(void **state)
{
    (void)state;
    static const uint64_t aboves[] = {0, 1, 5, 60, 70, 100000};
    for (size_t i = 0; i < sizeof aboves / sizeof *aboves; i++)
        for (uint64_t tied = 1; tied <= 12; tied++)
            for (uint64_t hits = 1; hits <= tied; hits++)
                check_group((le_group){aboves[i], tied, hits}, aboves[i] + hits % 5, aboves[i] / 2);
}

static void huge_groups_agree_with_a_walk_over_them(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 60; trial++) {
        const le_group group = {
            le_random_below(le_random(1, trial), UINT64_C(1) << trial % 18), 50000,
            1 + le_random_below(le_random(2, trial), UINT64_C(1) << trial % 11)};
        long double expected = 0, none_yet = 1;
        for (uint64_t place = 0; place <= group.tied - group.hits && none_yet > 1e-30L; place++) {
            const long double chance = (long double)group.hits / (group.tied - place);
            expected += none_yet * chance / (group.above + place + 1);
            none_yet *= 1 - chance;
        }
        assert_close(le_reciprocal_rank(group), expected);
    }
}

static int compare_falling(const void *a, const void *b)
{
    return (*(const le_key *)a < *(const le_key *)b) - (*(const le_key *)a > *(const le_key *)b);
}

static void sorting_and_selecting_agree_with_qsort(void **state)
{
    (void)state;
    enum { MOST = 700 };
    for (size_t count = 1; count <= MOST; count++) {
        le_key sorted[MOST], selected[MOST], expected[MOST];
        for (size_t i = 0; i < count; i++)
            sorted[i] = selected[i] = expected[i] = (le_key)le_random(count, i) >> count % 64;
        qsort(expected, count, sizeof *expected, compare_falling);
        le_sort_keys(sorted, count);
        assert_memory_equal(sorted, expected, count * sizeof *sorted);
        const size_t place = le_random_below(le_random(0, count), count);
        assert_true(le_select_key(selected, count, place) == expected[place]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expectations_agree_with_every_order),
        cmocka_unit_test(huge_groups_agree_with_a_walk_over_them),
        cmocka_unit_test(sorting_and_selecting_agree_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
