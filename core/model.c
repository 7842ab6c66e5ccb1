#include "core/model.h"

bool le_specs_share_model(const le_spec *a, const le_spec *b)
{
    return a->predictor->family == b->predictor->family && a->predictor->family->shares_pass &&
           a->predictor->is_signed == b->predictor->is_signed &&
           a->both_directions == b->both_directions;
}

le_status le_model_view(le_pool *pool, const le_graph *train, const le_spec *spec, le_graph *view,
                        le_error *error)
{
    le_graph seen = *train;
    if (!spec->predictor->is_signed) LE_TRY(le_graph_positive(pool, train, &seen, error));
    if (spec->both_directions) return le_graph_undirected(pool, &seen, view, error);
    *view = seen;
    return LE_OK;
}

le_status le_model_fit(le_model *model, const le_training *training, const le_spec *const *variants,
                       size_t variant_count, le_error *error)
{
    *model = (le_model){*training, variants, variant_count, .pool = {0}};
    LE_TRY(le_model_family(model)->fit(model, error));
    return model->pool.failed ? le_out_of_memory(error) : LE_OK;
}

void le_model_clear(le_model *model)
{
    if (model->variants && le_model_family(model)->release) le_model_family(model)->release(model);
    le_pool_clear(&model->pool);
    le_fields_clear(&model->notes);
    *model = (le_model){0};
}

void *le_model_scratch(const le_model *model, le_pool *pool)
{
    const le_family *const family = le_model_family(model);
    return family->new_scratch ? family->new_scratch(model, pool) : NULL;
}

le_number_text le_model_format(const le_model *model, le_key key)
{
    const le_family *const family = le_model_family(model);
    return family->format ? family->format(model, key) : le_format_number(le_score_of(key));
}
