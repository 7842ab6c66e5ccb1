/* linkeval's public interface: graphs, plug-in predictors and experiments.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef LINKEVAL_H
#define LINKEVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LE_PUBLIC __attribute__((visibility("default")))

/* The values are the program's exit statuses. */
typedef enum {
    LE_OK = 0,
    LE_FAILED = 1, /* data was refused, or something failed */
    LE_USAGE = 2,  /* bad or conflicting options */
} le_status;

/* Filled by a function that does not return LE_OK. */
typedef struct {
    char message[2048];
} le_error;

/* Nodes are numbered from 0 in the byte order of their names. */
typedef uint32_t le_node;

typedef enum {
    LE_VALUES_IGNORE,
    LE_VALUES_WEIGHT,
    LE_VALUES_DISTANCE,
    LE_VALUES_SIGN, /* +1 or -1 */
} le_values;

/* The neighbours of u are nodes[begin[u]] to nodes[end[u] - 1], ascending. There may be unused
 * room between one node's neighbours and the next one's. */
typedef struct {
    size_t *begin, *end;
    le_node *nodes;
    double *values; /* beside nodes; NULL under LE_VALUES_IGNORE */
} le_adjacency;

/* A graph without loops or repeats. If it is undirected, `in` is `out`. */
typedef struct {
    le_node node_count;
    size_t link_count; /* an undirected link counts once */
    bool directed;
    le_values values;
    le_adjacency out, in;
    uint32_t *degree; /* distinct neighbours, ignoring direction */
} le_graph;

/* ---- Plug-in predictors ---- */

#define LE_PLUGIN_ABI 1
#define LE_DENSE_ROW SIZE_MAX

typedef struct {
    const le_graph *graph;    /* the training links; valid until release() */
    const char *const *names; /* by node */
    uint64_t seed;            /* differs from run to run */
    size_t option_count;      /* the spec's other keys */
    const char *const *keys, *const *values;
} le_plugin_input;

typedef struct {
    int abi; /* LE_PLUGIN_ABI */
    /* Optional; called once per training graph. Without it the model is the const le_graph *. */
    le_status (*fit)(const le_plugin_input *input, void **model, le_error *error);
    /* Called from many threads at once. `row` has a zero for each node. Write the user's scores
     * into it, list each node that you wrote to once in `touched` (which has room for every node
     * and one more) and return their number; or list nothing and return LE_DENSE_ROW. */
    size_t (*score)(const void *model, le_node user, double *row, le_node *touched);
    void (*release)(void *model); /* optional */
} le_plugin;

/* A plug-in defines this symbol. */
LE_PUBLIC extern const le_plugin linkeval_plugin;

/* ---- Experiments ---- */

/* What `linkeval run` does, without the report. Use it from one thread at a time; it starts its
 * own. It prints nothing, and copies every text that it is given. */
typedef struct le_experiment le_experiment;

/* A row of `linkeval export`. */
typedef struct {
    const char *dataset, *split, *probe, *predictor;
    uint32_t run; /* from 1 */
    const char *group, *metric;
    const char *k; /* as typed; empty for a metric without a cut-off */
    double value;
} le_result;

LE_PUBLIC le_experiment *le_experiment_new(void);
LE_PUBLIC void le_experiment_free(le_experiment *experiment); /* accepts NULL */

/* Sets an option of `linkeval run` by its long name; a flag's value is "true" or "false". With
 * "out", results are stored in that folder and resumed from it; else they stay in memory. */
LE_PUBLIC le_status le_experiment_set(le_experiment *experiment, const char *name,
                                      const char *value, le_error *error);

/* Reads a GRAPH, with the options that are set so far, or a config, in place of any earlier one. */
LE_PUBLIC le_status le_experiment_load(le_experiment *experiment, const char *source,
                                       le_error *error);

/* The loaded graph and, if `names` is not NULL, its nodes' names; valid until the next load. NULL
 * for a config or a sweep of graphs. */
LE_PUBLIC const le_graph *le_experiment_graph(const le_experiment *experiment,
                                              const char *const **names);

/* Adds predictors, as -p does. */
LE_PUBLIC le_status le_experiment_add(le_experiment *experiment, const char *spec, le_error *error);

/* Adds a predictor of this program's own, which must outlive the experiment. Change `version`
 * whenever its scores change, so that stored results are not mixed with new ones. */
LE_PUBLIC le_status le_experiment_add_plugin(le_experiment *experiment, const le_plugin *plugin,
                                             const char *label, const char *version,
                                             le_error *error);

/* If some predictors fail, this is LE_FAILED with the first one's message, and the others' results
 * can still be read. */
LE_PUBLIC le_status le_experiment_run(le_experiment *experiment, le_error *error);

/* The rows of the last run, in export's order; valid until the next one. */
LE_PUBLIC const le_result *le_experiment_results(const le_experiment *experiment, size_t *count);

/* Writes a table of `linkeval export`, such as "tests", as CSV; NULL is the default one. */
LE_PUBLIC le_status le_experiment_export(const le_experiment *experiment, const char *table,
                                         FILE *file, le_error *error);

#ifdef __cplusplus
}
#endif

#endif
