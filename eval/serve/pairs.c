/* Scoring given pairs, grouped by source so that each row is computed once. */
#include "eval/pass.h"
#include "eval/serve/serve.h"

typedef struct {
    const le_graph *graph;
    const le_rows *pairs;
    le_key *order; /* source << 32 | row, by source */
    size_t *begin; /* in `order`, of each distinct source */
    le_key *keys;  /* by row */
} grouping;

static size_t row_at(const grouping *groups, size_t place)
{
    return (uint32_t)groups->order[place];
}

static le_query ask(void *context, size_t item)
{
    const grouping *const groups = context;
    return le_query_for(groups->graph, groups->pairs->source[row_at(groups, groups->begin[item])]);
}

static size_t list_targets(void *context, size_t item, le_node *targets)
{
    const grouping *const groups = context;
    const size_t first = groups->begin[item], count = groups->begin[item + 1] - first;
    for (size_t i = 0; targets && i < count; i++)
        targets[i] = groups->pairs->target[row_at(groups, first + i)];
    return count;
}

static void receive(void *context, size_t thread, size_t item, const le_answer *answer)
{
    (void)thread;
    const grouping *const groups = context;
    for (size_t i = 0; i < answer->query->target_count; i++)
        groups->keys[row_at(groups, groups->begin[item] + i)] = answer->target_keys[i];
}

/* Replaces the keys by the best of each group of ties, and returns how many groups there are. */
static size_t find_leaders(le_key *keys, size_t count, le_key slack)
{
    le_sort_keys(keys, count);
    size_t leaders = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || keys[i] < keys[leaders - 1] - slack) keys[leaders++] = keys[i];
    return leaders;
}

static le_status write_rows(const le_service *service, const le_model *model,
                            const grouping *groups, FILE *file, le_error *error)
{
    const le_rows *const pairs = groups->pairs;
    le_key *const leaders = memcpy(groups->order, groups->keys, pairs->count * sizeof(le_key));
    const size_t count = find_leaders(leaders, pairs->count, model->slack);
    g_auto(le_pool) pool = {0};
    le_number_text *const texts = le_new(&pool, le_number_text, count);
    if (pool.failed) return le_out_of_memory(error);
#pragma omp parallel for if (count > 1024)
    for (size_t i = 0; i < count; i++)
        texts[i] = le_model_format(model, leaders[i]);
    for (size_t row = 0; row < pairs->count; row++) {
        le_name_write(file, service->names->text[pairs->source[row]]);
        fputc('\t', file);
        le_name_write(file, service->names->text[pairs->target[row]]);
        fputc('\t', file);
        fputs(texts[le_keys_above(leaders, count, groups->keys[row] + model->slack)].text, file);
        fputc('\n', file);
    }
    return LE_OK;
}

static le_status score_pairs(const le_service *service, void *context, FILE *file, le_error *error)
{
    const le_rows *const pairs = context;
    g_auto(le_pool) pool = {0};
    grouping groups = {service->graph, pairs, le_new(&pool, le_key, pairs->count),
                       le_new(&pool, size_t, pairs->count + 1),
                       le_new(&pool, le_key, pairs->count)};
    if (pool.failed || pairs->count > UINT32_MAX) return le_out_of_memory(error);
    for (size_t row = 0; row < pairs->count; row++)
        groups.order[row] = (le_key)((uint64_t)pairs->source[row] << 32 | row);
    le_sort_keys(groups.order, pairs->count);
    size_t sources = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (i == 0 || groups.order[i] >> 32 != groups.order[i - 1] >> 32)
            groups.begin[sources++] = i;
    groups.begin[sources] = pairs->count;

    le_graph view;
    g_auto(le_model) model = {0};
    LE_TRY(le_model_view(&pool, service->graph, service->spec, &view, error));
    LE_TRY(le_service_fit(service, &view, sources, &model, error));
    const le_pass pass = {&groups, sources, ask, receive, list_targets, NULL, NULL};
    LE_TRY(le_pass_run(&pass, &model, &(double){0}, error));
    return write_rows(service, &model, &groups, file, error);
}

le_status le_serve_scores(const le_service *service, const le_rows *pairs, FILE *file,
                          le_error *error)
{
    return le_service_run(service, score_pairs, (void *)pairs, file, error);
}
