/* The plain program is one process. */
#include "bench/cluster.h"

le_status le_cluster_start(G_GNUC_UNUSED le_error *error)
{
    return LE_OK;
}

void le_cluster_finish(void)
{
}

const le_cluster *le_cluster_get(void)
{
    return NULL;
}
