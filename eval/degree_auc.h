/* The AUC of the product of training degrees: how much a split gives away to degree alone. */
#ifndef LE_DEGREE_AUC_H
#define LE_DEGREE_AUC_H

#include "core/key.h"
#include "eval/plan.h"

static inline le_key le_degree_product(const le_graph *train, le_node u, le_node v)
{
    return (le_key)le_arc_count(&train->out, u) * le_arc_count(&train->in, v);
}

/* Whether to count every comparison. Without hubs there are few products, and on a small graph
 * counting them costs less than drawing a sample. */
bool le_degree_auc_is_exact(const le_plan *plan);

/* Where the above holds. NaN without a hit or a non-link. */
le_status le_exact_degree_auc(const le_plan *plan, double *auc, le_error *error);

#endif
