#include "core/predictors/friendtns/similarity.h"

#include <math.h>

static void fill_logs(int64_t *logs, size_t count, int fraction_bits)
{
    for (size_t prime = 2; prime < count; prime++) {
        if (logs[prime] != 0) continue;
        const int64_t log = llroundl(ldexpl(log2l((long double)prime), fraction_bits));
        for (size_t power = prime;; power *= prime) {
            for (size_t multiple = power; multiple < count; multiple += power)
                logs[multiple] += log;
            if (power > count / prime) break;
        }
    }
}

void le_tns_update(const le_tns *tns, le_node node)
{
    if (!tns->status) return;
    const le_graph *const graph = tns->graph;
    const bool is_signed = graph->values == LE_VALUES_SIGN;
    int64_t status = 0;
    for (size_t arc = graph->in.begin[node]; arc < graph->in.end[node]; arc++)
        status += is_signed && graph->in.values[arc] < 0 ? -1 : 1;
    for (size_t arc = graph->out.begin[node]; arc < graph->out.end[node]; arc++)
        status -= is_signed && graph->out.values[arc] < 0 ? -1 : 1;
    tns->status[node] = status;
}

le_status le_tns_make(le_pool *pool, const le_graph *graph, le_tns_kind kind, double p, le_tns *tns,
                      le_error *error)
{
    /* The scale depends on nothing that differs between the folds of a run. */
    const size_t count = (kind == LE_TNS_STATUS ? 4 : 2) * (size_t)graph->node_count + 2;
    *tns = (le_tns){.graph = graph, .kind = kind, .logs = le_new(pool, int64_t, count)};
    if (kind == LE_TNS_STATUS) tns->status = le_new(pool, int64_t, graph->node_count);
    if (pool->failed) return le_out_of_memory(error);
    const double link_bits = 2 * log2((double)count), p_bits = p > 0 ? fabs(log2(p)) : 0;
    const bool is_pruned = p > 0 && le_tns_falls(tns) && kind != LE_TNS_STATUS;
    const double most_bits = p_bits + link_bits * (is_pruned ? 1 : graph->node_count);
    tns->fraction_bits = MIN(59 - ilogb(most_bits), 52);
    fill_logs(tns->logs, count, tns->fraction_bits);
    for (le_node node = 0; tns->status && node < graph->node_count; node++)
        le_tns_update(tns, node);

    /* A score that equals p is not below it, whatever rounding did to either. */
    const int64_t margin = 64 + (INT64_C(1) << MAX(tns->fraction_bits - 48, 0));
    if (p > 0)
        tns->least_expanded = LE_TNS_ONE + llroundl(ldexpl(log2l(p), tns->fraction_bits)) - margin;
    return LE_OK;
}

le_number_text le_tns_format(const le_tns *tns, le_key key)
{
    if (key == 0) return le_format_number(0);
    const double sign = key < 0 ? -1 : 1;
    const long double bits = ldexpl((long double)(ABS(key) - LE_TNS_ONE), -tns->fraction_bits);
    if (fabsl(bits) < tns->fraction_bits - 6) {
        const double whole = (double)roundl(exp2l(fabsl(bits)));
        return le_format_number(bits < 0 ? sign / whole : sign * whole);
    }
    if (fabsl(bits) < 1000) return le_format_number(sign * (double)exp2l(bits));
    const long double digits = bits * log10l(2), exponent = floorl(digits);
    le_number_text result;
    g_ascii_formatd(result.text, sizeof result.text, "%.11f",
                    sign * (double)powl(10, digits - exponent));
    const size_t length = strlen(result.text);
    g_snprintf(result.text + length, sizeof result.text - length, "e%+lld", (long long)exponent);
    return result;
}
