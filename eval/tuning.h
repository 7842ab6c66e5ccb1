/* Chooses among a spec's tune: values on a validation split. */
#ifndef LE_TUNING_H
#define LE_TUNING_H

#include "eval/run.h"
#include "eval/split.h"

/* The validation split is cut from the graph that lacks every link that `split` hides. The first
 * of the best choices wins. `run` gives the spec as its only one, and hears of progress. */
le_status le_tune(const le_run *run, const le_split *split, const le_spec **chosen, double *score,
                  le_error *error);

#endif
