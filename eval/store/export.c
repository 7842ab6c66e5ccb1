/* The tables of `linkeval export`: those of the store, and those that follow from them. */
#include "eval/store/export.h"

#include "core/text.h"
#include "eval/statistics/compare.h"
#include "eval/store/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define MEASURE_HEADER "group,metric,k,"
#define MEASURE_CELLS(setting, measure)                                                            \
    {(setting)->groups[(measure).group]}, {le_metrics[(measure).metric].name},                     \
    {                                                                                              \
        le_setting_cutoff(setting, (measure).cutoff)                                               \
    }

typedef void (*measure_lister)(const le_results *results, const le_setting *setting,
                               le_measure measure, const le_rows *rows);

static void list_measures(const le_results *results, measure_lister list, const le_rows *rows)
{
    for (guint i = 0; i < results->settings->len; i++) {
        const le_setting *const setting = results->settings->pdata[i];
        g_autoptr(GArray) measures = le_setting_measures(setting);
        for (guint j = 0; j < measures->len; j++)
            list(results, setting, g_array_index(measures, le_measure, j), rows);
    }
}

static void list_measure_tests(const le_results *results G_GNUC_UNUSED, const le_setting *setting,
                               le_measure measure, const le_rows *rows)
{
    g_auto(le_comparison) comparison = le_compare(setting, measure);
    const guint count = setting->series->len;
    for (guint i = 0; i < count * count; i++) {
        const le_t_test *const test = &comparison.tests[i];
        const le_estimate difference = test->difference;
        if (difference.n == 0) continue;
        const le_series *const a = setting->series->pdata[i / count];
        const le_series *const b = setting->series->pdata[i % count];
        LE_ROW(rows, LE_SETTING_CELLS(setting), MEASURE_CELLS(setting, measure), {a->label},
               {b->label}, {.count = difference.n}, {.real = difference.mean},
               {.real = difference.mean - difference.half_width},
               {.real = difference.mean + difference.half_width}, {.real = test->t},
               {.real = test->p}, {.real = test->p_holm}, {.real = test->p_corrected});
    }
}

static void list_tests(const void *results, const le_rows *rows)
{
    list_measures(results, list_measure_tests, rows);
}

static void list_measure_means(const le_results *results G_GNUC_UNUSED, const le_setting *setting,
                               le_measure measure, const le_rows *rows)
{
    for (guint i = 0; i < setting->series->len; i++) {
        const le_series *const series = setting->series->pdata[i];
        const le_estimate estimate = le_series_estimate(setting, series, measure);
        if (estimate.n == 0) continue;
        const bool single = estimate.n > le_series_run_count(series);
        LE_ROW(rows, LE_SETTING_CELLS(setting), MEASURE_CELLS(setting, measure), {series->label},
               {.count = estimate.n},
               {le_unit_names[single ? le_single_run_units(setting) : LE_OVER_RUNS]},
               {.real = estimate.mean}, {.real = estimate.deviation},
               {.real = estimate.mean - estimate.half_width},
               {.real = estimate.mean + estimate.half_width});
    }
}

static void list_means(const void *results, const le_rows *rows)
{
    list_measures(results, list_measure_means, rows);
}

/* Empty unless the setting is the first of its peers, so that each ranking is listed once. */
static le_ranking ranking_led_by(const le_results *results, const le_setting *setting,
                                 le_measure measure)
{
    g_autoptr(GPtrArray) peers = le_peer_settings(results->settings, setting);
    if (peers->pdata[0] != setting) g_ptr_array_set_size(peers, 0);
    return le_rank_across(peers, setting->groups[measure.group], measure.metric,
                          le_setting_cutoff(setting, measure.cutoff));
}

static void list_measure_ranks(const le_results *results, const le_setting *setting,
                               le_measure measure, const le_rows *rows)
{
    g_auto(le_ranking) ranking = ranking_led_by(results, setting, measure);
    for (guint i = 0; i < ranking.labels->len; i++)
        LE_ROW(rows, {setting->split}, {setting->probe}, MEASURE_CELLS(setting, measure),
               {ranking.labels->pdata[i]}, {.count = ranking.dataset_count},
               {.real = ranking.mean_ranks[i]}, {.real = ranking.friedman.statistic},
               {.real = ranking.friedman.p}, {.real = ranking.critical_difference});
}

static void list_ranks(const void *results, const le_rows *rows)
{
    list_measures(results, list_measure_ranks, rows);
}

static void list_measure_wilcoxon(const le_results *results, const le_setting *setting,
                                  le_measure measure, const le_rows *rows)
{
    g_auto(le_ranking) ranking = ranking_led_by(results, setting, measure);
    const guint count = ranking.labels->len;
    for (guint a = 0; a < count; a++)
        for (guint b = a + 1; b < count; b++)
            LE_ROW(rows, {setting->split}, {setting->probe}, MEASURE_CELLS(setting, measure),
                   {ranking.labels->pdata[a]}, {ranking.labels->pdata[b]},
                   {.count = ranking.dataset_count},
                   {.real = ranking.wilcoxon[a * count + b].statistic},
                   {.real = ranking.wilcoxon[a * count + b].p},
                   {.real = ranking.p_holm[a * count + b]});
}

static void list_wilcoxon(const void *results, const le_rows *rows)
{
    list_measures(results, list_measure_wilcoxon, rows);
}

static void list_degrees(const void *results, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(results, &at);) {
        const le_piece *const piece = at.piece;
        for (size_t i = 0; i < piece->degree_count * piece->column_count; i++) {
            const le_degree_class class = piece->degrees[i / piece->column_count];
            const le_column column = piece->columns[i % piece->column_count];
            LE_ROW(rows, LE_PLACE_CELLS(at), {.count = class.degree}, {.count = class.users},
                   {le_metrics[column.metric].name}, {le_setting_cutoff(at.setting, column.cutoff)},
                   {.real = piece->degree_means[i]});
        }
    }
}

static void list_curves(const void *results, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(results, &at);)
        for (size_t i = 0; i < at.piece->roc_count; i++)
            LE_ROW(rows, LE_PLACE_CELLS(at), {.real = (double)i / (LE_ROC_POINTS - 1)},
                   {.real = at.piece->roc[i]});
}

static void list_timings(const void *results, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(results, &at);)
        LE_ROW(rows, LE_PLACE_CELLS(at), {.real = at.piece->seconds},
               {.real = at.piece->seconds_per_user});
}

static void list_tuning(const void *results, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(results, &at);) {
        const char *const tuned = le_fields_get(&at.piece->notes, "tuned");
        const char *const score = le_fields_get(&at.piece->notes, "tuned-score");
        if (tuned)
            LE_ROW(rows, LE_PLACE_CELLS(at), {tuned},
                   {.real = score ? g_ascii_strtod(score, NULL) : NAN});
    }
}

static void list_replications(const void *results, const le_rows *rows)
{
    g_autoptr(GArray) all = le_replications(results);
    for (guint i = 0; i < all->len; i++) {
        const le_replication *const one = &g_array_index(all, le_replication, i);
        const le_published *const row = one->published;
        LE_ROW(rows, LE_SETTING_CELLS(one->setting), {one->series ? one->series->label : ""},
               {*row->group ? row->group : "all"}, {row->metric}, {row->k}, {.real = row->value},
               {.real = row->deviation}, {.real = one->measured},
               {.real = one->measured - row->value});
    }
}

static void list_datasets(const void *source, const le_rows *rows)
{
    const GPtrArray *const settings = ((const le_results *)source)->settings;
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        for (size_t j = 0; j < setting->facts.count; j++)
            LE_ROW(rows, LE_SETTING_CELLS(setting), {setting->facts.items[j].key},
                   {setting->facts.items[j].value});
    }
}

const char *const le_export_tables[] = {"values",    "means",    "tests",   "ranks",  "wilcoxon",
                                        "degrees",   "curves",   "timings", "tuning", "audit",
                                        "published", "datasets", "facts",   "notes",  NULL};

/* In the order of le_export_tables. */
static const le_listing *const listings[] = {
    &le_values_listing,
    &(le_listing){"means",
                  LE_SETTING_HEADER MEASURE_HEADER "predictor,n,over,mean,deviation,ci_low,ci_high",
                  "tttttttctrrrr", list_means},
    &(le_listing){"tests",
                  LE_SETTING_HEADER MEASURE_HEADER
                  "a,b,n,difference,ci_low,ci_high,t,p,p_holm,p_corrected",
                  "ttttttttcrrrrrrr", list_tests},
    &(le_listing){"ranks",
                  "split,probe," MEASURE_HEADER
                  "predictor,datasets,mean_rank,friedman,p,critical_difference",
                  "ttttttcrrrr", list_ranks},
    &(le_listing){"wilcoxon", "split,probe," MEASURE_HEADER "a,b,datasets,w,p,p_holm",
                  "tttttttcrrr", list_wilcoxon},
    &(le_listing){"degrees", LE_PLACE_HEADER "degree,users,metric,k,value", "ttttcccttr",
                  list_degrees},
    &(le_listing){"curves", LE_PLACE_HEADER "false_positive_rate,true_positive_rate", "ttttcrr",
                  list_curves},
    &(le_listing){"timings", LE_PLACE_HEADER "seconds,seconds_per_user", "ttttcrr", list_timings},
    &(le_listing){"tuning", LE_PLACE_HEADER "tuned,score", "ttttctr", list_tuning},
    &le_audit_listing,
    &(le_listing){"published",
                  LE_SETTING_HEADER "predictor," MEASURE_HEADER
                                    "published,deviation,measured,difference",
                  "tttttttrrrr", list_replications},
    &(le_listing){"datasets", LE_SETTING_HEADER "key,value", "ttttt", list_datasets},
    &le_facts_listing,
    &le_notes_listing,
};
G_STATIC_ASSERT(G_N_ELEMENTS(listings) + 1 == G_N_ELEMENTS(le_export_tables));

void le_csv_append(GString *line, const char *text)
{
    const bool formula = *text && strchr("=+-@\t\r", *text);
    const bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    if (quoted) g_string_append_c(line, '"');
    if (formula) g_string_append_c(line, '\'');
    for (; *text; text++) {
        if (*text == '"') g_string_append_c(line, '"');
        g_string_append_c(line, *text);
    }
    if (quoted) g_string_append_c(line, '"');
}

typedef struct {
    const char *kinds;
    GString *line;
    FILE *file;
} csv_writer;

static void write_row(void *state, const le_cell *row)
{
    const csv_writer *const csv = state;
    if (ferror(csv->file)) return;
    g_string_truncate(csv->line, 0);
    for (size_t i = 0; csv->kinds[i]; i++) {
        if (csv->kinds[i] == 't') le_csv_append(csv->line, row[i].text);
        if (csv->kinds[i] == 'c') g_string_append_printf(csv->line, "%" PRIu64, row[i].count);
        if (csv->kinds[i] == 'r' && !isnan(row[i].real))
            g_string_append(csv->line, le_format_number(row[i].real).text);
        g_string_append_c(csv->line, csv->kinds[i + 1] ? ',' : '\n');
    }
    fwrite(csv->line->str, 1, csv->line->len, csv->file);
}

le_status le_export(const le_results *results, const char *table, FILE *file, le_error *error)
{
    const uint32_t index = table ? le_text_index((char *const *)le_export_tables, table) : 0;
    if (index == LE_NO_CUTOFF) return le_unknown_name("table", table, le_export_tables, error);
    const le_listing *const listing = listings[index];
    g_autoptr(GString) line = g_string_new(NULL);
    fprintf(file, "%s\n", listing->header);
    listing->list(results, &(le_rows){write_row, &(csv_writer){listing->kinds, line, file}});
    if (fflush(file) != 0 || ferror(file))
        return le_fail(error, "cannot write the table: %s", g_strerror(errno));
    return LE_OK;
}
