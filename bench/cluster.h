/* The processes of one job. bench/cluster/ has two versions: alone.c for the plain program, and
 * mpi.c for linkeval-mpi. */
#ifndef LE_CLUSTER_H
#define LE_CLUSTER_H

#include "eval/experiment/schedule.h"

le_status le_cluster_start(le_error *error);
void le_cluster_finish(void);

/* NULL for a single process. */
const le_cluster *le_cluster_get(void);

/* Whether this is the process that prints and reports. */
static inline bool le_cluster_leads(void)
{
    const le_cluster *const cluster = le_cluster_get();
    return !cluster || cluster->member == 0;
}

#endif
