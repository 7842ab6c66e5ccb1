/* The searches without and with lengths. Each has a thread's working memory, whose pool the caller
 * checks. `together` needs the nearby graph, which may else be NULL. */
#ifndef LE_PATH_SEARCH_H
#define LE_PATH_SEARCH_H

#include "core/nearby.h"
#include "core/sink.h"

static inline le_key le_distance_key(double distance)
{
    return distance > 0 ? le_key_of(1 / distance) : 0;
}

typedef struct le_hops le_hops;
le_hops *le_hops_new(le_pool *pool, const le_graph *graph, const le_nearby *nearby);
le_status le_hops_answer(const le_hops *scratch, const le_query *queries, size_t count,
                         bool together, le_sink *sink, le_error *error);

typedef struct le_lengths le_lengths;
le_lengths *le_lengths_new(le_pool *pool, const le_graph *graph, const le_nearby *nearby);
void le_lengths_answer(le_lengths *scratch, const le_query *queries, size_t count, bool together,
                       le_sink *sink);

#endif
