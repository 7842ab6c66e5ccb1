/* The values of options that are more than a word: shares, cut-offs, groups and metrics.
 * Every failure is LE_USAGE. */
#ifndef LE_LISTS_H
#define LE_LISTS_H

#include "core/status.h"
#include "eval/protocol.h"

#include <glib.h>

enum { LE_MOST_PROBES = 1000, LE_MOST_CUTOFFS = 1000, LE_MOST_GROUPS = 100 };

/* Values without repeats, each with its text as typed. Starts as {0}; clear it after a failure
 * too. */
typedef struct {
    size_t count;
    GStrv texts;
    void *values;
} le_list;

void le_list_clear(le_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_list, le_list_clear)

le_status le_count_parse(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                         le_error *error);

/* The values are le_share, le_cutoff and le_degree_range. Groups start with `all`, which is the
 * only one if the text is NULL. */
le_status le_probes_parse(const char *text, le_list *list, le_error *error);
le_status le_cutoffs_parse(const char *text, le_list *list, le_error *error);
le_status le_groups_parse(const char *text, le_list *list, le_error *error);

le_status le_metrics_parse(const char *text, bool chosen[LE_METRIC_COUNT], le_error *error);

/* Sets tune_metric and tune_cutoff from "metric" or "metric@k". */
le_status le_tune_metric_parse(const char *text, le_protocol *protocol, le_error *error);

#endif
