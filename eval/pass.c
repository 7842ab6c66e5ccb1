#include "eval/pass.h"

#include "core/sort.h"

#include <omp.h>

/* For models that do not care: enough to hide the cost of dealing, few enough to balance. */
enum { DEFAULT_BLOCK = 32 };

typedef struct {
    const le_pass *pass;
    const le_model *model;
    size_t block, block_count, threads;
    size_t most_targets, most_block_targets;
    const le_key *order; /* the items in their low halves, last first; NULL for their own order */

    size_t first, end; /* the blocks that this process has taken */
    size_t failed_block;
    le_status status;
    le_error *error;
    double busy_seconds;
} schedule;

typedef struct {
    le_pool pool;
    const schedule *work;
    size_t thread, first_turn;
    le_sink *sink;
    void *scratch;
    le_query *queries;
    le_node *targets;
} worker;

size_t le_pass_threads(void)
{
    return omp_in_parallel() ? 1 : (size_t)omp_get_max_threads();
}

static size_t item_at(const schedule *work, size_t turn)
{
    return work->order ? (uint32_t)work->order[work->pass->count - 1 - turn] : turn;
}

static le_status order_items(le_pool *pool, schedule *work, le_error *error)
{
    const le_pass *const pass = work->pass;
    le_key *const order = le_new(pool, le_key, pass->count);
    if (pool->failed) return le_out_of_memory(error);
    for (size_t item = 0; item < pass->count; item++)
        order[item] =
            (le_key)work->model->place_of[pass->ask(pass->context, item).user] << 32 | (le_key)item;
    le_sort_keys(order, pass->count);
    work->order = order;
    return LE_OK;
}

static void forward_answer(void *context, const le_answer *answer)
{
    const worker *const self = context;
    const le_pass *const pass = self->work->pass;
    const size_t turn = self->first_turn + (size_t)(answer->query - self->queries);
    pass->receive(pass->context, self->thread, item_at(self->work, turn), answer);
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
        const size_t item = item_at(work, self->first_turn + i);
        *query = pass->ask(pass->context, item);
        query->targets = targets;
        if (pass->list_targets)
            query->target_count = pass->list_targets(pass->context, item, targets);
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
    self->first_turn = block * work->block;
    const size_t count = MIN(work->block, pass->count - self->first_turn);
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
        for (size_t turn = first; turn < MIN(first + work->block, pass->count); turn++) {
            const size_t count = pass->list_targets(pass->context, item_at(work, turn), NULL);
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
    g_auto(le_pool) pool = {0};
    if (model->place_of) LE_TRY(le_team_agree(pass->team, order_items(&pool, &work, error), error));
    if (pass->list_targets) size_targets(&work);
    if (pass->team) pass->team->restart(pass->team);

#pragma omp parallel num_threads((int)work.threads)
    {
        worker self = {.work = &work, .thread = (size_t)omp_get_thread_num()};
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
