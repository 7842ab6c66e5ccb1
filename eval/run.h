/* Evaluating predictors on one run: a pure function of the graph, the protocol and the run. */
#ifndef LE_RUN_H
#define LE_RUN_H

#include "core/predictor.h"
#include "eval/piece.h"
#include "eval/protocol.h"
#include "eval/team.h"

typedef struct {
    void *context;
    /* specs[index] is done; the callee may move the piece out. A failure ends the run. */
    le_status (*finished)(void *context, size_t index, le_piece *piece, le_error *error);
    /* specs[index] failed, and the others go on. */
    void (*failed)(void *context, size_t index, const le_error *error);
    /* Optional: another `share` (0 to 1) of specs[index] is done. Called from any thread, one at
     * a time. Returning false ends the run with a failure. */
    bool (*progressed)(void *context, size_t index, double share);
} le_run_listener;

typedef struct {
    const le_dataset *dataset;
    const le_protocol *protocol;
    uint32_t run; /* from 1 */
    const le_spec *const *specs;
    size_t spec_count;
    const char *encoding; /* of scorers' files; may be NULL */
    le_team *team;        /* NULL for one process; else every member gets every piece */
    le_run_listener listener;
    /* Optional: by spec, the le_child of an isolated one, kept from run to run of this setting. */
    GHashTable *children;
    bool is_in_child;
} le_run;

/* Uses every OpenMP thread; inside a parallel region it uses the caller's alone, and then no spec
 * may be an outside one. */
le_status le_run_evaluate(const le_run *run, le_error *error);

#endif
