/* From rows, which may repeat, to sorted adjacency. */
#ifndef LE_LINKS_H
#define LE_LINKS_H

#include "core/input/dataset.h"

/* Fills graph->out, given node_count and directed. Loops are counted and left out. If `spent` is
 * not NULL, that pool is cleared as soon as the rows are no longer needed. */
le_status le_links_build(le_pool *pool, const le_rows *rows, le_pool *spent, le_graph *graph,
                         size_t *loops, le_error *error);

/* Merges the rows' values into graph->out.values, unless the graph has none, and their earliest
 * times into *times, unless that is NULL. The order of the rows changes no bit. */
le_status le_links_merge(le_pool *pool, const le_rows *rows, le_graph *graph, double **times,
                         le_error *error);

#endif
