/* Carrying out a request: what is not stored yet is computed, on all threads and processes. */
#ifndef LE_SCHEDULE_H
#define LE_SCHEDULE_H

#include "eval/experiment/observer.h"
#include "eval/experiment/request.h"
#include "eval/store/store.h"
#include "eval/team.h"

/* Several processes with one request and one folder. The team's take() may here be called from any
 * thread, one at a time. */
typedef struct {
    le_team *team;
    uint32_t member, size; /* member 0 leads */
} le_cluster;

/* Every process of a cluster gets the first failure of any. */
static inline le_status le_cluster_agree(const le_cluster *cluster, le_status status,
                                         le_error *error)
{
    return cluster ? cluster->team->agree(cluster->team, status, error) : status;
}

/* Starts as {0}; clear it after a failure too. It keeps the folder locked. */
typedef struct {
    le_store *store;     /* NULL without a folder */
    le_results *results; /* the store's, if there is one */
    size_t failures;     /* predictors that failed in some setting, while the others went on */
    le_error first_failure;
} le_outcome;

/* `folder` may be NULL unless there is a cluster, and `cluster` is NULL for one process. Failed
 * predictors alone leave the status LE_OK, unless nothing else has a result. */
le_status le_schedule(le_request *request, const char *folder, const le_cluster *cluster,
                      const le_observer *observer, le_outcome *outcome, le_error *error);

void le_outcome_clear(le_outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_outcome, le_outcome_clear)

#endif
