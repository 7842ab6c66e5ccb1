/* Words the audit's stored counts. */
#include "plots/audit.h"

#include "plots/prose.h"

#include <math.h>
#include <string.h>

/* From these shares on, a finding is set beside the verdict. */
static const double SERIOUS_LOSS = 0.25, SERIOUS_TIES = 0.5, SERIOUS_COLD = 0.25;

typedef struct {
    const le_view *view;
    const le_setting *setting;
    GPtrArray *shown;
    GArray *findings;
} auditor;

static void clear_finding(void *finding)
{
    g_free(((le_finding *)finding)->sentence);
}

static void report(const auditor *audit, le_finding finding)
{
    g_array_append_val(audit->findings, finding);
}

static const char *name_of(const auditor *audit, const le_series *series)
{
    return le_view_name(audit->view, series->label);
}

/* The series with the highest value of the item, less that of `minus` unless it is the item. */
static const le_series *highest(const auditor *audit, le_audit_id item, le_audit_id minus,
                                uint32_t cutoff, double *value)
{
    const le_series *best = NULL;
    *value = -INFINITY;
    for (guint i = 0; i < audit->shown->len; i++) {
        const le_series *const series = audit->shown->pdata[i];
        const double own = le_series_audit(series, item, cutoff).mean -
                           (minus == item ? 0 : le_series_audit(series, minus, cutoff).mean);
        if (own > *value) {
            *value = own;
            best = series;
        }
    }
    return best;
}

static void check_reverses(const auditor *audit)
{
    const le_audit_id with = LE_AUDIT_PRECISION_WITH_REVERSE;
    const le_audit_id without = LE_AUDIT_PRECISION_WITHOUT_REVERSE;
    const double share = le_setting_audit(audit->setting, LE_AUDIT_REVERSE_SHARE).mean;
    if (isnan(share)) return;
    GString *const text = g_string_new(NULL);
    g_string_printf(text, "%.1f%% of the hits have their reverse in training.", 100 * share);
    double loss = 0, ignored = 0;
    const le_series *const loser = highest(audit, with, without, 0, &loss);
    bool serious = false;
    if (loser && loss > 0) {
        const double before = le_series_audit(loser, with, 0).mean;
        g_string_append_printf(text,
                               " Counting those as misses, precision@%s falls most for %s: from "
                               "%.3f to %.3f.",
                               audit->setting->cutoffs[0], name_of(audit, loser), before,
                               before - loss);
        const le_series *const leader = highest(audit, with, with, 0, &ignored);
        double fair = 0;
        const le_series *const fair_leader = highest(audit, without, without, 0, &fair);
        const bool overturned =
            leader && fair_leader && le_series_audit(leader, without, 0).mean < fair;
        if (overturned)
            g_string_append_printf(text, " The lead then passes from %s to %s.",
                                   name_of(audit, leader), name_of(audit, fair_leader));
        serious = overturned || loss > SERIOUS_LOSS * before;
        if (serious)
            g_string_append(text, " The option --reciprocal together hides both arcs of a pair.");
    }
    report(audit, (le_finding){"Reverse links", g_string_free(text, false), serious, false});
}

static void check_ties(const auditor *audit)
{
    const uint32_t cutoff = le_view_cutoff(audit->view, audit->setting);
    double share = 0;
    const le_series *const worst =
        highest(audit, LE_AUDIT_TIED_SHARE, LE_AUDIT_TIED_SHARE, cutoff, &share);
    if (!worst) return;
    const char *const k = le_setting_cutoff(audit->setting, cutoff);
    if (share == 0) {
        report(audit, (le_finding){
                          "Ties", g_strdup_printf("No place in the top %s is decided by a tie.", k),
                          false, true});
        return;
    }
    const le_series *const leader = le_view_leader(audit->view, audit->setting);
    const double of_leader =
        leader ? le_series_audit(leader, LE_AUDIT_TIED_SHARE, cutoff).mean : NAN;
    GString *const text = g_string_new(NULL);
    g_string_printf(text, "Ties decide %.1f%% of the top %s for %s", 100 * share, k,
                    name_of(audit, worst));
    if (leader && leader != worst && !isnan(of_leader))
        g_string_append_printf(text, ", and %.1f%% for the leader, %s", 100 * of_leader,
                               name_of(audit, leader));
    g_string_append(text, "; metrics are exact means over all their orders.");
    report(audit,
           (le_finding){"Ties", g_string_free(text, false), of_leader > SERIOUS_TIES, false});
}

static void check_cold(const auditor *audit)
{
    const double users = le_setting_audit(audit->setting, LE_AUDIT_USERS).mean;
    const double hidden = le_setting_audit(audit->setting, LE_AUDIT_HIDDEN_LINKS).mean;
    const double cold_users = le_setting_audit(audit->setting, LE_AUDIT_COLD_USERS).mean;
    const double cold_links = le_setting_audit(audit->setting, LE_AUDIT_COLD_LINKS).mean;
    if (!(users > 0 && hidden > 0 && cold_users >= 0 && cold_links >= 0)) return;
    const int decimals = le_setting_run_count(audit->setting) > 1 && users < 1000;
    char *const sentence = g_strdup_printf(
        "In a run, %.*f of %.*f evaluated users (%.1f%%) have no training link to go by, and %.*f "
        "of %.0f hidden links (%.1f%%) touch a node that has none.",
        decimals, cold_users, decimals, users, 100 * cold_users / users, decimals, cold_links,
        hidden, 100 * cold_links / hidden);
    report(audit, (le_finding){"Cold users and links", sentence, cold_users > SERIOUS_COLD * users,
                               cold_users + cold_links == 0});
}

static void check_degree(const auditor *audit)
{
    const double by_degree = le_setting_audit(audit->setting, LE_AUDIT_DEGREE_AUC).mean;
    if (isnan(by_degree)) return;
    double best = NAN;
    for (guint i = 0; i < audit->shown->len; i++)
        for (le_metric_id metric = LE_AUC; metric <= LE_AUC_EXACT; metric++)
            best = fmax(best, le_series_estimate(audit->setting, audit->shown->pdata[i],
                                                 (le_measure){0, metric, LE_NO_CUTOFF})
                                  .mean);
    GString *const text = g_string_new(NULL);
    g_string_printf(text, "The product of the two degrees alone has an AUC of %.3f", by_degree);
    if (!isnan(best)) g_string_append_printf(text, "; the best predictor has %.3f", best);
    g_string_append_c(text, '.');
    report(audit, (le_finding){"Degree", g_string_free(text, false), by_degree >= best, false});
}

static void check_input(const auditor *audit)
{
    const char *const loops = le_fields_get(&audit->setting->facts, "self-loops");
    const char *const repeats = le_fields_get(&audit->setting->facts, "repeats");
    if (!loops || !repeats) return;
    report(audit, (le_finding){"Input",
                               g_strdup_printf("Before splitting, self-loops dropped: %s; repeated "
                                               "links merged: %s.",
                                               loops, repeats),
                               false, g_str_equal(loops, "0") && g_str_equal(repeats, "0")});
}

static void add_name(GString *list, const char *name)
{
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}

static void report_list(const auditor *audit, const char *topic, const char *opening,
                        const GString *list, bool serious)
{
    if (list->len)
        report(audit,
               (le_finding){topic, g_strdup_printf("%s: %s.", opening, list->str), serious, false});
}

static void check_predictors(const auditor *audit)
{
    g_autoptr(GString) ignoring = g_string_new(NULL);
    g_autoptr(GString) unfinished = g_string_new(NULL);
    const size_t runs = le_setting_run_count(audit->setting);
    for (char **label = audit->view->shown; *label; label++) {
        const le_series *const series = le_setting_find(audit->setting, *label);
        if (!series) continue;
        if (g_str_equal(le_fact(&series->facts, "ignores-values"), "true"))
            add_name(ignoring, name_of(audit, series));
        if (le_series_run_count(series) == runs) continue;
        add_name(unfinished, name_of(audit, series));
        g_string_append_printf(unfinished, " (%zu of %zu)", le_series_run_count(series), runs);
    }
    report_list(audit, "Link values", "These predictors ignore the links' values", ignoring, false);
    report_list(audit, "Missing runs",
                "These predictors lack runs, so their means cover other splits, and their tests "
                "only the shared ones",
                unfinished, true);
}

/* In how many runs the metric has no value at any cut-off. */
static size_t undefined_runs(const le_series *series, uint32_t group, le_metric_id metric)
{
    size_t count = 0;
    for (uint32_t run = 1; run <= series->runs->len; run++) {
        const le_piece *const piece = le_series_piece(series, run);
        bool defined = !piece;
        for (size_t i = 0; !defined && i < piece->value_count; i++)
            defined = piece->values[i].group == group && piece->values[i].metric == metric;
        count += !defined;
    }
    return count;
}

static void check_undefined(const auditor *audit)
{
    le_place first = {0};
    if (!le_setting_next(audit->setting, &first)) return;
    const le_series *const series = first.series;
    const size_t runs = le_series_run_count(series);
    g_auto(GStrv) asked = g_strsplit(le_fact(&audit->setting->protocol, "metrics"), ",", -1);
    g_autoptr(GString) list = g_string_new(NULL);
    le_metric_id grouped = LE_METRIC_COUNT;
    for (char **name = asked; *name; name++) {
        const le_metric_id metric = le_metric_find(*name);
        if (metric == LE_METRIC_COUNT) continue;
        if (le_metrics[metric].scope != LE_PER_RUN) grouped = MIN(grouped, metric);
        const size_t count = undefined_runs(series, 0, metric);
        if (count == 0) continue;
        add_name(list, *name);
        g_string_append_printf(list, " in %zu of %zu runs", count, runs);
    }
    for (uint32_t group = 1; grouped != LE_METRIC_COUNT && audit->setting->groups[group]; group++) {
        const size_t count = undefined_runs(series, group, grouped);
        if (count == 0) continue;
        add_name(list, "group ");
        g_string_append_printf(list, "%s in %zu of %zu runs", audit->setting->groups[group], count,
                               runs);
    }
    report_list(audit, "Undefined values", "For want of a hit or a non-link, these are undefined",
                list, true);
}

GArray *le_audit(const le_view *view, const le_setting *setting)
{
    g_autoptr(GPtrArray) shown = le_view_series(view, setting);
    const auditor audit = {view, setting, shown, g_array_new(false, false, sizeof(le_finding))};
    g_array_set_clear_func(audit.findings, clear_finding);
    if (le_setting_leaks(setting))
        report(&audit,
               (le_finding){"Leak",
                            g_strdup("This split is leaking: one direction of an undirected "
                                     "link can be hidden while the other stays in training."),
                            true, false});
    const char *const unpaired = le_fields_get(&setting->facts, "unpaired");
    if (unpaired) report(&audit, (le_finding){"Comparison", g_strdup(unpaired), true, false});
    check_reverses(&audit);
    check_undefined(&audit);
    check_predictors(&audit);
    check_ties(&audit);
    check_cold(&audit);
    check_degree(&audit);
    check_input(&audit);
    return audit.findings;
}
