#include "eval/ties.h"

#include <math.h>

double le_chance_of_hit(le_group group, uint64_t k)
{
    const uint64_t places = le_places_within(group, k);
    if (places + group.hits > group.tied) return 1;
    /* The chance that hits and places miss each other is symmetric in the two. */
    const uint64_t fewer = places < group.hits ? places : group.hits;
    const uint64_t more = places + group.hits - fewer;
    double hit = 0;
    for (uint64_t i = 0; i < fewer; i++)
        hit += (1 - hit) * (double)more / (double)(group.tied - i);
    return hit;
}

/* The harmonic number of x, less ln x and Euler's constant; exact to 1e-21 from x = 64 on. */
static long double harmonic_tail(long double x)
{
    const long double s = 1 / (x * x);
    return 1 / (2 * x) - s * (1.0L / 12 - s * (1.0L / 120 - s * (1.0L / 252 - s / 240)));
}

/* The sum of 1 / rank over the group's ranks. */
static long double reciprocal_sum(le_group group)
{
    enum { SERIES_FROM = 64, FEW = 8 };
    const uint64_t last = group.above + group.tied;
    uint64_t rank = group.above;
    long double sum = 0;
    while (rank < last && (rank < SERIES_FROM || group.tied <= FEW))
        sum += 1.0L / (long double)++rank;
    if (rank == last) return sum;
    return sum + log1pl((long double)(last - rank) / (long double)rank) +
           (harmonic_tail((long double)last) - harmonic_tail((long double)rank));
}

double le_reciprocal_rank(le_group group)
{
    const long double tied = (long double)group.tied, above = (long double)group.above;
    const long double hits = (long double)group.hits;
    /* A recurrence in the number of hits spares a walk over a huge group. It multiplies rounding
     * errors by about exp(above * hits / tied), and where that is large the walk is short. */
    if (group.hits == 1 || (above + 1) * hits <= 4 * (tied - hits + 1)) {
        long double expected = reciprocal_sum(group) / tied;
        for (uint64_t count = 2; count <= group.hits; count++) {
            const long double h = (long double)count;
            expected = h * ((above + tied - h + 2) * expected - 1) / ((tied - h + 1) * (h - 1));
        }
        return (double)expected;
    }
    long double expected = 0, none_yet = 1;
    for (uint64_t place = 0; none_yet > 1e-19L; place++) {
        const long double left = tied - (long double)place;
        expected += none_yet * hits / left / (above + (long double)place + 1);
        none_yet *= (left - hits) / left;
    }
    return (double)expected;
}

long double le_precision_sum(le_group group, uint64_t hits_above)
{
    /* Each place is a hit with chance hits / tied, and then each earlier place of the group is
     * one with chance `others`. */
    const long double tied = (long double)group.tied, sum = reciprocal_sum(group);
    const long double others = group.hits > 1 ? (long double)(group.hits - 1) / (tied - 1) : 0;
    const long double earlier = tied - (long double)(group.above + 1) * sum;
    return (long double)group.hits / tied *
           ((long double)(hits_above + 1) * sum + others * earlier);
}
