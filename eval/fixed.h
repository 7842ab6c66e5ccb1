/* Sums of values between 0 and 1 in fixed point, which come out the same in any order. */
#ifndef LE_FIXED_H
#define LE_FIXED_H

#include "eval/team.h"

typedef unsigned __int128 le_fixed;

static inline le_fixed le_fixed_of(double value)
{
    return (uint64_t)(int64_t)(value * 0x1p62);
}

static inline long double le_fixed_mean(le_fixed sum, uint64_t count)
{
    return (long double)sum / (long double)count * 0x1p-62L;
}

/* Replaces each number by its sum over the team, which may be NULL. */
void le_fixed_share(le_team *team, le_fixed *numbers, size_t count);

#endif
