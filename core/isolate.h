/* Runs work that may crash or hang in a child process. */
#ifndef LE_ISOLATE_H
#define LE_ISOLATE_H

#include "core/status.h"

#include <glib.h>

typedef le_status (*le_isolated_work)(void *context, GByteArray *reply, le_error *error);

/* Returns the work's status, message and reply. A crash, or a run past `timeout` seconds (0: no
 * limit), is a failure that shows the end of the child's standard error. The work may use OpenMP;
 * the caller must not be inside a parallel region. */
le_status le_isolate(le_isolated_work work, void *context, double timeout, GByteArray *reply,
                     le_error *error);

/* Ends OpenMP's waiting threads; the next parallel region starts new ones. */
void le_end_idle_threads(void);

#endif
