/* The child leads a process group of its own, and tells the keeper its number over the lifeline.
 * The keeper acts when the lifeline closes, which even kill -9 brings about. */
#include "core/child.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUOTED_BYTES = 1200, CHECK_MS = 50 };

/* Our end of each pair is [0]. A closed end is -1. */
struct le_child {
    pid_t pid, keeper;
    int lifeline[2], channel[2], output[2];
    double timeout;
    gint64 started;
    GString *printed; /* its end */
};

static void close_end(int *end)
{
    if (*end >= 0) close(*end);
    *end = -1;
}

static le_status cannot_start(le_error *error)
{
    return le_fail(error, "cannot start a process: %s", g_strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

static _Noreturn void keep(int lifeline, const char *folder)
{
    setsid();
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDOUT_FILENO);

    pid_t group = 0;
    while (read(STDIN_FILENO, &group, sizeof group) > 0)
        continue;
    if (group > 0) kill(-group, SIGKILL);
    /* A dying process may still add a file. */
    for (int attempt = 0; folder && attempt < 100 && access(folder, F_OK) == 0; attempt++) {
        if (attempt > 0) g_usleep(10000);
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
    _exit(0);
}

le_status le_child_new(const char *folder, le_child **result, le_error *error)
{
    g_autoptr(le_child) child = g_new(le_child, 1);
    *child = (le_child){.lifeline = {-1, -1},
                        .channel = {-1, -1},
                        .output = {-1, -1},
                        .printed = g_string_new(NULL)};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, child->lifeline) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, child->channel) != 0 ||
        pipe2(child->output, O_CLOEXEC) != 0 || fcntl(child->output[0], F_SETFL, O_NONBLOCK) != 0)
        return cannot_start(error);
    /* Out of the way of the descriptors that a program is given. */
    const int moved = fcntl(child->lifeline[0], F_DUPFD_CLOEXEC, LE_SHARED_FD + 1);
    if (moved < 0) return cannot_start(error);
    close(child->lifeline[0]);
    child->lifeline[0] = moved;
    child->keeper = fork();
    if (child->keeper < 0) return cannot_start(error);
    if (child->keeper == 0) keep(child->lifeline[1], folder);
    close_end(&child->lifeline[1]);
    *result = g_steal_pointer(&child);
    return LE_OK;
}

/* Passes on what the child has printed, up to a pipe's capacity. */
static void relay_output(le_child *child)
{
    char bytes[65536];
    const ssize_t count = child->output[0] < 0 ? -1 : read(child->output[0], bytes, sizeof bytes);
    if (count == 0) close_end(&child->output[0]);
    if (count <= 0) return;
    (void)fwrite(bytes, 1, (size_t)count, stderr);
    g_string_append_len(child->printed, bytes, count);
    if (child->printed->len > QUOTED_BYTES)
        g_string_erase(child->printed, 0, (gssize)(child->printed->len - QUOTED_BYTES));
}

static void reap(pid_t pid)
{
    if (pid > 0) TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
}

void le_child_free(le_child *child)
{
    if (!child) return;
    if (child->pid > 0) kill(child->pid, SIGKILL);
    shutdown(child->lifeline[0], SHUT_WR);
    /* In this order, the group's number cannot be reused before the keeper has killed it. */
    reap(child->keeper);
    reap(child->pid);
    relay_output(child);
    for (int side = 0; side < 2; side++) {
        close_end(&child->lifeline[side]);
        close_end(&child->channel[side]);
        close_end(&child->output[side]);
    }
    g_string_free(child->printed, TRUE);
    g_free(child);
}

/* Runs in the new process. */
static void report_to_keeper(void *context)
{
    le_child *const child = context;
    const pid_t pid = getpid();
    if (setpgid(0, 0) != 0 || write(child->lifeline[0], &pid, sizeof pid) < 0) _exit(127);
    close(child->lifeline[0]);
}

static void close_child_ends(le_child *child)
{
    close_end(&child->channel[1]);
    close_end(&child->output[1]);
}

le_status le_child_spawn(le_child *child, const char *const *argv, char **environment, int shared,
                         le_error *error)
{
    const int sources[] = {child->channel[1], shared};
    const int targets[] = {LE_CHANNEL_FD, LE_SHARED_FD};
    const GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_STDIN_FROM_DEV_NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, argv, (const char *const *)environment, flags, report_to_keeper, child, -1,
            child->output[1], child->output[1], sources, targets,
            shared < 0 ? 0 : G_N_ELEMENTS(sources), &child->pid, NULL, NULL, NULL, &problem))
        return le_fail(error, "cannot start %s: %s", argv[0],
                       strrchr(problem->message, '(') ? strrchr(problem->message, '(')
                                                      : problem->message);
    close_child_ends(child);
    return LE_OK;
}

le_status le_child_fork(le_child *child, void (*body)(void *context, int channel), void *context,
                        le_error *error)
{
    (void)fflush(NULL);
    child->pid = fork();
    if (child->pid < 0) return cannot_start(error);
    if (child->pid == 0) {
        report_to_keeper(child);
        dup2(child->output[1], STDOUT_FILENO);
        dup2(child->output[1], STDERR_FILENO);
        const int nothing = open("/dev/null", O_RDONLY);
        if (nothing >= 0) dup2(nothing, STDIN_FILENO);
        body(context, child->channel[1]);
        _exit(0);
    }
    close_child_ends(child);
    return LE_OK;
}

void le_child_set_timeout(le_child *child, double seconds)
{
    child->timeout = seconds;
    child->started = g_get_monotonic_time();
    g_string_truncate(child->printed, 0);
}

static le_status fail_quoting(le_child *child, const char *what, le_error *error)
{
    relay_output(child);
    g_autofree char *printed = g_utf8_make_valid(child->printed->str, (gssize)child->printed->len);
    if (!*g_strstrip(printed)) return le_fail(error, "%s", what);
    return le_fail(error, "%s; the last that it printed:\n%s", what, printed);
}

static bool has_ended(const le_child *child, siginfo_t *end)
{
    *end = (siginfo_t){0};
    return waitid(P_PID, (id_t)child->pid, end, WEXITED | WNOHANG | WNOWAIT) != 0 || end->si_pid;
}

static le_status fail_for_end(le_child *child, const siginfo_t *end, le_error *error)
{
    g_autofree char *what =
        end->si_code == CLD_EXITED
            ? g_strdup_printf("the scorer exited with status %d%s", end->si_status,
                              end->si_status ? "" : " before it had answered")
            : g_strdup_printf("the scorer crashed (%s)", g_strsignal(end->si_status));
    return fail_quoting(child, what, error);
}

/* Sleeps until something happens. The child's end need not wake us, since its own children may
 * hold the pipes open. */
static le_status await(le_child *child, short events, le_error *error)
{
    const double elapsed = (double)(g_get_monotonic_time() - child->started) / G_USEC_PER_SEC;
    if (child->timeout > 0 && elapsed > child->timeout) {
        g_autofree char *what = g_strdup_printf(
            "the scorer timed out after %g s (timeout= sets the limit)", child->timeout);
        return fail_quoting(child, what, error);
    }
    struct pollfd watched[] = {{.fd = child->output[0], .events = POLLIN},
                               {.fd = events ? child->channel[0] : -1, .events = events}};
    poll(watched, G_N_ELEMENTS(watched), child->output[0] < 0 ? 1 : CHECK_MS);
    if (watched[0].revents) relay_output(child);
    return LE_OK;
}

static le_status transfer(le_child *child, char *bytes, size_t size, short event, le_error *error)
{
    while (size > 0) {
        siginfo_t end;
        const bool ended = has_ended(child, &end);
        const ssize_t count =
            event == POLLIN ? recv(child->channel[0], bytes, size, MSG_DONTWAIT)
                            : send(child->channel[0], bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        const bool open = count < 0 && errno == EAGAIN;
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (ended) {
            return fail_for_end(child, &end, error);
        } else {
            LE_TRY(await(child, (short)(open ? event : 0), error));
        }
    }
    return LE_OK;
}

le_status le_child_send(le_child *child, const void *bytes, size_t size, le_error *error)
{
    return transfer(child, (char *)bytes, size, POLLOUT, error);
}

le_status le_child_receive(le_child *child, void *bytes, size_t size, le_error *error)
{
    LE_TRY(transfer(child, bytes, size, POLLIN, error));
    relay_output(child);
    return LE_OK;
}

le_status le_child_wait(le_child *child, le_error *error)
{
    siginfo_t end;
    while (!has_ended(child, &end))
        LE_TRY(await(child, 0, error));
    return end.si_status == 0 ? LE_OK : fail_for_end(child, &end, error);
}
