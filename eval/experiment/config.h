/* Config files: [experiment], [dataset NAME], [predictor LABEL] and [figure NAME]. */
#ifndef LE_CONFIG_H
#define LE_CONFIG_H

#include "core/fields.h"
#include "core/status.h"

typedef struct {
    char *name;
    char *origin; /* "file:line"; NULL if it did not come from a file */
    char *folder; /* where the paths in a predictor's spec start; may be NULL */
    le_fields keys;
} le_section;

/* Values are checked, and paths resolved. An empty value stands for the default. */
typedef struct {
    GString *text; /* with that of the included files */
    le_fields experiment;
    GPtrArray *datasets, *predictors, *figures; /* le_section * */
    GPtrArray *specs;                           /* le_section *: each `predictor =`, by its spec */
    GPtrArray *includes;                        /* le_section *: those not read yet, by path */
} le_config;

le_config *le_config_new(void);
void le_config_free(le_config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_config, le_config_free)

/* Adds an empty section to one of a config's lists. */
le_section *le_section_add(GPtrArray *sections, const char *name, const char *origin);
le_section *le_section_find(const GPtrArray *sections, const char *name);

/* Parses one file's bytes into a new config. It reads no file and follows no include; `path` is
 * for messages and relative paths. */
le_status le_config_parse(const char *text, size_t size, const char *path, le_config *config,
                          le_error *error);

/* Reads a config and its includes. The caller frees *config. */
le_status le_config_read(const char *path, le_config **config, le_error *error);

/* What a GRAPH in a config of that folder stands for. A file's path always has a '.' or a '/', so
 * a bare name is a dataset's. The caller frees it. */
char *le_config_graph(const char *folder, const char *value);

/* A path that starts with this names a file that is embedded in the program. */
#define LE_SHIPPED "shipped:"

/* The path of the shipped config of that name, or NULL. The caller frees it. */
char *le_config_shipped(const char *name);

/* The names of the shipped configs. The caller frees them. */
GStrv le_config_names(void);

/* Reads a small file, shipped or not. The caller frees *text. */
le_status le_config_file(const char *path, char **text, size_t *size, le_error *error);

#endif
