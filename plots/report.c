/* Writes a report's files. It keeps a list of them, so that the next report removes those and no
 * others. */
#include "plots/report.h"

#include "eval/store/store.h"
#include "plots/escape.h"
#include "plots/figure.h"
#include "plots/gnuplot.h"
#include "plots/page.h"
#include "plots/tables.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define FILE_LIST ".report-files"

static const struct {
    const char *extension;
    void (*write)(const le_table *table, GString *out);
} table_forms[] = {{"tex", le_table_latex}, {"md", le_table_markdown}, {"csv", le_table_csv}};

static const char *const figure_forms[] = {"gp", "dat", "pdf", "svg", "png"};

static void clear_contents(le_contents *contents)
{
    g_ptr_array_unref(contents->charts);
    g_ptr_array_unref(contents->results);
    g_ptr_array_unref(contents->published);
    g_ptr_array_unref(contents->audits);
    g_ptr_array_unref(contents->datasets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_contents, clear_contents)

static GPtrArray *new_tables(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)le_table_free);
}

static void add_table(GPtrArray *tables, le_table *table, bool folded)
{
    if (!table) return;
    table->detailed |= folded;
    g_ptr_array_add(tables, table);
}

static le_contents gather(const le_view *view)
{
    const le_contents contents = {le_charts(view), new_tables(), new_tables(), new_tables(),
                                  new_tables()};
    const GPtrArray *const settings = view->results->settings;
    for (le_metric_id metric = 0; metric < LE_METRIC_COUNT; metric++)
        add_table(contents.results, le_overview_table(view, metric), contents.results->len > 0);
    for (guint i = 0; i < settings->len; i++)
        if (le_view_is_main(view, settings->pdata[i]))
            add_table(contents.results, le_ranks_table(view, settings->pdata[i]), false);
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        const bool main = le_view_is_main(view, setting);
        add_table(contents.results, le_results_table(view, setting, false), !main);
        if (!main) continue;
        add_table(contents.results, le_details_table(view, setting), true);
        add_table(contents.results, le_tests_table(view, setting), true);
        add_table(contents.audits, le_audit_table(view, setting), settings->len > 1);
    }
    add_table(contents.published, le_errors_table(view), false);
    add_table(contents.published, le_published_table(view), false);
    add_table(contents.datasets, le_datasets_table(view), false);
    add_table(contents.datasets, le_predictors_table(view), false);
    add_table(contents.datasets, le_timings_table(view), false);
    return contents;
}

/* Makes *name fit for a file, and unlike all that are `taken`. */
static void claim_name(char **name, GStrv *taken)
{
    g_autofree char *slug = le_slug(*name);
    g_free(*name);
    *name = g_strdup(slug);
    for (guint copy = 2; le_text_index(*taken, *name) != LE_NO_CUTOFF; copy++) {
        g_free(*name);
        *name = g_strdup_printf("%s-%u", slug, copy);
    }
    le_texts_add(taken, *name);
}

static GString *name_files(const GPtrArray *charts, const GPtrArray *tables)
{
    GString *const list = g_string_new(NULL);
    g_auto(GStrv) chart_names = NULL;
    g_auto(GStrv) table_names = NULL;
    for (guint i = 0; i < charts->len; i++) {
        le_chart *const chart = charts->pdata[i];
        claim_name(&chart->name, &chart_names);
        for (size_t j = 0; j < G_N_ELEMENTS(figure_forms); j++)
            g_string_append_printf(list, "figures/%s.%s\n", chart->name, figure_forms[j]);
    }
    for (guint i = 0; i < tables->len; i++) {
        le_table *const table = tables->pdata[i];
        claim_name(&table->name, &table_names);
        for (size_t j = 0; j < G_N_ELEMENTS(table_forms); j++)
            g_string_append_printf(list, "tables/%s.%s\n", table->name, table_forms[j].extension);
    }
    return list;
}

static void remove_earlier_files(const char *folder)
{
    g_autofree char *list_path = g_build_filename(folder, FILE_LIST, NULL);
    g_autofree char *list = NULL;
    if (!g_file_get_contents(list_path, &list, NULL, NULL)) return;
    g_auto(GStrv) names = g_strsplit(list, "\n", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        const char *const slash = strchr(*name, '/');
        if ((g_str_has_prefix(*name, "figures/") || g_str_has_prefix(*name, "tables/")) &&
            !strchr(slash + 1, '/'))
            unlink(path);
    }
}

static le_status write_file(const char *folder, const char *stem, const char *extension,
                            const GString *text, le_error *error)
{
    g_autofree char *path = g_strconcat(folder, "/", stem, extension ? "." : NULL, extension, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return le_fail(error, "cannot make %s: %s", folder, g_strerror(errno));
    if (g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0666,
                                 &cause))
        return LE_OK;
    return le_fail(error, "%s. The results are safe; `linkeval report` writes the report again",
                   cause->message);
}

static le_status write_tables(const GPtrArray *tables, const char *folder, le_error *error)
{
    for (guint i = 0; i < tables->len; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(table_forms); j++) {
            const le_table *const table = tables->pdata[i];
            g_autoptr(GString) text = g_string_new(NULL);
            table_forms[j].write(table, text);
            LE_TRY(write_file(folder, table->name, table_forms[j].extension, text, error));
        }
    return LE_OK;
}

static le_status write_scripts(const GPtrArray *charts, const char *folder, GPtrArray *scripts,
                               le_error *error)
{
    for (guint i = 0; i < charts->len; i++) {
        const le_chart *const chart = charts->pdata[i];
        g_autoptr(GString) script = g_string_new(NULL);
        g_autoptr(GString) data = g_string_new(NULL);
        le_chart_script(chart, script, data);
        LE_TRY(write_file(folder, chart->name, "gp", script, error));
        LE_TRY(write_file(folder, chart->name, "dat", data, error));
        g_ptr_array_add(scripts, g_strconcat(chart->name, ".gp", NULL));
    }
    return LE_OK;
}

le_status le_report_write(const le_results *results, const le_fields *choices, const char *folder,
                          le_error *error)
{
    g_auto(le_view) view = {0};
    LE_TRY(le_view_init(&view, results, choices, error));
    g_auto(le_contents) contents = gather(&view);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (GPtrArray **part = (GPtrArray *[]){contents.results, contents.published, contents.audits,
                                            contents.datasets, NULL};
         *part; part++)
        g_ptr_array_extend(tables, *part, NULL, NULL);

    g_autoptr(GString) files = name_files(contents.charts, tables);
    g_autofree char *table_folder = g_build_filename(folder, "tables", NULL);
    g_autofree char *figure_folder = g_build_filename(folder, "figures", NULL);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    remove_earlier_files(folder);
    LE_TRY(write_file(folder, FILE_LIST, NULL, files, error));
    LE_TRY(write_tables(tables, table_folder, error));
    LE_TRY(write_scripts(contents.charts, figure_folder, scripts, error));

    le_error cause;
    const le_status drawn = le_gnuplot_run(figure_folder, scripts, &cause);
    g_autoptr(GString) page = g_string_new(NULL);
    le_page(&view, &contents, folder, page);
    LE_TRY(write_file(folder, "report", "html", page, error));
    if (drawn == LE_OK) return LE_OK;
    g_autofree char *quoted = g_shell_quote(folder);
    return le_fail(error,
                   "%s. The results and tables are safe. To draw the figures, install gnuplot (the "
                   "package gnuplot-nox) and run: linkeval report %s",
                   cause.message, quoted);
}

le_status le_report_read(const char *const *folders, size_t count, le_results **results,
                         le_error *error)
{
    g_autoptr(le_results) all = NULL;
    LE_TRY(le_store_read(folders[0], &all, error));
    for (size_t i = 1; i < count; i++) {
        g_autoptr(le_results) other = NULL;
        LE_TRY(le_store_read(folders[i], &other, error));
        g_autofree char *origin = g_path_get_basename(folders[i]);
        le_results_merge(all, other, origin);
    }
    for (guint i = 0; i < all->settings->len; i++) {
        const char *const unpaired =
            le_fields_get(&((le_setting *)all->settings->pdata[i])->facts, "unpaired");
        if (unpaired) fprintf(stderr, "%s\n", unpaired);
    }
    *results = g_steal_pointer(&all);
    return LE_OK;
}
