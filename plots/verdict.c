/* Who wins, by how much and how surely. */
#include "plots/prose.h"
#include "plots/table.h"

#include <math.h>

typedef struct {
    const le_series *series;
    le_estimate estimate;
} standing;

static void find_leaders(const le_setting *setting, const GPtrArray *shown, le_measure measure,
                         standing leaders[2])
{
    leaders[0] = leaders[1] = (standing){NULL, {.mean = -INFINITY}};
    for (guint i = 0; i < shown->len; i++) {
        const standing one = {shown->pdata[i],
                              le_series_estimate(setting, shown->pdata[i], measure)};
        if (one.estimate.mean > leaders[0].estimate.mean) {
            leaders[1] = leaders[0];
            leaders[0] = one;
        } else if (one.estimate.mean > leaders[1].estimate.mean) {
            leaders[1] = one;
        }
    }
}

static void append_p(GString *text, double p)
{
    if (p < 0.001)
        g_string_append(text, "p < 0.001");
    else
        g_string_append_printf(text, "p = %.3f", p);
}

static void describe_certainty(const le_setting *setting, le_t_test test, GString *text)
{
    const le_estimate gap = test.difference;
    if (gap.n == 0) {
        g_string_append(text, "; with one run there is no test of this metric.");
        return;
    }
    if (test.no_variance) {
        g_string_append(text, "; the difference has no variance, so there is no test.");
        return;
    }
    const int decimals = le_decimals(gap.mean, gap.half_width);
    g_string_append_printf(
        text, " (95%% interval %.*f to %.*f). The lead is %s (paired over %zu %s, Holm's ",
        decimals, gap.mean - gap.half_width, decimals, gap.mean + gap.half_width,
        test.p_holm < LE_SIGNIFICANCE ? "significant on this graph" : "not significant", gap.n,
        le_units_word(setting));
    append_p(text, test.p_holm);
    g_string_append_c(text, ')');
    if (test.p_holm < LE_SIGNIFICANCE && !isnan(test.p_corrected)) {
        g_string_append_printf(text, ", %s once the overlap of the runs is allowed for (",
                               test.p_corrected < LE_SIGNIFICANCE ? "and stays so" : "but not");
        append_p(text, test.p_corrected);
        g_string_append_c(text, ')');
    }
    g_string_append_c(text, '.');
}

static void describe_lead(const le_view *view, const le_setting *setting, le_measure measure,
                          const standing leaders[2], GString *text)
{
    g_autofree char *title = le_measure_title(setting, measure);
    const le_estimate best = leaders[0].estimate;
    const int decimals = le_decimals(best.mean, best.half_width);
    const bool alone = !leaders[1].series, tied = best.mean == leaders[1].estimate.mean;
    g_string_append_printf(text, "%s %s %s, %.*f", le_view_name(view, leaders[0].series->label),
                           alone  ? "has a mean"
                           : tied ? "shares the highest"
                                  : "has the highest",
                           title, decimals, best.mean);
    if (!isnan(best.half_width)) g_string_append_printf(text, " ± %.*f", decimals, best.half_width);
    if (alone) {
        g_string_append_c(text, '.');
        return;
    }
    const char *const second = le_view_name(view, leaders[1].series->label);
    if (tied) {
        g_string_append_printf(text, ", with %s.", second);
        return;
    }
    g_auto(le_comparison) comparison = le_compare(setting, measure);
    const le_t_test test = le_comparison_test(&comparison, leaders[0].series, leaders[1].series);
    const double gap =
        test.difference.n ? test.difference.mean : best.mean - leaders[1].estimate.mean;
    g_string_append_printf(text, ", ahead of %s by %.*f", second,
                           le_decimals(gap, test.difference.half_width), gap);
    describe_certainty(setting, test, text);
}

char *le_verdict(const le_view *view, const le_setting *setting)
{
    g_autoptr(GPtrArray) shown = le_view_series(view, setting);
    g_autoptr(GArray) measures = le_view_headline(view, setting);
    g_autoptr(GString) text = g_string_new(NULL);
    const le_series *winner = NULL;
    for (guint i = 0; i < measures->len; i++) {
        const le_measure measure = g_array_index(measures, le_measure, i);
        standing leaders[2];
        find_leaders(setting, shown, measure, leaders);
        if (!leaders[0].series) continue;
        if (!winner) {
            winner = leaders[0].series;
            describe_lead(view, setting, measure, leaders, text);
        } else if (le_series_estimate(setting, winner, measure).mean < leaders[0].estimate.mean) {
            g_autofree char *title = le_measure_title(setting, measure);
            g_string_append_printf(text, " On %s, %s has the highest mean.", title,
                                   le_view_name(view, leaders[0].series->label));
        }
    }
    return winner ? g_strdup(text->str) : NULL;
}

le_ranking le_leading_ranking(const le_view *view, const le_setting *setting, char **title)
{
    g_autoptr(GArray) measures = le_view_headline(view, setting);
    g_autoptr(GPtrArray) peers = le_peer_settings(view->results->settings, setting);
    if (measures->len == 0 || peers->pdata[0] != setting)
        return (le_ranking){.labels = g_ptr_array_new()};
    const le_measure measure = g_array_index(measures, le_measure, 0);
    *title = le_measure_title(setting, measure);
    return le_rank_across(peers, "all", measure.metric, le_setting_cutoff(setting, measure.cutoff));
}

char *le_overall_verdict(const le_view *view, const le_setting *setting)
{
    g_autofree char *what = NULL;
    g_auto(le_ranking) ranking = le_leading_ranking(view, setting, &what);
    const guint count = ranking.labels->len;
    if (!ranking.mean_ranks) return NULL;
    const guint leader = le_ranking_leader(&ranking);
    guint beaten = 0, level = 0;
    for (guint i = 0; i < count; i++) {
        beaten += le_ranking_separates(&ranking, ranking.mean_ranks[leader], ranking.mean_ranks[i]);
        level += ranking.mean_ranks[i] == ranking.mean_ranks[leader];
    }
    GString *const text = g_string_new(NULL);
    g_string_printf(text, "Over %zu datasets, %s %s the best mean rank by %s, %.2f (Friedman's ",
                    ranking.dataset_count, le_view_name(view, ranking.labels->pdata[leader]),
                    level > 1 ? "shares" : "has", what, ranking.mean_ranks[leader]);
    append_p(text, ranking.friedman.p);
    g_string_append_printf(text, "). Nemenyi's test sets it apart from %u of the other %u.", beaten,
                           count - 1);
    return g_string_free(text, false);
}

char *le_unmatched_sentence(const le_results *results)
{
    g_autoptr(GArray) matched = le_replications(results);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < matched->len; i++)
        g_hash_table_add(rows, (void *)g_array_index(matched, le_replication, i).published);
    const GPtrArray *const all = results->published;
    for (guint i = 0; i < all->len; i++) {
        const le_published *const row = all->pdata[i];
        if (!g_hash_table_contains(rows, row))
            return g_strdup_printf(
                "Of %u published values, %u were not measured; the first is %s%s%s%s%s%s%s.",
                all->len, all->len - g_hash_table_size(rows), row->metric, *row->k ? "@" : "",
                row->k, *row->predictor ? " of " : "", row->predictor, *row->dataset ? " on " : "",
                row->dataset);
    }
    return NULL;
}
