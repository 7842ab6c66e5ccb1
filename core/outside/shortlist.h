/* Narrows an embedding's candidates to those that may reach a user's top, on BLAS. */
#ifndef LE_SHORTLIST_H
#define LE_SHORTLIST_H

#include "core/outside/vectors.h"
#include "core/sink.h"

enum { LE_SHORTLIST_USERS = 256, LE_SHORTLIST_TOP = 200, LE_SHORTLIST_ROOM = 1024 };

typedef struct le_sieve le_sieve;
typedef struct le_shortlists le_shortlists;

/* NULL if BLAS cannot be had or would not pay, or if the pool failed. */
le_sieve *le_sieve_new(le_pool *pool, const le_vectors *vectors, le_node node_count,
                       bool euclidean);

/* One thread's memory. */
le_shortlists *le_shortlists_new(le_pool *pool, const le_sieve *sieve);

/* Takes up to LE_SHORTLIST_USERS queries, each for a top of 1 to LE_SHORTLIST_TOP. */
void le_shortlists_find(le_shortlists *lists, const le_query *const *queries, size_t count);

/* Nodes among which are the top of queries[index] and all that tie with it. NULL if too many are
 * too close to call. */
const le_node *le_shortlist(const le_shortlists *lists, size_t index, size_t *count);

#endif
