/* The rules that choose which links a run hides. Each fills split->marks, which starts all kept. */
#ifndef LE_HIDING_H
#define LE_HIDING_H

#include "eval/split.h"

le_status le_hide_uniformly(le_split *split, const le_protocol *protocol, le_error *error);

/* Also deals the nodes into split->fold_of. */
le_status le_hide_per_user(le_split *split, const le_protocol *protocol, le_error *error);

/* Also sets split->cut. */
le_status le_hide_latest(le_split *split, const le_dataset *dataset, const le_protocol *protocol,
                         le_error *error);

void le_hide_given(le_split *split, const le_dataset *dataset);

/* The nodes in an order that is random under the key, and depends on their names alone. */
le_status le_shuffle_nodes(le_pool *pool, const le_names *names, uint64_t key, le_node **order,
                           le_error *error);

#endif
