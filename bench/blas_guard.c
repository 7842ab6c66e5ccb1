/* igraph brings in the system's BLAS. If that is OpenBLAS, merely loading it starts a thread for
 * each core, which asks for 128 MB and retries for ever under `ulimit -v`. Only a variable that is
 * set before the libraries start prevents it, so under such a limit the program starts itself anew.
 */
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#define VARIABLE "OPENBLAS_NUM_THREADS="

/* The C library is not set up yet: no malloc(), and no setenv(). */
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
