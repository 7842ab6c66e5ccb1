/* Compares a predictor of your own with two baselines, through the C API.
 *
 *     cc api.c $(pkg-config --cflags --libs linkeval) -o api
 *     ./api GRAPH [DIR]
 *
 * With DIR the results are stored there, for `linkeval report DIR`. */
#include <linkeval.h>

#include <stdio.h>

/* Counts the paths of two links from the user to each node. */
static size_t count_paths(const void *model, le_node user, double *row, le_node *touched)
{
    const le_adjacency *const out = &((const le_graph *)model)->out;
    size_t count = 0;
    for (size_t first = out->begin[user]; first < out->end[user]; first++) {
        const le_node middle = out->nodes[first];
        for (size_t second = out->begin[middle]; second < out->end[middle]; second++) {
            const le_node node = out->nodes[second];
            if (row[node] == 0) touched[count++] = node;
            row[node] += 1;
        }
    }
    return count;
}

static le_status evaluate(le_experiment *experiment, const char *graph, const char *folder,
                          le_error *error)
{
    static const le_plugin paths = {.abi = LE_PLUGIN_ABI, .score = count_paths};
    le_status status = le_experiment_set(experiment, "runs", "5", error);
    if (!status) status = le_experiment_set(experiment, "metrics", "precision,auc-exact", error);
    if (!status) status = le_experiment_set(experiment, "k", "3", error);
    if (!status && folder) status = le_experiment_set(experiment, "out", folder, error);
    if (!status) status = le_experiment_load(experiment, graph, error);
    if (!status) status = le_experiment_add(experiment, "common-neighbors", error);
    if (!status) status = le_experiment_add(experiment, "rwr:damping=0.5", error);
    if (!status) status = le_experiment_add_plugin(experiment, &paths, "paths", "1", error);
    return status ? status : le_experiment_run(experiment, error);
}

static void print_results(const le_experiment *experiment)
{
    const le_graph *const graph = le_experiment_graph(experiment, NULL);
    if (graph) printf("%u nodes, %zu links\n", graph->node_count, graph->link_count);
    size_t count = 0;
    const le_result *const results = le_experiment_results(experiment, &count);
    for (size_t i = 0; i < count; i++)
        printf("%s\t%u\t%s\t%.17g\n", results[i].predictor, results[i].run, results[i].metric,
               results[i].value);
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: api GRAPH [DIR]\n", stderr);
        return LE_USAGE;
    }
    le_error error;
    le_experiment *const experiment = le_experiment_new();
    const le_status status = evaluate(experiment, arguments[1], arguments[2], &error);
    if (status == LE_OK)
        print_results(experiment);
    else
        fprintf(stderr, "%s\n", error.message);
    le_experiment_free(experiment);
    return (int)status;
}
