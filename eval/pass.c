#include "eval/pass.h"

#include <omp.h>

/* For models that do not care: enough to hide the cost of dealing, few enough to balance. */
enum { DEFAULT_BLOCK = 32 };

typedef struct {
    const le_pass *pass;
    const le_model *model;
    size_t block, block_count, threads;
    size_t most_targets, most_block_targets;

    size_t first, end; /* the blocks that this process has taken */
    size_t failed_block;
    le_status status;
    le_error *error;
    double busy_seconds;
} schedule;

typedef struct {
    le_pool pool;
    const le_pass *pass;
    size_t thread, first_item;
    le_sink *sink;
    void *scratch;
    le_query *queries;
    le_node *targets;
} worker;

size_t le_pass_threads(void)
{
    return omp_in_parallel() ? 1 : (size_t)omp_get_max_threads();
}

static void forward_answer(void *context, const le_answer *answer)
{
    const worker *const self = context;
    const size_t item = self->first_item + (size_t)(answer->query - self->queries);
    self->pass->receive(self->pass->context, self->thread, item, answer);
}

static le_status start_worker(const schedule *work, worker *self, le_error *error)
{
    self->sink =
        le_sink_new(&self->pool, work->model->training.graph->node_count, work->most_targets);
    self->queries = le_new(&self->pool, le_query, work->block);
    self->targets = le_new(&self->pool, le_node, work->most_block_targets);
    if (!self->pool.failed) self->scratch = le_model_scratch(work->model, &self->pool);
    if (self->pool.failed) return le_out_of_memory(error);
    le_sink_listen(self->sink, work->model->slack, forward_answer, self);
    return LE_OK;
}

static le_status score_block(const schedule *work, worker *self, size_t count, le_error *error)
{
    if (!self->queries) LE_TRY(start_worker(work, self, error));
    const le_pass *const pass = work->pass;
    le_node *targets = self->targets;
    for (size_t i = 0; i < count; i++) {
        le_query *const query = &self->queries[i];
        *query = pass->ask(pass->context, self->first_item + i);
        query->targets = targets;
        if (pass->list_targets)
            query->target_count = pass->list_targets(pass->context, self->first_item + i, targets);
        targets += query->target_count;
    }
    return le_model_family(work->model)
        ->score(work->model, self->scratch, self->queries, count, self->sink, error);
}

static void do_block(schedule *work, worker *self, size_t block)
{
    size_t failed_block;
#pragma omp atomic read
    failed_block = work->failed_block;
    if (failed_block < block || self->pool.failed) return;

    const le_pass *const pass = work->pass;
    self->first_item = block * work->block;
    const size_t count = MIN(work->block, pass->count - self->first_item);
    le_error error;
    const double start = omp_get_wtime();
    le_status status = score_block(work, self, count, &error);
    const double seconds = omp_get_wtime() - start;
#pragma omp critical(le_pass_block)
    {
        work->busy_seconds += seconds;
        if (status == LE_OK && pass->progressed && !pass->progressed(pass->context, count))
            status = le_fail(&error, "interrupted");
        /* The earliest failure is reported, whichever thread met it. */
        if (status != LE_OK && block < work->failed_block) {
            work->status = status;
            *work->error = error;
#pragma omp atomic write
            work->failed_block = block;
        }
    }
}

static void take_blocks(schedule *work)
{
    le_team *const team = work->pass->team;
    const size_t portion = team ? MAX(work->threads, work->block_count / 64) : work->block_count;
    work->first = team ? team->take(team, portion) : work->end;
    work->end = work->status == LE_OK ? MIN(work->first + portion, work->block_count) : 0;
}

static void size_targets(schedule *work)
{
    const le_pass *const pass = work->pass;
    for (size_t first = 0; first < pass->count; first += work->block) {
        size_t total = 0;
        for (size_t item = first; item < MIN(first + work->block, pass->count); item++) {
            const size_t count = pass->list_targets(pass->context, item, NULL);
            work->most_targets = MAX(work->most_targets, count);
            total += count;
        }
        work->most_block_targets = MAX(work->most_block_targets, total);
    }
}

le_status le_pass_run(const le_pass *pass, const le_model *model, double *busy_seconds,
                      le_error *error)
{
    schedule work = {pass, model, model->block ? model->block : DEFAULT_BLOCK,
                     .failed_block = SIZE_MAX, .error = error};
    work.block_count = (pass->count + work.block - 1) / work.block;
    work.threads = model->one_thread ? 1 : CLAMP(work.block_count, 1, le_pass_threads());
    if (pass->list_targets) size_targets(&work);
    if (pass->team) pass->team->restart(pass->team);

#pragma omp parallel num_threads((int)work.threads)
    {
        worker self = {.pass = pass, .thread = (size_t)omp_get_thread_num()};
        while (true) {
#pragma omp master
            take_blocks(&work);
#pragma omp barrier
            const size_t first = work.first, end = work.end;
            if (first >= end) break;
#pragma omp for schedule(dynamic)
            for (size_t block = first; block < end; block++)
                do_block(&work, &self, block);
        }
        le_pool_clear(&self.pool);
    }
    *busy_seconds += work.busy_seconds;
    return le_team_agree(pass->team, work.status, error);
}
