/* Prints the seconds that each of three readings of a graph takes in one process: read GRAPH. */
#include <linkeval.h>

#include <stdio.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **arguments)
{
    if (count != 2) return LE_USAGE;
    le_error error;
    le_status status = LE_OK;
    for (int reading = 0; reading < 3 && !status; reading++) {
        le_experiment *const experiment = le_experiment_new();
        const double start = now();
        status = le_experiment_load(experiment, arguments[1], &error);
        printf("%.6f\n", now() - start);
        le_experiment_free(experiment);
    }
    if (status) fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
