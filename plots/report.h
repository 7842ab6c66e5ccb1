/* Everything that is drawn or printed from stored results. */
#ifndef LE_REPORT_H
#define LE_REPORT_H

#include "eval/store/results.h"

#include <stdio.h>

/* Checks a config's figure before any work starts; the message names the field's origin. */
le_status le_figure_check(const le_figure_spec *figure, le_error *error);

/* Refuses an x that is no metric, no quantity and none of the `swept` parameters (which end with
 * NULL). */
le_status le_figure_check_x(const le_figure_spec *figure, const char *const *swept,
                            le_error *error);

/* The closing table, the published values beside ours, and the audit in brief. Remarks go to
 * `messages`, which may be NULL. */
void le_summary_print(const le_results *results, FILE *table, FILE *messages);

/* Says what the table of tests cannot: where they are not over runs, and what empty cells mean. */
void le_tests_explain(const le_results *results, FILE *messages);

/* Writes report.html, figures/ and tables/ into the folder. `choices` holds the options of
 * `linkeval report` by their long names, and may be empty: predictors, labels, metrics, k, size,
 * reference. A figure without data is left out, with a line on standard error. If gnuplot fails,
 * all else is written first. */
le_status le_report_write(const le_results *results, const le_fields *choices, const char *folder,
                          le_error *error);

/* Reads one or several folders as one set of results, for comparison. */
le_status le_report_read(const char *const *folders, size_t count, le_results **results,
                         le_error *error);

#endif
