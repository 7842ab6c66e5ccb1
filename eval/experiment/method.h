/* From options to the protocol of one dataset, with defaults filled in and conflicts refused. */
#ifndef LE_METHOD_H
#define LE_METHOD_H

#include "eval/experiment/lists.h"
#include "eval/experiment/options.h"

typedef enum { LE_FROM_EXPERIMENT, LE_FROM_DATASET, LE_FROM_CALLER, LE_LAYER_COUNT } le_layer;

/* Starts as {0}; clear it after a failure too. */
typedef struct {
    le_fields options;    /* the layers, merged */
    le_protocol protocol; /* of the first probe share */
    uint32_t runs;
    le_list probes; /* a given split has one, with an empty text */
    le_list cutoffs, groups;
    const char *split_name;
    bool leaks;
} le_method;

/* A later layer overrides an earlier one, and makes void what no longer applies: `--split edges`
 * drops a config's `batches`. Within a layer that is a conflict. Any layer may be NULL. Without a
 * dataset, this checks what it can before the graph is read. */
le_status le_method_resolve(const le_fields *const layers[LE_LAYER_COUNT],
                            const le_dataset *dataset, le_method *method, le_error *error);

/* It borrows from the method. */
le_protocol le_method_protocol(const le_method *method, size_t probe);

/* Adds all that the numbers depend on, as le_setting.protocol holds it. */
void le_method_describe(const le_method *method, const le_dataset *dataset, size_t probe,
                        le_fields *fields);

void le_method_clear(le_method *method);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_method, le_method_clear)

#endif
