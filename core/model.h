/* Fitting predictors and asking them, whatever their family. */
#ifndef LE_MODEL_H
#define LE_MODEL_H

#include "core/answer.h"
#include "core/predictor.h"

/* Whether one model can serve both specs. */
bool le_specs_share_model(const le_spec *a, const le_spec *b);

/* The part of a training graph that the spec may see. May share train's arrays. */
le_status le_model_view(le_pool *pool, const le_graph *train, const le_spec *spec, le_graph *view,
                        le_error *error);

/* training->graph must be the variants' view. Clear the model even after a failure. */
le_status le_model_fit(le_model *model, const le_training *training, const le_spec *const *variants,
                       size_t variant_count, le_error *error);
void le_model_clear(le_model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_model, le_model_clear)

static inline const le_family *le_model_family(const le_model *model)
{
    return model->variants[0]->predictor->family;
}

/* One thread's scratch; the caller checks the pool. */
void *le_model_scratch(const le_model *model, le_pool *pool);

le_number_text le_model_format(const le_model *model, le_key key);

/* A query for the user's candidates in the training graph, which asks for nothing yet. */
static inline le_query le_query_for(const le_graph *train, le_node user)
{
    return (le_query){.user = user,
                      .known = le_neighbors(&train->out, user),
                      .known_count = le_arc_count(&train->out, user)};
}

#endif
