/* The solver's loops for one type, REAL. solver.c includes this once for each. */

#define LANES (ROW_BYTES / sizeof(REAL))
#define EACH_LANE _Pragma("omp simd") for (size_t lane = 0; lane < LANES; lane++)

typedef struct {
    _Alignas(64) REAL at[LANES];
} NAMED(lanes);
#define ROW NAMED(lanes)

#define ADD_ROW(bytes)                                                                             \
    {                                                                                              \
        typedef REAL part __attribute__((vector_size(bytes), aligned(16), may_alias));             \
        part parts[ROW_BYTES / (bytes)];                                                           \
        _Pragma("GCC unroll 8") for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)                   \
            parts[i] = ((const part *)sum)[i];                                                     \
        for (size_t entry = matrix->begin[row], end = matrix->begin[row + 1]; entry < end;         \
             entry++) {                                                                            \
            const REAL weight = matrix->WEIGHTS[entry];                                            \
            const part *const value = (const part *)&values[matrix->columns[entry]];               \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)               \
                parts[i] += weight * value[i];                                                     \
        }                                                                                          \
        _Pragma("GCC unroll 8") for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)                   \
            ((part *)sum)[i] = parts[i];                                                           \
    }

/* Adds a row of the matrix, times the values, to the sum. */
LE_INLINE void NAMED(add_row)(const le_matrix *matrix, uint32_t row, const ROW *values, ROW *sum)
{
    LE_WITH_VECTOR_BYTES(ADD_ROW);
}

/* Carries the sources through the eliminated rows, and notes what reaches the core. */
LE_KERNEL static void NAMED(feed)(le_solver *solver, const uint32_t *sources, size_t count)
{
    const le_system *const system = solver->system;
    ROW *const values = memset(solver->values, 0, system->size * sizeof(ROW));
    for (size_t lane = 0; lane < count; lane++) {
        const bool all = sources[lane] == LE_EVERY_SOURCE;
        const uint32_t first = all ? 0 : system->row_of[sources[lane]];
        for (uint32_t row = first; row < (all ? system->size : first + 1); row++)
            values[row].at[lane] = (REAL)system->gain[row];
    }
    size_t fed = 0;
    for (uint32_t row = 0; row < system->size; row++) {
        ROW sum = values[row];
        NAMED(add_row)(&system->lower, row, values, &sum);
        values[row] = sum;
        if (row < system->core_begin) continue;
        int is_fed = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            is_fed |= sum.at[lane] != 0;
        if (!is_fed) continue;
        solver->fed_rows[fed] = row;
        ((ROW *)solver->feeds)[fed++] = sum;
    }
    solver->fed_rows[fed] = UINT32_MAX;
}

/* Returns whether any value changed by more than the tolerance, relative to it or to the floor. */
LE_KERNEL static bool NAMED(sweep)(le_solver *solver, REAL relaxation, REAL tolerance,
                                   const ROW *floor)
{
    const le_matrix core = solver->system->upper;
    ROW *const values = solver->values;
    const ROW *feed = solver->feeds, least = *floor;
    const uint32_t *fed_row = solver->fed_rows;
    ROW excess = {{0}};
    for (uint32_t row = solver->system->core_begin, end = solver->system->size; row < end; row++) {
        ROW sum = {{0}};
        if (row == *fed_row) sum = *feed++, fed_row++;
        NAMED(add_row)(&core, row, values, &sum);
        EACH_LANE
        {
            const REAL old = values[row].at[lane], change = sum.at[lane] - old;
            /* A first value is taken whole, and none may turn negative. */
            const REAL relaxed = sum.at[lane] + (relaxation - 1) * change;
            values[row].at[lane] = old > 0 && relaxed > 0 ? relaxed : sum.at[lane];
            const REAL over = ABS(change) - tolerance * MAX(sum.at[lane], least.at[lane]);
            excess.at[lane] = MAX(excess.at[lane], over);
        }
    }
    bool changed = false;
    for (size_t lane = 0; lane < LANES; lane++)
        changed |= excess.at[lane] > 0;
    return changed;
}

/* A value that `best` of the rows from `first` on reach, counting the first `count` unknowns only:
 * the least of as many groups' maxima. */
LE_KERNEL static void NAMED(bound)(le_solver *solver, uint32_t first, size_t best, uint32_t count,
                                   ROW *bound)
{
    const le_system *const system = solver->system;
    *bound = (ROW){{0}};
    if (best > SHORTLIST_ROOM) return;
    const ROW *const values = solver->values;
    ROW *const maxima = memset(solver->maxima, 0, best * sizeof(ROW));
    size_t group = 0;
    for (uint32_t row = first; row < system->size; row++) {
        if (system->unknown_of[row] >= count) continue;
        EACH_LANE maxima[group].at[lane] = MAX(maxima[group].at[lane], values[row].at[lane]);
        group = group + 1 < best ? group + 1 : 0;
    }
    *bound = maxima[0];
    for (group = 1; group < best; group++)
        EACH_LANE bound->at[lane] = MIN(bound->at[lane], maxima[group].at[lane]);
}

/* Solves the eliminated rows. Returns whether all values are safely within the type's range. */
LE_KERNEL static bool NAMED(finish)(le_solver *solver)
{
    const le_system *const system = solver->system;
    ROW *const values = solver->values;
    ROW least, total = {{0}}, carry = {{0}};
    EACH_LANE least.at[lane] = 1;
    for (uint32_t row = system->size; row-- > 0;) {
        ROW sum = values[row];
        if (row < system->core_begin) NAMED(add_row)(&system->upper, row, values, &sum);
        values[row] = sum;
        EACH_LANE
        {
            least.at[lane] = MIN(least.at[lane], sum.at[lane] > 0 ? sum.at[lane] : 1);
            /* Kahan's summation, since most terms are tiny beside the total. */
            const REAL term = sum.at[lane] - carry.at[lane], next = total.at[lane] + term;
            carry.at[lane] = (next - total.at[lane]) - term;
            total.at[lane] = next;
        }
    }
    bool in_range = true;
    for (size_t lane = 0; lane < LANES; lane++) {
        solver->totals[lane] = total.at[lane];
        in_range &= least.at[lane] >= LEAST && total.at[lane] <= 1 / LEAST;
    }
    return in_range;
}

static outcome NAMED(solve)(le_solver *solver, const uint32_t *sources, size_t count, size_t best)
{
    const le_system *const system = solver->system;
    NAMED(feed)(solver, sources, count);
    ROW floor;
    EACH_LANE floor.at[lane] = LEAST;
    for (size_t sweep = 0; system->core_begin < system->size; sweep++) {
        if (sweep == MOST_SWEEPS) return UNSETTLED;
        /* Rounding alone may keep the last digits moving, so the tolerance creeps up. */
        const double tolerance = fmax(solver->tolerance, 2e-16 * (double)sweep);
        const REAL relaxation = (REAL)(sweep < system->patience ? system->relaxation : 1);
        if (!NAMED(sweep)(solver, relaxation, (REAL)tolerance, &floor)) break;
        if (best == 0 || sweep != 1) continue;
        /* The largest values must be known well enough to be put in order. */
        NAMED(bound)(solver, system->core_begin, best, system->size, &floor);
        EACH_LANE floor.at[lane] = MAX(floor.at[lane] / 8, LEAST);
    }
    return NAMED(finish)(solver) ? SOLVED : OUT_OF_RANGE;
}

/* What rounding alone leaves of two equal values is 0. */
LE_KERNEL static void NAMED(subtract)(le_solver *solver, uint32_t count)
{
    ROW *const values = solver->values;
    const uint32_t *const row_of = solver->system->row_of;
    const REAL noise = (REAL)(sizeof(REAL) < 8 ? 1e-6 : 1e-12);
    for (uint32_t unknown = 0; unknown < count; unknown++) {
        ROW *const own = &values[row_of[unknown]];
        const ROW other = values[row_of[count + unknown]];
        EACH_LANE
        {
            const REAL difference = own->at[lane] - other.at[lane];
            own->at[lane] = ABS(difference) > noise * other.at[lane] ? difference : 0;
        }
    }
}

static long double NAMED(value)(const le_solver *solver, size_t lane, uint32_t row)
{
    return ((const ROW *)solver->values)[row].at[lane];
}

static void NAMED(keys)(const le_solver *solver, size_t lane, double factor, uint32_t count,
                        le_key *keys)
{
    const ROW *const values = solver->values;
    const uint32_t *const row_of = solver->system->row_of;
    for (uint32_t unknown = 0; unknown < count; unknown++)
        keys[unknown] = KEY_OF(factor * values[row_of[unknown]].at[lane]);
}

LE_KERNEL static void NAMED(shortlists)(le_solver *solver, size_t best, uint32_t count)
{
    const le_system *const system = solver->system;
    const ROW *const values = solver->values;
    ROW bound;
    NAMED(bound)(solver, 0, best, count, &bound);
    for (size_t lane = 0; lane < LANES; lane++) {
        bound.at[lane] *= (REAL)(1 - 1.01 * LE_CLEAR_GAP);
        solver->shortlists[lane].count = 0;
    }
    for (uint32_t row = 0; row < system->size; row++) {
        uint32_t above = 0;
#pragma omp simd reduction(| : above)
        for (uint32_t lane = 0; lane < LANES; lane++)
            above |= (uint32_t)(values[row].at[lane] > bound.at[lane]) << lane;
        for (; above != 0 && system->unknown_of[row] < count; above &= above - 1) {
            le_shortlist *const list = &solver->shortlists[__builtin_ctz(above)];
            if (list->count < SHORTLIST_ROOM)
                list->unknowns[list->count++] = system->unknown_of[row];
            else
                list->count = SIZE_MAX;
        }
    }
}

static const kernel NAMED(kernel) = {LANES, NAMED(solve), NAMED(subtract), NAMED(value),
                                     NAMED(keys), NAMED(shortlists)};

#undef ADD_ROW
#undef ROW
#undef EACH_LANE
#undef LANES
#undef KEY_OF
#undef LEAST
#undef WEIGHTS
#undef NAMED
#undef REAL
