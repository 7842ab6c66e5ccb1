/* The tables of a report. Each is NULL if the results have nothing for it. */
#ifndef LE_TABLES_H
#define LE_TABLES_H

#include "plots/table.h"
#include "plots/view.h"

/* Predictors by metrics, with marks. */
le_table *le_results_table(const le_view *view, const le_setting *setting, bool with_seconds);

/* The same for every group and cut-off. */
le_table *le_details_table(const le_view *view, const le_setting *setting);

/* Every pair's t-test on the first metric. */
le_table *le_tests_table(const le_view *view, const le_setting *setting);
le_table *le_audit_table(const le_view *view, const le_setting *setting);

/* Predictors by datasets. */
le_table *le_overview_table(const le_view *view, le_metric_id metric);

/* Mean ranks and Wilcoxon's tests over the datasets that are peers of the setting. */
le_table *le_ranks_table(const le_view *view, const le_setting *setting);

le_table *le_datasets_table(const le_view *view);
le_table *le_timings_table(const le_view *view);
le_table *le_predictors_table(const le_view *view);

/* Published beside measured, and the mean absolute error of each metric. */
le_table *le_published_table(const le_view *view);
le_table *le_errors_table(const le_view *view);

/* A table named "KIND-SETTING". */
le_table *le_setting_table(const le_view *view, const le_setting *setting, const char *kind,
                           guint key_columns);

/* Finishes the table, with le_setting_notes() after its caption, which it takes over. */
le_table *le_caption(const le_view *view, const le_setting *setting, le_table *table,
                     char *caption);

#endif
