/* Applies the choices of `linkeval report`. */
#include "plots/view.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

static bool contains(char *const *texts, const char *text)
{
    return le_text_index(texts, text) != LE_NO_CUTOFF;
}

GStrv le_split_choices(const char *list, char *const *known)
{
    GPtrArray *const items = g_ptr_array_new();
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        for (char *const *text = known; text && *text; text++) {
            if (!g_str_has_prefix(list, *text)) continue;
            const size_t whole = strlen(*text);
            const char next = list[whole + strspn(list + whole, " ")];
            if (next == ',' || next == '\0') length = MAX(length, whole);
        }
        g_ptr_array_add(items, g_strchomp(g_strndup(list, length)));
        list += length;
    }
    g_ptr_array_add(items, NULL);
    return (GStrv)g_ptr_array_free(items, false);
}

/* What the results hold, to check choices against. */
typedef struct {
    GStrv predictors; /* labels and sweep-labels */
    GStrv metrics, cutoffs;
} stock;

static void clear_stock(stock *held)
{
    g_strfreev(held->predictors);
    g_strfreev(held->metrics);
    g_strfreev(held->cutoffs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stock, clear_stock)

static void take_stock(const le_setting *setting, le_view *view, stock *held)
{
    for (guint i = 0; i < setting->series->len; i++) {
        const le_series *const series = setting->series->pdata[i];
        const char *const family = le_fields_get(&series->facts, "sweep-label");
        le_texts_add(&view->labels, series->label);
        le_texts_add(&held->predictors, series->label);
        if (family) le_texts_add(&held->predictors, family);
    }
    g_autoptr(GArray) measures = le_setting_measures(setting);
    for (guint i = 0; i < measures->len; i++)
        le_texts_add(&held->metrics,
                     le_metrics[g_array_index(measures, le_measure, i).metric].name);
    for (char **k = setting->cutoffs; k && *k; k++)
        le_texts_add(&held->cutoffs, *k);
}

static le_status choose(const char *list, const char *kind, GStrv valid, GStrv *chosen,
                        le_error *error)
{
    if (!list) return LE_OK;
    *chosen = le_split_choices(list, valid);
    if (!**chosen) return le_misuse(error, "the list '%s' names no %s", list, kind);
    for (char **item = *chosen; *item; item++)
        if (!contains(valid, *item))
            return le_unknown_name(kind, *item, (const char *const *)valid, error);
    return LE_OK;
}

static void show_predictors(le_view *view, const char *name)
{
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        for (guint j = 0; j < setting->series->len; j++) {
            const le_series *const series = setting->series->pdata[j];
            if (!name || (contains(view->labels, name) ? g_str_equal(series->label, name)
                                                       : le_series_is(series, name)))
                le_texts_add(&view->shown, series->label);
        }
    }
}

/* Either every item is LABEL=NAME, or there is a name for each shown predictor. */
static le_status rename_predictors(le_view *view, const char *list, le_error *error)
{
    g_auto(GStrv) items = le_split_choices(list, view->labels);
    const guint count = g_strv_length(items), shown = g_strv_length(view->shown);
    for (guint i = 0; i < count; i++) {
        const char *const sign = strrchr(items[i], '=');
        g_autofree char *label = sign ? g_strndup(items[i], (size_t)(sign - items[i])) : NULL;
        if (sign && contains(view->labels, label))
            le_fields_set(&view->names, label, sign + 1, NULL);
    }
    if (view->names.count == count) return LE_OK;
    if (count != shown || view->names.count)
        return le_misuse(error,
                         "--labels has %u names for %u predictors; give one for each, in order, "
                         "or only pairs LABEL=NAME",
                         count, shown);
    for (guint i = 0; i < count; i++)
        le_fields_set(&view->names, view->shown[i], items[i], NULL);
    return LE_OK;
}

static le_status choose_reference(le_view *view, const char *chosen, le_error *error)
{
    if (chosen && !contains(view->labels, chosen))
        return le_unknown_name("reference", chosen, (const char *const *)view->labels, error);
    view->reference = g_strdup(chosen ? chosen : le_fields_get(&view->results->about, "reference"));
    return LE_OK;
}

le_status le_view_init(le_view *view, const le_results *results, const le_fields *choices,
                       le_error *error)
{
    *view = (le_view){.results = results,
                      .labels = g_new0(char *, 1),
                      .shown = g_new0(char *, 1),
                      .size = le_fields_get(choices, "size")};
    g_auto(stock) held = {g_new0(char *, 1), g_new0(char *, 1), g_new0(char *, 1)};
    for (guint i = 0; i < results->settings->len; i++)
        take_stock(results->settings->pdata[i], view, &held);

    g_auto(GStrv) predictors = NULL;
    LE_TRY(choose(le_fields_get(choices, "predictors"), "stored predictor", held.predictors,
                  &predictors, error));
    LE_TRY(choose(le_fields_get(choices, "metrics"), "stored metric", held.metrics, &view->metrics,
                  error));
    LE_TRY(
        choose(le_fields_get(choices, "k"), "stored cut-off", held.cutoffs, &view->cutoffs, error));
    if (!predictors) show_predictors(view, NULL);
    for (char **name = predictors; name && *name; name++)
        show_predictors(view, *name);

    const char *const labels = le_fields_get(choices, "labels");
    if (labels) LE_TRY(rename_predictors(view, labels, error));
    static const char *const sizes[] = {"column", "full", NULL};
    if (view->size && !g_strv_contains(sizes, view->size))
        return le_unknown_name("size", view->size, sizes, error);
    return choose_reference(view, le_fields_get(choices, "reference"), error);
}

void le_view_clear(le_view *view)
{
    g_strfreev(view->labels);
    g_strfreev(view->shown);
    le_fields_clear(&view->names);
    g_strfreev(view->metrics);
    g_strfreev(view->cutoffs);
    g_free(view->reference);
}

const char *le_view_name(const le_view *view, const char *label)
{
    const char *const name = le_fields_get(&view->names, label);
    return name ? name : label;
}

bool le_view_has_metric(const le_view *view, le_metric_id metric)
{
    return !view->metrics || contains(view->metrics, le_metrics[metric].name);
}

bool le_view_has_cutoff(const le_view *view, const char *k)
{
    return !view->cutoffs || !*k || contains(view->cutoffs, k);
}

GPtrArray *le_view_series(const le_view *view, const le_setting *setting)
{
    GPtrArray *const shown = g_ptr_array_new();
    for (char **label = view->shown; *label; label++) {
        le_series *const series = le_setting_find(setting, *label);
        if (series && le_series_run_count(series)) g_ptr_array_add(shown, series);
    }
    return shown;
}

uint32_t le_view_cutoff(const le_view *view, const le_setting *setting)
{
    uint32_t best = LE_NO_CUTOFF;
    for (uint32_t i = 0; setting->cutoffs && setting->cutoffs[i]; i++)
        if (le_view_has_cutoff(view, setting->cutoffs[i]) &&
            (best == LE_NO_CUTOFF || g_str_equal(setting->cutoffs[i], "10")))
            best = i;
    return best;
}

GArray *le_view_headline(const le_view *view, const le_setting *setting)
{
    g_autoptr(GArray) all = le_setting_measures(setting);
    GArray *const headline = g_array_new(false, false, sizeof(le_measure));
    const uint32_t only = le_view_cutoff(view, setting);
    for (guint i = 0; i < all->len; i++) {
        const le_measure measure = g_array_index(all, le_measure, i);
        if (measure.group == 0 && le_view_has_metric(view, measure.metric) &&
            (view->cutoffs ? le_view_has_cutoff(view, le_setting_cutoff(setting, measure.cutoff))
                           : measure.cutoff == only || measure.cutoff == LE_NO_CUTOFF))
            g_array_append_val(headline, measure);
    }
    return headline;
}

const le_series *le_view_leader(const le_view *view, const le_setting *setting)
{
    g_autoptr(GArray) headline = le_view_headline(view, setting);
    g_autoptr(GPtrArray) shown = le_view_series(view, setting);
    const le_series *leader = NULL;
    double highest = -INFINITY;
    for (guint i = 0; i < shown->len && headline->len; i++) {
        const double mean =
            le_series_estimate(setting, shown->pdata[i], g_array_index(headline, le_measure, 0))
                .mean;
        if (mean > highest) leader = shown->pdata[i];
        highest = fmax(highest, mean);
    }
    return leader;
}

bool le_view_is_main(const le_view *view, const le_setting *setting)
{
    const le_setting *nearest = NULL;
    double least = INFINITY;
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const other = view->results->settings->pdata[i];
        const double distance = fabs(g_ascii_strtod(other->probe, NULL) - 0.5);
        if (g_str_equal(other->dataset, setting->dataset) &&
            g_str_equal(other->split, setting->split) && distance < least) {
            nearest = other;
            least = distance;
        }
    }
    return nearest == setting;
}
