/* A changing graph with its names, and the view of it that one predictor has. New nodes take spare
 * places at the end; when those or the room for links run out, everything is laid out anew. */
#ifndef LE_NETWORK_H
#define LE_NETWORK_H

#include "core/predictor.h"
#include "eval/serve/live.h"

typedef struct {
    le_pool pool;
    const le_spec *spec;
    le_names names;       /* of the nodes in use, which come before the spare ones */
    le_node sorted_count; /* so many are in the order of their names */
    GStringChunk *new_names;

    le_live_graph all, separate_view;
    le_live_graph *view; /* one of those two */
    size_t layouts;      /* how often the arrays have moved, which voids a model */
} le_network;

/* Clear the network even after a failure. It borrows the names' texts. */
le_status le_network_make(le_network *network, const le_graph *graph, const le_names *names,
                          const le_spec *spec, le_error *error);
void le_network_clear(le_network *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_network, le_network_clear)

/* LE_NO_NODE if there is no such name. */
le_node le_network_find(const le_network *network, const char *name);

/* Makes sure that both nodes exist and that a link between them fits. May renumber the nodes. */
le_status le_network_admit(le_network *network, const char *from, const char *to, le_error *error);

/* Gives the link this value, adding it if need be; NULL removes it. */
void le_network_set(le_network *network, le_node u, le_node v, const double *value);

#endif
