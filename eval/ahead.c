#include "eval/ahead.h"

#include <omp.h>

static le_status make(le_ahead *ahead, const le_dataset *dataset, const le_protocol *protocol,
                      uint32_t place, le_error *error)
{
    le_split *const split = &ahead->runs[place].split;
    le_plan *const plan = &ahead->runs[place].plan;
    le_plan_clear(plan);
    le_split_clear(split);
    LE_TRY(le_split_make(dataset, protocol, ahead->first + place, split, error));
    LE_TRY(le_plan_make(dataset, protocol, split, plan, error));
    ahead->runs[place].is_made = true;
    return LE_OK;
}

static le_status make_next(le_ahead *ahead, const le_dataset *dataset, const le_protocol *protocol,
                           le_error *error)
{
    for (size_t place = 0; place < LE_MOST_AHEAD; place++)
        ahead->runs[place].is_made = false;
    if (dataset->graph.link_count >= LE_SMALL_GRAPH)
        return make(ahead, dataset, protocol, 0, error);
    const uint32_t count = (uint32_t)MIN(omp_get_max_threads(), LE_MOST_AHEAD);
#pragma omp parallel for
    for (uint32_t place = 0; place < count; place++) {
        le_error later; /* a later run that fails is made again in its turn */
        (void)make(ahead, dataset, protocol, place, place == 0 ? error : &later);
    }
    return ahead->runs[0].is_made ? LE_OK : LE_FAILED;
}

le_status le_ahead_plan(le_ahead *ahead, const le_dataset *dataset, const le_protocol *protocol,
                        uint32_t run, const le_plan **plan, le_error *error)
{
    if (run - ahead->first >= LE_MOST_AHEAD || !ahead->runs[run - ahead->first].is_made) {
        ahead->first = run;
        LE_TRY(make_next(ahead, dataset, protocol, error));
    }
    *plan = &ahead->runs[run - ahead->first].plan;
    return LE_OK;
}
