/* The text "name:key=value,key=value", and the lists that sweep: and tune: hold. */
#ifndef LE_SPEC_SYNTAX_H
#define LE_SPEC_SYNTAX_H

#include "core/fields.h"
#include "core/status.h"

#define LE_SWEEP "sweep:"
#define LE_TUNE "tune:"

/* The caller frees *name and clears `fields`, also after a failure. */
le_status le_spec_split(const char *text, char **name, le_fields *fields, le_error *error);

/* Appends "key=value,key=value" for the fields that `except` (or NULL) lacks, after `opening` if
 * there are any. */
void le_spec_join(GString *text, const char *opening, const le_fields *fields,
                  const le_fields *except);

/* An empty array of le_fields that clears them. */
GArray *le_combinations_new(void);

/* Appends each combination of the values listed after `prefix`; the last key varies fastest.
 * Without such a list, that is one empty combination. */
le_status le_combinations(const le_fields *fields, const char *prefix, GArray *combinations,
                          le_error *error);

#endif
