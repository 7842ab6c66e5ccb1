/* A fitted walk, which walk.c makes and scoring.c answers from. */
#ifndef LE_WALK_H
#define LE_WALK_H

#include "core/predictor.h"
#include "core/predictors/walk/solver.h"

enum { LE_LARGEST_WALK_BLOCK = 8 * LE_SOLVER_LANES };

typedef enum { LE_RWR, LE_KATZ, LE_SALSA, LE_SIGNED_RWR } le_walk_kind;

typedef struct {
    le_walk_kind kind;
    double damping; /* or katz's beta */
    le_system forward;
    le_system backward; /* for a symmetric rwr */
    double *totals;     /* for a symmetric rwr: by source, the sum of its visits */
} le_walk;

static inline bool le_walk_needs_only_tops(const le_model *model)
{
    const le_walk_kind kind = ((const le_walk *)model->state)->kind;
    const le_training *const training = &model->training;
    return (kind == LE_RWR || kind == LE_KATZ) && !training->precise && !training->needs_pairs &&
           !training->needs_rows;
}

void *le_walk_new_scratch(const le_model *model, le_pool *pool);
le_status le_walk_score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                        le_sink *sink, le_error *error);

#endif
