/* Metrics that compare listed pairs across users, once all their keys are known. */
#ifndef LE_POOLED_H
#define LE_POOLED_H

#include "core/key.h"
#include "eval/plan.h"

/* The sample must not be empty. */
double le_sampled_auc(const le_sample *sample, const le_key *hit_keys, const le_key *non_link_keys,
                      le_key slack);

/* Fills LE_ROC_POINTS rates from a sample that is not empty. Ties give straight lines. */
le_status le_sampled_roc(const le_sample *sample, const le_key *hit_keys,
                         const le_key *non_link_keys, le_key slack, double *rates, le_error *error);

/* Ranks each link of --test among the negatives, whose keys it sorts. `hits` has a place per
 * cut-off. Returns false if there is no such link or no negative. */
bool le_rank_pairs(const le_plan *plan, const le_key *hit_keys, le_key *negative_keys, le_key slack,
                   double *mrr, double *hits);

#endif
