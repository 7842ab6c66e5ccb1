#include "core/isolate.h"
#include "eval/serve/serve.h"
#include "eval/stream.h"

#include <stdlib.h>

le_status le_service_fit(const le_service *service, const le_graph *view, size_t user_count,
                         le_model *model, le_error *error)
{
    const le_training training = {
        .graph = view,
        .names = service->names,
        .encoding = service->encoding,
        .seed = le_random(le_run_key(service->seed, 1), LE_STREAM_PREDICTORS),
        .run = 1,
        .user_count = user_count,
        .needs_pairs = service->top == 0,
        .precise = true,
    };
    return le_model_fit(model, &training, &service->spec, 1, error);
}

typedef struct {
    const le_service *service;
    le_service_work work;
    void *context;
} errand;

static le_status work_in_child(void *context, uint32_t request, GByteArray *reply, le_error *error)
{
    (void)request;
    const errand *const job = context;
    char *text = NULL;
    size_t size = 0;
    FILE *const file = open_memstream(&text, &size);
    if (!file) return le_out_of_memory(error);
    le_status status = job->work(job->service, job->context, file, error);
    if ((fclose(file) != 0 || size > G_MAXUINT) && status == LE_OK)
        status = le_out_of_memory(error);
    if (status == LE_OK) g_byte_array_append(reply, (const guint8 *)text, (guint)size);
    free(text);
    return status;
}

le_status le_service_run(const le_service *service, le_service_work work, void *context, FILE *file,
                         le_error *error)
{
    g_autoptr(GByteArray) reply = g_byte_array_new();
    g_autoptr(le_child) child = NULL;
    const le_status status =
        service->spec->predictor->is_isolated
            ? le_isolate(&(le_isolation){work_in_child, &(errand){service, work, context},
                                         le_spec_number(service->spec, "timeout")},
                         0, &child, reply, error)
            : work(service, context, file, error);
    if (status != LE_OK) le_error_prefix(error, "%s: ", service->spec->label);
    if (status == LE_OK && reply->len > 0) fwrite(reply->data, 1, reply->len, file);
    return status;
}
