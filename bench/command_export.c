/* linkeval export: the stored numbers as CSV. */
#include "bench/command.h"
#include "eval/store/export.h"
#include "eval/store/store.h"
#include "plots/report.h"

le_status le_command_export(const le_invocation *invocation, le_error *error)
{
    g_autoptr(le_results) results = NULL;
    LE_TRY(le_store_read(invocation->operands->pdata[0], &results, error));
    const char *const table = le_fields_get(&invocation->options, "table");
    LE_TRY(le_export(results, table, stdout, error));
    if (g_strcmp0(table, "tests") == 0) le_tests_explain(results, stderr);
    return LE_OK;
}
