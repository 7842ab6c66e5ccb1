/* The pieces that one setting lacks, and how they are dealt to threads and processes. */
#ifndef LE_TASK_H
#define LE_TASK_H

#include "eval/experiment/agenda.h"
#include "eval/experiment/forecast.h"
#include "eval/experiment/schedule.h"

/* What all tasks share. */
typedef struct {
    const le_cluster *cluster; /* may be NULL */
    const le_observer *observer;
    le_outcome *outcome;
    bool is_committed; /* the store knows the agenda's settings */
    GArray *costs;     /* le_cost, of every task */
    gint64 started, last_shown;
    GMutex lock; /* of all the above, the results and the tasks */
} le_workshop;

typedef struct {
    le_workshop *workshop;
    const le_study *study;
    le_protocol protocol;
    le_setting *setting;
    /* Beside study->specs. */
    le_series **series;
    uint64_t *failed;     /* not 0 once the predictor has failed here */
    GHashTable *children; /* as in le_run, while the task is at work */
    size_t first_cost;
    size_t missing; /* pieces */
} le_task;

void le_task_init(le_task *task, le_workshop *workshop, const le_study *study, size_t probe);
le_status le_task_work(le_task *task, le_error *error);
void le_task_clear(le_task *task);

/* Which of the missing predictors a call evaluates. */
typedef enum { LE_BUILT_IN = 1, LE_OUTSIDE = 2, LE_EVERY = 3 } le_kinds;

/* Evaluates what one run lacks and stores it. `beside` is how many runs this process has in hand
 * at once. With a team, all members must call it alike. */
le_status le_task_evaluate(le_task *task, uint32_t run, le_kinds kinds, int beside, le_team *team,
                           le_error *error);

#endif
