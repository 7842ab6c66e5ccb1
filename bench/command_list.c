/* linkeval list: what can be named, from the tables that define it. */
#include "bench/commands.h"
#include "core/input/manifest.h"
#include "core/predictor.h"
#include "eval/experiment/config.h"
#include "eval/metric.h"

#include <string.h>

static le_status list_predictors(G_GNUC_UNUSED le_error *error)
{
    for (const le_predictor *const *entry = le_predictors; *entry; entry++) {
        le_help_entry((*entry)->name, (*entry)->help);
        for (const le_parameter *key = (*entry)->parameters; key && key->name; key++) {
            g_autofree char *head =
                g_strdup_printf("    %s=%s", key->name, key->fallback ? key->fallback : "...");
            g_autofree char *help = g_strjoin(": ", key->help, key->allowed, NULL);
            le_help_entry(head, help);
        }
    }
    return LE_OK;
}

static le_status list_metrics(G_GNUC_UNUSED le_error *error)
{
    for (size_t i = 0; i < LE_METRIC_COUNT; i++)
        le_help_entry(le_metrics[i].name, le_metrics[i].help);
    return LE_OK;
}

static le_status list_datasets(G_GNUC_UNUSED le_error *error)
{
    g_auto(GStrv) names = le_manifest_names();
    for (char **name = names; *name; name++) {
        g_auto(le_fields) entry = {0};
        le_manifest_entry(*name, &entry);
        const char *const title = le_fields_get(&entry, "title");
        const char *const state = le_manifest_present(&entry)         ? "present"
                                  : le_fields_get(&entry, "download") ? "to fetch"
                                                                      : "to get by hand";
        g_autofree char *text = g_strdup_printf("%s (%s)", title ? title : *name, state);
        le_help_entry(*name, text);
    }
    return LE_OK;
}

static le_status list_configs(le_error *error)
{
    g_auto(GStrv) names = le_config_names();
    for (char **name = names; *name; name++) {
        g_autofree char *path = le_config_shipped(*name);
        g_autoptr(le_config) config = NULL;
        LE_TRY(le_config_read(path, &config, error));
        const char *const title = le_fields_get(&config->experiment, "title");
        le_help_entry(*name, title ? title : "");
    }
    return LE_OK;
}

le_status le_command_list(const le_invocation *invocation, le_error *error)
{
    static const char *const names[] = {"predictors", "metrics", "datasets", "configs", NULL};
    static le_status (*const printers[])(le_error *) = {list_predictors, list_metrics,
                                                        list_datasets, list_configs};
    const char *const wanted = invocation->operands->pdata[0];
    for (size_t i = 0; names[i]; i++)
        if (strcmp(names[i], wanted) == 0) return printers[i](error);
    return le_unknown_name("list", wanted, names, error);
}
