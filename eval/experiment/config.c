/* Finding configs, and laying one over those that it includes. */
#include "eval/experiment/config.h"

#include "core/resource.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FILES = 64, MOST_BYTES = 4 << 20 };

static void free_section(void *item)
{
    le_section *const section = item;
    g_free(section->name);
    g_free(section->origin);
    g_free(section->folder);
    le_fields_clear(&section->keys);
    g_free(section);
}

le_section *le_section_add(GPtrArray *sections, const char *name, const char *origin)
{
    le_section *const section = g_new0(le_section, 1);
    section->name = g_strdup(name);
    section->origin = g_strdup(origin);
    g_ptr_array_add(sections, section);
    return section;
}

le_section *le_section_find(const GPtrArray *sections, const char *name)
{
    for (guint i = 0; i < sections->len; i++) {
        le_section *const section = sections->pdata[i];
        if (strcmp(section->name, name) == 0) return section;
    }
    return NULL;
}

le_config *le_config_new(void)
{
    le_config *const config = g_new0(le_config, 1);
    config->text = g_string_new(NULL);
    config->datasets = g_ptr_array_new_with_free_func(free_section);
    config->predictors = g_ptr_array_new_with_free_func(free_section);
    config->figures = g_ptr_array_new_with_free_func(free_section);
    config->specs = g_ptr_array_new_with_free_func(free_section);
    config->includes = g_ptr_array_new_with_free_func(free_section);
    return config;
}

void le_config_free(le_config *config)
{
    if (!config) return;
    g_string_free(config->text, TRUE);
    le_fields_clear(&config->experiment);
    g_ptr_array_unref(config->datasets);
    g_ptr_array_unref(config->predictors);
    g_ptr_array_unref(config->figures);
    g_ptr_array_unref(config->specs);
    g_ptr_array_unref(config->includes);
    g_free(config);
}

char *le_config_shipped(const char *name)
{
    g_autofree char *path = g_strconcat("configs/", name, ".ini", NULL);
    return le_resource_text(path) ? g_strconcat(LE_SHIPPED, path, NULL) : NULL;
}

GStrv le_config_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const le_resource *resource = le_resources; resource->path; resource++) {
        if (!g_pattern_match_simple("configs/*.ini", resource->path)) continue;
        const char *const file = resource->path + strlen("configs/");
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".ini"));
        if (!strchr(name, '/')) g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

le_status le_config_file(const char *path, char **text, size_t *size, le_error *error)
{
    if (g_str_has_prefix(path, LE_SHIPPED)) {
        g_autofree char *plain = g_canonicalize_filename(path + strlen(LE_SHIPPED), "/");
        const char *const shipped = le_resource_text(plain + 1);
        if (!shipped) return le_fail(error, "%s is not shipped with the program", plain + 1);
        *text = g_strdup(shipped);
        *size = strlen(shipped);
        return LE_OK;
    }
    FILE *const file = fopen(path, "rbe");
    if (!file) return le_fail(error, "cannot open %s: %s", path, g_strerror(errno));
    g_autofree char *bytes = g_malloc(MOST_BYTES + 1);
    *size = fread(bytes, 1, MOST_BYTES + 1, file);
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure) return le_fail(error, "cannot read %s: %s", path, g_strerror(failure));
    if (*size > MOST_BYTES)
        return le_fail(error, "%s is larger than the limit of %d MB", path, MOST_BYTES >> 20);
    bytes[*size] = '\0';
    *text = g_memdup2(bytes, *size + 1);
    return LE_OK;
}

static void overlay_sections(GPtrArray *below, const GPtrArray *above)
{
    for (guint i = 0; i < above->len; i++) {
        const le_section *const section = above->pdata[i];
        le_section *target = le_section_find(below, section->name);
        if (!target) target = le_section_add(below, section->name, section->origin);
        le_fields_merge(&target->keys, &section->keys);
        if (target->folder && !le_fields_get(&section->keys, "spec")) continue;
        g_free(target->folder);
        target->folder = g_strdup(section->folder);
    }
}

static le_status read_over(le_config *config, const char *path, int *files, le_error *error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    LE_TRY(le_config_file(path, &text, &size, error));
    g_autoptr(le_config) own = le_config_new();
    LE_TRY(le_config_parse(text, size, path, own, error));

    for (guint i = 0; i < own->includes->len; i++) {
        const le_section *const include = own->includes->pdata[i];
        if (++*files > MOST_FILES)
            return le_misuse(error, "%s: more than %d includes; does a config include itself?",
                             include->origin, MOST_FILES);
        const le_status status = read_over(config, include->name, files, error);
        if (status == LE_FAILED) le_error_prefix(error, "%s: ", include->origin);
        if (status != LE_OK) return status;
    }
    if (*files > 0) {
        g_autofree char *name = g_path_get_basename(path);
        g_string_append_printf(config->text, "%s; ---- %s ----\n", config->text->len ? "\n" : "",
                               name);
    }
    g_string_append(config->text, own->text->str);
    le_fields_merge(&config->experiment, &own->experiment);
    overlay_sections(config->datasets, own->datasets);
    overlay_sections(config->predictors, own->predictors);
    overlay_sections(config->figures, own->figures);
    overlay_sections(config->specs, own->specs);
    return LE_OK;
}

/* A figure's key that was emptied has its default. */
static void drop_empty_keys(le_section *section)
{
    le_fields kept = {0};
    for (size_t i = 0; i < section->keys.count; i++) {
        const le_field *const field = &section->keys.items[i];
        if (*field->value) le_fields_set(&kept, field->key, field->value, field->origin);
    }
    le_fields_clear(&section->keys);
    section->keys = kept;
}

le_status le_config_read(const char *path, le_config **config, le_error *error)
{
    g_autoptr(le_config) result = le_config_new();
    int files = 0;
    LE_TRY(read_over(result, path, &files, error));
    for (guint i = 0; i < result->figures->len; i++)
        drop_empty_keys(result->figures->pdata[i]);
    *config = g_steal_pointer(&result);
    return LE_OK;
}
