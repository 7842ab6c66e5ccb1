/* Recommending to many users, on every thread, and writing the lists in the users' order. */
#include "eval/pass.h"
#include "eval/serve/serve.h"

#include <stdlib.h>

/* Lists wait in memory until about this many rows are done. */
enum { ROWS_AT_ONCE = 1 << 20 };

typedef struct {
    const le_service *service;
    const le_model *model;
    const le_node *users;
    size_t count;
    void **scratches; /* per thread, for explanations */
    char **texts;     /* per user; NULL where memory ran out */
} audience;

static le_query ask(void *context, size_t item)
{
    const audience *const self = context;
    le_query query = le_query_for(self->service->graph, self->users[item]);
    query.top = MIN(self->service->top, self->service->graph->node_count);
    query.named = query.loose_targets = true;
    return query;
}

static void receive(void *context, size_t thread, size_t item, const le_answer *answer)
{
    const audience *const self = context;
    size_t size = 0;
    FILE *const text = open_memstream(&self->texts[item], &size);
    if (!text) return;
    le_write_top(self->service, self->model, self->scratches[thread], self->service->names->count,
                 answer, text);
    if (fclose(text) != 0) g_clear_pointer(&self->texts[item], free);
}

static le_status write_lists(audience *self, size_t count, FILE *file, le_error *error)
{
    const le_pass pass = {self, count, .ask = ask, .receive = receive};
    le_status status = le_pass_run(&pass, self->model, &(double){0}, error);
    for (size_t i = 0; i < count; i++) {
        if (status == LE_OK && !self->texts[i]) status = le_out_of_memory(error);
        if (status == LE_OK) fputs(self->texts[i], file);
        g_clear_pointer(&self->texts[i], free);
    }
    return status;
}

static le_status recommend(const le_service *service, void *context, FILE *file, le_error *error)
{
    audience self = *(const audience *)context;
    g_auto(le_pool) pool = {0};
    le_graph view;
    g_auto(le_model) model = {0};
    LE_TRY(le_model_view(&pool, service->graph, service->spec, &view, error));
    LE_TRY(le_service_fit(service, &view, self.count, &model, error));
    const size_t portion = MAX(ROWS_AT_ONCE / service->top, 64);
    self.model = &model;
    self.texts = le_new(&pool, char *, MIN(portion, self.count));
    self.scratches = le_new(&pool, void *, le_pass_threads());
    for (size_t i = 0; service->explains && !pool.failed && i < le_pass_threads(); i++)
        self.scratches[i] = le_model_scratch(&model, &pool);
    if (pool.failed) return le_out_of_memory(error);
    for (size_t left = self.count; left > 0 && !ferror(file);) {
        const size_t count = MIN(left, portion);
        LE_TRY(write_lists(&self, count, file, error));
        self.users += count;
        left -= count;
    }
    return LE_OK;
}

le_status le_serve_recommendations(const le_service *service, const le_node *users, size_t count,
                                   FILE *file, le_error *error)
{
    audience self = {.service = service, .users = users, .count = count};
    return le_service_run(service, recommend, &self, file, error);
}
