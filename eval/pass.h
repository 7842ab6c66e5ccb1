/* One pass of a model over some users, on every thread and every member of the team. */
#ifndef LE_PASS_H
#define LE_PASS_H

#include "core/model.h"
#include "eval/team.h"

typedef struct {
    void *context;
    size_t count; /* of items, which are dealt out in blocks that depend on nothing else */
    le_query (*ask)(void *context, size_t item); /* all but its targets */
    void (*receive)(void *context, size_t thread, size_t item, const le_answer *answer);
    /* Optional: returns how many targets the item has, and writes them unless `targets` is NULL. */
    size_t (*list_targets)(void *context, size_t item, le_node *targets);
    /* Optional: `count` more items are done. Returning false ends the pass with a failure. */
    bool (*progressed)(void *context, size_t count);
    le_team *team; /* may be NULL */
} le_pass;

/* How many threads a pass would use here. */
size_t le_pass_threads(void);

/* Adds the time that this process's threads spent on the items to *busy_seconds. */
le_status le_pass_run(const le_pass *pass, const le_model *model, double *busy_seconds,
                      le_error *error);

/* The first failure in the team, which may be NULL. */
static inline le_status le_team_agree(le_team *team, le_status status, le_error *error)
{
    const le_status agreed = team ? team->agree(team, status, error) : status;
    return agreed != LE_OK ? agreed : status;
}

#endif
