#include "eval/run.h"

#include "core/isolate.h"
#include "eval/ahead.h"
#include "eval/evaluate.h"
#include "eval/pass.h"
#include "eval/stream.h"
#include "eval/tuning.h"

#include <omp.h>

/* More variants in one model would cost memory and save little. */
enum { MOST_VARIANTS = 16 };

/* That wait for the next run, each with its memory. */
enum { MOST_CHILDREN = 4 };

/* Specs that are evaluated together. */
typedef struct {
    const le_run *run;
    const le_plan *plan;
    size_t indices[MOST_VARIANTS];
    const le_spec *specs[MOST_VARIANTS];
    le_piece pieces[MOST_VARIANTS];
    size_t count;
    double weight; /* of the current stage in the specs' progress */
    bool interrupted;
    le_ahead ahead; /* in a child */
} party;

static void party_clear(party *self)
{
    for (size_t i = 0; i < self->count; i++)
        le_piece_clear(&self->pieces[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(party, party_clear)

static bool report_progress(void *context, double share)
{
    party *const self = context;
    const le_run_listener *const listener = &self->run->listener;
    for (size_t i = 0; listener->progressed && i < self->count; i++)
        if (!listener->progressed(listener->context, self->indices[i], share * self->weight))
            self->interrupted = true;
    return !self->interrupted;
}

static bool report_tuning(void *context, size_t index, double share)
{
    (void)index;
    return report_progress(context, share);
}

static le_status measure(party *self, le_error *error)
{
    const le_run *const run = self->run;
    const le_training training = {.names = &run->dataset->names,
                                  .encoding = run->encoding,
                                  .seed = le_random(self->plan->split->key, LE_STREAM_PREDICTORS),
                                  .run = run->run};
    const le_evaluation evaluation = {self->plan, self->specs,     self->count, training,
                                      run->team,  report_progress, self};
    LE_TRY(le_evaluate(&evaluation, self->pieces, error));
    le_status status = LE_OK;
    for (size_t i = 0; status == LE_OK && run->protocol->timed_rows > 0 && i < self->count; i++)
        status = le_time_rows(&evaluation, self->specs[i], run->protocol->timed_rows,
                              &self->pieces[i].seconds_per_user, error);
    return le_team_agree(evaluation.team, status, error);
}

static le_status tune_and_measure(party *self, le_error *error)
{
    const double start = omp_get_wtime();
    const le_spec *const spec = self->specs[0];
    le_run tuning = *self->run;
    tuning.specs = &spec;
    tuning.spec_count = 1;
    tuning.listener = (le_run_listener){self, NULL, NULL, report_tuning};
    double score = 0;
    self->weight = 1 - 1 / (double)(spec->choice_count + 1);
    LE_TRY(le_tune(&tuning, self->plan->split, &self->specs[0], &score, error));
    self->weight = 1 - self->weight;
    LE_TRY(measure(self, error));
    le_piece *const piece = &self->pieces[0];
    le_fields_set(&piece->notes, "tuned", self->specs[0]->choice, NULL);
    le_fields_set(&piece->notes, "tuned-score", le_format_number(score).text, NULL);
    piece->seconds = omp_get_wtime() - start;
    return LE_OK;
}

/* Gathers the spec at `first` and the later ones that can share its model. */
static void gather(party *self, size_t first, bool *taken)
{
    const le_run *const run = self->run;
    const le_spec *const leader = run->specs[first];
    for (size_t i = first; i < run->spec_count && self->count < MOST_VARIANTS; i++) {
        const le_spec *const spec = run->specs[i];
        const bool joins = !taken[i] && leader->choice_count == 0 && spec->choice_count == 0 &&
                           le_specs_share_model(leader, spec);
        if (i != first && !joins) continue;
        taken[i] = true;
        self->indices[self->count] = i;
        self->specs[self->count++] = spec;
    }
}

static le_status evaluate_here(party *self, le_error *error)
{
    return self->specs[0]->choice_count > 0 ? tune_and_measure(self, error) : measure(self, error);
}

static le_status prepare(const le_run *run, le_split *split, le_plan *plan, le_error *error)
{
    le_status status = le_split_make(run->dataset, run->protocol, run->run, split, error);
    if (status == LE_OK) status = le_plan_make(run->dataset, run->protocol, split, plan, error);
    return le_team_agree(run->team, status, error);
}

static le_status work_in_child(void *context, uint32_t number, GByteArray *reply, le_error *error)
{
    party *const first = context;
    le_run run = *first->run;
    run.run = number;
    run.listener = (le_run_listener){0};
    run.is_in_child = true;
    const le_plan *plan = NULL;
    LE_TRY(le_ahead_plan(&first->ahead, run.dataset, run.protocol, number, &plan, error));
    g_auto(party) self = {&run, plan, .specs = {first->specs[0]}, .count = 1};
    LE_TRY(evaluate_here(&self, error));
    le_piece_pack(&self.pieces[0], reply);
    return LE_OK;
}

/* A new process costs more than a small run, so it makes the splits itself and serves them all. */
static le_status evaluate_in_child(party *self, le_error *error)
{
    const le_spec *const spec = self->specs[0];
    GHashTable *const children = self->run->children;
    g_autoptr(le_child) child = NULL;
    if (children) g_hash_table_steal_extended(children, spec, NULL, (void **)&child);
    const le_spec *const timed = spec->choice_count > 0 ? spec->choices[0] : spec;
    const le_isolation job = {work_in_child, self, le_spec_number(timed, "timeout")};
    g_autoptr(GByteArray) reply = g_byte_array_new();
    const le_status status = le_isolate(&job, self->run->run, &child, reply, error);
    report_progress(self, 1);
    LE_TRY(status);
    if (children && g_hash_table_size(children) < MOST_CHILDREN)
        g_hash_table_insert(children, (void *)spec, g_steal_pointer(&child));
    return le_piece_unpack(reply->data, reply->len, &self->pieces[0], error);
}

static bool needs_child(const le_run *run, size_t index)
{
    return run->specs[index]->predictor->is_isolated && !run->is_in_child;
}

static le_status evaluate_party(const le_run *run, const le_plan *plan, size_t first, bool *taken,
                                le_error *error)
{
    g_auto(party) self = {.run = run, .plan = plan, .weight = 1};
    gather(&self, first, taken);
    const le_status status =
        needs_child(run, first) ? evaluate_in_child(&self, error) : evaluate_here(&self, error);
    const bool stops = self.interrupted && status != LE_OK;
    LE_TRY(le_team_agree(run->team, stops ? le_fail(error, "interrupted") : LE_OK, error));

    const le_run_listener *const listener = &run->listener;
    le_status stored = LE_OK;
    for (size_t i = 0; stored == LE_OK && i < self.count; i++) {
        if (status == LE_OK)
            stored = listener->finished(listener->context, self.indices[i], &self.pieces[i], error);
        else
            listener->failed(listener->context, self.indices[i], error);
    }
    return le_team_agree(run->team, stored, error);
}

le_status le_run_evaluate(const le_run *run, le_error *error)
{
    g_auto(le_split) split = {0};
    g_auto(le_plan) plan = {0};
    g_autofree bool *taken = g_new0(bool, run->spec_count);
    for (size_t i = 0; i < run->spec_count; i++) {
        if (taken[i]) continue;
        if (!plan.split && !needs_child(run, i)) LE_TRY(prepare(run, &split, &plan, error));
        LE_TRY(evaluate_party(run, &plan, i, taken, error));
    }
    return LE_OK;
}
