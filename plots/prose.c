/* Titles, notes and the protocol in words. */
#include "plots/prose.h"

#include <string.h>

enum { LONGEST_INLINE_NOTE = 32 };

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

/* A long note would crowd a table or a legend, so it goes into the caption. */
static bool is_long(const char *note)
{
    return strlen(note) > LONGEST_INLINE_NOTE;
}

static void add_noted(le_fields *datasets, const char *note, const char *dataset)
{
    const char *const earlier = le_fact(datasets, note);
    le_fields_printf(datasets, note, "%s%s%s", earlier, *earlier ? ", " : "", dataset);
}

char *le_notes(const le_view *view, const GPtrArray *settings)
{
    g_auto(le_fields) datasets = {0}; /* by note */
    g_auto(GStrv) seen = NULL;
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        if (le_text_index(seen, setting->dataset) != LE_NO_CUTOFF) continue;
        le_texts_add(&seen, setting->dataset);
        const char *const note = le_fact(&setting->facts, "note");
        const char *const of_graph = le_fact(&setting->facts, "graph-note");
        if (is_long(note)) add_noted(&datasets, note, setting->dataset);
        if (*of_graph) add_noted(&datasets, of_graph, setting->dataset);
    }
    GString *const text = g_string_new(NULL);
    for (size_t i = 0; i < datasets.count; i++)
        g_string_append_printf(text, " %s: %s%s", datasets.items[i].value, datasets.items[i].key,
                               g_str_has_suffix(datasets.items[i].key, ".") ? "" : ".");
    const char *const note = le_fact(&view->results->about, "note");
    if (*note) g_string_append_printf(text, " %s", note);
    return g_string_free(text, false);
}

char *le_setting_notes(const le_view *view, const le_setting *setting)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, (void *)setting);
    return le_notes(view, setting ? one : view->results->settings);
}

char *le_qualified_name(const le_view *view, const le_setting *setting, const char *name)
{
    GString *const title = g_string_new(name);
    const char *const note = le_fact(&setting->facts, "note");
    if (!is_long(note) && !strstr(name, note)) g_string_append_printf(title, " (%s)", note);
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
