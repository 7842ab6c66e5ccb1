#include "core/spec_syntax.h"

#include "core/spec.h"

#include <string.h>

enum { LONGEST_SPEC = 16384, MOST_KEYS = 100, MOST_COMBINATIONS = 1000 };

/* The '=' of the "key=" that the text starts with, or NULL. */
static const char *equals_sign(const char *text)
{
    text += strspn(text, " \t");
    if (!g_ascii_isalpha(*text) && *text != '_') return NULL;
    text += strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
    text += strspn(text, " \t");
    return *text == '=' ? text : NULL;
}

static char *trimmed(const char *begin, const char *end)
{
    return g_strstrip(g_strndup(begin, (size_t)(end - begin)));
}

le_status le_spec_split(const char *text, char **name, le_fields *fields, le_error *error)
{
    if (strlen(text) > LONGEST_SPEC)
        return le_misuse(error, "a spec may be at most %d bytes long", LONGEST_SPEC);
    const char *end = strchrnul(text, ':');
    *name = trimmed(text, end);
    while (*end) {
        const char *const begin = end + 1, *const equals = equals_sign(begin);
        if (!equals)
            return le_misuse(error, "expected key=value after '%.200s:', not '%.200s'", *name,
                             begin);
        for (end = strchrnul(equals, ','); *end && !equals_sign(end + 1);)
            end = strchrnul(end + 1, ',');
        g_autofree char *key = trimmed(begin, equals);
        g_autofree char *value = trimmed(equals + 1, end);
        if (le_fields_find(fields, key))
            return le_misuse(error, "%.200s: %.200s is given twice", *name, key);
        if (fields->count == MOST_KEYS)
            return le_misuse(error, "a spec may have at most %d keys", MOST_KEYS);
        le_fields_set(fields, key, value, NULL);
    }
    return LE_OK;
}

void le_spec_join(GString *text, const char *opening, const le_fields *fields,
                  const le_fields *except)
{
    for (size_t i = 0; i < fields->count; i++) {
        const le_field *const field = &fields->items[i];
        if (except && le_fields_find(except, field->key)) continue;
        g_string_append_printf(text, "%s%s=%s", opening, field->key, field->value);
        opening = ",";
    }
}

static void clear_combination(void *fields)
{
    le_fields_clear(fields);
}

GArray *le_combinations_new(void)
{
    GArray *const combinations = g_array_new(FALSE, TRUE, sizeof(le_fields));
    g_array_set_clear_func(combinations, clear_combination);
    return combinations;
}

static bool same_value(const char *a, const char *b)
{
    double x, y;
    return le_parse_number(a, &x) && le_parse_number(b, &y) ? x == y : strcmp(a, b) == 0;
}

static le_status check_list(const le_field *field, const char *prefix, char **values,
                            le_error *error)
{
    if (!*values)
        return le_misuse(error, "%.200s=%s needs values, as in %s0.1:0.2", field->key, prefix,
                         prefix);
    for (size_t i = 0; values[i]; i++) {
        if (!*g_strstrip(values[i]))
            return le_misuse(error, "%.200s=%.200s has an empty value", field->key, field->value);
        for (size_t j = 0; j < i; j++)
            if (same_value(values[i], values[j]))
                return le_misuse(error, "%.200s=%.200s lists %.200s twice", field->key,
                                 field->value, values[i]);
    }
    return LE_OK;
}

/* Extends `chosen` by the lists from fields->items[first] on; `width` counts those before. */
static le_status combine(const le_fields *fields, size_t first, const char *prefix, size_t width,
                         le_fields *chosen, GArray *combinations, le_error *error)
{
    while (first < fields->count && !g_str_has_prefix(fields->items[first].value, prefix))
        first++;
    if (first == fields->count) {
        le_fields copy = {0};
        le_fields_merge(&copy, chosen);
        g_array_append_val(combinations, copy);
        return LE_OK;
    }
    const le_field *const field = &fields->items[first];
    g_auto(GStrv) values = g_strsplit(field->value + strlen(prefix), ":", -1);
    width *= g_strv_length(values);
    if (width > MOST_COMBINATIONS)
        return le_misuse(error, "the %s values may make at most %d combinations", prefix,
                         MOST_COMBINATIONS);
    LE_TRY(check_list(field, prefix, values, error));
    for (char **value = values; *value; value++) {
        le_fields_set(chosen, field->key, *value, NULL);
        LE_TRY(combine(fields, first + 1, prefix, width, chosen, combinations, error));
    }
    return LE_OK;
}

le_status le_combinations(const le_fields *fields, const char *prefix, GArray *combinations,
                          le_error *error)
{
    g_auto(le_fields) chosen = {0};
    return combine(fields, 0, prefix, 1, &chosen, combinations, error);
}

le_status le_sweep_expand(const char *text, GPtrArray *texts, GArray *swept, le_error *error)
{
    g_autofree char *name = NULL;
    g_auto(le_fields) fields = {0};
    LE_TRY(le_spec_split(text, &name, &fields, error));
    const guint first = swept->len;
    LE_TRY(le_combinations(&fields, LE_SWEEP, swept, error));
    for (guint i = first; i < swept->len; i++) {
        le_fields_merge(&fields, &g_array_index(swept, le_fields, i));
        GString *const one = g_string_new(name);
        le_spec_join(one, ":", &fields, NULL);
        g_ptr_array_add(texts, g_string_free(one, FALSE));
    }
    return LE_OK;
}
