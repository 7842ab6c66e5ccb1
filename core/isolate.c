/* The work runs in a fork, which answers each request with a header and then the reply's bytes. */
#include "core/isolate.h"

#include <omp.h>
#include <stdio.h>
#include <sys/socket.h>

typedef struct {
    le_status status;
    le_error error;
    guint size;
} header;

static void serve(void *context, int channel)
{
    const le_isolation *const job = context;
    FILE *const file = fdopen(channel, "w");
    uint32_t request = 0;
    while (file && recv(channel, &request, sizeof request, MSG_WAITALL) == sizeof request) {
        g_autoptr(GByteArray) reply = g_byte_array_new();
        header answer = {0};
        answer.status = job->work(job->context, request, reply, &answer.error);
        answer.size = reply->len;
        (void)fflush(NULL);
        (void)fwrite(&answer, sizeof answer, 1, file);
        if (reply->len) (void)fwrite(reply->data, 1, reply->len, file);
        (void)fflush(file);
    }
}

void le_end_idle_threads(void)
{
    const int threads = omp_get_max_threads();
    omp_pause_resource_all(omp_pause_soft);
    omp_set_num_threads(threads);
}

le_status le_isolate(const le_isolation *job, uint32_t request, le_child **child, GByteArray *reply,
                     le_error *error)
{
    if (!*child) {
        le_end_idle_threads(); /* a fork has none of them, yet would wait for them */
        LE_TRY(le_child_new(NULL, child, error));
        LE_TRY(le_child_fork(*child, serve, (void *)job, error));
    }
    le_child_set_timeout(*child, job->timeout);
    LE_TRY(le_child_send(*child, &request, sizeof request, error));

    header answer;
    LE_TRY(le_child_receive(*child, &answer, sizeof answer, error));
    const guint start = reply->len;
    g_byte_array_set_size(reply, start + answer.size);
    if (answer.size) LE_TRY(le_child_receive(*child, reply->data + start, answer.size, error));
    if (answer.status != LE_OK) *error = answer.error;
    return answer.status;
}
