/* An ordered list of key = value texts: options, a spec's parameters, a figure, stored facts. */
#ifndef LE_FIELDS_H
#define LE_FIELDS_H

#include <glib.h>

typedef struct {
    char *key, *value;
    char *origin; /* "file:line", for messages; may be NULL */
} le_field;

/* Starts as {0}, and owns its texts. */
typedef struct {
    le_field *items;
    size_t count;
} le_fields;

/* Adds the key, or replaces its value in place. */
void le_fields_set(le_fields *fields, const char *key, const char *value, const char *origin);
void le_fields_printf(le_fields *fields, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void le_fields_merge(le_fields *fields, const le_fields *overrides);

/* NULL if the key is absent. */
const le_field *le_fields_find(const le_fields *fields, const char *key);
const char *le_fields_get(const le_fields *fields, const char *key);

void le_fields_clear(le_fields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_fields, le_fields_clear)

#endif
