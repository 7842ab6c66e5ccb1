#include "eval/tuning.h"

#include "eval/pass.h"
#include "eval/stream.h"

#include <math.h>

typedef struct {
    const le_run *run;
    double *scores; /* per choice; NaN where undefined */
    le_status status;
    le_error *error;
} contest;

static le_status note_score(void *context, size_t index, le_piece *piece, le_error *error)
{
    (void)error;
    contest *const self = context;
    self->scores[index] = piece->value_count > 0 ? piece->values[0].value : NAN;
    return LE_OK;
}

static void note_failure(void *context, size_t index, const le_error *error)
{
    contest *const self = context;
    if (self->status != LE_OK) return;
    self->status = le_fail(self->error, "while tuning, %s: %s",
                           self->run->specs[0]->choices[index]->choice, error->message);
}

static bool pass_on_progress(void *context, size_t index, double share)
{
    (void)index;
    const le_run *const run = ((const contest *)context)->run;
    return !run->listener.progressed ||
           run->listener.progressed(run->listener.context, 0,
                                    share / (double)run->specs[0]->choice_count);
}

static le_protocol validation_protocol(const le_protocol *outer, const le_split *split)
{
    le_protocol protocol = *outer;
    if (protocol.split == LE_SPLIT_GIVEN) {
        protocol.split = LE_SPLIT_EDGES;
        protocol.probe = (le_share){1, 5};
    }
    protocol.seed = le_random(split->key, LE_STREAM_VALIDATION);
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++)
        protocol.metrics[id] = id == protocol.tune_metric;
    protocol.cutoffs = &outer->tune_cutoff;
    protocol.cutoff_count = protocol.group_count = 1;
    protocol.timed_rows = 0;
    protocol.keep_users = false;
    return protocol;
}

le_status le_tune(const le_run *run, const le_split *split, const le_spec **chosen, double *score,
                  le_error *error)
{
    const le_spec *const spec = run->specs[0];
    g_auto(le_pool) pool = {0};
    le_dataset remainder;
    LE_TRY(le_team_agree(run->team,
                         le_split_remainder(&pool, split, run->dataset, &remainder, error), error));
    const le_protocol protocol = validation_protocol(run->protocol, split);
    g_autofree double *scores = g_new0(double, spec->choice_count);
    contest self = {run, scores, LE_OK, error};
    le_run validation = *run;
    validation.dataset = &remainder;
    validation.protocol = &protocol;
    validation.specs = (const le_spec *const *)spec->choices;
    validation.spec_count = spec->choice_count;
    validation.listener = (le_run_listener){&self, note_score, note_failure, pass_on_progress};
    LE_TRY(le_run_evaluate(&validation, error));
    LE_TRY(self.status);

    size_t best = 0;
    for (size_t i = 1; i < spec->choice_count; i++)
        if (scores[i] > scores[best]) best = i;
    if (isnan(scores[best]))
        return le_fail(error,
                       "cannot tune: %s is undefined on the validation split; use a larger graph "
                       "or another --tune-metric",
                       le_metrics[protocol.tune_metric].name);
    *chosen = spec->choices[best];
    *score = scores[best];
    return LE_OK;
}
