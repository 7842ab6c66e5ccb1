/* Joins the results of several folders. Predictors share a setting, and so get paired tests, only
 * if their splits and samples are identical. */
#include "eval/store/results.h"

/* Keys of the protocol that choose what is measured, and change no split and no value. */
static const char *const incidental[] = {"metrics",     "k",         "groups",
                                         "tune-metric", "time-rows", NULL};

/* The first key of `a` on which the protocols differ, or NULL. */
static const char *missing_from(const le_fields *a, const le_fields *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (!g_strv_contains(incidental, a->items[i].key) &&
            g_strcmp0(a->items[i].value, le_fields_get(b, a->items[i].key)) != 0)
            return a->items[i].key;
    return NULL;
}

static const char *difference(const le_setting *a, const le_setting *b)
{
    const char *const key = missing_from(&a->protocol, &b->protocol);
    return key ? key : missing_from(&b->protocol, &a->protocol);
}

static void renumber_cutoff(const le_setting *from, le_setting *to, uint32_t *cutoff)
{
    if (*cutoff != LE_NO_CUTOFF) *cutoff = le_texts_add(&to->cutoffs, from->cutoffs[*cutoff]);
}

static void move_runs(const le_setting *from, le_series *source, le_setting *to, le_series *target)
{
    for (uint32_t run = 1; run <= source->runs->len; run++) {
        le_piece *const piece = source->runs->pdata[run - 1];
        if (!piece || le_series_piece(target, run)) continue;
        for (size_t i = 0; i < piece->value_count; i++) {
            le_value *const value = &piece->values[i];
            value->group = le_texts_add(&to->groups, from->groups[value->group]);
            renumber_cutoff(from, to, &value->cutoff);
        }
        for (size_t i = 0; i < piece->audit_count; i++)
            renumber_cutoff(from, to, &piece->audit[i].cutoff);
        for (size_t i = 0; i < piece->column_count; i++)
            renumber_cutoff(from, to, &piece->columns[i].cutoff);
        le_series_put(target, run, piece);
    }
}

/* A label that both have names two predictors, unless they are known to be the same. */
static void join_setting(le_setting *to, const le_setting *from, const char *origin)
{
    bool alike = true;
    for (const char *const *key = incidental; *key; key++)
        alike &= g_strcmp0(le_fields_get(&to->protocol, *key),
                           le_fields_get(&from->protocol, *key)) == 0;
    for (guint i = 0; i < from->series->len; i++) {
        le_series *const source = from->series->pdata[i];
        le_series *target = le_setting_find(to, source->label);
        if (!target || !alike ||
            g_strcmp0(le_fields_get(&source->facts, "canonical"),
                      le_fields_get(&target->facts, "canonical")) != 0) {
            g_autoptr(GString) label = g_string_new(source->label);
            while (le_setting_find(to, label->str))
                g_string_append_printf(label, " (%s)", origin);
            target = le_setting_series(to, label->str);
            le_fields_merge(&target->facts, &source->facts);
            le_fields_merge(&target->swept, &source->swept);
        }
        move_runs(from, source, to, target);
    }
}

static bool same_graph(const le_setting *a, const le_setting *b)
{
    return g_strcmp0(le_fields_get(&a->protocol, "fingerprint"),
                     le_fields_get(&b->protocol, "fingerprint")) == 0;
}

/* Renames the setting if its name is taken, and says why it gets no tests with the earlier ones. */
static void set_apart(le_setting *setting, const GPtrArray *earlier, guint count,
                      const char *origin)
{
    for (guint i = 0; i < count; i++) {
        const le_setting *const other = earlier->pdata[i];
        const bool same_name = g_str_equal(other->dataset, setting->dataset);
        if (!same_name && !same_graph(other, setting)) continue;
        if (same_name) {
            g_autofree char *name = setting->dataset;
            setting->dataset = g_strdup_printf("%s (%s)", name, origin);
        }
        le_fields_printf(&setting->facts, "unpaired",
                         "Paired tests between %s and %s are refused: their splits or samples are "
                         "not identical ('%s' differs).",
                         setting->dataset, other->dataset, difference(other, setting));
    }
}

void le_results_merge(le_results *results, le_results *other, const char *origin)
{
    const guint earlier = results->settings->len;
    while (other->settings->len) {
        le_setting *const setting = other->settings->pdata[0];
        guint twin = 0;
        while (twin < earlier && difference(results->settings->pdata[twin], setting))
            twin++;
        if (twin < earlier) {
            join_setting(results->settings->pdata[twin], setting, origin);
            g_ptr_array_remove_index(other->settings, 0);
        } else {
            set_apart(setting, results->settings, earlier, origin);
            g_ptr_array_add(results->settings, g_ptr_array_steal_index(other->settings, 0));
        }
    }
    for (guint i = 0; i < other->figures->len; i++) {
        const le_figure_spec *const figure = other->figures->pdata[i];
        le_figure_spec *const own = le_results_figure(results, figure->name);
        if (own->keys.count == 0) le_fields_merge(&own->keys, &figure->keys);
    }
    for (const char *const *key = (const char *[]){"command", "note", "config", NULL}; *key;
         key++) {
        const char *const own = le_fields_get(&results->about, *key);
        const char *const added = le_fields_get(&other->about, *key);
        if (added && g_strcmp0(own, added) != 0)
            le_fields_printf(&results->about, *key, "%s%s%s", own ? own : "", own ? "\n" : "",
                             added);
    }
}
