/* Parsing predictor specs: name:key=value,key=value. */
#ifndef LE_SPEC_H
#define LE_SPEC_H

#include "core/predictor.h"

/* Appends a spec to `specs` for each combination of swept values. `label` (or NULL) replaces the
 * default one; relative paths start at `folder` (or NULL, the working one). */
le_status le_spec_parse(const char *text, const char *label, const char *folder, GPtrArray *specs,
                        le_error *error);

/* An empty list that frees its specs. */
GPtrArray *le_spec_list_new(void);

/* Expands the sweep: values of any "name:key=value,..." text, such as a synthetic graph. Appends
 * one text per combination to `texts` (which frees them) and, to `swept`, an le_fields that the
 * caller clears, with that combination. */
le_status le_sweep_expand(const char *text, GPtrArray *texts, GArray *swept, le_error *error);

/* NULL if the key is not in the predictor's table. */
const le_parameter *le_parameter_find(const le_predictor *predictor, const char *key);

/* The specs that `-p baselines` stands for on this kind of graph; NULL-terminated, static. */
const char *const *le_baselines(const le_graph *graph);

/* Whether results stored under that canonical form are this spec's: it is the same, but for any
 * {run} files that have come since. The store must then take the spec's form. */
bool le_spec_continues(const le_spec *spec, const char *stored);

/* Refuses a file of scores or vectors that would have to serve several training graphs. */
le_status le_spec_check_files(const le_spec *spec, bool random_split, bool several_graphs_per_run,
                              le_error *error);

#endif
