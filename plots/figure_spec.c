/* Checks and parses a figure's keys. */
#include "core/text.h"
#include "plots/figure.h"
#include "plots/report.h"

#include <math.h>
#include <string.h>

const char *const le_dimension_names[] = {"predictor", "k", "group", "dataset", "probe", NULL};

static const char *const smoothings[] = {"none", "bezier", "bins", NULL};

static const struct {
    const char *name, *title;
} quantities[] = {
    [LE_OF_SECONDS] = {"seconds", "Seconds per run"},
    [LE_OF_SECONDS_PER_USER] = {"seconds-per-user", "Seconds per user"},
    [LE_OF_CUTOFF] = {"k", "List length k"},
    [LE_OF_OBSERVED] = {"observed", "Share of links observed"},
    [LE_OF_PROBE] = {"probe", "Share of links hidden"},
    [LE_OF_DEGREE] = {"degree", "Out-degree"},
    [LE_OF_PREDICTOR] = {"predictor", "Predictor"},
    [LE_OF_GROUP] = {"group", "Out-degree group"},
    [LE_OF_FALSE_POSITIVES] = {"false-positive-rate", "False positive rate"},
    [LE_OF_NODES] = {"nodes", "Nodes"},
    [LE_OF_TRUE_POSITIVES] = {"true-positive-rate", "True positive rate"},
    [LE_OF_TIED_SHARE] = {"tied-share", "Tied share of the top k"},
    [LE_OF_REVERSE_LINKS] = {"reverse-links", "Precision"},
};

/* Puts the place of the key, or else of the figure, before the message. */
static le_status blame(const le_figure_spec *spec, const char *key, le_error *error)
{
    const le_field *field = le_fields_find(&spec->keys, key);
    if (!field && spec->keys.count) field = &spec->keys.items[0];
    le_error_prefix(error, "figure '%s': ", spec->name);
    if (field && field->origin) le_error_prefix(error, "%s: ", field->origin);
    return LE_USAGE;
}

static le_status refuse(const le_figure_spec *spec, const char *key, const char *reason,
                        le_error *error)
{
    le_error_set(error, "%s", reason);
    return blame(spec, key, error);
}

static le_status check_word(const le_figure_spec *spec, const char *key, const char *const *valid,
                            le_error *error)
{
    const char *const word = le_fields_get(&spec->keys, key);
    if (!word || g_strv_contains(valid, word)) return LE_OK;
    le_unknown_name(key, word, valid, error);
    return blame(spec, key, error);
}

static le_status check_words(const le_figure_spec *spec, le_error *error)
{
    static const char *const keys[] = {"x",         "y",       "kind",    "series",  "dataset",
                                       "predictor", "probe",   "group",   "k",       "smooth",
                                       "x-range",   "y-range", "x-scale", "y-scale", "title",
                                       "caption",   "size",    NULL};
    for (size_t i = 0; i < spec->keys.count; i++)
        if (!g_strv_contains(keys, spec->keys.items[i].key)) {
            le_unknown_name("key", spec->keys.items[i].key, keys, error);
            return blame(spec, spec->keys.items[i].key, error);
        }
    static const char *const scales[] = {"linear", "log", NULL};
    LE_TRY(
        check_word(spec, "kind", (const char *[]){"network", "critical-difference", NULL}, error));
    LE_TRY(check_word(spec, "series", le_dimension_names, error));
    LE_TRY(check_word(spec, "smooth", smoothings, error));
    LE_TRY(check_word(spec, "x-scale", scales, error));
    LE_TRY(check_word(spec, "y-scale", scales, error));
    return check_word(spec, "size", (const char *[]){"column", "full", NULL}, error);
}

static bool parse_range(const char *text, le_quantity *quantity)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    return g_strv_length(ends) == 2 &&
           (!*g_strstrip(ends[0]) || le_parse_number(ends[0], &quantity->low)) &&
           (!*g_strstrip(ends[1]) || le_parse_number(ends[1], &quantity->high)) &&
           !(quantity->low >= quantity->high) &&
           !(g_strcmp0(quantity->scale, "log") == 0 && fmin(quantity->low, quantity->high) <= 0);
}

static le_status parse_quantity(const le_figure_spec *spec, const char *axis, le_quantity *quantity,
                                le_error *error)
{
    g_autofree char *scale = g_strconcat(axis, "-scale", NULL);
    g_autofree char *range = g_strconcat(axis, "-range", NULL);
    const char *const given = le_fields_get(&spec->keys, axis), *const name = given ? given : "";
    *quantity = (le_quantity){LE_OF_PARAMETER,
                              le_metric_find(name),
                              name,
                              name,
                              le_fields_get(&spec->keys, scale),
                              NAN,
                              NAN};
    if (g_str_has_prefix(name, LE_SWEEP_PREFIX))
        quantity->name = quantity->title = name + strlen(LE_SWEEP_PREFIX);
    if (quantity->metric != LE_METRIC_COUNT) {
        quantity->kind = LE_OF_METRIC;
        quantity->title = le_metrics[quantity->metric].title;
    }
    for (le_quantity_kind kind = LE_OF_SECONDS; kind < LE_OF_PARAMETER; kind++)
        if (g_str_equal(quantities[kind].name, name) && !(kind == LE_OF_NODES && *axis == 'x')) {
            quantity->kind = kind;
            quantity->title = quantities[kind].title;
        }
    const char *const ends = le_fields_get(&spec->keys, range);
    if (!ends || parse_range(ends, quantity)) return LE_OK;
    return refuse(spec, range, "a range is LOW:HIGH, such as 2:400, and above 0 on a log scale",
                  error);
}

static bool only_y(le_quantity_kind kind)
{
    return kind >= LE_OF_NODES && kind < LE_OF_PARAMETER;
}

/* The axis is "x" or "y"; `swept` may be NULL. */
static le_status check_name(const le_figure_spec *spec, const char *axis, const char *const *swept,
                            le_error *error)
{
    g_auto(GStrv) valid = g_strdupv((char **)swept);
    for (; swept && *swept; swept++) {
        g_autofree char *marked = g_strconcat(LE_SWEEP_PREFIX, *swept, NULL);
        le_texts_add(&valid, marked);
    }
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++)
        le_texts_add(&valid, le_metrics[id].name);
    for (le_quantity_kind kind = LE_OF_SECONDS; kind < LE_OF_PARAMETER; kind++)
        if (kind < LE_OF_CUTOFF || only_y(kind) == (*axis == 'y'))
            le_texts_add(&valid, quantities[kind].name);
    return check_word(spec, axis, (const char *const *)valid, error);
}

le_status le_figure_check_x(const le_figure_spec *figure, const char *const *swept, le_error *error)
{
    return check_name(figure, "x", swept, error);
}

static le_status check_axes(const le_figure *figure, le_error *error)
{
    const le_figure_spec *const spec = figure->spec;
    const le_quantity_kind x = figure->x.kind, y = figure->y.kind;
    const le_metric *const metric = y == LE_OF_METRIC ? &le_metrics[figure->y.metric] : NULL;
    if (!*figure->x.name || !*figure->y.name)
        return refuse(spec, "", "it needs x and y, or kind", error);
    if (only_y(x)) return refuse(spec, "x", "this can only be y", error);
    if ((x == LE_OF_FALSE_POSITIVES) != (y == LE_OF_TRUE_POSITIVES))
        return refuse(spec, "y", "x = false-positive-rate goes with y = true-positive-rate", error);
    if (y == LE_OF_NODES && x != LE_OF_DEGREE)
        return refuse(spec, "x", "y = nodes needs x = degree", error);
    if (figure->smoothing == LE_BINS && !(x == LE_OF_DEGREE && metric))
        return refuse(spec, "smooth", "only a metric against degree has bins", error);
    if (y == LE_OF_REVERSE_LINKS && x != LE_OF_PREDICTOR)
        return refuse(spec, "x", "y = reverse-links needs x = predictor", error);
    if (x == LE_OF_DEGREE && y != LE_OF_NODES &&
        !(metric && le_metric_has_degrees(figure->y.metric)))
        return refuse(spec, "y", "against degree, y is nodes, a per-user metric, f1, f0.5 or g",
                      error);
    if (x == LE_OF_CUTOFF && y != LE_OF_TIED_SHARE && !(metric && metric->has_cutoff))
        return refuse(spec, "y", "against k, y is a metric with cut-offs", error);
    if (x == LE_OF_GROUP && !(metric && metric->scope != LE_PER_RUN))
        return refuse(spec, "y", "against group, y is a metric that is measured per user", error);
    return LE_OK;
}

le_status le_figure_parse(const le_figure_spec *spec, le_figure *figure, le_error *error)
{
    LE_TRY(check_words(spec, error));
    const char *const kind = le_fields_get(&spec->keys, "kind");
    const char *const series = le_fields_get(&spec->keys, "series");
    const char *const smooth = le_fields_get(&spec->keys, "smooth");
    *figure = (le_figure){
        .spec = spec,
        .smoothing = smooth ? le_text_index((char *const *)smoothings, smooth) : LE_UNSMOOTHED,
        .kind = !kind                          ? LE_PLOT
                : g_str_equal(kind, "network") ? LE_DRAWING
                                               : LE_CRITICAL_DIFFERENCE,
        .series =
            series ? le_text_index((char *const *)le_dimension_names, series) : LE_BY_PREDICTOR};
    LE_TRY(check_name(spec, "y", NULL, error));
    LE_TRY(parse_quantity(spec, "x", &figure->x, error));
    LE_TRY(parse_quantity(spec, "y", &figure->y, error));
    if (figure->kind == LE_CRITICAL_DIFFERENCE && *figure->y.name && figure->y.kind != LE_OF_METRIC)
        return refuse(spec, "y", "predictors are ranked by a metric", error);
    return figure->kind == LE_PLOT ? check_axes(figure, error) : LE_OK;
}

le_status le_figure_check(const le_figure_spec *figure, le_error *error)
{
    le_figure parsed;
    return le_figure_parse(figure, &parsed, error);
}

static bool matches(const char *pattern, const char *name, le_dimension dimension)
{
    double wanted = 0, share = 0;
    if (dimension == LE_BY_PROBE && le_parse_number(pattern, &wanted) &&
        le_parse_number(name, &share))
        return wanted == share;
    return g_str_equal(pattern, name) ||
           (strchr(pattern, '*') && g_pattern_match_simple(pattern, name));
}

bool le_figure_admits(const le_figure *figure, le_dimension dimension, const char *name,
                      const char *family)
{
    const char *const filter = le_fields_get(&figure->spec->keys, le_dimension_names[dimension]);
    if (!filter) return true;
    g_auto(GStrv) patterns = le_split_choices(filter, figure->known);
    for (char **pattern = patterns; *pattern; pattern++)
        if (matches(*pattern, name, dimension) || (family && matches(*pattern, family, dimension)))
            return true;
    return false;
}
