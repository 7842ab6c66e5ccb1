#include "core/predictors/walk/system.h"

#include "core/predictors/walk/elimination.h"
#include "core/random.h"

#include <math.h>

/* A sweep's largest relative change at which to stop, if precise. */
#define PRECISE_TOLERANCE 2e-14

/* Where a sweep gains more than this, long walks only break the ties of short ones, by amounts that
 * floats would lose. */
#define FAST_CONVERGENCE 0.3

enum { TRIAL_SWEEPS = 10 };

/* The factor by which a sweep shrinks the error, from one vector that starts at random. */
static double measure_rate(const le_system *system, double relaxation, double *errors)
{
    const le_matrix *const core = &system->upper;
    for (uint32_t row = system->core_begin; row < system->size; row++)
        errors[row] = le_random_unit(le_random(0, row));
    double sizes[TRIAL_SWEEPS] = {0};
    for (size_t sweep = 0; sweep < TRIAL_SWEEPS; sweep++)
        for (uint32_t row = system->core_begin; row < system->size; row++) {
            double sum = 0;
            for (size_t entry = core->begin[row]; entry < core->begin[row + 1]; entry++)
                sum += core->weights[entry] * errors[core->columns[entry]];
            errors[row] += relaxation * (sum - errors[row]);
            sizes[sweep] += fabs(errors[row]);
        }
    const double earlier = sizes[TRIAL_SWEEPS / 2 - 1];
    return earlier > 0 ? pow(sizes[TRIAL_SWEEPS - 1] / earlier, 2.0 / TRIAL_SWEEPS) : 0;
}

/* Young's formula gives the best relaxation for some symmetric systems. Others may do worse with
 * it, or diverge, so it is tried out. Returns the rate without any. */
static double choose_relaxation(le_system *system, double *errors, double *best_rate)
{
    const double plain = *best_rate = fmin(measure_rate(system, 1, errors), 1 - 1e-9);
    double excess = 2 / (1 + sqrt(1 - plain)) - 1;
    for (int trial = 0; trial < 3 && excess > 0.02; trial++, excess *= 0.7) {
        const double rate = measure_rate(system, 1 + excess, errors);
        if (rate >= *best_rate && system->relaxation > 1) break;
        if (rate >= *best_rate) continue;
        *best_rate = rate;
        system->relaxation = 1 + excess;
    }
    return plain;
}

static bool narrow(le_pool *pool, le_matrix *matrix, uint32_t size)
{
    const size_t count = matrix->begin[size];
    for (size_t entry = 0; entry < count; entry++)
        if (matrix->weights[entry] < 1e-12 || matrix->weights[entry] > 1e12) return false;
    matrix->narrow_weights = le_new(pool, float, count);
    for (size_t entry = 0; matrix->narrow_weights && entry < count; entry++)
        matrix->narrow_weights[entry] = (float)matrix->weights[entry];
    return true;
}

le_status le_system_make(le_pool *pool, const le_matrix *walk, uint32_t size, le_solving solving,
                         le_system *system, le_error *error)
{
    *system = (le_system){.size = size, .relaxation = 1, .tolerance = PRECISE_TOLERANCE};
    LE_TRY(le_eliminate(pool, walk, solving, system, error));
    if (system->core_begin == size) return LE_OK;

    double *const errors = le_new(pool, double, size);
    if (pool->failed) return le_out_of_memory(error);
    double rate = 0;
    const double plain_rate = choose_relaxation(system, errors, &rate);
    le_pool_release(pool, errors);
    system->patience = 100 + (size_t)(150 / (1 - rate));
    if (solving.tolerance == 0 && !solving.tries_rough) return LE_OK;
    const double error_aimed_at = solving.tolerance > 0 ? solving.tolerance : LE_ROUGH_ERROR;
    const double change = error_aimed_at * (1 - rate) * (plain_rate < FAST_CONVERGENCE ? 0.1 : 1);
    const bool floats_will_do = plain_rate >= FAST_CONVERGENCE && change > 3e-5 &&
                                narrow(pool, &system->lower, size) &&
                                narrow(pool, &system->upper, size);
    if (solving.tolerance > 0) {
        system->tolerance = change;
        system->is_narrow = floats_will_do;
    } else if (floats_will_do) {
        system->rough_tolerance = change;
    }
    return pool->failed ? le_out_of_memory(error) : LE_OK;
}
