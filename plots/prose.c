/* Titles, the protocol in words, and the verdict. */
#include "plots/prose.h"

#include "plots/table.h"

#include <math.h>
#include <string.h>

const char *le_fact(const le_fields *fields, const char *key)
{
    const char *const value = le_fields_get(fields, key);
    return value ? value : "";
}

bool le_setting_leaks(const le_setting *setting)
{
    return strstr(setting->split, "leaking") != NULL;
}

char *le_measure_title(const le_setting *setting, le_measure measure)
{
    const char *const k = le_setting_cutoff(setting, measure.cutoff);
    return g_strconcat(le_metrics[measure.metric].title, *k ? "@" : "", k, NULL);
}

/* Whether another setting of the dataset has the same split; or, if not `same_split`, another. */
static bool has_sibling(const le_view *view, const le_setting *setting, bool same_split)
{
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const other = view->results->settings->pdata[i];
        if (other != setting && g_str_equal(other->dataset, setting->dataset) &&
            g_str_equal(other->split, setting->split) == same_split)
            return true;
    }
    return false;
}

char *le_qualified_name(const le_view *view, const le_setting *setting, const char *name)
{
    GString *const title = g_string_new(name);
    const char *const note = le_fact(&setting->facts, "note");
    if (!strstr(name, note)) g_string_append_printf(title, " (%s)", note);
    if (has_sibling(view, setting, false))
        g_string_append_printf(title, ", split %s", setting->split);
    else if (le_setting_leaks(setting))
        g_string_append(title, ", leaking split");
    return g_string_free(title, false);
}

char *le_dataset_title(const le_view *view, const le_setting *setting)
{
    return le_qualified_name(view, setting, setting->dataset);
}

static double probe_percent(const le_setting *setting)
{
    return 100 * g_ascii_strtod(setting->probe, NULL);
}

char *le_setting_title(const le_view *view, const le_setting *setting)
{
    g_autofree char *dataset = le_dataset_title(view, setting);
    return has_sibling(view, setting, true)
               ? g_strdup_printf("%s, %g%% hidden", dataset, probe_percent(setting))
               : g_strdup(dataset);
}

size_t le_setting_run_count(const le_setting *setting)
{
    size_t most = 0;
    for (guint i = 0; i < setting->series->len; i++) {
        const size_t count = le_series_run_count(setting->series->pdata[i]);
        most = MAX(most, count);
    }
    return most;
}

const char *le_units_word(const le_setting *setting)
{
    return le_unit_names[le_setting_run_count(setting) == 1 ? le_single_run_units(setting)
                                                            : LE_OVER_RUNS];
}

static void describe_split(const le_setting *setting, bool with_probe, GString *text)
{
    g_autofree char *share =
        with_probe ? g_strdup_printf("%g%%", probe_percent(setting)) : g_strdup("a share");
    const char *const batches = le_fact(&setting->protocol, "batches");
    if (g_str_has_prefix(setting->split, "given"))
        g_string_append(text, "a given split");
    else if (g_str_has_prefix(setting->split, "temporal"))
        g_string_append_printf(text, "%s of the links hidden, the latest ones", share);
    else if (g_str_has_prefix(setting->split, "per-user"))
        g_string_append_printf(text, "%s of each user's links hidden, in %s batch%s", share,
                               batches, g_str_equal(batches, "1") ? "" : "es");
    else
        g_string_append_printf(text, "%s of the links hidden at random", share);
}

char *le_protocol_phrase(const le_setting *setting, bool with_probe)
{
    static const struct {
        const char *key, *value, *phrase;
    } remarks[] = {
        {"connected", "true", "a spanning forest kept in training"},
        {"reciprocal", "together", "opposite arcs kept together"},
        {"rank-self", "true", "each user among its own candidates"},
        {"average", "by-degree", "averaged by degree"},
        {"ties", "mid-rank", "tied pairs at their middle rank"},
        {"values", "weight", "weighted links"},
        {"values", "distance", "links with lengths"},
        {"values", "sign", "only positive links to be predicted"},
    };
    GString *const text = g_string_new(NULL);
    describe_split(setting, with_probe, text);
    if (le_setting_leaks(setting))
        g_string_append(text, ", leaking (a hidden link's reverse may stay in training)");
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (g_str_equal(le_fact(&setting->protocol, remarks[i].key), remarks[i].value))
            g_string_append_printf(text, ", %s", remarks[i].phrase);
    const char *const sample = le_fact(&setting->protocol, "sample-users");
    const char *const known = le_fact(&setting->protocol, "min-known");
    if (g_ascii_strtod(sample, NULL) > 0)
        g_string_append_printf(text, ", a sample of %s users per run", sample);
    if (g_ascii_strtod(known, NULL) > 0)
        g_string_append_printf(text, ", users with %s or more training links", known);
    const size_t runs = le_setting_run_count(setting);
    g_string_append_printf(text, ", %zu run%s", runs, runs == 1 ? "" : "s");
    return g_string_free(text, false);
}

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
