#include "core/input/igraph_guard.h"

#include <glib.h>

static GMutex lock;
static le_error first_failure;

static void keep_failure(const char *reason, const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                         igraph_error_t code G_GNUC_UNUSED)
{
    if (!first_failure.message[0]) le_error_set(&first_failure, "%s", reason);
    IGRAPH_FINALLY_FREE();
}

le_status le_igraph_check(igraph_error_t code, le_error *error)
{
    if (code == IGRAPH_SUCCESS) return LE_OK;
    if (code == IGRAPH_ENOMEM) return le_out_of_memory(error);
    return le_fail(error, "%s",
                   first_failure.message[0] ? g_strchomp(first_failure.message)
                                            : igraph_strerror(code));
}

le_status le_with_igraph(le_igraph_work work, void *context, le_error *error)
{
    g_mutex_lock(&lock);
    first_failure.message[0] = '\0';
    igraph_error_handler_t *const on_error = igraph_set_error_handler(keep_failure);
    igraph_warning_handler_t *const on_warning =
        igraph_set_warning_handler(igraph_warning_handler_ignore);
    const igraph_attribute_table_t *const attributes =
        igraph_set_attribute_table(&igraph_cattribute_table);
    const le_status status = work(context, error);
    igraph_set_attribute_table(attributes);
    igraph_set_warning_handler(on_warning);
    igraph_set_error_handler(on_error);
    g_mutex_unlock(&lock);
    return status;
}
