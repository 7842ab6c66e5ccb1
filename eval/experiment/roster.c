#include "eval/experiment/roster.h"

#include <string.h>

enum { MOST_PREDICTORS = 10000 };

static const char *const default_predictors[] = {
    "friendtns", "rwr", "shortest-path", "adamic-adar", "common-neighbors", "random", NULL};

/* The length of the section's name, if the list starts with it; else 0. */
static size_t leading_name(const char *list, const le_section *section)
{
    if (!g_str_has_prefix(list, section->name)) return 0;
    const size_t length = strlen(section->name);
    return strchr(",", list[length + strspn(list + length, " \t")]) ? length : 0;
}

le_status le_sections_choose(const GPtrArray *sections, const char *kind, const le_field *list,
                             GPtrArray *chosen, le_error *error)
{
    for (const char *rest = list->value; *(rest += strspn(rest, ", \t"));) {
        g_autofree const char **names = g_new0(const char *, sections->len + 1);
        le_section *found = NULL;
        size_t longest = 0;
        for (guint i = 0; i < sections->len; i++) {
            le_section *const section = sections->pdata[i];
            names[i] = section->name;
            if (leading_name(rest, section) <= longest) continue;
            found = section;
            longest = strlen(section->name);
        }
        if (!found) {
            g_autofree char *name = g_strchomp(g_strndup(rest, strcspn(rest, ",")));
            const le_status status = le_unknown_name(kind, name, names, error);
            le_option_blame(error, list->key, list->origin);
            return status;
        }
        if (!g_ptr_array_find(chosen, found, NULL)) g_ptr_array_add(chosen, found);
        rest += longest;
    }
    return LE_OK;
}

/* Each text is parsed once for all studies, since that may hash a scorer's large file. */
typedef struct {
    char *key;
    GPtrArray *specs;
} parsed_text;

static void free_parsed(void *item)
{
    parsed_text *const parsed = item;
    g_free(parsed->key);
    g_ptr_array_unref(parsed->specs);
    g_free(parsed);
}

static le_status parse_once(le_agenda *agenda, const char *text, const char *label,
                            const char *folder, GPtrArray **specs, le_error *error)
{
    g_autofree char *key = g_strjoin("\n", text, label ? label : "", folder, NULL);
    for (guint i = 0; i < agenda->spec_lists->len; i++) {
        const parsed_text *const parsed = agenda->spec_lists->pdata[i];
        *specs = parsed->specs;
        if (strcmp(parsed->key, key) == 0) return LE_OK;
    }
    const parsed_text parsed = {g_steal_pointer(&key), le_spec_list_new()};
    g_ptr_array_add(agenda->spec_lists, g_memdup2(&parsed, sizeof parsed));
    *specs = parsed.specs;
    return le_spec_parse(text, label, folder, parsed.specs, error);
}

static gboolean same_label(const void *a, const void *b)
{
    return strcmp(((const le_spec *)a)->label, ((const le_spec *)b)->label) == 0;
}

static le_status add_specs(le_study *study, const GPtrArray *specs, le_error *error)
{
    if (study->specs->len + specs->len > MOST_PREDICTORS)
        return le_misuse(error, "the limit is %d predictors", MOST_PREDICTORS);
    for (guint i = 0; i < specs->len; i++) {
        le_spec *const spec = specs->pdata[i];
        if (g_ptr_array_find_with_equal_func(study->specs, spec, same_label, NULL))
            return le_misuse(
                error, "two predictors are called '%s'; give one another label=", spec->label);
        g_ptr_array_add(study->specs, spec);
    }
    return LE_OK;
}

typedef struct {
    le_agenda *agenda;
    le_study *study;
    bool wants_baselines;
} assignment;

static le_status add_text(assignment *self, const char *text, const char *label, const char *folder,
                          const char *origin, le_error *error)
{
    if (strcmp(text, "baselines") == 0) {
        self->wants_baselines = true;
        return LE_OK;
    }
    GPtrArray *specs = NULL;
    le_status status = parse_once(self->agenda, text, label, folder, &specs, error);
    if (status == LE_OK) status = add_specs(self->study, specs, error);
    if (status != LE_OK && origin) le_error_prefix(error, "%s: ", origin);
    return status;
}

static le_status add_sections(assignment *self, const GPtrArray *sections, le_error *error)
{
    for (guint i = 0; i < sections->len; i++) {
        const le_section *const section = sections->pdata[i];
        const le_field *const spec = le_fields_find(&section->keys, "spec");
        LE_TRY(add_text(self, spec ? spec->value : section->name, spec ? section->name : NULL,
                        section->folder, spec ? spec->origin : section->origin, error));
    }
    return LE_OK;
}

/* They come last, and give way to a predictor that the user named. */
static le_status add_standard(assignment *self, const char *const *texts, le_error *error)
{
    for (; *texts; texts++) {
        GPtrArray *specs = NULL;
        LE_TRY(parse_once(self->agenda, *texts, NULL, NULL, &specs, error));
        if (!g_ptr_array_find_with_equal_func(self->study->specs, specs->pdata[0], same_label,
                                              NULL))
            LE_TRY(add_specs(self->study, specs, error));
    }
    return LE_OK;
}

static le_status assign(le_agenda *agenda, le_study *study, le_error *error)
{
    const le_request *const request = agenda->request;
    const le_config *const config = request->config;
    assignment self = {agenda, study, false};
    g_ptr_array_set_size(study->specs, 0);

    const le_field *const limit = le_fields_find(&study->method.options, "predictors");
    if (limit && strcmp(limit->value, "none") == 0) return LE_OK;
    if (limit && *limit->value) {
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        LE_TRY(le_sections_choose(config->predictors, "predictor section", limit, chosen, error));
        LE_TRY(add_sections(&self, chosen, error));
    } else {
        LE_TRY(add_sections(&self, config->predictors, error));
        LE_TRY(add_sections(&self, config->specs, error));
    }
    for (guint i = 0; request->predictors && i < request->predictors->len; i++)
        LE_TRY(add_text(&self, request->predictors->pdata[i], NULL, NULL, NULL, error));
    if (request->ready_specs) LE_TRY(add_specs(study, request->ready_specs, error));

    if (!self.wants_baselines)
        return study->specs->len ? LE_OK : add_standard(&self, default_predictors, error);
    return study->dataset ? add_standard(&self, le_baselines(&study->dataset->graph), error)
                          : LE_OK;
}

le_status le_roster_assign(le_agenda *agenda, le_error *error)
{
    if (!agenda->spec_lists) agenda->spec_lists = g_ptr_array_new_with_free_func(free_parsed);
    for (guint i = 0; i < agenda->studies->len; i++)
        LE_TRY(assign(agenda, agenda->studies->pdata[i], error));
    return LE_OK;
}
