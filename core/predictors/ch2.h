/* Cannistraci-Hebb indices, which ignore direction. C holds the inner nodes of all u-v paths of
 * one length; i(z) counts z's neighbours in C, and e(z) the others but for u and v. A node weighs
 * q(z) = (1 + i(z)) / (1 + e(z)). No path leads from a node to itself. */
#ifndef LE_CH2_H
#define LE_CH2_H

#include "core/predictor.h"

#define LE_CH2_CITATION                                                                            \
    "Muscoloni, Abdelhamid and Cannistraci, Local-community network automata modelling based on "  \
    "length-three-paths for prediction of complex network structures in protein interactomes, "    \
    "food webs and more, bioRxiv 346916, 2018"

/* The most two-hop walks that start at one node of an undirected graph. */
static inline size_t le_most_two_hop_walks(const le_graph *graph)
{
    size_t most = 0;
    for (le_node u = 0; u < graph->node_count; u++) {
        size_t walks = 0;
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++)
            walks += graph->degree[graph->out.nodes[arc]];
        most = MAX(most, walks);
    }
    return most;
}

#endif
