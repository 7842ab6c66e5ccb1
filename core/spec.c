/* From a spec's text to checked specs: one per swept value, each with a choice per tuned one. */
#include "core/spec.h"

#include "core/spec_files.h"
#include "core/spec_syntax.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 1000, MOST_SPECS = 10000 };

static const le_parameter direction = {"direction", LE_CHOICE, "out", "out|both", NULL};

/* What the specs of one text share. */
typedef struct {
    const le_predictor *predictor;
    const char *folder;
    le_fields digests;
} origin;

static void free_spec(void *pointer)
{
    le_spec *const spec = pointer;
    for (size_t i = 0; i < spec->choice_count; i++)
        free_spec(spec->choices[i]);
    g_free(spec->choices);
    g_free(spec->choice);
    g_free(spec->label);
    g_free(spec->sweep_label);
    g_free(spec->canonical);
    le_fields_clear(&spec->parameters);
    le_fields_clear(&spec->swept);
    le_fields_clear(&spec->files);
    g_free(spec);
}

GPtrArray *le_spec_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_spec);
}

const char *le_spec_text(const le_spec *spec, const char *key)
{
    return le_fields_get(&spec->parameters, key);
}

double le_spec_number(const le_spec *spec, const char *key)
{
    const char *const text = le_spec_text(spec, key);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

bool le_spec_is(const le_spec *spec, const char *key, const char *value)
{
    return g_strcmp0(le_spec_text(spec, key), value) == 0;
}

const le_parameter *le_parameter_find(const le_predictor *predictor, const char *key)
{
    for (const le_parameter *parameter = predictor->parameters; parameter && parameter->name;
         parameter++)
        if (strcmp(parameter->name, key) == 0) return parameter;
    return NULL;
}

static le_status find_predictor(const char *name, const le_predictor **found, le_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const le_predictor *const *predictor = le_predictors; *predictor; predictor++) {
        *found = *predictor;
        if (strcmp((*predictor)->name, name) == 0) return LE_OK;
        g_ptr_array_add(names, (char *)(*predictor)->name);
    }
    g_ptr_array_add(names, NULL);
    (void)le_unknown_name("predictor", name, (const char *const *)names->pdata, error);
    return LE_USAGE;
}

static le_status unknown_key(const le_predictor *predictor, const char *key, le_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const le_parameter *parameter = predictor->parameters; parameter && parameter->name;
         parameter++)
        g_ptr_array_add(names, (char *)parameter->name);
    if (!predictor->is_signed) g_ptr_array_add(names, (char *)direction.name);
    g_ptr_array_add(names, "label");
    g_ptr_array_add(names, NULL);
    return le_unknown_name("parameter", key, (const char *const *)names->pdata, error);
}

static bool lies_in(double number, const char *interval)
{
    char *end = NULL;
    const double low = g_ascii_strtod(interval + 1, &end), high = g_ascii_strtod(end + 1, &end);
    return (*interval == '[' ? number >= low : number > low) &&
           (*end == ']' ? number <= high : number < high);
}

static le_status set_number(const le_parameter *parameter, const char *value, le_fields *fields,
                            le_error *error)
{
    const char *const interval = parameter->allowed ? parameter->allowed : "(-inf,inf)";
    double number;
    if (!le_parse_number(value, &number) || !lies_in(number, interval))
        return le_misuse(error, "%s must be a number in %s, not '%.200s'%s", parameter->name,
                         interval, value,
                         strchr(value, ',') ? "; for several, write sweep:0.1:0.2" : "");
    le_fields_set(fields, parameter->name, le_format_number(number == 0 ? 0 : number).text, NULL);
    return LE_OK;
}

static le_status set_choice(const le_parameter *parameter, const char *value, le_fields *fields,
                            le_error *error)
{
    g_auto(GStrv) choices = g_strsplit(parameter->allowed, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, value) != 0) continue;
        le_fields_set(fields, parameter->name, *choice, NULL);
        return LE_OK;
    }
    return le_misuse(error, "%s must be one of %s, not '%.200s'; did you mean '%s'?",
                     parameter->name, parameter->allowed, value,
                     le_nearest_name(value, (const char *const *)choices));
}

/* Adds the parameter's value, given or default, in its normal form. */
static le_status set_value(const le_parameter *parameter, const le_fields *given, le_fields *fields,
                           le_error *error)
{
    const char *value = le_fields_get(given, parameter->name);
    if (!value) value = parameter->fallback;
    if (!value || (!*value && parameter->kind == LE_PATH))
        return le_misuse(error, "%s= must be given", parameter->name);
    if (parameter->kind == LE_NUMBER) return set_number(parameter, value, fields, error);
    if (parameter->kind == LE_CHOICE) return set_choice(parameter, value, fields, error);
    le_fields_set(fields, parameter->name, value, NULL);
    return LE_OK;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const le_field *)a)->key, ((const le_field *)b)->key);
}

static le_status set_parameters(le_spec *spec, const le_fields *given, le_error *error)
{
    const le_predictor *const predictor = spec->predictor;
    le_fields *const parameters = &spec->parameters;
    for (size_t i = 0; i < given->count; i++) {
        const le_field *const field = &given->items[i];
        if (strcmp(field->key, direction.name) == 0 || le_parameter_find(predictor, field->key))
            continue;
        if (!predictor->takes_any_keys) return unknown_key(predictor, field->key, error);
        le_fields_set(parameters, field->key, field->value, NULL);
    }
    if (parameters->count) qsort(parameters->items, parameters->count, sizeof(le_field), by_key);
    for (const le_parameter *parameter = predictor->parameters; parameter && parameter->name;
         parameter++)
        LE_TRY(set_value(parameter, given, parameters, error));

    if (le_spec_is(spec, "signed", "true")) {
        spec->signed_twin = *predictor;
        spec->signed_twin.is_signed = true;
        spec->predictor = &spec->signed_twin;
    }
    if (spec->predictor->is_signed && le_fields_find(given, direction.name))
        return le_misuse(error, "direction= is for predictors that are not signed");
    g_auto(le_fields) common = {0};
    LE_TRY(set_value(&direction, given, &common, error));
    spec->both_directions = strcmp(le_fields_get(&common, direction.name), "both") == 0;
    return LE_OK;
}

static void resolve_paths(le_spec *spec, const char *folder)
{
    for (size_t i = 0; i < spec->parameters.count; i++) {
        const le_field *const field = &spec->parameters.items[i];
        const le_parameter *const parameter = le_parameter_find(spec->predictor, field->key);
        if (!parameter || parameter->kind != LE_PATH) continue;
        g_autofree char *path = le_spec_resolve(field->value, folder);
        le_fields_set(&spec->parameters, parameter->name, path, NULL);
    }
}

/* Makes a spec that can be fitted from single values. */
static le_status settle(le_spec *spec, origin *from, const le_fields *given, le_error *error)
{
    LE_TRY(set_parameters(spec, given, error));
    g_auto(le_fields) irrelevant = {0};
    le_fields_set(&irrelevant, "timeout", "", NULL);
    g_autoptr(GString) canonical = g_string_new(spec->predictor->name);
    le_spec_join(canonical, ":", &spec->parameters, &irrelevant);
    g_string_append_printf(canonical, "%s v%u", spec->both_directions ? " both" : "",
                           spec->predictor->version);
    resolve_paths(spec, from->folder);
    LE_TRY(le_spec_digest_files(spec, &from->digests, canonical, error));
    spec->canonical = g_strdup(canonical->str);
    return LE_OK;
}

static char *joined(const char *start, const char *opening, const le_fields *fields,
                    const le_fields *except)
{
    GString *const text = g_string_new(start);
    le_spec_join(text, opening, fields, except);
    return g_string_free(text, FALSE);
}

/* The tuned spec itself gets the parameters of its first choice. */
static le_status add_choices(le_spec *spec, origin *from, const le_fields *given,
                             const GArray *tuned, le_error *error)
{
    g_autoptr(GString) canonical = g_string_new("tune");
    g_auto(le_fields) values = {0};
    le_fields_merge(&values, given);
    spec->choices = g_new(le_spec *, tuned->len);
    for (guint i = 0; i < tuned->len; i++) {
        const le_fields *const chosen = &g_array_index(tuned, le_fields, i);
        le_spec *const choice = spec->choices[spec->choice_count++] = g_new(le_spec, 1);
        *choice = (le_spec){.predictor = spec->predictor,
                            .label = g_strdup(spec->label),
                            .sweep_label = g_strdup(spec->sweep_label),
                            .choice = joined("", "", chosen, NULL)};
        le_fields_merge(&values, chosen);
        LE_TRY(settle(choice, from, &values, error));
        g_string_append_printf(canonical, " (%s)", choice->canonical);
        if (i == 0) le_fields_merge(&spec->parameters, &choice->parameters);
        if (i == 0) spec->both_directions = choice->both_directions;
    }
    spec->canonical = g_strdup(canonical->str);
    return LE_OK;
}

static void set_labels(le_spec *spec, const char *text, const char *label, const le_fields *values)
{
    const char *const name = spec->predictor->name;
    if (label) {
        spec->label = joined(label, " ", &spec->swept, NULL);
        spec->sweep_label = g_strdup(label);
    } else if (spec->swept.count) {
        spec->label = joined(name, ":", values, NULL);
        spec->sweep_label = joined(name, ":", values, &spec->swept);
    } else {
        spec->label = g_strstrip(g_strdup(text));
        spec->sweep_label = g_strdup(spec->label);
    }
}

static le_status expand(origin *from, const char *text, const char *label, le_fields *values,
                        GPtrArray *specs, le_error *error)
{
    if (label && (!*label || strlen(label) > LONGEST_LABEL))
        return le_misuse(error, "a label must have 1 to %d bytes", LONGEST_LABEL);
    g_autoptr(GArray) swept = le_combinations_new();
    g_autoptr(GArray) tuned = le_combinations_new();
    LE_TRY(le_combinations(values, LE_SWEEP, swept, error));
    LE_TRY(le_combinations(values, LE_TUNE, tuned, error));
    if (swept->len * tuned->len > MOST_SPECS)
        return le_misuse(error, "sweep: and tune: together may make at most %d combinations",
                         MOST_SPECS);
    for (guint i = 0; i < swept->len; i++) {
        le_spec *const spec = g_new0(le_spec, 1);
        g_ptr_array_add(specs, spec);
        spec->predictor = from->predictor;
        le_fields_merge(&spec->swept, &g_array_index(swept, le_fields, i));
        le_fields_merge(values, &spec->swept);
        set_labels(spec, text, label, values);
        LE_TRY(g_array_index(tuned, le_fields, 0).count
                   ? add_choices(spec, from, values, tuned, error)
                   : settle(spec, from, values, error));
    }
    return LE_OK;
}

le_status le_spec_parse(const char *text, const char *label, const char *folder, GPtrArray *specs,
                        le_error *error)
{
    g_autofree char *name = NULL;
    g_auto(le_fields) typed = {0};
    LE_TRY(le_spec_split(text, &name, &typed, error));
    origin from = {.folder = folder};
    LE_TRY(find_predictor(name, &from.predictor, error));

    g_auto(le_fields) values = {0};
    for (size_t i = 0; i < typed.count; i++) {
        const le_field *const field = &typed.items[i];
        if (strcmp(field->key, "label") == 0)
            label = field->value;
        else
            le_fields_set(&values, field->key, field->value, NULL);
    }
    const guint before = specs->len;
    const le_status status = expand(&from, text, label, &values, specs, error);
    le_fields_clear(&from.digests);
    if (status != LE_OK) {
        g_ptr_array_set_size(specs, (gint)before);
        le_error_prefix(error, "%s: ", name);
    }
    return status;
}
