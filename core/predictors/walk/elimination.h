/* Gaussian elimination of a walk's system, as far as it pays. */
#ifndef LE_ELIMINATION_H
#define LE_ELIMINATION_H

#include "core/predictors/walk/system.h"

/* Fills the system's order, gains and matrices; its size is set. */
le_status le_eliminate(le_pool *pool, const le_matrix *walk, le_solving solving, le_system *system,
                       le_error *error);

#endif
