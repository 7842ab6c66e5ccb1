/* One run of a task: hands it to the evaluator, and stores and counts what comes back. */
#include "eval/experiment/task.h"

#include "eval/run.h"

enum { MICROSECONDS_BETWEEN_NEWS = 100000 };

typedef struct {
    le_task *task;
    uint32_t run;
    int beside;
    bool is_shared, is_stored_here;
    size_t *places; /* of the evaluated specs among the study's */
    double *shares; /* how much of each is done */
    gint64 clock;   /* of the last news */
    le_status stored;
    le_error store_error;
} attempt;

static le_cost *cost_of(const attempt *self, size_t index)
{
    const le_task *const task = self->task;
    return &g_array_index(task->workshop->costs, le_cost, task->first_cost + self->places[index]);
}

/* The time since this run's last news goes to the predictor that brings it. Needs the lock. */
static void advance(attempt *self, size_t index, double share)
{
    le_workshop *const workshop = self->task->workshop;
    const le_observer *const observer = workshop->observer;
    const gint64 now = g_get_monotonic_time();
    share = MIN(share, 1 - self->shares[index]);
    self->shares[index] += share;
    le_cost *const cost = cost_of(self, index);
    /* The other processes are taken to keep pace. */
    cost->done += workshop->cluster && !self->is_shared ? share * workshop->cluster->size : share;
    cost->seconds += (double)(now - self->clock) / G_USEC_PER_SEC / self->beside;
    self->clock = now;

    if (!observer->progress || now - workshop->last_shown < MICROSECONDS_BETWEEN_NEWS) return;
    workshop->last_shown = now;
    le_progress progress = {.dataset = cost->dataset,
                            .predictor = cost->label,
                            .seconds = (double)(now - workshop->started) / G_USEC_PER_SEC};
    le_forecast((const le_cost *)workshop->costs->data, workshop->costs->len, &progress);
    observer->progress(observer->context, &progress);
}

static bool progressed(void *context, size_t index, double share)
{
    attempt *const self = context;
    le_workshop *const workshop = self->task->workshop;
    g_mutex_lock(&workshop->lock);
    advance(self, index, share);
    g_mutex_unlock(&workshop->lock);
    return !le_should_stop(workshop->observer);
}

static le_status keep(attempt *self, le_series *series, le_piece *piece, le_error *error)
{
    le_workshop *const workshop = self->task->workshop;
    le_store *const store = workshop->outcome->store;
    if (!store) {
        le_series_put(series, self->run, piece);
        return LE_OK;
    }
    /* Not before there is something to keep: --force must not trade results for a failure. */
    if (!workshop->is_committed) LE_TRY(le_store_commit(store, error));
    workshop->is_committed = true;
    return le_store_add(store, self->task->setting, series, self->run, piece, error);
}

static le_status finished(void *context, size_t index, le_piece *piece, le_error *error)
{
    attempt *const self = context;
    le_workshop *const workshop = self->task->workshop;
    /* What one more run costs, however many were in hand at once. */
    piece->seconds /= self->beside;
    g_mutex_lock(&workshop->lock);
    if (self->is_stored_here && self->stored == LE_OK)
        self->stored =
            keep(self, self->task->series[self->places[index]], piece, &self->store_error);
    advance(self, index, 1);
    g_mutex_unlock(&workshop->lock);
    /* The members of a team must stay in step. */
    if (self->is_shared || self->stored == LE_OK) return LE_OK;
    *error = self->store_error;
    return self->stored;
}

static void failed(void *context, size_t index, const le_error *cause)
{
    attempt *const self = context;
    le_task *const task = self->task;
    le_workshop *const workshop = task->workshop;
    /* Ctrl-C reaches a scorer's own process too. */
    if (le_should_stop(workshop->observer)) return;
    g_mutex_lock(&workshop->lock);
    le_cost *const cost = cost_of(self, index);
    cost->total = cost->done;
    if (!task->failed[self->places[index]]++ && self->is_stored_here) {
        le_error error = *cause;
        le_error_prefix(&error, "'%s' failed on %s in run %u: ", cost->label, cost->dataset,
                        self->run);
        le_warn(workshop->observer, "%s", error.message);
        if (!*workshop->outcome->first_failure.message) workshop->outcome->first_failure = error;
    }
    g_mutex_unlock(&workshop->lock);
}

le_status le_task_evaluate(le_task *task, uint32_t run, le_kinds kinds, int beside, le_team *team,
                           le_error *error)
{
    le_workshop *const workshop = task->workshop;
    const GPtrArray *const all = task->study->specs;
    g_autofree const le_spec **specs = g_new(const le_spec *, all->len);
    g_autofree size_t *places = g_new(size_t, all->len);
    g_autofree double *shares = g_new0(double, all->len);
    size_t count = 0;
    g_mutex_lock(&workshop->lock);
    for (guint i = 0; i < all->len; i++) {
        specs[count] = all->pdata[i];
        places[count] = i;
        const le_kinds kind = specs[count]->predictor->is_outside ? LE_OUTSIDE : LE_BUILT_IN;
        count += kinds & kind && !task->failed[i] && !le_series_piece(task->series[i], run);
    }
    g_mutex_unlock(&workshop->lock);
    if (count == 0) return LE_OK;

    attempt self = {.task = task,
                    .run = run,
                    .beside = beside,
                    .is_shared = team != NULL,
                    .is_stored_here = !team || workshop->cluster->member == 0,
                    .places = places,
                    .shares = shares,
                    .clock = g_get_monotonic_time()};
    const le_run request = {
        .dataset = task->study->dataset,
        .protocol = &task->protocol,
        .run = run,
        .specs = specs,
        .spec_count = count,
        .encoding = le_options_text(&task->study->method.options, "encoding", LE_IN_RUN),
        .team = team,
        .listener = {&self, finished, failed, progressed},
        .children = task->children,
    };
    LE_TRY(le_run_evaluate(&request, error));
    if (self.stored != LE_OK) *error = self.store_error;
    return self.stored;
}
