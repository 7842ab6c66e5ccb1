/* From a GRAPH argument (a file, "-", a dataset's name or "synthetic:...") to a graph. */
#ifndef LE_DATASET_H
#define LE_DATASET_H

#include "core/fields.h"
#include "core/graph.h"

#include <stdio.h>

/* Node names in byte order. */
typedef struct {
    le_node count;
    const char *const *text;
    const uint64_t *hash; /* XXH3 of each name; splits are keyed by it, not by node number */
} le_names;

/* LE_NO_NODE if there is no such name. */
le_node le_names_find(const le_names *names, const char *name);

/* A file's rows as listed. */
typedef struct {
    size_t count;
    le_node *source, *target;
    double *value, *time; /* NULL unless asked for */
} le_rows;

typedef enum { LE_AS_DECLARED, LE_DIRECTED, LE_UNDIRECTED } le_direction;

/* Texts are borrowed, and NULL where the user gave none. */
typedef struct {
    le_direction direction;
    le_values values;
    bool values_chosen; /* else a negative value is refused */
    bool needs_time;    /* keep the rows and their times, for the temporal split */
    const char *columns, *node_list, *encoding;
    const char *test, *negatives;
} le_read_options;

typedef struct {
    le_pool pool;
    le_names names;
    le_graph graph; /* every link, those of --test included */
    size_t self_loops, repeats;
    char fingerprint[33]; /* of all that results depend on, but not of line order or compression */
    le_fields facts;      /* format, and for a named dataset its citation, bibtex, url and note */

    le_rows rows; /* with needs_time: the rows that are not loops */

    bool has_test;
    le_adjacency test;            /* the links of --test, laid out as graph.out */
    le_rows test_rows, negatives; /* as listed, without loops */
} le_dataset;

/* The caller frees *dataset. */
le_status le_dataset_load(const char *graph, const le_read_options *options, le_dataset **dataset,
                          le_error *error);
void le_dataset_free(le_dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_dataset, le_dataset_free)

/* The graph of the rows whose time is less than `before`, with repeats merged. With `times`, it
 * also gives each link's earliest time, beside graph->out.nodes. */
le_status le_dataset_before(le_pool *pool, const le_dataset *dataset, double before,
                            le_graph *graph, double **times, le_error *error);

/* Reads rows "u v", or "u v score", in any form that an edge list may have. An unknown node or a
 * NaN is an error that names the line and the pair. */
le_status le_pairs_read(le_pool *pool, const char *path, const le_names *names,
                        const char *encoding, bool with_score, le_rows *rows, le_error *error);

/* Writes a name as a field of a tab-separated row, quoted only if it would not read back. */
void le_name_write(FILE *file, const char *name);

/* Writes rows "u<TAB>v[<TAB>value]" that read back as the same links. An undirected link, which
 * the adjacency may hold in one direction or both, is written once. */
void le_links_write(FILE *file, const le_names *names, const le_adjacency *links, bool directed);

/* A warning, which the caller frees, or NULL. In a graph small enough to have been typed, names
 * that differ only in letter case, Unicode form or a last full stop are likely a slip. */
char *le_names_lookalikes(const le_names *names);

#endif
