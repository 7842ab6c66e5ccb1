/* The work runs in a fork, which answers with a header and then the reply's bytes. */
#include "core/isolate.h"

#include "core/child.h"

#include <omp.h>
#include <stdio.h>

typedef struct {
    le_isolated_work work;
    void *context;
} task;

typedef struct {
    le_status status;
    le_error error;
    guint size;
} header;

static void do_task(void *context, int channel)
{
    const task *const job = context;
    g_autoptr(GByteArray) reply = g_byte_array_new();
    header answer = {0};
    answer.status = job->work(job->context, reply, &answer.error);
    answer.size = reply->len;
    (void)fflush(NULL);

    FILE *const file = fdopen(channel, "w");
    if (!file) return;
    (void)fwrite(&answer, sizeof answer, 1, file);
    if (reply->len) (void)fwrite(reply->data, 1, reply->len, file);
    (void)fclose(file);
}

void le_end_idle_threads(void)
{
    const int threads = omp_get_max_threads();
    omp_pause_resource_all(omp_pause_soft);
    omp_set_num_threads(threads);
}

le_status le_isolate(le_isolated_work work, void *context, double timeout, GByteArray *reply,
                     le_error *error)
{
    le_end_idle_threads(); /* a fork has none of them, yet would wait for them */
    g_autoptr(le_child) child = NULL;
    LE_TRY(le_child_new(NULL, &child, error));
    le_child_set_timeout(child, timeout);
    LE_TRY(le_child_fork(child, do_task, &(task){work, context}, error));

    header answer;
    LE_TRY(le_child_receive(child, &answer, sizeof answer, error));
    const guint start = reply->len;
    g_byte_array_set_size(reply, start + answer.size);
    if (answer.size) LE_TRY(le_child_receive(child, reply->data + start, answer.size, error));
    if (answer.status != LE_OK) *error = answer.error;
    return answer.status;
}
