/* A graph whose links come and go. A change costs the length of two rows: a row that outgrows its
 * room moves to the free end of the array. */
#ifndef LE_LIVE_H
#define LE_LIVE_H

#include "core/graph.h"

typedef struct {
    size_t *limit; /* by node: where its room ends */
    size_t used, size;
} le_room;

typedef struct {
    le_graph graph;
    le_room out, in;
} le_live_graph;

/* Copies a graph, in which node u was source_of[u]; LE_NO_NODE gives an isolated node. `new_of`
 * is the inverse. */
le_status le_live_copy(le_pool *pool, const le_graph *source, const le_node *source_of,
                       const le_node *new_of, le_node node_count, le_live_graph *live,
                       le_error *error);

/* Whether a link between the two would fit. A fresh copy has room for any one. */
bool le_live_has_room(const le_live_graph *live, le_node u, le_node v);

/* Gives the link this value, adding it if need be; NULL removes it. */
void le_live_set(le_live_graph *live, le_node u, le_node v, const double *value);

#endif
