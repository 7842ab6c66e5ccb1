/* Failures travel as a status and a message; only main() exits. */
#ifndef LE_STATUS_H
#define LE_STATUS_H

#include "core/linkeval.h"

void le_error_set(le_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts the place ("file:line: ") before a message that is already set. */
void le_error_prefix(le_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Macros, so that static analysis sees the status. */
#define le_fail(error, ...) (le_error_set(error, __VA_ARGS__), LE_FAILED)
#define le_misuse(error, ...) (le_error_set(error, __VA_ARGS__), LE_USAGE)
#define le_out_of_memory(error)                                                                    \
    le_fail(error, "out of memory; use fewer --threads, --sample-users or a larger machine")

/* Returns a failure to the caller. Whatever is owned at that point must be g_auto. */
#define LE_TRY(call)                                                                               \
    do {                                                                                           \
        const le_status le_try_status = (call);                                                    \
        if (le_try_status != LE_OK) return le_try_status;                                          \
    } while (0)

#endif
