/* A child process that runs a user's code. What it prints goes to our standard error. It leaves
 * nothing behind however we end, since a keeper process outlives us to clear up. */
#ifndef LE_CHILD_H
#define LE_CHILD_H

#include "core/status.h"

#include <glib.h>
#include <sys/types.h>

/* Where a program finds the channel and the shared file. */
enum { LE_CHANNEL_FD = 3, LE_SHARED_FD = 4 };

typedef struct le_child le_child;

/* Starts the keeper, which in the end removes `folder` (or NULL) with all that is in it. */
le_status le_child_new(const char *folder, le_child **result, le_error *error);

/* Kills the child and all that it started. */
void le_child_free(le_child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_child, le_child_free)

/* Starts a program, looked for in $PATH if its name has no slash, in `environment` (or NULL,
 * ours). With a `shared` descriptor (else -1) it gets that and the channel. */
le_status le_child_spawn(le_child *child, const char *const *argv, char **environment, int shared,
                         le_error *error);

/* Calls `body` in a copy of this process, with the other end of the channel. */
le_status le_child_fork(le_child *child, void (*body)(void *context, int channel), void *context,
                        le_error *error);

/* Starts the clock anew; 0 seconds are no limit. */
void le_child_set_timeout(le_child *child, double seconds);

/* These fail if the child ends or the time is up, and then quote the last that it printed. */
le_status le_child_send(le_child *child, const void *bytes, size_t size, le_error *error);
le_status le_child_receive(le_child *child, void *bytes, size_t size, le_error *error);

/* Waits for the child to end with status 0. */
le_status le_child_wait(le_child *child, le_error *error);

#endif
