/* Pairs samples up for the tests. */
#include "eval/statistics/compare.h"

#include "core/text.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static le_t_test no_test(void)
{
    return le_paired_t_test(NULL, NULL, 0, NAN);
}

/* The users' values of one run, gathered once for all of a series' pairs. */
typedef struct {
    uint32_t run;
    GArray *values;
} run_sample;

static const GArray *sample_of(run_sample *sample, const le_setting *setting,
                               const le_series *series, uint32_t run, le_measure measure)
{
    if (sample->run != run) {
        if (sample->values) g_array_unref(sample->values);
        *sample =
            (run_sample){run, le_piece_sample(setting, le_series_piece(series, run), measure)};
    }
    return sample->values;
}

static le_t_test test_pair(const le_setting *setting, le_measure measure, guint first, guint second,
                           run_sample *samples)
{
    const le_series *const a = setting->series->pdata[first];
    const le_series *const b = setting->series->pdata[second];
    g_autofree double *of_a = g_new(double, a->runs->len + 1);
    g_autofree double *of_b = g_new(double, a->runs->len + 1);
    size_t count = 0, shared_runs = 0;
    uint32_t last_run = 0;
    double hidden = 0, other = 0;
    for (uint32_t run = 1; run <= a->runs->len; run++) {
        const le_piece *const piece = le_series_piece(a, run);
        shared_runs += piece && le_series_piece(b, run);
        of_a[count] = le_piece_value(piece, measure);
        of_b[count] = le_piece_value(le_series_piece(b, run), measure);
        if (isnan(of_a[count]) || isnan(of_b[count])) continue;
        count++;
        last_run = run;
        hidden += le_piece_audit(piece, LE_AUDIT_HIDDEN_LINKS, LE_NO_CUTOFF);
        other += le_piece_audit(piece, LE_AUDIT_OTHER_LINKS, LE_NO_CUTOFF);
    }
    if (count != 1 || shared_runs != 1)
        return le_paired_t_test(of_a, of_b, count, other > 0 ? hidden / other : NAN);

    const GArray *const users_a = sample_of(&samples[first], setting, a, last_run, measure);
    const GArray *const users_b = sample_of(&samples[second], setting, b, last_run, measure);
    if (!users_a || !users_b || users_a->len < 2 || users_a->len != users_b->len) return no_test();
    g_autofree double *copy = g_memdup2(users_a->data, users_a->len * sizeof(double));
    return le_paired_t_test(copy, &g_array_index(users_b, double, 0), users_a->len, NAN);
}

le_comparison le_compare(const le_setting *setting, le_measure measure)
{
    const guint count = setting->series->len;
    const size_t cells = (size_t)count * count;
    le_t_test *const tests = g_new0(le_t_test, cells + 1);
    g_autofree double *p = g_new0(double, cells + 1);
    g_autofree run_sample *samples = g_new0(run_sample, count + 1);
    for (size_t i = 0; i < cells; i++) {
        const guint a = (guint)(i / count), b = (guint)(i % count);
        tests[i] = a < b ? test_pair(setting, measure, a, b, samples) : no_test();
        p[i] = tests[i].p;
    }
    le_holm(p, cells);
    for (size_t i = 0; i < cells; i++)
        tests[i].p_holm = p[i];
    for (guint i = 0; i < count; i++)
        if (samples[i].values) g_array_unref(samples[i].values);
    return (le_comparison){setting, tests};
}

le_t_test le_comparison_test(const le_comparison *comparison, const le_series *a,
                             const le_series *b)
{
    GPtrArray *const series = comparison->setting->series;
    guint first = 0, second = 0;
    if (!g_ptr_array_find(series, a, &first) || !g_ptr_array_find(series, b, &second))
        return no_test();
    le_t_test test = comparison->tests[MIN(first, second) * series->len + MAX(first, second)];
    if (first > second) {
        test.difference.mean = 0 - test.difference.mean;
        test.t = 0 - test.t;
    }
    return test;
}

void le_comparison_clear(le_comparison *comparison)
{
    g_clear_pointer(&comparison->tests, g_free);
}

GPtrArray *le_peer_settings(const GPtrArray *settings, const le_setting *model)
{
    GPtrArray *const peers = g_ptr_array_new();
    g_autoptr(GHashTable) graphs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < settings->len; i++) {
        le_setting *const setting = settings->pdata[i];
        const char *const fingerprint = le_fields_get(&setting->protocol, "fingerprint");
        if (g_str_equal(setting->split, model->split) &&
            g_str_equal(setting->probe, model->probe) &&
            g_hash_table_add(graphs, fingerprint ? (char *)fingerprint : setting->dataset))
            g_ptr_array_add(peers, setting);
    }
    return peers;
}

static double mean_of(const le_setting *setting, const le_series *series, const char *group,
                      le_metric_id metric, const char *k)
{
    le_measure measure;
    if (!series || !le_measure_find(setting, group, metric, k, &measure)) return NAN;
    return le_series_estimate(setting, series, measure).mean;
}

/* Fills ranking->labels, and returns their means: a row per label. */
static GArray *complete_means(const GPtrArray *settings, const char *group, le_metric_id metric,
                              const char *k, le_ranking *ranking)
{
    GArray *const means = g_array_new(false, false, sizeof(double));
    const le_setting *const first = settings->pdata[0];
    for (guint i = 0; i < first->series->len; i++) {
        char *const label = ((le_series *)first->series->pdata[i])->label;
        bool complete = true;
        for (guint j = 0; j < settings->len; j++) {
            const le_setting *const setting = settings->pdata[j];
            const double mean = mean_of(setting, le_setting_find(setting, label), group, metric, k);
            complete &= !isnan(mean);
            g_array_append_val(means, mean);
        }
        if (complete) g_ptr_array_add(ranking->labels, label);
        g_array_set_size(means, ranking->labels->len * settings->len);
    }
    return means;
}

le_ranking le_rank_across(const GPtrArray *settings, const char *group, le_metric_id metric,
                          const char *k)
{
    const size_t datasets = settings->len;
    le_ranking ranking = {.dataset_count = datasets, .labels = g_ptr_array_new()};
    if (datasets < 2) return ranking;
    g_autoptr(GArray) gathered = complete_means(settings, group, metric, k, &ranking);
    const size_t count = ranking.labels->len;
    if (count < 2) {
        g_ptr_array_set_size(ranking.labels, 0);
        return ranking;
    }
    const double *const means = &g_array_index(gathered, double, 0);
    g_autofree double *scores = g_new(double, count *datasets);
    for (size_t i = 0; i < count * datasets; i++)
        scores[i] = means[i % count * datasets + i / count];
    ranking.mean_ranks = g_new(double, count);
    ranking.friedman = le_friedman(scores, datasets, count, ranking.mean_ranks);
    ranking.critical_difference = le_critical_difference(datasets, count);

    ranking.wilcoxon = g_new(le_rank_test, count * count);
    ranking.p_holm = g_new(double, count *count);
    for (size_t i = 0; i < count * count; i++) {
        const size_t a = i / count, b = i % count;
        for (size_t j = 0; j < datasets; j++)
            scores[j] = means[a * datasets + j] - means[b * datasets + j];
        ranking.wilcoxon[i] = a < b ? le_wilcoxon(scores, datasets) : (le_rank_test){NAN, NAN};
        ranking.p_holm[i] = ranking.wilcoxon[i].p;
    }
    le_holm(ranking.p_holm, count * count);
    return ranking;
}

guint le_ranking_leader(const le_ranking *ranking)
{
    return (guint)gsl_stats_min_index(ranking->mean_ranks, 1, ranking->labels->len);
}

bool le_ranking_separates(const le_ranking *ranking, double rank, double other)
{
    return ranking->friedman.p < LE_SIGNIFICANCE &&
           fabs(rank - other) > ranking->critical_difference;
}

void le_ranking_clear(le_ranking *ranking)
{
    if (ranking->labels) g_ptr_array_unref(ranking->labels);
    g_free(ranking->mean_ranks);
    g_free(ranking->wilcoxon);
    g_free(ranking->p_holm);
    *ranking = (le_ranking){0};
}

static bool describes(const le_published *row, const le_setting *setting)
{
    double wanted = 0, probe = 0;
    return (!*row->dataset || le_setting_is(setting, row->dataset)) &&
           (!*row->probe || (le_parse_number(row->probe, &wanted) &&
                             le_parse_number(setting->probe, &probe) && wanted == probe));
}

static void replicate_metric(const le_published *row, const le_setting *setting, GArray *found)
{
    const le_metric_id metric = le_metric_find(row->metric);
    for (guint i = 0; i < setting->series->len; i++) {
        const le_series *const series = setting->series->pdata[i];
        if (*row->predictor && !le_series_is(series, row->predictor)) continue;
        const le_replication one = {
            row, setting, series,
            metric == LE_METRIC_COUNT
                ? le_series_seconds(series, true).mean
                : mean_of(setting, series, *row->group ? row->group : "all", metric, row->k)};
        if (!isnan(one.measured)) g_array_append_val(found, one);
    }
}

GArray *le_replications(const le_results *results)
{
    GArray *const found = g_array_new(false, false, sizeof(le_replication));
    for (guint i = 0; i < results->published->len; i++) {
        const le_published *const row = results->published->pdata[i];
        const char *last_dataset = NULL; /* a graph's facts are the same at every probe share */
        for (guint j = 0; j < results->settings->len; j++) {
            const le_setting *const setting = results->settings->pdata[j];
            if (!describes(row, setting)) continue;
            const char *const fact = le_fields_get(&setting->facts, row->metric);
            le_replication one = {row, setting, NULL, NAN};
            if (!g_strv_contains(le_graph_facts, row->metric)) {
                replicate_metric(row, setting, found);
            } else if (fact && le_parse_number(fact, &one.measured) &&
                       g_strcmp0(last_dataset, setting->dataset) != 0) {
                g_array_append_val(found, one);
                last_dataset = setting->dataset;
            }
        }
    }
    return found;
}

GArray *le_replication_errors(const GArray *replications)
{
    GArray *const errors = g_array_new(false, true, sizeof(le_replication_error));
    g_auto(GStrv) metrics = NULL;
    for (guint i = 0; i < replications->len; i++) {
        const le_replication *const one = &g_array_index(replications, le_replication, i);
        const uint32_t index = le_texts_add(&metrics, one->published->metric);
        if (index == errors->len) g_array_set_size(errors, index + 1);
        le_replication_error *const error = &g_array_index(errors, le_replication_error, index);
        const double distance = fabs(one->measured - one->published->value);
        error->metric = one->published->metric;
        error->mean += (distance - error->mean) / (double)++error->count;
        error->largest = fmax(error->largest, distance);
    }
    return errors;
}
