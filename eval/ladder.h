/* The hits' distinct keys as rungs, against which every non-link is counted: all that auc-exact
 * and aupr need, in memory that grows with the hits and not with the non-links. */
#ifndef LE_LADDER_H
#define LE_LADDER_H

#include "core/answer.h"
#include "eval/fixed.h"

typedef struct {
    le_key key;
    uint64_t hits_above;
} le_rung;

/* A key's slot is 2i if it lies just above rung i, and 2i + 1 if it ties with it. */
typedef struct {
    le_pool pool;
    le_rung *rungs; /* best first, and a last one below every key */
    size_t count;
    le_key slack;

    uint32_t *index; /* by the key's distance from the top: the first rung that it may reach */
    size_t index_size;
    int index_shift;

    uint64_t *non_links; /* by slot; NULL unless asked for */
} le_ladder;

le_status le_ladder_make(le_ladder *ladder, const le_key *hit_keys, size_t hit_count, le_key slack,
                         bool counts_slots, le_error *error);
void le_ladder_clear(le_ladder *ladder);

/* Counts the candidates of an answer to a whole-row query, less its first `link_count` targets.
 * Returns twice the hits' wins over them, plus the ties. May be called from any thread. */
le_fixed le_ladder_add(const le_ladder *ladder, const le_answer *answer, size_t link_count);

/* The expected average precision of the ranking of hits and counted non-links. */
double le_ladder_average_precision(const le_ladder *ladder);

#endif
