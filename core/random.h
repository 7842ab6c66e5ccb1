/* Random numbers as pure functions of a key and an item, so that neither threads nor the order of
 * work can change them. The generator is SplitMix64 (Steele, Lea and Flood, OOPSLA 2014), which
 * vectorises, and costs little enough to call once per link. */
#ifndef LE_RANDOM_H
#define LE_RANDOM_H

#include <stdint.h>

/* The item's 64 random bits under the key. They also serve as the key of a sub-stream. */
static inline uint64_t le_random(uint64_t key, uint64_t item)
{
    uint64_t bits = key + (item + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Uniform in [0, bound). */
static inline uint64_t le_random_below(uint64_t bits, uint64_t bound)
{
    return (uint64_t)(((unsigned __int128)bits * bound) >> 64);
}

/* Uniform in [0, 1). */
static inline double le_random_unit(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

#endif
