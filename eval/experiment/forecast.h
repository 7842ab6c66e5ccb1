/* The time that is left. Predictors' costs differ a thousandfold, so each one's is learnt: from its
 * own progress in this setting, else from the same label in another setting, scaled by size. */
#ifndef LE_FORECAST_H
#define LE_FORECAST_H

#include "eval/experiment/observer.h"

/* One predictor in one setting. Work is counted in pieces. */
typedef struct {
    const char *dataset, *label;
    double size; /* what a piece's cost is taken to grow with */
    double total, done;
    double seconds; /* spent on what is done */
} le_cost;

/* Fills in done, total, seconds_left and is_guess. */
void le_forecast(const le_cost *costs, size_t count, le_progress *progress);

#endif
