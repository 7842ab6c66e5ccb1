/* Everything that a results folder knows, in memory. */
#ifndef LE_RESULTS_H
#define LE_RESULTS_H

#include "core/drawing.h"
#include "eval/piece.h"

/* One predictor in one setting. */
typedef struct {
    char *label;
    /* canonical (its identity), predictor (the name), sweep-label, citation, and ignores-values
     * ("true" only if the graph has values that it does not use). */
    le_fields facts;
    le_fields swept; /* parameter = value */
    GPtrArray *runs; /* le_piece *, at run - 1; NULL where that run is not done */
} le_series;

/* One dataset under one protocol: a probe sweep makes a setting per share. */
typedef struct {
    char *dataset;
    char *split;           /* edges, per-user, temporal or given; with " (leaking)" where it does */
    char *probe;           /* as typed; empty for a given split */
    GStrv groups, cutoffs; /* as typed; groups[0] is "all" */
    /* All that the numbers depend on, resolved: options by their long names, fingerprint and
     * scoring-version. Results are only ever added under an equal protocol. */
    le_fields protocol;
    /* graph (as typed), sweep-label (the name that a sweep's datasets share), nodes, links,
     * directed, self-loops, repeats, the dataset's own facts, and any keys of `linkeval stats`. */
    le_fields facts;
    le_fields swept; /* the generator's parameter = value */

    le_pool pool;
    le_degree_class *degrees; /* how many nodes have each out-degree, ascending */
    size_t degree_count;
    le_drawing drawing; /* empty unless asked for */

    GPtrArray *series; /* le_series * */
} le_setting;

typedef struct {
    char *name;
    le_fields keys;
} le_figure_spec;

/* A number from a paper, to be shown beside ours. An empty group is `all`; other empty texts match
 * anything. */
typedef struct {
    char *dataset, *probe, *predictor, *group, *metric, *k;
    double value;
    double deviation; /* NaN if none was published */
} le_published;

typedef struct {
    /* version (the program's), command, config (its text), title, note, reference (a label),
     * threads, published-source (a citation). */
    le_fields about;
    GPtrArray *settings;  /* le_setting * */
    GPtrArray *figures;   /* le_figure_spec * */
    GPtrArray *published; /* le_published * */
} le_results;

le_results *le_results_new(void);
void le_results_free(le_results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_results, le_results_free)

/* Each finds the entry, or adds an empty one at the end. */
le_setting *le_results_setting(le_results *results, const char *dataset, const char *split,
                               const char *probe);
le_series *le_setting_series(le_setting *setting, const char *label);
le_figure_spec *le_results_figure(le_results *results, const char *name);

/* NULL if the run (from 1) is not done. */
const le_piece *le_series_piece(const le_series *series, uint32_t run);

/* NULL if there is none. */
le_series *le_setting_find(const le_setting *setting, const char *label);

/* The order of a piece's values, for qsort() and bsearch(). */
int le_value_compare(const void *first, const void *second);

/* Moves the piece into the series, in place of any that the run had, and sorts its values. */
void le_series_put(le_series *series, uint32_t run, le_piece *piece);

/* Where a piece belongs. Walk over all with: for (le_place at = {0}; le_results_next(r, &at);) */
typedef struct {
    const le_setting *setting;
    const le_series *series;
    uint32_t run;
    const le_piece *piece;
    guint setting_index, series_index;
} le_place;

bool le_results_next(const le_results *results, le_place *at);
bool le_setting_next(const le_setting *setting, le_place *at);

/* The cut-off as typed; empty for LE_NO_CUTOFF. */
const char *le_setting_cutoff(const le_setting *setting, uint32_t cutoff);

/* The text's index in a setting's groups or cut-offs; LE_NO_CUTOFF if it is not there. */
uint32_t le_text_index(char *const *texts, const char *text);

/* Adds a copy unless the text is there, and returns its index. *texts may be NULL. */
uint32_t le_texts_add(GStrv *texts, const char *text);

/* Whether the name is the setting's dataset or the series' label, or their sweep-label. */
bool le_setting_is(const le_setting *setting, const char *name);
bool le_series_is(const le_series *series, const char *name);

/* Moves the settings of `other` in, for a comparison; `origin` tells equal names apart. A setting
 * that cannot be paired with an earlier one of its graph says why in its fact `unpaired`. */
void le_results_merge(le_results *results, le_results *other, const char *origin);

/* The keys of `linkeval stats` that are numbers; NULL-terminated. */
extern const char *const le_graph_facts[];

/* Adds a row with copies of the texts. */
void le_results_publish(le_results *results, const le_published *row);

/* Replaces results->published by the rows of a table, whose `name` is for messages. */
le_status le_published_parse(le_results *results, const char *text, const char *name,
                             le_error *error);

#endif
