/* Processes that share the users of one run. Partial results are integers, so their sum does not
 * depend on who did what. Every member makes the same calls in the same order, except take(), and
 * only from the thread that started the run. */
#ifndef LE_TEAM_H
#define LE_TEAM_H

#include "core/status.h"

typedef struct le_team le_team;
struct le_team {
    /* Starts a new round of numbers. */
    void (*restart)(le_team *team);
    /* Reserves `count` consecutive numbers of this round, from 0, and returns the first. */
    uint64_t (*take)(le_team *team, uint64_t count);
    /* Replaces each number by its sum over the members, modulo 2^64. */
    void (*sum)(le_team *team, uint64_t *numbers, size_t count);
    /* Gives every member the first failure of any member, with its message. */
    le_status (*agree)(le_team *team, le_status status, le_error *error);
};

#endif
