/* One self-contained page without scripts. Figures are images, so nothing in them can run. */
#include "plots/page.h"

#include "plots/audit.h"
#include "plots/chart.h"
#include "plots/escape.h"
#include "plots/prose.h"
#include "plots/tables.h"

#include <string.h>

static void element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    le_escape_html(out, text);
    g_string_append_printf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void add_links(GString *out, const char *folder, const char *name, const char *const *kinds)
{
    g_string_append(out, " <span class=\"files\">");
    for (; *kinds; kinds++)
        g_string_append_printf(out, "<a href=\"%s/%s.%s\">%s</a> ", folder, name, *kinds, *kinds);
    g_string_append(out, "</span>");
}

static void add_figure(GString *out, const le_chart *chart, const char *folder)
{
    g_autofree char *path = g_strdup_printf("%s/figures/%s.svg", folder, chart->name);
    g_autofree char *image = NULL;
    gsize size = 0;
    g_string_append_printf(out, "<figure%s>", chart->full_width ? " class=\"full\"" : "");
    if (g_file_get_contents(path, &image, &size, NULL) && strstr(image, "</svg>")) {
        g_autofree char *encoded = g_base64_encode((const guchar *)image, size);
        g_string_append_printf(out, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n",
                               chart->name, encoded);
    } else {
        element(out, "p class=\"warning\"",
                "Not drawn. Install gnuplot, and run `linkeval report` on this folder.");
    }
    g_string_append(out, "<figcaption>");
    le_escape_html(out, chart->caption);
    add_links(out, "figures", chart->name,
              (const char *[]){"pdf", "svg", "png", "gp", "dat", NULL});
    g_string_append(out, "</figcaption></figure>\n");
}

static void add_figures(GString *out, const GPtrArray *charts, bool audit, const char *folder)
{
    g_string_append(out, "<div class=\"figures\">\n");
    for (guint i = 0; i < charts->len; i++)
        if (((le_chart *)charts->pdata[i])->audit == audit)
            add_figure(out, charts->pdata[i], folder);
    g_string_append(out, "</div>\n");
}

static void add_tables(GString *out, const GPtrArray *tables)
{
    for (guint i = 0; i < tables->len; i++) {
        const le_table *const table = tables->pdata[i];
        if (table->detailed)
            g_string_append_printf(out, "<details><summary>Table: %s</summary>\n", table->name);
        g_string_append(out, "<figure class=\"table\"><figcaption>");
        le_escape_html(out, table->caption);
        add_links(out, "tables", table->name, (const char *[]){"tex", "md", "csv", NULL});
        g_string_append(out, "</figcaption>\n");
        le_table_html(table, out);
        g_string_append(out, table->detailed ? "</figure></details>\n" : "</figure>\n");
    }
}

static void add_verdict(GString *out, const le_view *view, const le_setting *setting)
{
    g_autofree char *title = le_dataset_title(view, setting);
    g_autofree char *protocol = le_protocol_phrase(setting, true);
    g_autofree char *verdict = le_verdict(view, setting);
    g_string_append(out, "<div class=\"verdict\">\n");
    element(out, "h3", title);
    element(out, "p", verdict ? verdict : "Nothing has been measured.");
    g_autoptr(GArray) findings = le_audit(view, setting);
    for (guint i = 0; i < findings->len; i++)
        if (g_array_index(findings, le_finding, i).serious)
            element(out, "p class=\"warning\"", g_array_index(findings, le_finding, i).sentence);
    g_autofree char *how = g_strdup_printf("Protocol: %s.", protocol);
    element(out, "p class=\"quiet\"", how);
    g_string_append(out, "</div>\n");
}

static void add_overall_verdict(GString *out, const le_view *view, const le_setting *setting)
{
    g_autofree char *verdict = le_overall_verdict(view, setting);
    if (verdict) element(out, "p class=\"verdict\"", verdict);
}

static void add_findings(GString *out, const le_view *view, const le_setting *setting)
{
    g_autofree char *title = le_setting_title(view, setting);
    g_autoptr(GArray) findings = le_audit(view, setting);
    element(out, "h3", title);
    g_string_append(out, "<dl>\n");
    for (guint i = 0; i < findings->len; i++) {
        const le_finding *const finding = &g_array_index(findings, le_finding, i);
        element(out, finding->serious ? "dt class=\"serious\"" : "dt", finding->topic);
        element(out, "dd", finding->sentence);
    }
    g_string_append(out, "</dl>\n");
}

static void for_main_settings(GString *out, const le_view *view,
                              void (*add)(GString *out, const le_view *view,
                                          const le_setting *setting))
{
    for (guint i = 0; i < view->results->settings->len; i++)
        if (le_view_is_main(view, view->results->settings->pdata[i]))
            add(out, view, view->results->settings->pdata[i]);
}

static void add_protocol(GString *out, const le_view *view, const le_setting *setting)
{
    g_autofree char *title = le_setting_title(view, setting);
    g_autoptr(GString) keys = g_string_new(NULL);
    for (size_t i = 0; i < setting->protocol.count; i++)
        g_string_append_printf(keys, "%s = %s\n", setting->protocol.items[i].key,
                               setting->protocol.items[i].value);
    element(out, "h3", title);
    element(out, "pre", keys->str);
}

static void add_methods(GString *out, const le_view *view)
{
    const le_fields *const about = &view->results->about;
    g_autofree char *methods = le_methods(view);
    g_autofree char *bibtex = le_bibtex(view);
    element(out, "h2 id=\"methods\"", "Methods");
    element(out, "p", methods);
    element(out, "h3", "BibTeX");
    element(out, "pre", bibtex);
    element(out, "h2 id=\"repeat\"", "Repeat this run");
    element(out, "pre", le_fact(about, "command"));
    if (*le_fact(about, "config")) {
        g_string_append(out, "<details><summary>The config file</summary>\n");
        element(out, "pre", le_fact(about, "config"));
        g_string_append(out, "</details>\n");
    }
    g_string_append(
        out, "<details><summary>The resolved protocol and the graphs' fingerprints</summary>\n");
    for_main_settings(out, view, add_protocol);
    g_string_append(out, "</details>\n");
}

void le_page(const le_view *view, const le_contents *contents, const char *folder, GString *out)
{
    const le_fields *const about = &view->results->about;
    g_autoptr(GString) body = g_string_new(NULL);
    g_autofree char *notes = le_setting_notes(view, NULL);
    if (*notes) element(body, "p class=\"note\"", notes);
    element(body, "h2 id=\"verdict\"", "Verdict");
    for_main_settings(body, view, add_overall_verdict);
    for_main_settings(body, view, add_verdict);
    element(body, "h2 id=\"figures\"", "Figures");
    add_figures(body, contents->charts, false, folder);
    element(body, "h2 id=\"tables\"", "Tables");
    add_tables(body, contents->results);
    if (contents->published->len) element(body, "h2", "Published and measured");
    add_tables(body, contents->published);
    element(body, "h2 id=\"audit\"", "Audit");
    for_main_settings(body, view, add_findings);
    add_figures(body, contents->charts, true, folder);
    add_tables(body, contents->audits);
    element(body, "h2 id=\"datasets\"", "Datasets, predictors and times");
    add_tables(body, contents->datasets);
    add_methods(body, view);

    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GString) version = g_string_new(NULL);
    le_escape_html(title,
                   *le_fact(about, "title") ? le_fact(about, "title") : "Link prediction report");
    le_escape_html(version, le_fact(about, "version"));
    le_fill_template(
        out, "report.html",
        (const char *[]){"title", title->str, "version", version->str, "body", body->str, NULL});
}
