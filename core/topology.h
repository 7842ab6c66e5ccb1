/* A graph's exact topological properties. */
#ifndef LE_TOPOLOGY_H
#define LE_TOPOLOGY_H

#include "core/input/dataset.h"

/* The keys of `linkeval stats`, NULL-terminated. */
extern const char *const le_topology_keys[];

/* Adds the properties named by `keys` to `result`, in the order given. An undefined one has no
 * field. */
le_status le_topology(const le_dataset *dataset, const char *const *keys, le_fields *result,
                      le_error *error);

#endif
