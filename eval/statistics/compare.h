/* Predictors against each other, on one dataset and across several, and against a paper. */
#ifndef LE_COMPARE_H
#define LE_COMPARE_H

#include "eval/statistics/estimates.h"

/* The paired tests of all a setting's predictors on one measure; Holm's family. */
typedef struct {
    const le_setting *setting;
    le_t_test *tests; /* of series a against b > a, at a * count + b */
} le_comparison;

/* Each pair is tested on the runs that both have; on the users or degrees if that is one run. */
le_comparison le_compare(const le_setting *setting, le_measure measure);

/* Of a - b, for any two of the setting's series. */
le_t_test le_comparison_test(const le_comparison *comparison, const le_series *a,
                             const le_series *b);
void le_comparison_clear(le_comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_comparison, le_comparison_clear)

/* The settings that count as datasets beside `model`: those with its split and probe share, each
 * graph once. */
GPtrArray *le_peer_settings(const GPtrArray *settings, const le_setting *model);

/* The predictors that have a value on every dataset, ranked by their means. */
typedef struct {
    size_t dataset_count;
    GPtrArray *labels;          /* borrowed; empty unless there are two of them and two datasets */
    double *mean_ranks;         /* by label; 1 is best */
    le_rank_test friedman;      /* of all */
    double critical_difference; /* Nemenyi's */
    le_rank_test *wilcoxon;     /* of labels a and b > a, at a * labels->len + b */
    double *p_holm;             /* likewise */
} le_ranking;

/* The index of the label with the best mean rank. */
guint le_ranking_leader(const le_ranking *ranking);

le_ranking le_rank_across(const GPtrArray *settings, const char *group, le_metric_id metric,
                          const char *k);

/* Whether Friedman's test rejects, and Nemenyi's for predictors with these mean ranks. */
bool le_ranking_separates(const le_ranking *ranking, double rank, double other);
void le_ranking_clear(le_ranking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_ranking, le_ranking_clear)

typedef struct {
    const le_published *published;
    const le_setting *setting;
    const le_series *series; /* NULL for a fact of the graph */
    double measured;
} le_replication;

/* A le_replication for each published value and each result that it describes. */
GArray *le_replications(const le_results *results);

typedef struct {
    const char *metric;
    size_t count;
    double mean, largest; /* of the absolute differences */
} le_replication_error;

/* A le_replication_error for each metric. */
GArray *le_replication_errors(const GArray *replications);

#endif
