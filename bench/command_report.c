/* linkeval report: figures, tables and the page, from one folder or from several. */
#include "bench/command.h"
#include "plots/report.h"

le_status le_command_report(const le_invocation *invocation, le_error *error)
{
    const char *const *const folders = (const char *const *)invocation->operands->pdata;
    const guint count = invocation->operands->len;
    g_autoptr(le_results) results = NULL;
    LE_TRY(le_report_read(folders, count, &results, error));

    const char *out = le_fields_get(&invocation->options, "out");
    if (!out) out = count == 1 ? folders[0] : "results/comparison";
    LE_TRY(le_report_write(results, &invocation->options, out, error));
    fprintf(stderr, "The report is %s/report.html\n", out);
    return LE_OK;
}
