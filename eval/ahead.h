/* Plans for runs that must be evaluated one after another, as a plug-in's are. On a small graph
 * each thread makes that of one of the next runs. */
#ifndef LE_AHEAD_H
#define LE_AHEAD_H

#include "eval/plan.h"

/* Below this many links, a run is too short to keep many threads busy. */
enum { LE_SMALL_GRAPH = 200000 };

enum { LE_MOST_AHEAD = 4 };

/* Starts as {0}, and lasts as long as the process. */
typedef struct {
    struct {
        le_split split;
        le_plan plan;
        bool is_made;
    } runs[LE_MOST_AHEAD];
    uint32_t first;
} le_ahead;

/* *plan is valid until the next call, which must have the same dataset and protocol. */
le_status le_ahead_plan(le_ahead *ahead, const le_dataset *dataset, const le_protocol *protocol,
                        uint32_t run, const le_plan **plan, le_error *error);

#endif
