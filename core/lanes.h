/* Breadth-first search from 512 sources at once, one bit each (Then et al., VLDB 2014). */
#ifndef LE_LANES_H
#define LE_LANES_H

#include "core/graph.h"

enum { LE_LANES = 512 };

/* One thread's search. NULL if the pool failed. */
typedef struct le_lanes le_lanes;
le_lanes *le_lanes_new(le_pool *pool, const le_graph *graph);

/* Source i gets lane i, and has reached only itself. */
void le_lanes_start(le_lanes *search, const le_node *sources, size_t count);

/* Goes one link further, and counts the nodes that each lane reaches anew. Returns whether there
 * were any. */
bool le_lanes_step(le_lanes *search, uint32_t counts[LE_LANES]);

/* Bit node * LE_LANES + lane says whether the lane has reached the node. */
const uint64_t *le_lanes_reached(const le_lanes *search);

#endif
