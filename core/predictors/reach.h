/* The part of an le_nearby that some searches have reached, and a user's answer from it. */
#ifndef LE_REACH_H
#define LE_REACH_H

#include "core/nearby.h"
#include "core/sink.h"

/* No place outside these was reached. */
typedef struct {
    le_node first, end;
} le_reach;

static inline void le_reach_add(le_reach *reach, le_node least, le_node greatest)
{
    reach->first = MIN(reach->first, least);
    reach->end = MAX(reach->end, greatest + 1);
}

/* Whether users that are neighbours there will mostly reach what lies between them. In a sparse
 * directed graph each reaches few nodes, far apart. */
static inline bool le_reach_is_filled(const le_graph *graph)
{
    return !graph->directed || graph->link_count >= graph->node_count;
}

/* Answers from keys by place, which are zero outside the reach, and everywhere afterwards. */
void le_reach_answer(const le_nearby *nearby, le_reach reach, le_key *keys, const le_query *query,
                     le_sink *sink);

#endif
