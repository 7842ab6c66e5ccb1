/* What a user asks for, from the command line or the C API: a graph or a config, with options and
 * predictors on top. */
#ifndef LE_REQUEST_H
#define LE_REQUEST_H

#include "core/spec.h"
#include "eval/experiment/config.h"

/* Starts as {0}. */
typedef struct {
    char *name; /* for the default results folder */
    le_config *config;
    le_fields options;      /* they override the config's */
    GPtrArray *predictors;  /* borrowed, or NULL: the texts of specs to add */
    GPtrArray *ready_specs; /* borrowed, or NULL: le_spec * to add after those */
    const char *command;    /* borrowed, or NULL: the command line, for the record */
    GHashTable *graphs;     /* le_dataset *, by graph and reading options */
} le_request;

/* `source` is a GRAPH, a config file or a shipped config's name. */
le_status le_request_open(le_request *request, const char *source, le_error *error);

/* An option that holds for the whole experiment; NULL if it is not set. */
const char *le_request_option(const le_request *request, const char *name);
bool le_request_flag(const le_request *request, const char *name);

/* Reads the graph, unless it has been read in this way already. The request owns *dataset. */
le_status le_request_load(le_request *request, const char *graph, const le_fields *options,
                          const le_dataset **dataset, le_error *error);

void le_request_clear(le_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_request, le_request_clear)

#endif
