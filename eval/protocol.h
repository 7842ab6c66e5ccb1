/* How a graph is split and what is measured: the options, parsed and checked. */
#ifndef LE_PROTOCOL_H
#define LE_PROTOCOL_H

#include "eval/metric.h"

#include <stddef.h>
#include <stdint.h>

/* Raise it when splits, samples or metrics change, so that stored results are not mixed in. */
#define LE_SCORING_VERSION 1

/* A decimal fraction as typed, so that ceil(0.2 * 15) is 3. */
typedef struct {
    uint64_t numerator, denominator;
} le_share;

static inline uint64_t le_share_ceil(le_share share, uint64_t of)
{
    const unsigned __int128 product = (unsigned __int128)share.numerator * of;
    return (uint64_t)((product + share.denominator - 1) / share.denominator);
}

/* Halves round up. */
static inline uint64_t le_share_round(le_share share, uint64_t of)
{
    const unsigned __int128 product = (unsigned __int128)share.numerator * of;
    return (uint64_t)((2 * product + share.denominator) /
                      (2 * (unsigned __int128)share.denominator));
}

typedef struct {
    uint32_t count; /* 0 for a share of the user's training out-links; 25% is 25/100 */
    le_share share;
} le_cutoff;

/* Whole-graph out-degrees, both ends included. */
typedef struct {
    uint32_t low, high;
} le_degree_range;

typedef enum { LE_SPLIT_EDGES, LE_SPLIT_PER_USER, LE_SPLIT_TEMPORAL, LE_SPLIT_GIVEN } le_split_kind;
typedef enum { LE_RECIPROCAL_DEFAULT, LE_RECIPROCAL_APART, LE_RECIPROCAL_TOGETHER } le_reciprocal;

/* Arrays are borrowed. */
typedef struct {
    le_split_kind split;
    le_share probe;
    uint64_t seed;
    uint32_t batches;
    bool connected;
    le_reciprocal reciprocal;

    uint32_t sample_users; /* 0: all */
    uint32_t min_known;
    bool rank_self;

    bool metrics[LE_METRIC_COUNT];
    const le_cutoff *cutoffs;
    size_t cutoff_count;
    const le_degree_range *groups; /* the first is `all`: 0 to UINT32_MAX */
    size_t group_count;
    bool by_degree;
    uint64_t auc_samples;
    bool mid_rank;

    le_metric_id tune_metric;
    le_cutoff tune_cutoff;

    uint32_t timed_rows; /* how many users' whole rows to time, each predictor alone; may be 0 */
    bool keep_users;     /* keep each user's values, for the tests of a single run */
} le_protocol;

#endif
