/* The processes of an MPI job, as a team.
 *
 * Work is dealt from a counter that a thread of rank 0 serves. One-sided atomics would need no
 * thread, but over TCP they only advance while rank 0 is itself inside MPI, and it computes too.
 * All waiting sleeps: MPI's own would spin on a core that OpenMP needs. */
#include "bench/cluster.h"

#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { ASK, ANSWER, SHORTEST_NAP = 20, LONGEST_NAP = 1000, MOST_AT_ONCE = 1 << 24 };

static struct {
    le_cluster cluster;
    le_team team;
    MPI_Comm counter_line;
    GThread *server;
    atomic_bool is_over;
    atomic_uint_fast64_t counter; /* rank 0's */
} job;

static void nap(unsigned long *microseconds)
{
    g_usleep(*microseconds);
    *microseconds = MIN(*microseconds + *microseconds / 4, LONGEST_NAP);
}

static void sleep_until_done(MPI_Request request)
{
    unsigned long microseconds = SHORTEST_NAP;
    int is_done = 0;
    while (MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done)
        nap(&microseconds);
}

static void *serve_counter(G_GNUC_UNUSED void *unused)
{
    unsigned long microseconds = SHORTEST_NAP;
    while (!job.is_over) {
        int is_asked = 0;
        MPI_Status asker;
        MPI_Iprobe(MPI_ANY_SOURCE, ASK, job.counter_line, &is_asked, &asker);
        if (!is_asked) {
            nap(&microseconds);
            continue;
        }
        uint64_t count = 0;
        MPI_Recv(&count, 1, MPI_UINT64_T, asker.MPI_SOURCE, ASK, job.counter_line, &asker);
        const uint64_t first = atomic_fetch_add(&job.counter, count);
        MPI_Send(&first, 1, MPI_UINT64_T, asker.MPI_SOURCE, ANSWER, job.counter_line);
        microseconds = SHORTEST_NAP;
    }
    return NULL;
}

static uint64_t take(G_GNUC_UNUSED le_team *team, uint64_t count)
{
    if (job.cluster.member == 0) return atomic_fetch_add(&job.counter, count);
    uint64_t first = 0;
    MPI_Request request;
    MPI_Irecv(&first, 1, MPI_UINT64_T, 0, ANSWER, job.counter_line, &request);
    MPI_Send(&count, 1, MPI_UINT64_T, 0, ASK, job.counter_line);
    sleep_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return first;
}

static void combine(uint64_t *numbers, int count, MPI_Op operation)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, numbers, count, MPI_UINT64_T, operation, MPI_COMM_WORLD, &request);
    sleep_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void meet(void)
{
    combine(&(uint64_t){0}, 1, MPI_SUM);
}

static void restart(G_GNUC_UNUSED le_team *team)
{
    meet();
    job.counter = 0;
    meet();
}

static void sum(G_GNUC_UNUSED le_team *team, uint64_t *numbers, size_t count)
{
    for (size_t done = 0; done < count; done += MOST_AT_ONCE)
        combine(numbers + done, (int)MIN(count - done, MOST_AT_ONCE), MPI_SUM);
}

static le_status agree(G_GNUC_UNUSED le_team *team, le_status status, le_error *error)
{
    enum { STATUS_BITS = 8 };
    const uint64_t member = status == LE_OK ? job.cluster.size : job.cluster.member;
    uint64_t first = member << STATUS_BITS | status;
    combine(&first, 1, MPI_MIN);
    status = (le_status)(first % (1 << STATUS_BITS));
    if (status != LE_OK)
        MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, (int)(first >> STATUS_BITS),
                  MPI_COMM_WORLD);
    return status;
}

/* OpenMP would give each rank every core that it may run on, however many ranks share them. */
static void share_cores(void)
{
    MPI_Comm machine;
    int ranks = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks);
    cpu_set_t own = {0}, common, used = {0};
    sched_getaffinity(0, sizeof own, &own);
    g_autofree cpu_set_t *all = g_new(cpu_set_t, (size_t)ranks);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);

    int sharers = 0;
    for (int rank = 0; rank < ranks; rank++) {
        CPU_AND(&common, &own, &all[rank]);
        CPU_OR(&used, &used, &all[rank]);
        sharers += CPU_COUNT(&common) > 0;
    }
    if (g_getenv("OMP_NUM_THREADS")) return;
    omp_set_num_threads(MAX(1, omp_get_num_procs() / MAX(1, sharers)));
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (job.cluster.member == 0 && CPU_COUNT(&used) < cores && !g_getenv("SLURM_JOB_ID"))
        fprintf(stderr,
                "linkeval: the ranks are bound to %d of %ld cores; give mpirun --bind-to none\n",
                CPU_COUNT(&used), cores);
}

le_status le_cluster_start(le_error *error)
{
    int level = 0, rank = 0, size = 0;
    /* mpirun gives each rank a terminal, even where its own output is a job's log. */
    g_setenv("NO_COLOR", "1", false);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    job.team = (le_team){.restart = restart, .take = take, .sum = sum, .agree = agree};
    job.cluster = (le_cluster){&job.team, (uint32_t)rank, (uint32_t)size};
    if (level < MPI_THREAD_MULTIPLE)
        return le_fail(error, "this MPI library was built without MPI_THREAD_MULTIPLE");
    MPI_Comm_dup(MPI_COMM_WORLD, &job.counter_line);
    share_cores();
    if (rank == 0 && size > 1) job.server = g_thread_new("counter", serve_counter, NULL);
    return LE_OK;
}

void le_cluster_finish(void)
{
    /* mpirun ends the job when any rank exits with a failure, so the report is waited for. */
    meet();
    job.is_over = true;
    if (job.server) g_thread_join(job.server);
    MPI_Finalize();
}

const le_cluster *le_cluster_get(void)
{
    return job.cluster.size > 1 ? &job.cluster : NULL;
}
