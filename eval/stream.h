/* A run's independent random streams. */
#ifndef LE_STREAM_H
#define LE_STREAM_H

#include "core/random.h"

/* The numbers are part of every result: add at the end. */
typedef enum {
    LE_STREAM_LINKS,
    LE_STREAM_FOREST,
    LE_STREAM_BATCHES,
    LE_STREAM_USERS,
    LE_STREAM_UNIFORM_PAIRS,
    LE_STREAM_DEGREE_PAIRS,
    LE_STREAM_AUDIT_PAIRS,
    LE_STREAM_PREDICTORS,
    LE_STREAM_VALIDATION,
} le_stream;

static inline uint64_t le_run_key(uint64_t seed, uint32_t run)
{
    return le_random(le_random(0, seed), run);
}

#endif
