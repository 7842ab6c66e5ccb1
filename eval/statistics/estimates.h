/* Means and intervals of stored results. What is undefined is NaN. */
#ifndef LE_ESTIMATES_H
#define LE_ESTIMATES_H

#include "eval/statistics/inference.h"
#include "eval/store/results.h"

/* What a number measures. `group` and `cutoff` index a setting's lists. */
typedef struct {
    uint32_t group;
    le_metric_id metric;
    uint32_t cutoff;
} le_measure;

/* False if the setting lacks the group or the cut-off. A metric without cut-offs ignores `k`. */
bool le_measure_find(const le_setting *setting, const char *group, le_metric_id metric,
                     const char *k, le_measure *measure);

/* Each le_measure that some piece has, in the order of every output. */
GArray *le_setting_measures(const le_setting *setting);

double le_piece_value(const le_piece *piece, le_measure measure);
double le_piece_audit(const le_piece *piece, le_audit_id id, uint32_t cutoff);

/* What an interval or a test counts. A single run counts what its average weighs equally. */
typedef enum { LE_OVER_RUNS, LE_OVER_USERS, LE_OVER_DEGREES } le_units;
extern const char *const le_unit_names[];
le_units le_single_run_units(const le_setting *setting);

/* The values of a piece's users or degrees in the measure's group; empty unless it is a per-user
 * metric. The order is the same for every predictor of a run. */
GArray *le_piece_sample(const le_setting *setting, const le_piece *piece, le_measure measure);

size_t le_series_run_count(const le_series *series);

/* Over the runs. With only one, the interval is over its users or degrees, where it has them. */
le_estimate le_series_estimate(const le_setting *setting, const le_series *series,
                               le_measure measure);

le_estimate le_series_audit(const le_series *series, le_audit_id id, uint32_t cutoff);
le_estimate le_series_seconds(const le_series *series, bool per_user);
le_estimate le_series_roc(const le_series *series, size_t point);

/* An item of the split's audit, from the predictor with the most runs. */
le_estimate le_setting_audit(const le_setting *setting, le_audit_id id);

typedef struct {
    double degree;
    le_estimate estimate; /* over the runs that evaluated a user of that degree */
} le_degree_estimate;

/* Whether the metric is known for each degree: the per-user ones, f1, f0.5 and g. */
bool le_metric_has_degrees(le_metric_id metric);

/* le_degree_estimate, ascending, for the degrees in the measure's group. If `binned`, users are
 * pooled in bins of doubling width. */
GArray *le_series_by_degree(const le_setting *setting, const le_series *series, le_measure measure,
                            bool binned);

#endif
