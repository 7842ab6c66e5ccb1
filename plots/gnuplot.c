/* Starting gnuplot and loading its fonts costs more than a figure, so each process draws many. */
#include "plots/gnuplot.h"

#include <omp.h>

enum { MOST_PROCESSES = 16 };

/* Returns NULL, or what went wrong. */
static char *run_share(const char *folder, const GPtrArray *scripts, guint first, guint step)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "gnuplot");
    g_ptr_array_add(arguments, "--default-settings");
    for (guint i = first; i < scripts->len; i += step)
        g_ptr_array_add(arguments, scripts->pdata[i]);
    g_ptr_array_add(arguments, NULL);

    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)arguments->pdata, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &complaint, &status, &cause))
        return g_strdup_printf("gnuplot could not be started (%s)", cause->message);
    if (g_spawn_check_wait_status(status, &cause)) return NULL;
    return g_strdup_printf("gnuplot failed (%.1000s)",
                           *g_strstrip(complaint) ? complaint : cause->message);
}

le_status le_gnuplot_run(const char *folder, const GPtrArray *scripts, le_error *error)
{
    const guint processes = MIN(MIN((guint)omp_get_max_threads(), MOST_PROCESSES), scripts->len);
    char *failures[MOST_PROCESSES] = {0};
#pragma omp parallel for
    for (guint i = 0; i < processes; i++)
        failures[i] = run_share(folder, scripts, i, processes);
    le_status status = LE_OK;
    for (guint i = 0; i < processes; i++) {
        if (failures[i]) status = le_fail(error, "%s", failures[i]);
        g_free(failures[i]);
    }
    return status;
}
