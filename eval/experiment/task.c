/* Dealing out a task's runs. Whole runs are the cheapest unit to share, since nothing is done twice
 * and nobody waits; the few that are left over are shared by blocks of users instead. */
#include "eval/experiment/task.h"

#include "core/child.h"
#include "eval/ahead.h"
#include "eval/experiment/ledger.h"

#include <omp.h>

void le_task_init(le_task *task, le_workshop *workshop, const le_study *study, size_t probe)
{
    const guint count = study->specs->len;
    *task = (le_task){.workshop = workshop,
                      .study = study,
                      .protocol = le_method_protocol(&study->method, probe),
                      .setting = le_ledger_setting(study, probe, workshop->outcome->results),
                      .series = g_new(le_series *, count),
                      .failed = g_new0(uint64_t, count),
                      .first_cost = workshop->costs->len};
    const le_graph *const graph = &study->dataset->graph;
    const uint32_t sample = task->protocol.sample_users;
    const double users = sample ? MIN(sample, graph->node_count) : graph->node_count;
    for (guint i = 0; i < count; i++) {
        const le_spec *const spec = study->specs->pdata[i];
        task->series[i] = le_setting_series(task->setting, spec->label);
        size_t missing = 0;
        for (uint32_t run = 1; run <= study->method.runs; run++)
            missing += !le_series_piece(task->series[i], run);
        const le_cost cost = {.dataset = study->name,
                              .label = spec->label,
                              .size = users * (double)graph->link_count,
                              .total = (double)missing};
        g_array_append_val(workshop->costs, cost);
        task->missing += missing;
    }
}

void le_task_clear(le_task *task)
{
    g_free(task->series);
    g_free(task->failed);
}

/* Runs that threads and processes take one by one. */
typedef struct {
    le_task *task;
    const uint32_t *runs;
    size_t count, next;
    le_kinds kinds;
    le_status status;
    le_error *error;
} queue;

/* 0 when there is none left. */
static uint32_t take_run(queue *self)
{
    le_workshop *const workshop = self->task->workshop;
    le_team *const team = workshop->cluster ? workshop->cluster->team : NULL;
    size_t place = self->count;
    g_mutex_lock(&workshop->lock);
    /* After a failure, taking all that is left stops the other processes too. */
    const bool gives_up = self->status != LE_OK || le_should_stop(workshop->observer);
    if (team) place = team->take(team, gives_up ? self->count : 1);
    if (!team) place = self->next++;
    g_mutex_unlock(&workshop->lock);
    return place < self->count && !gives_up ? self->runs[place] : 0;
}

static void drain(queue *self, int beside)
{
    GMutex *const lock = &self->task->workshop->lock;
    for (uint32_t run = take_run(self); run; run = take_run(self)) {
        le_error error;
        const le_status status =
            le_task_evaluate(self->task, run, self->kinds, beside, NULL, &error);
        g_mutex_lock(lock);
        if (status != LE_OK && self->status == LE_OK) {
            self->status = status;
            *self->error = error;
        }
        g_mutex_unlock(lock);
    }
}

/* Each process works on `beside` runs at once, with one thread each, or on one with all. */
static le_status deal(le_task *task, const uint32_t *runs, size_t count, le_kinds kinds, int beside,
                      le_error *error)
{
    if (count == 0) return LE_OK;
    const le_cluster *const cluster = task->workshop->cluster;
    if (cluster) cluster->team->restart(cluster->team);
    queue self = {.task = task, .runs = runs, .count = count, .kinds = kinds, .error = error};
    if (beside == 1) {
        drain(&self, 1);
    } else {
#pragma omp parallel num_threads(beside)
        {
            omp_set_num_threads(1);
            drain(&self, omp_get_num_threads());
        }
    }
    if (cluster) cluster->team->sum(cluster->team, task->failed, task->study->specs->len);
    return le_cluster_agree(cluster, self.status, error);
}

/* How many of the runs to deal whole. A last round that keeps most workers busy is dealt too. */
static size_t whole_runs(size_t count, size_t workers)
{
    const size_t rest = count % workers;
    return rest * 4 >= workers * 3 ? count : count - rest;
}

/* The runs that lack a predictor, and the kinds of those predictors. */
static le_kinds find_missing(const le_task *task, GArray *runs)
{
    le_kinds kinds = 0;
    for (uint32_t run = 1; run <= task->study->method.runs; run++) {
        le_kinds lacking = 0;
        for (guint i = 0; i < task->study->specs->len; i++) {
            const le_spec *const spec = task->study->specs->pdata[i];
            if (!le_series_piece(task->series[i], run))
                lacking |= spec->predictor->is_outside ? LE_OUTSIDE : LE_BUILT_IN;
        }
        if (lacking) g_array_append_val(runs, run);
        kinds |= lacking;
    }
    return kinds;
}

le_status le_task_work(le_task *task, le_error *error)
{
    const le_cluster *const cluster = task->workshop->cluster;
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const le_kinds kinds = find_missing(task, missing);
    if (!missing->len) return LE_OK;
    const uint32_t *const runs = (const uint32_t *)missing->data;
    g_autoptr(GHashTable) children G_GNUC_UNUSED = task->children =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)le_child_free);

    size_t done = 0;
    if (kinds == LE_BUILT_IN && task->study->dataset->graph.link_count < LE_SMALL_GRAPH) {
        uint64_t threads = (uint64_t)omp_get_max_threads();
        if (cluster) cluster->team->sum(cluster->team, &threads, 1);
        /* Even a part of the threads does better with a run each than all of them with one. */
        done = missing->len - missing->len % threads;
        if (missing->len % threads > MAX(1, threads / 8)) done = missing->len;
        const int beside = (int)MIN((size_t)omp_get_max_threads(), done);
        LE_TRY(deal(task, runs, done, kinds, beside, error));
    }
    const size_t whole = whole_runs(missing->len - done, cluster ? cluster->size : 1);
    LE_TRY(deal(task, runs + done, whole, kinds, 1, error));
    done += whole;
    if (!cluster) return LE_OK;

    for (size_t i = done; i < missing->len; i++) {
        const le_status status =
            le_task_evaluate(task, runs[i], LE_BUILT_IN, 1, cluster->team, error);
        LE_TRY(le_cluster_agree(cluster, status, error));
    }
    return kinds & LE_OUTSIDE ? deal(task, runs + done, missing->len - done, LE_OUTSIDE, 1, error)
                              : LE_OK;
}
