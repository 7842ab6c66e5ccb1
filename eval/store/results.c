/* Building and walking results in memory. */
#include "eval/store/results.h"

#include <stdlib.h>
#include <string.h>

static void free_piece(void *piece)
{
    if (piece) le_piece_clear(piece);
    g_free(piece);
}

static void free_series(void *data)
{
    le_series *const series = data;
    g_free(series->label);
    le_fields_clear(&series->facts);
    le_fields_clear(&series->swept);
    g_ptr_array_unref(series->runs);
    g_free(series);
}

static void free_setting(void *data)
{
    le_setting *const setting = data;
    g_free(setting->dataset);
    g_free(setting->split);
    g_free(setting->probe);
    g_strfreev(setting->groups);
    g_strfreev(setting->cutoffs);
    le_fields_clear(&setting->protocol);
    le_fields_clear(&setting->facts);
    le_fields_clear(&setting->swept);
    le_pool_clear(&setting->pool);
    g_ptr_array_unref(setting->series);
    g_free(setting);
}

static void free_figure(void *data)
{
    le_figure_spec *const figure = data;
    g_free(figure->name);
    le_fields_clear(&figure->keys);
    g_free(figure);
}

static void free_published(void *data)
{
    le_published *const row = data;
    g_free(row->dataset);
    g_free(row->probe);
    g_free(row->predictor);
    g_free(row->group);
    g_free(row->metric);
    g_free(row->k);
    g_free(row);
}

le_results *le_results_new(void)
{
    le_results *const results = g_new0(le_results, 1);
    results->settings = g_ptr_array_new_with_free_func(free_setting);
    results->figures = g_ptr_array_new_with_free_func(free_figure);
    results->published = g_ptr_array_new_with_free_func(free_published);
    return results;
}

void le_results_free(le_results *results)
{
    if (!results) return;
    le_fields_clear(&results->about);
    g_ptr_array_unref(results->settings);
    g_ptr_array_unref(results->figures);
    g_ptr_array_unref(results->published);
    g_free(results);
}

le_setting *le_results_setting(le_results *results, const char *dataset, const char *split,
                               const char *probe)
{
    for (guint i = 0; i < results->settings->len; i++) {
        le_setting *const setting = results->settings->pdata[i];
        if (g_str_equal(setting->dataset, dataset) && g_str_equal(setting->split, split) &&
            g_str_equal(setting->probe, probe))
            return setting;
    }
    le_setting *const setting = g_new0(le_setting, 1);
    setting->dataset = g_strdup(dataset);
    setting->split = g_strdup(split);
    setting->probe = g_strdup(probe);
    setting->series = g_ptr_array_new_with_free_func(free_series);
    g_ptr_array_add(results->settings, setting);
    return setting;
}

le_series *le_setting_find(const le_setting *setting, const char *label)
{
    for (guint i = 0; i < setting->series->len; i++) {
        le_series *const series = setting->series->pdata[i];
        if (g_str_equal(series->label, label)) return series;
    }
    return NULL;
}

le_series *le_setting_series(le_setting *setting, const char *label)
{
    le_series *series = le_setting_find(setting, label);
    if (series) return series;
    series = g_new0(le_series, 1);
    series->label = g_strdup(label);
    series->runs = g_ptr_array_new_with_free_func(free_piece);
    g_ptr_array_add(setting->series, series);
    return series;
}

le_figure_spec *le_results_figure(le_results *results, const char *name)
{
    for (guint i = 0; i < results->figures->len; i++) {
        le_figure_spec *const figure = results->figures->pdata[i];
        if (g_str_equal(figure->name, name)) return figure;
    }
    le_figure_spec *const figure = g_new0(le_figure_spec, 1);
    figure->name = g_strdup(name);
    g_ptr_array_add(results->figures, figure);
    return figure;
}

void le_results_publish(le_results *results, const le_published *row)
{
    const le_published copy = {g_strdup(row->dataset),
                               g_strdup(row->probe),
                               g_strdup(row->predictor),
                               g_strdup(row->group),
                               g_strdup(row->metric),
                               g_strdup(row->k),
                               row->value,
                               row->deviation};
    g_ptr_array_add(results->published, g_memdup2(&copy, sizeof copy));
}

const le_piece *le_series_piece(const le_series *series, uint32_t run)
{
    return run >= 1 && run <= series->runs->len ? series->runs->pdata[run - 1] : NULL;
}

int le_value_compare(const void *first, const void *second)
{
    const le_value *const a = first, *const b = second;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->metric != b->metric) return a->metric < b->metric ? -1 : 1;
    return (a->cutoff > b->cutoff) - (a->cutoff < b->cutoff);
}

void le_series_put(le_series *series, uint32_t run, le_piece *piece)
{
    if (piece->value_count)
        qsort(piece->values, piece->value_count, sizeof *piece->values, le_value_compare);
    if (series->runs->len < run) g_ptr_array_set_size(series->runs, (gint)run);
    free_piece(series->runs->pdata[run - 1]);
    series->runs->pdata[run - 1] = g_memdup2(piece, sizeof *piece);
    *piece = (le_piece){0};
}

bool le_setting_next(const le_setting *setting, le_place *at)
{
    at->setting = setting;
    for (; at->series_index < setting->series->len; at->series_index++, at->run = 0) {
        at->series = setting->series->pdata[at->series_index];
        while (at->run < at->series->runs->len)
            if ((at->piece = le_series_piece(at->series, ++at->run))) return true;
    }
    return false;
}

bool le_results_next(const le_results *results, le_place *at)
{
    for (; at->setting_index < results->settings->len; at->setting_index++, at->series_index = 0)
        if (le_setting_next(results->settings->pdata[at->setting_index], at)) return true;
    return false;
}

const char *le_setting_cutoff(const le_setting *setting, uint32_t cutoff)
{
    return cutoff == LE_NO_CUTOFF ? "" : setting->cutoffs[cutoff];
}

uint32_t le_text_index(char *const *texts, const char *text)
{
    for (uint32_t i = 0; texts && texts[i]; i++)
        if (g_str_equal(texts[i], text)) return i;
    return LE_NO_CUTOFF;
}

bool le_setting_is(const le_setting *setting, const char *name)
{
    return g_str_equal(setting->dataset, name) ||
           g_strcmp0(le_fields_get(&setting->facts, "sweep-label"), name) == 0;
}

bool le_series_is(const le_series *series, const char *name)
{
    return g_str_equal(series->label, name) ||
           g_strcmp0(le_fields_get(&series->facts, "sweep-label"), name) == 0;
}

uint32_t le_texts_add(GStrv *texts, const char *text)
{
    const uint32_t index = le_text_index(*texts, text);
    if (index != LE_NO_CUTOFF) return index;
    const guint count = *texts ? g_strv_length(*texts) : 0;
    *texts = g_renew(char *, *texts, count + 2);
    (*texts)[count] = g_strdup(text);
    (*texts)[count + 1] = NULL;
    return count;
}
