/* Common neighbours through the C API, for timing: api GRAPH RUNS. */
#include <linkeval.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    if (count != 3) return LE_USAGE;
    le_error error;
    le_experiment *const experiment = le_experiment_new();
    le_status status = le_experiment_set(experiment, "runs", arguments[2], &error);
    if (!status) status = le_experiment_set(experiment, "metrics", "precision,recall", &error);
    if (!status) status = le_experiment_set(experiment, "k", "10", &error);
    if (!status) status = le_experiment_load(experiment, arguments[1], &error);
    if (!status) status = le_experiment_add(experiment, "common-neighbors", &error);
    if (!status) status = le_experiment_run(experiment, &error);
    if (status) fprintf(stderr, "%s\n", error.message);
    le_experiment_free(experiment);
    return (int)status;
}
