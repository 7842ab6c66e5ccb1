/* Results as one report shows them: which predictors, metrics and cut-offs, under which names. */
#ifndef LE_VIEW_H
#define LE_VIEW_H

#include "eval/statistics/compare.h"

typedef struct {
    const le_results *results;
    GStrv labels;           /* of all predictors; a label's index is its style in every figure */
    GStrv shown;            /* the chosen labels, in order */
    le_fields names;        /* label = what to call it */
    GStrv metrics, cutoffs; /* NULL for all */
    char *reference;        /* a label; NULL compares with the best */
    const char *size;       /* NULL leaves it to each figure */
} le_view;

/* `choices` are those of le_report_write(), and must outlive the view. */
le_status le_view_init(le_view *view, const le_results *results, const le_fields *choices,
                       le_error *error);
void le_view_clear(le_view *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_view, le_view_clear)

/* Splits at commas, except within one of the `known` texts (which may be NULL). */
GStrv le_split_choices(const char *list, char *const *known);

const char *le_view_name(const le_view *view, const char *label);
bool le_view_has_metric(const le_view *view, le_metric_id metric);
bool le_view_has_cutoff(const le_view *view, const char *k);

/* The setting's le_series that are chosen and have a run. */
GPtrArray *le_view_series(const le_view *view, const le_setting *setting);

/* The cut-off to show where only one fits: 10 if it is there, else the first. */
uint32_t le_view_cutoff(const le_view *view, const le_setting *setting);

/* The le_measure of the main table: group `all`, at the chosen cut-offs or le_view_cutoff(). */
GArray *le_view_headline(const le_view *view, const le_setting *setting);

/* The shown predictor with the highest mean on the first of those; NULL if there is none. */
const le_series *le_view_leader(const le_view *view, const le_setting *setting);

/* Whether the setting stands for its dataset: of a probe sweep, the share nearest to a half. */
bool le_view_is_main(const le_view *view, const le_setting *setting);

#endif
