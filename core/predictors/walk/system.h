/* The linear system x = e + Wx behind every walk, where e is 1 at the source and W is not negative,
 * prepared for many sources.
 *
 * Unknowns are eliminated, in an order of least degree, as far as that pays: all of them where the
 * fill is small, else those of few links. The rest, the core, is solved by over-relaxed sweeps.
 * Elimination only adds and multiplies positive numbers, so even the tiniest entry of x keeps its
 * relative accuracy. */
#ifndef LE_SYSTEM_H
#define LE_SYSTEM_H

#include "core/graph.h"

/* The relative error of a rough solution, and a difference that it cannot explain. */
#define LE_ROUGH_ERROR 1e-4
#define LE_CLEAR_GAP (5 * LE_ROUGH_ERROR)

/* A sparse matrix whose rows follow one another. */
typedef struct {
    size_t *begin; /* one more than there are rows */
    uint32_t *columns;
    double *weights;
    float *narrow_weights; /* NULL unless floats are used */
} le_matrix;

typedef struct {
    size_t source_count; /* about how many will be solved */
    /* The relative error of the worst unknown of the worst source, far above the typical one. With
     * 0, all digits are found, so that equal scores tie. */
    double tolerance;
    bool tries_rough; /* with a tolerance of 0: floats may be tried first */
} le_solving;

/* Rows are in the order of elimination. */
typedef struct {
    uint32_t size, core_begin;
    uint32_t *row_of, *unknown_of;
    double *gain;    /* 1 / (1 - the row's own weight) */
    le_matrix lower; /* the eliminated rows before each row */
    le_matrix upper; /* the rows after an eliminated one; a core row's other core rows */

    double relaxation;
    size_t patience;        /* after so many sweeps, over-relaxation is given up */
    double tolerance;       /* of a sweep's relative change */
    bool is_narrow;         /* floats will do */
    double rough_tolerance; /* that which floats reach, for an error of LE_ROUGH_ERROR; or 0 */
} le_system;

/* Row v of `walk` holds the weight with which each unknown feeds v. */
le_status le_system_make(le_pool *pool, const le_matrix *walk, uint32_t size, le_solving solving,
                         le_system *system, le_error *error);

#endif
