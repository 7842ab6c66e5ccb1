/* SuiteSparse orders the unknowns and predicts the fill. Its own factorisations cannot stop short
 * of the end, which is what a graph with a dense core needs. */
#include "core/predictors/walk/elimination.h"

#include "core/sort.h"

#include <string.h>
#include <suitesparse/cs.h>

/* Eliminating an unknown of this many neighbours adds about as many entries as it removes. */
enum { CHEAP_NEIGHBORS = 4 };

/* Products of smaller entries could underflow. */
#define SMALLEST_ENTRY 1e-100

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_dl, cs_dl_spfree)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_dls, cs_dl_sfree)

typedef struct {
    cs_dls *analysis;
    bool *is_eliminated; /* in the analysis's order */
    size_t fill;         /* at most so many entries in each triangle, beyond the walk's own */
} forecast;

/* The pattern of the walk and its transpose together. */
static cs_dl *symmetric_pattern(const le_matrix *walk, uint32_t size)
{
    const size_t count = walk->begin[size];
    g_autoptr(cs_dl) pattern = cs_dl_spalloc(size, size, (cs_long_t)count, 0, 0);
    if (!pattern) return NULL;
    for (size_t row = 0; row <= size; row++)
        pattern->p[row] = (cs_long_t)walk->begin[row];
    for (size_t entry = 0; entry < count; entry++)
        pattern->i[entry] = walk->columns[entry];
    g_autoptr(cs_dl) transpose = cs_dl_transpose(pattern, 0);
    return transpose ? cs_dl_add(pattern, transpose, 1, 1) : NULL;
}

/* Orders the unknowns by the degree that they start with. */
static cs_dls *analyse_roughly(const cs_dl *pattern, le_key *order)
{
    const size_t size = (size_t)pattern->n;
    cs_long_t *const place_of = cs_dl_malloc(pattern->n, sizeof *place_of);
    if (!place_of) return NULL;
    for (size_t unknown = 0; unknown < size; unknown++)
        order[unknown] = (pattern->p[unknown + 1] - pattern->p[unknown]) << 32 | (le_key)unknown;
    le_sort_keys(order, size);
    for (size_t i = 0; i < size; i++)
        place_of[(uint32_t)order[i]] = (cs_long_t)(size - 1 - i);
    g_autoptr(cs_dl) ordered = cs_dl_symperm(pattern, place_of, 0);
    cs_dls *const analysis = ordered ? cs_dl_schol(0, ordered) : NULL;
    if (analysis)
        analysis->pinv = place_of;
    else
        cs_dl_free(place_of);
    return analysis;
}

/* What the sweeps for one source cost, in passes over the walk. */
static double sweeps_for(le_solving solving)
{
    return solving.tolerance == 0 ? 30 : 6;
}

static cs_dls *analyse(le_pool *pool, const le_matrix *walk, uint32_t size, le_solving solving)
{
    /* On a large graph, a minimum degree order costs about as much as this many passes. */
    enum { ORDERING_COST = 20000, SMALL = 50000 };
    le_key *const order = le_new(pool, le_key, size);
    g_autoptr(cs_dl) pattern = order ? symmetric_pattern(walk, size) : NULL;
    if (!pattern) return NULL;
    if (walk->begin[size] > SMALL &&
        (double)solving.source_count * sweeps_for(solving) < ORDERING_COST)
        return analyse_roughly(pattern, order);
    return cs_dl_schol(1, pattern);
}

static double neighbors_at(const cs_dls *analysis, size_t place)
{
    return (double)(analysis->cp[place + 1] - analysis->cp[place] - 1);
}

/* Whether a full factorisation costs less than sweeps would, in memory that grows as the links. */
static bool is_worth_factoring(const cs_dls *analysis, uint32_t size, double entries,
                               le_solving solving)
{
    double steps = 0;
    for (size_t place = 0; place < size; place++)
        steps += neighbors_at(analysis, place) * neighbors_at(analysis, place);
    const double sweeping = sweeps_for(solving) * (entries + size);
    const double per_source = 2 * analysis->lnz + 8 * steps / (double)MAX(solving.source_count, 1);
    return per_source <= sweeping || steps < 1e6;
}

static void choose_eliminated(forecast *plan, uint32_t size, bool everything)
{
    const cs_dls *const analysis = plan->analysis;
    memset(plan->is_eliminated, true, size);
    for (size_t place = 0; place < size; place++) {
        const double neighbors = neighbors_at(analysis, place);
        if (!everything && neighbors > CHEAP_NEIGHBORS) plan->is_eliminated[place] = false;
        if (plan->is_eliminated[place])
            plan->fill += (size_t)(everything ? neighbors : neighbors * neighbors);
        else if (analysis->parent[place] >= 0)
            plan->is_eliminated[analysis->parent[place]] = false;
    }
}

/* The eliminated come first. The analysis keeps clusters together, which suits the cache. */
static void order_rows(const forecast *plan, le_system *system)
{
    const uint32_t size = system->size;
    uint32_t *const by_place = system->row_of;
    for (uint32_t unknown = 0; unknown < size; unknown++)
        by_place[plan->analysis->pinv[unknown]] = unknown;
    system->core_begin = 0;
    for (uint32_t place = 0; place < size; place++)
        system->core_begin += plan->is_eliminated[place];
    for (uint32_t place = 0, early = 0, late = system->core_begin; place < size; place++)
        system->unknown_of[plan->is_eliminated[place] ? early++ : late++] = by_place[place];
    for (uint32_t row = 0; row < size; row++)
        system->row_of[system->unknown_of[row]] = row;
}

/* One row while the eliminated unknowns are substituted into it. */
typedef struct {
    double *weights; /* by column */
    uint32_t *columns;
    size_t column_count;
    uint32_t pivot_end;
    uint32_t *pivots; /* still to be substituted, in falling order */
    size_t pivot_count;
} working_row;

static void add_entry(working_row *row, uint32_t column, double weight)
{
    const bool is_new = row->weights[column] == 0;
    row->weights[column] += weight;
    if (!is_new || weight == 0) return;
    if (column >= row->pivot_end) {
        row->columns[row->column_count++] = column;
        return;
    }
    size_t place = row->pivot_count++;
    for (; place > 0 && row->pivots[place - 1] < column; place--)
        row->pivots[place] = row->pivots[place - 1];
    row->pivots[place] = column;
}

static int compare_falling(const void *a, const void *b)
{
    return *(const uint32_t *)a < *(const uint32_t *)b ? 1 : -1;
}

static void load_row(const le_matrix *walk, const le_system *system, uint32_t index,
                     working_row *row)
{
    const uint32_t unknown = system->unknown_of[index];
    row->pivot_end = MIN(index, system->core_begin);
    row->column_count = 0;
    for (size_t entry = walk->begin[unknown]; entry < walk->begin[unknown + 1]; entry++) {
        const uint32_t column = system->row_of[walk->columns[entry]];
        if (walk->weights[entry] == 0) continue;
        row->weights[column] = walk->weights[entry];
        if (column < row->pivot_end)
            row->pivots[row->pivot_count++] = column;
        else
            row->columns[row->column_count++] = column;
    }
    qsort(row->pivots, row->pivot_count, sizeof *row->pivots, compare_falling);
}

/* Returns the row's least entry. */
static double eliminate_row(le_system *system, uint32_t index, working_row *row)
{
    le_matrix *const lower = &system->lower, *const upper = &system->upper;
    size_t lower_end = lower->begin[index], upper_end = upper->begin[index];
    while (row->pivot_count > 0) {
        const uint32_t pivot = lower->columns[lower_end++] = row->pivots[--row->pivot_count];
        const double weight = row->weights[pivot];
        for (size_t entry = upper->begin[pivot]; entry < upper->begin[pivot + 1]; entry++)
            add_entry(row, upper->columns[entry], weight * upper->weights[entry]);
    }
    for (size_t i = 0; i < row->column_count; i++)
        if (row->columns[i] != index) upper->columns[upper_end++] = row->columns[i];
    lower->begin[index + 1] = lower_end;
    upper->begin[index + 1] = upper_end;

    system->gain[index] = 1 / (1 - row->weights[index]);
    row->weights[index] = 0;
    double least = 1;
    const le_matrix *const triangles[] = {lower, upper};
    for (size_t side = 0; side < 2; side++) {
        const le_matrix *const matrix = triangles[side];
        for (size_t entry = matrix->begin[index]; entry < matrix->begin[index + 1]; entry++) {
            matrix->weights[entry] = row->weights[matrix->columns[entry]] * system->gain[index];
            row->weights[matrix->columns[entry]] = 0;
            least = MIN(least, matrix->weights[entry]);
        }
    }
    return least;
}

static bool eliminate_rows(const le_matrix *walk, le_system *system, working_row *row)
{
    for (uint32_t index = 0; index < system->size; index++) {
        load_row(walk, system, index, row);
        if (eliminate_row(system, index, row) < SMALLEST_ENTRY && system->core_begin > 0)
            return false;
    }
    return true;
}

static le_matrix new_matrix(le_pool *pool, uint32_t size, size_t room)
{
    return (le_matrix){le_new(pool, size_t, (size_t)size + 1), le_new(pool, uint32_t, room),
                       le_new(pool, double, room), NULL};
}

le_status le_eliminate(le_pool *pool, const le_matrix *walk, le_solving solving, le_system *system,
                       le_error *error)
{
    const uint32_t size = system->size;
    const size_t entries = walk->begin[size];
    g_auto(le_pool) scratch = {0};
    g_autoptr(cs_dls) analysis = analyse(&scratch, walk, size, solving);
    forecast plan = {analysis, le_new(&scratch, bool, size), 0};
    working_row row = {.weights = le_new(&scratch, double, size),
                       .columns = le_new(&scratch, uint32_t, size),
                       .pivots = le_new(&scratch, uint32_t, size)};
    if (!analysis || scratch.failed) return le_out_of_memory(error);
    choose_eliminated(&plan, size, is_worth_factoring(analysis, size, (double)entries, solving));

    system->row_of = le_new(pool, uint32_t, size);
    system->unknown_of = le_new(pool, uint32_t, size);
    system->gain = le_new(pool, double, size);
    system->lower = new_matrix(pool, size, plan.fill);
    system->upper = new_matrix(pool, size, plan.fill + entries);
    if (pool->failed) return le_out_of_memory(error);
    order_rows(&plan, system);
    if (eliminate_rows(walk, system, &row)) return LE_OK;
    /* Sweeps on the walk's own weights can go on in a wider type. */
    system->core_begin = 0;
    eliminate_rows(walk, system, &row);
    return LE_OK;
}
