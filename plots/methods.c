/* The methods paragraph and the references, to be pasted into a paper. */
#include "plots/escape.h"
#include "plots/prose.h"

#include <string.h>

static void append_once(GString *text, const char *part)
{
    if (!strstr(text->str, part)) g_string_append(text, part);
}

static void describe_dataset(const le_view *view, const le_setting *setting, GString *text)
{
    g_autofree char *title = le_dataset_title(view, setting);
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    const le_fields *const facts = &setting->facts;
    g_string_append_printf(text, "On %s (%s nodes, %s %s links) the protocol was: %s, seed %s. ",
                           title, le_fact(facts, "nodes"), le_fact(facts, "links"),
                           g_str_equal(le_fact(facts, "directed"), "true") ? "directed"
                                                                           : "undirected",
                           protocol, le_fact(&setting->protocol, "seed"));
}

static void describe_tests(const le_setting *setting, GString *text)
{
    g_autofree char *tests = g_strdup_printf(
        "Intervals are 95%% Student intervals over %s; predictors were compared by paired "
        "two-tailed t-tests with Holm's adjustment over all pairs, at 0.05. ",
        le_units_word(setting));
    append_once(text, tests);
    if (le_setting_run_count(setting) > 1)
        append_once(text, "Corrected p-values use Nadeau and Bengio's variance. ");
}

char *le_methods(const le_view *view)
{
    const GPtrArray *const settings = view->results->settings;
    GString *const text = g_string_new("We evaluated ");
    for (char **label = view->shown; *label; label++)
        g_string_append_printf(text, "%s%s",
                               label == view->shown ? ""
                               : label[1]           ? ", "
                                                    : " and ",
                               le_view_name(view, *label));
    g_string_append_printf(text, " with linkeval %s. ", le_fact(&view->results->about, "version"));
    for (guint i = 0; i < settings->len; i++)
        if (le_view_is_main(view, settings->pdata[i]))
            describe_dataset(view, settings->pdata[i], text);
    g_string_append(text,
                    "Self-loops were dropped and repeated links merged before splitting, and all "
                    "predictors saw the same splits. For each user with a hidden link, every node "
                    "that it did not link to in training was ranked, and ranking metrics are "
                    "expected values over all orders of tied candidates. ");
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        g_auto(GStrv) metrics = g_strsplit(le_fact(&setting->protocol, "metrics"), ",", -1);
        g_autofree char *auc = g_strdup_printf(
            "AUC was estimated from %s comparisons of a hidden link with a non-link. ",
            le_fact(&setting->protocol, "auc-samples"));
        if (g_strv_contains((const char *const *)metrics, "auc")) append_once(text, auc);
        describe_tests(setting, text);
    }
    return g_strchomp(g_string_free(text, false));
}

/* A citation that is only a sentence becomes an entry that prints it. */
static void cite(const char *name, const char *citation, GString *text)
{
    if (!*citation) return;
    g_autofree char *key = le_slug(name);
    g_autoptr(GString) note = g_string_new(NULL);
    le_escape_latex(note, citation);
    g_autofree char *head = g_strdup_printf("@misc{%s,", key);
    if (strstr(text->str, note->str) || strstr(text->str, head)) return;
    g_string_append_printf(text, "\n%s\n  key  = {%s},\n  note = {%s}\n}\n", head, key, note->str);
}

char *le_bibtex(const le_view *view)
{
    GString *const text = g_string_new(NULL);
    le_fill_template(text, "references.bib",
                     (const char *[]){"version", le_fact(&view->results->about, "version"), NULL});
    for (guint i = 0; i < view->results->settings->len; i++) {
        const le_setting *const setting = view->results->settings->pdata[i];
        const char *const bibtex = le_fact(&setting->facts, "bibtex");
        g_autofree char *entry = g_strconcat("\n", bibtex, "\n", NULL);
        if (*bibtex)
            append_once(text, entry);
        else
            cite(setting->dataset, le_fact(&setting->facts, "citation"), text);
        g_autoptr(GPtrArray) shown = le_view_series(view, setting);
        for (guint j = 0; j < shown->len; j++) {
            const le_fields *const facts = &((const le_series *)shown->pdata[j])->facts;
            cite(le_fact(facts, "predictor"), le_fact(facts, "citation"), text);
        }
    }
    return g_string_free(text, false);
}
