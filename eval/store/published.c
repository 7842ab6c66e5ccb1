/* Reads a tab-separated table of published values. */
#include "core/text.h"
#include "eval/store/results.h"

#include <math.h>
#include <string.h>

enum { DATASET, PROBE, PREDICTOR, GROUP, METRIC, CUTOFF, VALUE, DEVIATION, COLUMN_COUNT };

static const char *const column_names[] = {"dataset", "probe", "predictor", "group", "metric",
                                           "k",       "value", "deviation", NULL};

const char *const le_graph_facts[] = {"nodes",       "links",       "self-loops", "repeats",
                                      "reciprocity", "mean-degree", "clustering", "mean-distance",
                                      "diameter",    "components",  NULL};

typedef struct {
    guint width;                  /* 0 until the header is read */
    uint32_t roles[COLUMN_COUNT]; /* of each column of the file */
} header;

static le_status read_header(char **cells, header *head, le_error *error)
{
    bool seen[COLUMN_COUNT] = {0};
    for (guint i = 0; cells[i]; i++) {
        g_autofree char *name = g_ascii_strdown(cells[i], -1);
        const uint32_t role = le_text_index((char *const *)column_names, name);
        if (role == LE_NO_CUTOFF) return le_unknown_name("column", name, column_names, error);
        if (seen[role]) return le_fail(error, "the column '%s' appears twice", name);
        seen[role] = true;
        head->roles[head->width++] = role;
    }
    if (seen[METRIC] && seen[VALUE]) return LE_OK;
    return le_fail(error, "the header needs the columns 'metric' and 'value', with tabs between");
}

static le_status check_metric(const char *name, const char *cutoff, le_error *error)
{
    const le_metric_id metric = le_metric_find(name);
    if (metric != LE_METRIC_COUNT && le_metrics[metric].has_cutoff != (*cutoff != '\0'))
        return le_fail(error, "%s %s k", name, *cutoff ? "takes no" : "needs a");
    g_auto(GStrv) valid = g_strdupv((char **)le_graph_facts);
    le_texts_add(&valid, "seconds-per-user");
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++)
        le_texts_add(&valid, le_metrics[id].name);
    if (le_text_index(valid, name) != LE_NO_CUTOFF) return LE_OK;
    return le_unknown_name("metric", name, (const char *const *)valid, error);
}

static le_status read_row(char **cells, const header *head, le_results *results, le_error *error)
{
    char *texts[COLUMN_COUNT] = {"", "", "", "", "", "", "", ""};
    for (guint i = 0; cells[i]; i++) {
        if (i == head->width) return le_fail(error, "the row has more cells than the header");
        texts[head->roles[i]] = cells[i];
    }
    le_published row = {texts[DATASET],
                        texts[PROBE],
                        texts[PREDICTOR],
                        texts[GROUP],
                        texts[METRIC],
                        texts[CUTOFF],
                        NAN,
                        NAN};
    LE_TRY(check_metric(row.metric, row.k, error));
    if (!le_parse_number(texts[VALUE], &row.value))
        return le_fail(error, "the value '%.200s' is not a number", texts[VALUE]);
    if (*texts[DEVIATION] && !le_parse_number(texts[DEVIATION], &row.deviation))
        return le_fail(error, "the deviation '%.200s' is not a number", texts[DEVIATION]);
    le_results_publish(results, &row);
    return LE_OK;
}

le_status le_published_parse(le_results *results, const char *text, const char *name,
                             le_error *error)
{
    g_ptr_array_set_size(results->published, 0);
    if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += 3;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) citation = g_string_new(NULL);
    header head = {0};
    for (size_t i = 0; lines[i]; i++) {
        char *const line = g_strchomp(lines[i]);
        if (*line == '#' && head.width == 0)
            g_string_append_printf(citation, "%s ", g_strchug(line + 1));
        if (*line == '#' || *line == '\0') continue;
        g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
        for (char **cell = cells; *cell; cell++)
            g_strstrip(*cell);
        if ((head.width ? read_row(cells, &head, results, error)
                        : read_header(cells, &head, error)) != LE_OK) {
            le_error_prefix(error, "%s:%zu: ", name, i + 1);
            return LE_FAILED;
        }
    }
    if (results->published->len == 0) return le_fail(error, "%s has no published values", name);
    le_fields_set(&results->about, "published-source", g_strstrip(citation->str), NULL);
    return LE_OK;
}
