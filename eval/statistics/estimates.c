/* Gathers samples from pieces. */
#include "eval/statistics/estimates.h"

#include "eval/protocol.h"

#include <math.h>
#include <stdlib.h>

const char *const le_unit_names[] = {"runs", "users", "degrees"};

bool le_measure_find(const le_setting *setting, const char *group, le_metric_id metric,
                     const char *k, le_measure *measure)
{
    const bool has_cutoff = le_metrics[metric].has_cutoff;
    *measure = (le_measure){le_text_index(setting->groups, group), metric,
                            has_cutoff && k ? le_text_index(setting->cutoffs, k) : LE_NO_CUTOFF};
    return measure->group != LE_NO_CUTOFF && (!has_cutoff || measure->cutoff != LE_NO_CUTOFF);
}

GArray *le_setting_measures(const le_setting *setting)
{
    const size_t groups = setting->groups ? g_strv_length(setting->groups) : 0;
    const size_t slots = (setting->cutoffs ? g_strv_length(setting->cutoffs) : 0) + 1;
    const size_t count = groups * LE_METRIC_COUNT * slots;
    g_autofree bool *present = g_new0(bool, count + 1);
    for (le_place at = {0}; le_setting_next(setting, &at);)
        for (size_t i = 0; i < at.piece->value_count; i++) {
            const le_value *const value = &at.piece->values[i];
            present[((size_t)value->group * LE_METRIC_COUNT + value->metric) * slots +
                    MIN(value->cutoff, slots - 1)] = true;
        }
    GArray *const measures = g_array_new(false, false, sizeof(le_measure));
    for (size_t i = 0; i < count; i++) {
        const le_measure measure = {(uint32_t)(i / slots / LE_METRIC_COUNT),
                                    (le_metric_id)(i / slots % LE_METRIC_COUNT),
                                    i % slots == slots - 1 ? LE_NO_CUTOFF : (uint32_t)(i % slots)};
        if (present[i]) g_array_append_val(measures, measure);
    }
    return measures;
}

double le_piece_value(const le_piece *piece, le_measure measure)
{
    if (!piece || piece->value_count == 0) return NAN;
    const le_value key = {measure.group, measure.metric, measure.cutoff, 0};
    const le_value *const found =
        bsearch(&key, piece->values, piece->value_count, sizeof key, le_value_compare);
    return found ? found->value : NAN;
}

double le_piece_audit(const le_piece *piece, le_audit_id id, uint32_t cutoff)
{
    for (size_t i = 0; piece && i < piece->audit_count; i++)
        if (piece->audit[i].id == id && piece->audit[i].cutoff == cutoff)
            return piece->audit[i].value;
    return NAN;
}

le_units le_single_run_units(const le_setting *setting)
{
    const char *const average = le_fields_get(&setting->protocol, "average");
    return g_strcmp0(average, "by-degree") == 0 ? LE_OVER_DEGREES : LE_OVER_USERS;
}

/* A group is "all", "2-30", "100-" or "5", and was checked when it was typed. */
static le_degree_range group_range(const le_setting *setting, uint32_t group)
{
    if (group == 0) return (le_degree_range){0, UINT32_MAX};
    char *end = NULL;
    const uint32_t low = (uint32_t)strtoul(setting->groups[group], &end, 10);
    if (*end == '\0') return (le_degree_range){low, low};
    return (le_degree_range){low, end[1] ? (uint32_t)strtoul(end + 1, NULL, 10) : UINT32_MAX};
}

/* piece->column_count if there is none. */
static size_t find_column(const le_piece *piece, le_metric_id metric, uint32_t cutoff)
{
    size_t i = 0;
    while (i < piece->column_count &&
           (piece->columns[i].metric != metric || piece->columns[i].cutoff != cutoff))
        i++;
    return i;
}

GArray *le_piece_sample(const le_setting *setting, const le_piece *piece, le_measure measure)
{
    GArray *const sample = g_array_new(false, false, sizeof(double));
    const size_t column = find_column(piece, measure.metric, measure.cutoff);
    if (column == piece->column_count) return sample;
    const bool by_degree = le_single_run_units(setting) == LE_OVER_DEGREES;
    const size_t rows = by_degree ? piece->degree_count : piece->user_count;
    const double *const values = by_degree ? piece->degree_means : piece->user_values;
    const le_degree_range range = group_range(setting, measure.group);
    guint count = 0;
    g_array_set_size(sample, (guint)rows);
    for (size_t i = 0; i < rows; i++) {
        const uint32_t degree = by_degree ? piece->degrees[i].degree : piece->user_degrees[i];
        if (degree >= range.low && degree <= range.high)
            g_array_index(sample, double, count++) = values[i * piece->column_count + column];
    }
    return g_array_set_size(sample, count);
}

size_t le_series_run_count(const le_series *series)
{
    size_t count = 0;
    for (guint i = 0; i < series->runs->len; i++)
        count += series->runs->pdata[i] != NULL;
    return count;
}

typedef double (*piece_reader)(const le_piece *piece, const void *what);

static le_estimate over_runs(const le_series *series, piece_reader read, const void *what)
{
    g_autofree double *values = g_new(double, series->runs->len + 1);
    size_t count = 0;
    for (guint i = 0; i < series->runs->len; i++) {
        values[count] = series->runs->pdata[i] ? read(series->runs->pdata[i], what) : NAN;
        if (!isnan(values[count])) count++;
    }
    return le_estimate_of(values, count);
}

static double read_value(const le_piece *piece, const void *measure)
{
    return le_piece_value(piece, *(const le_measure *)measure);
}

le_estimate le_series_estimate(const le_setting *setting, const le_series *series,
                               le_measure measure)
{
    const le_estimate runs = over_runs(series, read_value, &measure);
    if (runs.n != 1 || le_series_run_count(series) != 1) return runs;
    uint32_t run = 1;
    while (!le_series_piece(series, run))
        run++;
    g_autoptr(GArray) sample = le_piece_sample(setting, le_series_piece(series, run), measure);
    if (sample->len < 2) return runs;
    le_estimate units = le_estimate_of(&g_array_index(sample, double, 0), sample->len);
    units.mean = runs.mean;
    return units;
}

static double read_audit(const le_piece *piece, const void *what)
{
    const le_audit_value *const item = what;
    return le_piece_audit(piece, item->id, item->cutoff);
}

le_estimate le_series_audit(const le_series *series, le_audit_id id, uint32_t cutoff)
{
    return over_runs(series, read_audit, &(le_audit_value){id, cutoff, 0});
}

static double read_seconds(const le_piece *piece, const void *per_user)
{
    return *(const bool *)per_user ? piece->seconds_per_user : piece->seconds;
}

le_estimate le_series_seconds(const le_series *series, bool per_user)
{
    return over_runs(series, read_seconds, &per_user);
}

static double read_roc(const le_piece *piece, const void *what)
{
    const size_t point = *(const size_t *)what;
    return point < piece->roc_count ? piece->roc[point] : NAN;
}

le_estimate le_series_roc(const le_series *series, size_t point)
{
    return over_runs(series, read_roc, &point);
}

le_estimate le_setting_audit(const le_setting *setting, le_audit_id id)
{
    le_estimate fullest = le_estimate_of(NULL, 0);
    for (guint i = 0; i < setting->series->len; i++) {
        const le_estimate estimate = le_series_audit(setting->series->pdata[i], id, LE_NO_CUTOFF);
        if (estimate.n > fullest.n) fullest = estimate;
    }
    return fullest;
}

static bool is_blend(le_metric_id metric)
{
    return metric == LE_F1 || metric == LE_F_HALF || metric == LE_G;
}

bool le_metric_has_degrees(le_metric_id metric)
{
    return le_metrics[metric].scope == LE_PER_USER || is_blend(metric);
}

typedef struct {
    double degree, value;
} degree_value;

static gint compare_degrees(gconstpointer first, gconstpointer second)
{
    const degree_value *const a = first, *const b = second;
    return (a->degree > b->degree) - (a->degree < b->degree);
}

/* Bins are 1, 2-3, 4-7 and so on, and stand at the geometric mean of their ends. */
static double place_of(uint32_t degree, bool binned)
{
    if (!binned || degree == 0) return degree;
    const double low = ldexp(1, (int)g_bit_storage(degree) - 1);
    return sqrt(low * (2 * low - 1));
}

static void gather_degrees(const le_piece *piece, le_measure measure, le_degree_range range,
                           bool binned, GArray *gathered)
{
    const bool blended = is_blend(measure.metric);
    const size_t first =
        find_column(piece, blended ? LE_PRECISION : measure.metric, measure.cutoff);
    const size_t second = blended ? find_column(piece, LE_RECALL, measure.cutoff) : first;
    if (MAX(first, second) == piece->column_count) return;
    for (size_t i = 0; i < piece->degree_count;) {
        const double place = place_of(piece->degrees[i].degree, binned);
        double users = 0, a = 0, b = 0;
        for (; i < piece->degree_count && place_of(piece->degrees[i].degree, binned) == place;
             i++) {
            const le_degree_class class = piece->degrees[i];
            if (class.degree < range.low || class.degree > range.high) continue;
            users += class.users;
            a += class.users * piece->degree_means[i * piece->column_count + first];
            b += class.users * piece->degree_means[i * piece->column_count + second];
        }
        if (users == 0) continue;
        const degree_value value = {place, blended ? le_blend(measure.metric, a / users, b / users)
                                                   : a / users};
        g_array_append_val(gathered, value);
    }
}

GArray *le_series_by_degree(const le_setting *setting, const le_series *series, le_measure measure,
                            bool binned)
{
    g_autoptr(GArray) gathered = g_array_new(false, false, sizeof(degree_value));
    for (guint i = 0; i < series->runs->len; i++)
        if (series->runs->pdata[i])
            gather_degrees(series->runs->pdata[i], measure, group_range(setting, measure.group),
                           binned, gathered);
    g_array_sort(gathered, compare_degrees);

    GArray *const estimates = g_array_new(false, false, sizeof(le_degree_estimate));
    g_autofree double *values = g_new(double, gathered->len + 1);
    for (guint first = 0, end = 0; first < gathered->len; first = end) {
        const degree_value *const all = &g_array_index(gathered, degree_value, 0);
        for (end = first; end < gathered->len && all[end].degree == all[first].degree; end++)
            values[end - first] = all[end].value;
        const le_degree_estimate estimate = {all[first].degree,
                                             le_estimate_of(values, end - first)};
        g_array_append_val(estimates, estimate);
    }
    return estimates;
}
