/* igraph brings in the system's BLAS. If that is OpenBLAS, merely loading it starts a thread for
 * each core, which this file keeps from doing harm. */
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#define VARIABLE "OPENBLAS_NUM_THREADS="

/* Under `ulimit -v` each thread asks for 128 MB for ever. Only a variable that is set before the
 * libraries start prevents it, and setenv() does not work yet, so the program starts itself anew.
 */
static void restart_if_limited(int count, char **arguments, char **environment)
{
    struct rlimit limit;
    if (count < 1 || getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    size_t size = 0;
    for (; environment[size]; size++)
        if (strncmp(environment[size], VARIABLE, strlen(VARIABLE)) == 0) return;
    char *extended[size + 2];
    extended[0] = VARIABLE "1";
    memcpy(extended + 1, environment, (size + 1) * sizeof *environment);
    execve((const char *)getauxval(AT_EXECFN), arguments, extended);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = restart_if_limited;

/* Idle, they spin for longer than a small run takes. OpenBLAS starts them again if it needs them,
 * as it does after a fork. */
__attribute__((constructor)) static void stop_idle_threads(void)
{
    int (*const shut_down)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "blas_thread_shutdown_");
    if (shut_down) shut_down();
}
