/* Scores travel as ordered 64-bit keys, because FriendTNS leaves the range of a double.
 * The key of a score of 0 is 0, and that of a positive double is its bits. */
#ifndef LE_KEY_H
#define LE_KEY_H

#include <stdint.h>
#include <string.h>

/* A row of doubles that are not negative may be read as a row of keys. */
typedef int64_t __attribute__((may_alias)) le_key;

/* Below the key of every score, minus infinity included. */
#define LE_KEY_LAST (-INT64_C(0x7ff0000000000001))

/* Keys within a predictor's slack of each other tie, so that the order of summation decides
 * nothing. This one, a relative 1e-13 to 2e-13, suits sums of positive terms. */
#define LE_ROUNDING_SLACK 1024

/* The score must not be NaN. */
static inline le_key le_key_of(double score)
{
    int64_t bits;
    memcpy(&bits, &score, sizeof bits);
    return bits < 0 ? -(bits & INT64_MAX) : bits;
}

static inline double le_score_of(le_key key)
{
    const int64_t bits = key == LE_KEY_LAST ? INT64_C(0x7ff0000000000000) : key < 0 ? -key : key;
    double score;
    memcpy(&score, &bits, sizeof score);
    return key < 0 ? -score : score;
}

#endif
