/* Each walk as the matrix W of x = e + Wx. The first n unknowns belong to the nodes' scores. */
#ifndef LE_MATRICES_H
#define LE_MATRICES_H

#include "core/predictors/walk/system.h"

/* Each returns a matrix in the pool, which the caller checks. */

/* A walker follows an out-link in proportion to its strength. The transpose gives the scores that
 * other sources give to one node. */
le_matrix le_rwr_matrix(le_pool *pool, const le_graph *graph, double damping, bool transposed);

le_matrix le_katz_matrix(le_pool *pool, const le_graph *graph, double beta);

/* 2n unknowns: the authorities, then the hubs. */
le_matrix le_salsa_matrix(le_pool *pool, const le_graph *graph, double damping);

/* 2n unknowns: the positive walkers, then the negative ones. */
le_matrix le_signed_rwr_matrix(le_pool *pool, const le_graph *graph, double damping, double beta,
                               double gamma);

/* Refuses a β at or above 1 / the largest eigenvalue of the strengths. */
le_status le_katz_check(const le_graph *graph, double beta, le_error *error);

#endif
