/* The expected share of nodes that are in some user's top k. */
#ifndef LE_COVERAGE_H
#define LE_COVERAGE_H

#include "core/answer.h"
#include "eval/plan.h"
#include "eval/team.h"

typedef struct {
    const le_plan *plan;
    double scale;
    /* Per cut-off and node: how many users surely list it; and minus the log of the chance that
     * the others do not, in fixed point, with a last place for what is added to every node. */
    uint64_t *certain, *surprise;
} le_coverage;

/* The caller checks the pool. */
le_coverage le_coverage_new(le_pool *pool, const le_plan *plan);

/* Takes an answer to a named query, from any thread. */
void le_coverage_add(const le_coverage *coverage, const le_answer *answer);

void le_coverage_share(const le_coverage *coverage, le_team *team);
double le_coverage_value(const le_coverage *coverage, size_t cutoff);

#endif
