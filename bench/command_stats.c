/* linkeval stats: a graph's topological properties. */
#include "bench/command.h"
#include "core/text.h"
#include "core/topology.h"

le_status le_command_stats(const le_invocation *invocation, le_error *error)
{
    const char *const only = le_fields_get(&invocation->options, "only");
    g_auto(GStrv) keys = only ? g_strsplit(only, ",", -1) : g_strdupv((char **)le_topology_keys);
    for (char **key = keys; *key; key++)
        if (!g_strv_contains(le_topology_keys, g_strstrip(*key)))
            return le_unknown_name("statistic", *key, le_topology_keys, error);
    g_autoptr(le_dataset) dataset = NULL;
    LE_TRY(le_invocation_load(invocation, &dataset, error));
    g_auto(le_fields) found = {0};
    LE_TRY(le_topology(dataset, (const char *const *)keys, &found, error));
    for (char **key = keys; *key; key++) {
        const char *const value = le_fields_get(&found, *key);
        if (value)
            printf("%s\t%s\n", *key, value);
        else
            fprintf(stderr, "%s is undefined, since the graph has no link\n", *key);
    }
    return LE_OK;
}
