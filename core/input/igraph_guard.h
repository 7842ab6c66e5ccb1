/* igraph's handlers and state are global, and by default a failure aborts. */
#ifndef LE_IGRAPH_GUARD_H
#define LE_IGRAPH_GUARD_H

#include "core/status.h"

#include <igraph.h>

typedef le_status (*le_igraph_work)(void *context, le_error *error);

/* Runs work that calls igraph, one thread at a time, with attributes and without warnings. The work
 * must destroy every graph that it makes. */
le_status le_with_igraph(le_igraph_work work, void *context, le_error *error);

/* Inside such work, turns the result of a call into a status with igraph's own message. */
le_status le_igraph_check(igraph_error_t code, le_error *error);

#endif
