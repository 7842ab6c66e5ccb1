/* The course of an experiment: make the agenda, open the store, enter the agenda, work off the
 * tasks, commit. */
#include "eval/experiment/schedule.h"

#include "eval/experiment/ledger.h"
#include "eval/experiment/task.h"

#include <omp.h>

static void clear_task(void *task)
{
    le_task_clear(task);
}

static le_status open_results(const le_agenda *agenda, const char *folder, le_workshop *workshop,
                              le_error *error)
{
    le_outcome *const outcome = workshop->outcome;
    const bool force = le_request_flag(agenda->request, "force");
    if (folder) LE_TRY(le_store_open(folder, force, &outcome->store, error));
    outcome->results = folder ? le_store_results(outcome->store) : le_results_new();
    const le_status status = le_ledger_enter(agenda, outcome->results, error);
    if (status == LE_FAILED && folder) le_error_prefix(error, "%s: ", folder);
    LE_TRY(status);
    for (guint i = 0; i < agenda->studies->len; i++) {
        bool added = false;
        LE_TRY(le_ledger_survey(agenda->studies->pdata[i], outcome->results, workshop->observer,
                                &added, error));
        if (added && folder && !force) LE_TRY(le_store_commit(outcome->store, error));
    }
    if (!workshop->cluster) return LE_OK;
    le_remark(workshop->observer, "%u processes; the first has %d thread(s)",
              workshop->cluster->size, omp_get_max_threads());
    le_fields_printf(&outcome->results->about, "processes", "%u", workshop->cluster->size);
    return le_store_commit(outcome->store, error);
}

/* Entering the agenda once more proves that this process read the same graphs and scorers. */
static le_status join_results(const le_agenda *agenda, const char *folder, le_workshop *workshop,
                              le_error *error)
{
    le_outcome *const outcome = workshop->outcome;
    le_status status = le_store_join(folder, workshop->cluster->member, &outcome->store, error);
    if (status == LE_OK) {
        outcome->results = le_store_results(outcome->store);
        status = le_ledger_verify(agenda, outcome->results, error);
    }
    if (status != LE_OK)
        le_error_prefix(error, "process %u must see the same files and folder as the first: ",
                        workshop->cluster->member);
    return status;
}

static le_status set_up(const le_agenda *agenda, const char *folder, le_workshop *workshop,
                        le_error *error)
{
    const le_cluster *const cluster = workshop->cluster;
    if (!cluster) return open_results(agenda, folder, workshop, error);
    const bool leads = cluster->member == 0;
    workshop->is_committed = true;
    le_status status = leads ? open_results(agenda, folder, workshop, error) : LE_OK;
    LE_TRY(le_cluster_agree(cluster, status, error));
    status = leads ? LE_OK : join_results(agenda, folder, workshop, error);
    return le_cluster_agree(cluster, status, error);
}

static void tell_method(const le_study *study, const le_observer *observer)
{
    const le_method *const method = &study->method;
    if (!study->specs->len) return;
    if (method->leaks)
        le_warn(observer, "%s: this split leaks: a hidden link's reverse may stay in training",
                study->name);
    if (method->runs > 1 && method->protocol.split >= LE_SPLIT_TEMPORAL)
        le_warn(observer,
                "%s: all %u runs have the same split, so intervals and tests show only the "
                "randomness of samples and predictors",
                study->name, method->runs);
}

static GArray *make_tasks(const le_agenda *agenda, le_workshop *workshop)
{
    GArray *const tasks = g_array_new(FALSE, FALSE, sizeof(le_task));
    g_array_set_clear_func(tasks, clear_task);
    size_t wanted = 0, missing = 0;
    for (guint i = 0; i < agenda->studies->len; i++) {
        const le_study *const study = agenda->studies->pdata[i];
        if (!workshop->cluster || workshop->cluster->member == 0)
            tell_method(study, workshop->observer);
        for (size_t probe = 0; probe < study->method.probes.count; probe++) {
            le_task task;
            le_task_init(&task, workshop, study, probe);
            g_array_append_val(tasks, task);
            wanted += (size_t)study->method.runs * study->specs->len;
            missing += task.missing;
        }
    }
    if (missing < wanted)
        le_remark(workshop->observer, "resuming: %zu of %zu results are stored, %zu to compute",
                  wanted - missing, wanted, missing);
    return tasks;
}

static le_status work(const le_agenda *agenda, le_workshop *workshop, le_error *error)
{
    g_autoptr(GArray) tasks = make_tasks(agenda, workshop);
    workshop->started = workshop->last_shown = g_get_monotonic_time();
    le_status status = LE_OK;
    for (guint i = 0; i < tasks->len && status == LE_OK; i++) {
        le_task *const task = &g_array_index(tasks, le_task, i);
        status = le_task_work(task, error);
        for (guint j = 0; j < task->study->specs->len; j++)
            workshop->outcome->failures += task->failed[j] != 0;
        if (le_should_stop(workshop->observer))
            status = le_fail(error, "interrupted; repeat the command to resume");
        status = le_cluster_agree(workshop->cluster, status, error);
    }
    return status;
}

/* After a failure too, results.h5 gets what is finished; if that fails, the journal still has it.
 */
static le_status conclude(const le_workshop *workshop, le_status status, le_error *error)
{
    le_outcome *const outcome = workshop->outcome;
    const le_cluster *const cluster = workshop->cluster;
    if (cluster) {
        /* Over NFS, only closing a journal shows all of it to the leader. */
        if (cluster->member != 0) le_outcome_clear(outcome);
        status = le_cluster_agree(cluster, status, error);
        if (cluster->member != 0) return status;
    }
    const bool is_clean = status == LE_OK && !outcome->failures;
    le_error ignored;
    if (outcome->store && (is_clean || workshop->is_committed)) {
        const le_status committed = le_store_commit(outcome->store, status ? &ignored : error);
        if (status == LE_OK) status = committed;
    }
    if (status == LE_OK && !is_clean && !le_results_next(outcome->results, &(le_place){0}))
        return le_fail(error, "every predictor failed, so there are no results. %.*s",
                       (int)strcspn(outcome->first_failure.message, "\n"),
                       outcome->first_failure.message);
    return status;
}

le_status le_schedule(le_request *request, const char *folder, const le_cluster *cluster,
                      const le_observer *observer, le_outcome *outcome, le_error *error)
{
    const char *const threads = le_request_option(request, "threads");
    if (threads) omp_set_num_threads((int)g_ascii_strtoull(threads, NULL, 10));
    g_auto(le_agenda) agenda = {0};
    LE_TRY(le_cluster_agree(cluster, le_agenda_make(request, observer, &agenda, error), error));

    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(le_cost));
    le_workshop workshop = {
        .cluster = cluster, .observer = observer, .outcome = outcome, .costs = costs};
    LE_TRY(set_up(&agenda, folder, &workshop, error));
    if (observer->working) observer->working(observer->context);
    g_mutex_init(&workshop.lock);
    const le_status status = work(&agenda, &workshop, error);
    g_mutex_clear(&workshop.lock);
    return conclude(&workshop, status, error);
}

void le_outcome_clear(le_outcome *outcome)
{
    if (outcome->store)
        le_store_close(outcome->store);
    else if (outcome->results)
        le_results_free(outcome->results);
    *outcome = (le_outcome){0};
}
