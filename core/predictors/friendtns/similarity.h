/* FriendTNS's link similarities and their products.
 *
 * A similarity is an integer or the inverse of one, so a product is kept as a logarithm in fixed
 * point, in which ln(ab) = ln a + ln b holds exactly: each prime's logarithm is rounded once, and
 * the rest are sums. Equal products therefore tie, at any size. A product's key is LE_TNS_ONE plus
 * its logarithm, negated if the product is negative, and 0 if it is 0. */
#ifndef LE_TNS_SIMILARITY_H
#define LE_TNS_SIMILARITY_H

#include "core/predictor.h"

#define LE_TNS_ONE (INT64_C(1) << 61)

typedef enum {
    LE_TNS_INVERSE_SUM,
    LE_TNS_SUM,
    LE_TNS_PRODUCT,
    LE_TNS_STATUS,
    LE_TNS_BALANCE,
} le_tns_kind;

typedef struct {
    const le_graph *graph;
    le_tns_kind kind;
    int64_t *logs; /* base 2, of each integer, times 2^fraction_bits */
    int fraction_bits;
    le_key least_expanded; /* the key of p */
    int64_t *status;       /* σ by node, under LE_TNS_STATUS */
} le_tns;

le_status le_tns_make(le_pool *pool, const le_graph *graph, le_tns_kind kind, double p, le_tns *tns,
                      le_error *error);

/* Recounts a node's status after its links changed. */
void le_tns_update(const le_tns *tns, le_node node);

/* The logarithm of an unsigned link's similarity. */
static inline int64_t le_tns_step(const int64_t *logs, le_tns_kind kind, size_t from_degree,
                                  size_t to_degree)
{
    if (kind == LE_TNS_SUM) return logs[from_degree + to_degree];
    if (kind == LE_TNS_PRODUCT) return logs[from_degree] + logs[to_degree];
    return -logs[from_degree + to_degree - 1];
}

/* The similarity of any link, as a key. */
static inline le_key le_tns_link(const le_tns *tns, le_node from, size_t arc)
{
    const le_graph *const graph = tns->graph;
    const le_node to = graph->out.nodes[arc];
    if (tns->kind == LE_TNS_STATUS) {
        const int64_t divisor = tns->status[from] + tns->status[to] - 1;
        if (divisor == 0) return 0;
        return divisor > 0 ? LE_TNS_ONE - tns->logs[divisor] : tns->logs[-divisor] - LE_TNS_ONE;
    }
    const le_key size =
        LE_TNS_ONE + le_tns_step(tns->logs, tns->kind, graph->degree[from], graph->degree[to]);
    return graph->values == LE_VALUES_SIGN && graph->out.values[arc] < 0 ? -size : size;
}

static inline le_key le_tns_multiply(le_key a, le_key b)
{
    if (a == 0 || b == 0) return 0;
    const le_key size = ABS(a) - LE_TNS_ONE + ABS(b);
    return (a < 0) != (b < 0) ? -size : size;
}

/* Whether no link's similarity exceeds 1 in size, so that scores fall along a path. */
static inline bool le_tns_falls(const le_tns *tns)
{
    return tns->kind != LE_TNS_SUM && tns->kind != LE_TNS_PRODUCT;
}

/* Exact where the product is a small enough integer or its inverse, else to about 12 digits. */
le_number_text le_tns_format(const le_tns *tns, le_key key);

#endif
