/* Draws the comparisons of a sampled AUC. */
#ifndef LE_SAMPLE_H
#define LE_SAMPLE_H

#include "eval/plan.h"

/* Fills plan->pairs[kind] and plan->samples[kind] with `count` independent comparisons, or with
 * none if the run has no hit or no non-link. */
le_status le_sample_draw(le_plan *plan, le_pair_kind kind, uint64_t count, le_error *error);

#endif
