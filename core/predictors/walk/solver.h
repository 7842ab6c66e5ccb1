/* Solves a walk's system for several sources at once, one vector lane each. It works in floats
 * where the system allows, and moves to doubles and to long doubles when scores leave their range.
 */
#ifndef LE_SOLVER_H
#define LE_SOLVER_H

#include "core/key.h"
#include "core/predictors/walk/system.h"

enum { LE_SOLVER_LANES = 32 };

/* As a source: e is 1 everywhere. */
#define LE_EVERY_SOURCE UINT32_MAX

/* A score as a key with a long double's range and 48 bits of fraction. */
le_key le_wide_key(long double score);
long double le_wide_score(le_key key);

/* Keys this close may differ by rounding alone. */
le_key le_solver_slack(const le_system *system);

/* One thread's working memory. NULL if the pool failed. */
typedef struct le_solver le_solver;
le_solver *le_solver_new(le_pool *pool, const le_system *system);

/* Goes back to the narrowest type. `rough` needs a system with a rough tolerance. */
void le_solver_reset(le_solver *solver, bool rough);

/* Solves the first *count sources, and lowers *count if that is more than fit. With `best`, only
 * each source's so many largest unknowns need be accurate. */
le_status le_solver_solve(le_solver *solver, const uint32_t *sources, size_t *count, size_t best,
                          le_error *error);

/* Takes from each of the first `count` unknowns the one `count` further on. The totals stay. */
void le_solver_subtract(le_solver *solver, uint32_t count);

long double le_solver_total(const le_solver *solver, size_t lane);
long double le_solver_value(const le_solver *solver, size_t lane, uint32_t unknown);

/* The keys of factor times the first `count` unknowns. */
void le_solver_keys(const le_solver *solver, size_t lane, double factor, uint32_t count,
                    le_key *keys);

/* Unknowns among which are a lane's largest. */
typedef struct {
    uint32_t *unknowns;
    size_t count; /* SIZE_MAX if they did not fit */
} le_shortlist;

/* For each lane, at least the `best` largest of the first `count` unknowns and all within
 * LE_CLEAR_GAP of them, less those that are not positive. Valid until the next call. */
const le_shortlist *le_solver_shortlists(le_solver *solver, size_t best, uint32_t count);

#endif
