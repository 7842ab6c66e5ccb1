/* Finding, checking and reading options. */
#include "eval/experiment/options.h"

#include "core/text.h"

#include <string.h>

const le_option *le_option_find(const char *name, le_scope place)
{
    for (const le_option *option = le_options; option->name; option++)
        if (option->places & place && strcmp(option->name, name) == 0) return option;
    return NULL;
}

le_status le_option_lookup(const char *name, le_scope place, const le_option **option,
                           le_error *error)
{
    *option = le_option_find(name, place);
    if (*option) return LE_OK;
    const bool in_config = place >= LE_IN_EXPERIMENT;
    g_autoptr(GPtrArray) valid = g_ptr_array_new_with_free_func(g_free);
    for (const le_option *other = le_options; other->name; other++)
        if (other->places & place)
            g_ptr_array_add(valid, g_strconcat(in_config ? "" : "--", other->name, NULL));
    g_ptr_array_add(valid, NULL);
    if (in_config && le_option_find(name, LE_IN_EXPERIMENT))
        return le_misuse(error, "the key '%s' belongs in [experiment]", name);
    g_autofree char *typed = g_strconcat(in_config ? "" : "--", name, NULL);
    (void)le_unknown_name(in_config ? "key" : "option", typed, (const char *const *)valid->pdata,
                          error);
    return LE_USAGE;
}

bool le_option_is_path(const le_option *option)
{
    return g_strcmp0(option->argument, "FILE") == 0 || g_strcmp0(option->argument, "DIR") == 0;
}

bool le_option_has_choices(const le_option *option)
{
    return option->argument && strchr(option->argument, '|');
}

void le_option_blame(le_error *error, const char *name, const char *origin)
{
    if (origin)
        le_error_prefix(error, "%s: %s: ", origin, name);
    else
        le_error_prefix(error, "--%s: ", name);
}

static le_status set_flag(le_fields *options, const char *name, const char *value,
                          const char *origin, le_error *error)
{
    static const char *const yes[] = {"true", "yes", "on", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "0", NULL};
    g_autofree char *word = g_ascii_strdown(value, -1);
    bool on = g_strv_contains(yes, word);
    if (!on && !g_strv_contains(no, word))
        return le_misuse(error, "'%.200s' is neither true nor false", value);
    if (strcmp(name, "undirected") == 0) {
        name = "directed";
        on = !on;
    }
    if (strcmp(name, "directed") == 0 && le_fields_get(options, name) &&
        le_options_flag(options, name) != on)
        return le_misuse(error, "a graph cannot be both directed and undirected");
    le_fields_set(options, name, on ? "true" : "false", origin);
    return LE_OK;
}

static le_status set_choice(le_fields *options, const le_option *option, const char *value,
                            const char *origin, le_error *error)
{
    g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);
    g_autofree char *word = g_ascii_strdown(value, -1);
    if (!g_strv_contains((const char *const *)choices, word))
        return le_unknown_name("choice", value, (const char *const *)choices, error);
    le_fields_set(options, option->name, word, origin);
    return LE_OK;
}

static le_status set_value(le_fields *options, const le_option *option, const char *value,
                           const char *origin, le_error *error)
{
    if (!*value) return le_misuse(error, "the value is empty");
    if (!option->argument) return set_flag(options, option->name, value, origin, error);
    if (le_option_has_choices(option)) return set_choice(options, option, value, origin, error);
    if (option->check) LE_TRY(option->check(option, value, error));
    le_fields_set(options, option->name, value, origin);
    return LE_OK;
}

le_status le_options_set(le_fields *options, const le_option *option, const char *value,
                         const char *origin, le_error *error)
{
    const le_status status = set_value(options, option, value, origin, error);
    if (status != LE_OK) le_option_blame(error, option->name, origin);
    return status;
}

const char *le_options_text(const le_fields *options, const char *name, le_scope place)
{
    const char *const value = le_fields_get(options, name);
    if (value && *value) return value;
    const le_option *const option = le_option_find(name, place);
    return option ? option->fallback : NULL;
}

uint64_t le_options_count(const le_fields *options, const char *name, le_scope place)
{
    const char *const value = le_options_text(options, name, place);
    return value ? g_ascii_strtoull(value, NULL, 10) : 0;
}

bool le_options_flag(const le_fields *options, const char *name)
{
    return g_strcmp0(le_fields_get(options, name), "true") == 0;
}

int le_options_choice(const le_fields *options, const char *name)
{
    const char *const value = le_options_text(options, name, LE_IN_RUN);
    g_auto(GStrv) choices = g_strsplit(le_option_find(name, LE_IN_RUN)->argument, "|", -1);
    for (int i = 0; choices[i]; i++)
        if (g_strcmp0(choices[i], value) == 0) return i;
    return -1;
}

le_read_options le_options_reading(const le_fields *options)
{
    const int values = le_options_choice(options, "values");
    le_read_options reading = {
        .values = values < 0 ? LE_VALUES_IGNORE : (le_values)values,
        .values_chosen = values >= 0,
        .columns = le_options_text(options, "columns", LE_IN_RUN),
        .node_list = le_options_text(options, "node-list", LE_IN_RUN),
        .encoding = le_options_text(options, "encoding", LE_IN_RUN),
        .test = le_options_text(options, "test", LE_IN_RUN),
        .negatives = le_options_text(options, "negatives", LE_IN_RUN),
    };
    if (le_options_text(options, "directed", LE_IN_RUN))
        reading.direction = le_options_flag(options, "directed") ? LE_DIRECTED : LE_UNDIRECTED;
    reading.needs_time =
        !reading.test && g_strcmp0(le_fields_get(options, "split"), "temporal") == 0;
    return reading;
}
