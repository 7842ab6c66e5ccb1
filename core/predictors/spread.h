/* Summing over paths: each step adds a weight to all of a node's neighbours in a row of scores. */
#ifndef LE_SPREAD_H
#define LE_SPREAD_H

#include "core/predictor.h"

/* Zero between users. Scores are not negative, so their bits are keys. */
typedef struct {
    double *scores;
    le_node *touched; /* the nodes whose score is not zero */
    size_t count;
} le_sparse_row;

static inline le_sparse_row le_sparse_row_new(le_pool *pool, le_node node_count)
{
    return (le_sparse_row){le_new(pool, double, node_count),
                           le_new(pool, le_node, (size_t)node_count + 1), 0};
}

/* Adds to the scores without listing the nodes. */
static inline void le_add_to_each(double *restrict scores, const le_node *restrict nodes,
                                  size_t count, double weight)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        scores[nodes[i]] += weight;
}

/* The weight must be positive. A node whose score starts as -0 is not listed. */
static inline void le_spread(le_sparse_row *row, const le_node *restrict nodes, size_t count,
                             double weight)
{
    double *const restrict scores = row->scores;
    le_node *restrict next = row->touched + row->count;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const le_node node = nodes[i];
        *next = node;
        next += ((const le_key *)scores)[node] == 0;
        scores[node] += weight;
    }
    row->count = (size_t)(next - row->touched);
}

static inline void le_sparse_row_answer(le_sparse_row *row, le_sink *sink, const le_query *query,
                                        size_t variant)
{
    le_sink_sparse_row(sink, query, variant, (le_key *)row->scores, row->touched, row->count);
    row->count = 0;
}

/* Calls for the rows that a loop over these nodes is about to read. */
static inline void le_prefetch_rows(const le_adjacency *side, const le_node *nodes, size_t count,
                                    size_t at)
{
    enum { AHEAD = 4 };
    if (at + AHEAD < count) __builtin_prefetch(le_neighbors(side, nodes[at + AHEAD]));
    if (at > 0) return;
    for (size_t i = 1; i < AHEAD && i < count; i++)
        __builtin_prefetch(le_neighbors(side, nodes[i]));
}

typedef struct {
    const le_node *nodes;
    size_t count;
    double weight;
} le_fetched_row;

enum { LE_FETCHED_ROWS = 32 };

/* Looks up several nodes' rows and weights at once, so that their cache misses overlap. */
static inline void le_fetch_rows(const le_adjacency *side, const le_node *nodes, size_t count,
                                 const double *weights, le_fetched_row *rows)
{
    for (size_t i = 0; i < count; i++) {
        rows[i] = (le_fetched_row){le_neighbors(side, nodes[i]), le_arc_count(side, nodes[i]),
                                   weights[nodes[i]]};
        __builtin_prefetch(rows[i].nodes);
        __builtin_prefetch(rows[i].nodes + 16);
    }
}

/* Appends the names of the nodes on two-link paths from the user to the node, as an explanation.
 * With `weights`, beside the user's out-links, the heaviest come first and show their weight. */
void le_explain_middles(const le_model *model, le_node user, le_node node, const double *weights,
                        GString *text);

#endif
