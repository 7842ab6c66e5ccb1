/* Evaluates the predictors that share one model, fold by fold. */
#ifndef LE_EVALUATE_H
#define LE_EVALUATE_H

#include "core/predictor.h"
#include "eval/plan.h"
#include "eval/team.h"

typedef struct {
    const le_plan *plan;
    const le_spec *const *specs;
    size_t spec_count;
    le_training training; /* but for the graph */
    le_team *team;        /* may be NULL */
    /* Optional: another share (0 to 1) is done. Returning false ends the work with a failure. */
    bool (*progressed)(void *context, double share);
    void *context;
} le_evaluation;

/* Fills a piece per spec. The caller clears them, even after a failure. */
le_status le_evaluate(const le_evaluation *evaluation, le_piece *pieces, le_error *error);

/* The thread time of one whole row of a spec on its own, over `count` of the first fold's users. */
le_status le_time_rows(const le_evaluation *evaluation, const le_spec *spec, size_t count,
                       double *seconds, le_error *error);

#endif
