#include "core/predictors/walk/solver.h"

#include "core/simd.h"

#include <float.h>
#include <math.h>

/* A row of lanes is two cache lines, whatever the type. */
enum { ROW_BYTES = LE_SOLVER_LANES * sizeof(float), FRACTION_BITS = 48, EXPONENT_BIAS = 16384 };
enum { MOST_SWEEPS = 1000000, SHORTLIST_ROOM = 8192 };

typedef struct kernel kernel;

struct le_solver {
    const le_system *system;
    const kernel *kernel;
    double tolerance;
    void *values; /* a row of lanes per row of the system */

    /* The few core rows that the sources feed directly, ascending, and by how much. */
    uint32_t *fed_rows;
    void *feeds;

    void *maxima; /* a row per group of rows */
    long double totals[LE_SOLVER_LANES];
    le_shortlist shortlists[LE_SOLVER_LANES];
};

typedef enum { SOLVED, OUT_OF_RANGE, UNSETTLED } outcome;

struct kernel {
    size_t lanes;
    outcome (*solve)(le_solver *solver, const uint32_t *sources, size_t count, size_t best);
    void (*subtract)(le_solver *solver, uint32_t count);
    long double (*value)(const le_solver *solver, size_t lane, uint32_t row);
    void (*keys)(const le_solver *solver, size_t lane, double factor, uint32_t count, le_key *keys);
    void (*shortlists)(le_solver *solver, size_t best, uint32_t count);
};

static inline le_key key_of_double(double score)
{
    const le_key rebias = (le_key)(EXPONENT_BIAS - 1023) << FRACTION_BITS;
    const le_key size = (le_key_of(fabs(score)) >> (52 - FRACTION_BITS)) + rebias;
    return score > 0 ? size : score < 0 ? -size : 0;
}

le_key le_wide_key(long double score)
{
    if (score < 0) return -le_wide_key(-score);
    if (score == 0 || (score > DBL_MIN && score < DBL_MAX)) return key_of_double((double)score);
    int exponent = 0;
    const double fraction = (double)frexpl(score, &exponent);
    return key_of_double(fraction) + (le_key)exponent * (INT64_C(1) << FRACTION_BITS);
}

long double le_wide_score(le_key key)
{
    if (key <= 0) return key < 0 ? -le_wide_score(-key) : 0;
    const le_key one = INT64_C(1) << FRACTION_BITS;
    const int exponent = (int)(key >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS;
    return ldexpl((long double)(one + key % one), exponent);
}

le_key le_solver_slack(const le_system *system)
{
    return system->is_narrow ? INT64_C(4) << (FRACTION_BITS - FLT_MANT_DIG + 1) : 256;
}

/* A score within LEAST and its inverse leaves room for the weights that it is multiplied by. */
#define REAL float
#define NAMED(name) name##_float
#define WEIGHTS narrow_weights
#define LEAST 1e-25F
#define KEY_OF key_of_double
#include "core/predictors/walk/kernel.inc"

#define REAL double
#define NAMED(name) name##_double
#define WEIGHTS weights
#define LEAST 1e-200
#define KEY_OF key_of_double
#include "core/predictors/walk/kernel.inc"

#define REAL long double
#define NAMED(name) name##_long
#define WEIGHTS weights
#define LEAST (LDBL_MIN * 1e100L)
#define KEY_OF le_wide_key
#include "core/predictors/walk/kernel.inc"

le_solver *le_solver_new(le_pool *pool, const le_system *system)
{
    le_solver *const solver = le_new(pool, le_solver, 1);
    if (!solver) return NULL;
    const size_t core = (size_t)(system->size - system->core_begin) + 1;
    *solver = (le_solver){.system = system,
                          .values = le_pool_allocate(pool, system->size, ROW_BYTES),
                          .fed_rows = le_new(pool, uint32_t, core),
                          .feeds = le_pool_allocate(pool, core, ROW_BYTES),
                          .maxima = le_pool_allocate(pool, SHORTLIST_ROOM, ROW_BYTES)};
    for (size_t lane = 0; lane < LE_SOLVER_LANES; lane++)
        solver->shortlists[lane].unknowns =
            le_new(pool, uint32_t, MIN(system->size, SHORTLIST_ROOM));
    le_solver_reset(solver, false);
    return pool->failed ? NULL : solver;
}

void le_solver_reset(le_solver *solver, bool rough)
{
    const le_system *const system = solver->system;
    solver->kernel = rough || system->is_narrow ? &kernel_float : &kernel_double;
    solver->tolerance = rough ? system->rough_tolerance : system->tolerance;
}

le_status le_solver_solve(le_solver *solver, const uint32_t *sources, size_t *count, size_t best,
                          le_error *error)
{
    while (true) {
        *count = MIN(*count, solver->kernel->lanes);
        const outcome result = solver->kernel->solve(solver, sources, *count, best);
        if (result == SOLVED) return LE_OK;
        if (result == UNSETTLED)
            return le_fail(error, "the walk has not settled after a million sweeps; lower its "
                                  "damping or beta");
        if (solver->kernel == &kernel_long)
            return le_fail(error,
                           "scores leave the range from %.0Le to its inverse, so they cannot be "
                           "ranked; choose a less extreme damping or beta",
                           LDBL_MIN * 1e100L);
        solver->kernel = solver->kernel == &kernel_float ? &kernel_double : &kernel_long;
    }
}

void le_solver_subtract(le_solver *solver, uint32_t count)
{
    solver->kernel->subtract(solver, count);
}

long double le_solver_total(const le_solver *solver, size_t lane)
{
    return solver->totals[lane];
}

long double le_solver_value(const le_solver *solver, size_t lane, uint32_t unknown)
{
    return solver->kernel->value(solver, lane, solver->system->row_of[unknown]);
}

void le_solver_keys(const le_solver *solver, size_t lane, double factor, uint32_t count,
                    le_key *keys)
{
    solver->kernel->keys(solver, lane, factor, count, keys);
}

const le_shortlist *le_solver_shortlists(le_solver *solver, size_t best, uint32_t count)
{
    solver->kernel->shortlists(solver, best, count);
    return solver->shortlists;
}
