/* Runs work that may crash or hang in a child process. */
#ifndef LE_ISOLATE_H
#define LE_ISOLATE_H

#include "core/child.h"

typedef le_status (*le_isolated_work)(void *context, uint32_t request, GByteArray *reply,
                                      le_error *error);

typedef struct {
    le_isolated_work work;
    void *context;
    double timeout; /* seconds for a request; 0 for no limit */
} le_isolation;

/* Returns the work's status, message and reply. A crash or a timeout is a failure that shows the
 * end of the child's standard error. The work may use OpenMP; the caller must not be inside a
 * parallel region.
 *
 * If *child is NULL, it becomes a copy of this process, which the caller frees. Until it fails it
 * can serve further requests, and sees memory as it was at the first. */
le_status le_isolate(const le_isolation *job, uint32_t request, le_child **child, GByteArray *reply,
                     le_error *error);

/* Ends OpenMP's waiting threads; the next parallel region starts new ones. */
void le_end_idle_threads(void);

#endif
