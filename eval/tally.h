/* What one predictor has scored so far in a run. Every part is a sum of integers or has a place of
 * its own, so the order of the users does not matter. */
#ifndef LE_TALLY_H
#define LE_TALLY_H

#include "eval/coverage.h"
#include "eval/ladder.h"
#include "eval/ranking.h"

typedef struct {
    le_pool pool;
    const le_ranking_layout *layout;
    size_t threads;
    le_key slack;

    le_fixed *sums;               /* per thread, degree class and value of the layout */
    double *user_values;          /* with keep_users: per place and value of the layout */
    le_key *keys[LE_PAIRS_COUNT]; /* beside the plan's pairs; NULL if no metric pools them */
    le_coverage coverage;

    le_ladder fold_ladder; /* for auc-exact, of the current fold's hits */
    le_ladder run_ladder;  /* for aupr, where the run has several folds */
    le_fixed *halves;      /* per thread, a cache line apart: twice the wins, plus the ties */

    le_fields notes;
} le_tally;

enum { LE_HALVES_STRIDE = 8 };

/* Clear the tally even after a failure. */
le_status le_tally_make(le_tally *tally, const le_ranking_layout *layout, size_t threads,
                        le_error *error);
void le_tally_clear(le_tally *tally);

void le_tally_add_user(le_tally *tally, size_t thread, size_t place, const double *values);

/* The ladder that counts non-links for aupr. */
static inline const le_ladder *le_tally_counting_ladder(const le_tally *tally)
{
    return tally->run_ladder.rungs ? &tally->run_ladder : &tally->fold_ladder;
}

/* Gathers every thread's and member's part into the first thread's. The hits' keys are left out
 * if `hits_are_shared`. */
void le_tally_merge(le_tally *tally, le_team *team, bool hits_are_shared);

/* The merged tally's numbers. Clear the piece even after a failure. */
le_status le_tally_finish(le_tally *tally, le_piece *piece, le_error *error);

#endif
