/* Whether a rough solution already has the top that the exact one would. */
#ifndef LE_CERTAIN_H
#define LE_CERTAIN_H

#include "core/predictors/walk/solver.h"
#include "core/sink.h"

/* Keys lie beside the shortlist, and are of a walk in which a node's score follows from its
 * in-links alone. `spare` has room for as many. */
bool le_top_is_certain(const le_graph *graph, const le_query *query, const le_shortlist *shortlist,
                       const le_key *keys, le_key *spare);

#endif
