#include "core/fields.h"

#include <string.h>

static void clear_field(le_field *field)
{
    g_free(field->key);
    g_free(field->value);
    g_free(field->origin);
}

void le_fields_set(le_fields *fields, const char *key, const char *value, const char *origin)
{
    const le_field field = {g_strdup(key), g_strdup(value), g_strdup(origin)};
    le_field *const old = (le_field *)le_fields_find(fields, key);
    if (old) {
        clear_field(old);
        *old = field;
        return;
    }
    fields->items = g_renew(le_field, fields->items, fields->count + 1);
    fields->items[fields->count++] = field;
}

void le_fields_printf(le_fields *fields, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    le_fields_set(fields, key, value, NULL);
}

void le_fields_merge(le_fields *fields, const le_fields *overrides)
{
    for (size_t i = 0; i < overrides->count; i++) {
        const le_field *const field = &overrides->items[i];
        le_fields_set(fields, field->key, field->value, field->origin);
    }
}

const le_field *le_fields_find(const le_fields *fields, const char *key)
{
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(fields->items[i].key, key) == 0) return &fields->items[i];
    return NULL;
}

const char *le_fields_get(const le_fields *fields, const char *key)
{
    const le_field *const field = le_fields_find(fields, key);
    return field ? field->value : NULL;
}

void le_fields_clear(le_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        clear_field(&fields->items[i]);
    g_free(fields->items);
    *fields = (le_fields){0};
}
