/* Expected values over all orders of a group of tied candidates. Every ranking metric is made of
 * these. */
#ifndef LE_TIES_H
#define LE_TIES_H

#include <stdint.h>

/* The group takes the ranks from above + 1 to above + tied, and `hits` of its members are hits. */
typedef struct {
    uint64_t above, tied, hits;
} le_group;

/* How many of the group's places lie in the top k. */
static inline uint64_t le_places_within(le_group group, uint64_t k)
{
    if (k <= group.above) return 0;
    return k - group.above < group.tied ? k - group.above : group.tied;
}

/* The chance that one of the group's hits is in the top k. */
double le_chance_of_hit(le_group group, uint64_t k);

/* The expected reciprocal rank of the group's first hit. */
double le_reciprocal_rank(le_group group);

/* The expected sum, over the group's hits, of the precision at each one's rank. */
long double le_precision_sum(le_group group, uint64_t hits_above);

#endif
