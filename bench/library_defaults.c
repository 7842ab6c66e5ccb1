/* Two libraries read their settings from the environment as they are loaded, before setenv() can
 * work. So the program answers getenv() itself, and gives them better defaults. */
#include <stdlib.h>
#include <string.h>

__attribute__((visibility("default"))) char *getenv(const char *name)
{
    char *const value = secure_getenv(name);
    if (value) return value;
    /* igraph may bring in OpenBLAS, whose threads would spin at start-up, and under `ulimit -v`
     * ask for memory for ever. */
    if (strcmp(name, "OPENBLAS_NUM_THREADS") == 0) return "1";
    /* By default a waiting thread spins for milliseconds, even on the core that the awaited one
     * needs. */
    if (strcmp(name, "GOMP_SPINCOUNT") == 0 && !secure_getenv("OMP_WAIT_POLICY")) return "5000";
    return NULL;
}
