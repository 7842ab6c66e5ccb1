#include "eval/experiment/method.h"

#include "core/text.h"

#include <inttypes.h>
#include <string.h>

#define UNDER(kind) (1U << LE_SPLIT_##kind)

static const struct {
    const char *name, *probe;
    uint32_t runs;
} splits[] = {
    [LE_SPLIT_EDGES] = {"edges", "0.5", 30},
    [LE_SPLIT_PER_USER] = {"per-user", "0.2", 10},
    [LE_SPLIT_TEMPORAL] = {"temporal", "0.2", 1},
    [LE_SPLIT_GIVEN] = {"given", NULL, 1},
};

/* The options that mean something under some splits only. */
static const struct {
    const char *name;
    unsigned splits;
} split_options[] = {
    {"split", ~UNDER(GIVEN)},    {"probe", ~UNDER(GIVEN)},      {"batches", UNDER(PER_USER)},
    {"connected", UNDER(EDGES)}, {"reciprocal", ~UNDER(GIVEN)},
};

static const char *text_of(const le_method *method, const char *name)
{
    return le_options_text(&method->options, name, LE_IN_RUN);
}

static uint32_t count_of(const le_method *method, const char *name)
{
    return (uint32_t)le_options_count(&method->options, name, LE_IN_RUN);
}

/* The layer whose value counts; -1 if the option is not set, or is a flag that is off. */
static int layer_of(const le_fields *const *layers, const char *name)
{
    for (int layer = LE_LAYER_COUNT - 1; layer >= 0; layer--) {
        const char *const value = layers[layer] ? le_fields_get(layers[layer], name) : NULL;
        if (value) return *value && strcmp(value, "false") != 0 ? layer : -1;
    }
    return -1;
}

static le_status blame(const le_method *method, const char *name, le_error *error)
{
    const le_field *const field = le_fields_find(&method->options, name);
    le_option_blame(error, name, field ? field->origin : NULL);
    return LE_USAGE;
}

static le_status choose_split(const le_fields *const *layers, const le_dataset *dataset,
                              le_method *method, le_error *error)
{
    int chosen_in = layer_of(layers, "test");
    if (chosen_in < 0 && dataset && dataset->has_test) chosen_in = LE_FROM_DATASET;
    le_split_kind split = LE_SPLIT_GIVEN;
    if (chosen_in < 0) {
        split = (le_split_kind)le_options_choice(&method->options, "split");
        chosen_in = layer_of(layers, "split");
    }
    method->protocol.split = split;
    method->split_name = splits[split].name;

    for (size_t i = 0; i < G_N_ELEMENTS(split_options); i++) {
        const char *const name = split_options[i].name;
        const int layer = layer_of(layers, name);
        if (layer < 0 || split_options[i].splits & 1U << split) continue;
        if (layer >= chosen_in) {
            le_error_set(error, "this does not go with the %s split%s", method->split_name,
                         split == LE_SPLIT_GIVEN ? " of a test file" : "");
            return blame(method, name, error);
        }
        le_fields_set(&method->options, name, "", NULL);
    }
    /* An experiment's runs are meant for its random splits. */
    const bool is_fixed = split == LE_SPLIT_GIVEN || split == LE_SPLIT_TEMPORAL;
    const int runs_in = layer_of(layers, "runs");
    method->runs = runs_in < 0 || (is_fixed && runs_in < chosen_in) ? splits[split].runs
                                                                    : count_of(method, "runs");
    return LE_OK;
}

static le_status parse_lists(le_method *method, le_error *error)
{
    le_protocol *const protocol = &method->protocol;
    const char *const probes = text_of(method, "probe");
    if (protocol->split == LE_SPLIT_GIVEN) {
        const le_share none = {0, 1};
        method->probes =
            (le_list){1, g_strdupv((char *[]){"", NULL}), g_memdup2(&none, sizeof none)};
    } else {
        LE_TRY(le_probes_parse(probes ? probes : splits[protocol->split].probe, &method->probes,
                               error));
    }
    LE_TRY(le_cutoffs_parse(text_of(method, "k"), &method->cutoffs, error));
    LE_TRY(le_groups_parse(text_of(method, "groups"), &method->groups, error));
    LE_TRY(le_metrics_parse(text_of(method, "metrics"), protocol->metrics, error));
    protocol->probe = *(const le_share *)method->probes.values;
    protocol->cutoffs = method->cutoffs.values;
    protocol->cutoff_count = method->cutoffs.count;
    protocol->groups = method->groups.values;
    protocol->group_count = method->groups.count;
    return le_tune_metric_parse(text_of(method, "tune-metric"), protocol, error);
}

static void read_scalars(le_method *method)
{
    const le_fields *const options = &method->options;
    le_protocol *const protocol = &method->protocol;
    protocol->seed = le_options_count(options, "seed", LE_IN_RUN);
    protocol->batches = count_of(method, "batches");
    protocol->connected = le_options_flag(options, "connected");
    protocol->reciprocal = (le_reciprocal)(le_options_choice(options, "reciprocal") + 1);
    protocol->sample_users = count_of(method, "sample-users");
    protocol->min_known = count_of(method, "min-known");
    protocol->rank_self = le_options_flag(options, "rank-self");
    protocol->by_degree = le_options_choice(options, "average") == 1;
    protocol->auc_samples = count_of(method, "auc-samples");
    protocol->mid_rank = le_options_choice(options, "ties") == 1;
    protocol->timed_rows = count_of(method, "time-rows");
    protocol->keep_users = method->runs == 1;
}

static le_status check_pairs(const le_fields *const *layers, const le_dataset *dataset,
                             le_method *method, le_error *error)
{
    le_protocol *const protocol = &method->protocol;
    const bool has_negatives = dataset->negatives.count > 0;
    if (has_negatives && layer_of(layers, "metrics") < 0)
        protocol->metrics[LE_PAIR_MRR] = protocol->metrics[LE_PAIR_HITS] = true;
    if (text_of(method, "negatives") && !dataset->has_test) {
        le_error_set(error, "this needs --test, whose links are ranked among the negatives");
        return blame(method, "negatives", error);
    }
    if ((protocol->metrics[LE_PAIR_MRR] || protocol->metrics[LE_PAIR_HITS]) && !has_negatives) {
        le_error_set(error, "pair-mrr and pair-hits need --test and --negatives");
        return blame(method, "metrics", error);
    }
    if (protocol->mid_rank && !protocol->metrics[LE_PAIR_MRR] &&
        layer_of(layers, "ties") >= layer_of(layers, "metrics")) {
        le_error_set(error, "mid-rank applies to pair-mrr alone, which is not among the metrics");
        return blame(method, "ties", error);
    }
    return LE_OK;
}

static bool every_link_has_its_reverse(const le_graph *graph)
{
    for (le_node node = 0; node < graph->node_count; node++)
        if (le_arc_count(&graph->out, node) != graph->degree[node]) return false;
    return true;
}

le_status le_method_resolve(const le_fields *const layers[LE_LAYER_COUNT],
                            const le_dataset *dataset, le_method *method, le_error *error)
{
    le_method_clear(method);
    for (size_t layer = 0; layer < LE_LAYER_COUNT; layer++)
        if (layers[layer]) le_fields_merge(&method->options, layers[layer]);
    LE_TRY(choose_split(layers, dataset, method, error));
    LE_TRY(parse_lists(method, error));
    read_scalars(method);
    if (!dataset) return LE_OK;
    method->leaks = method->protocol.reciprocal == LE_RECIPROCAL_APART &&
                    every_link_has_its_reverse(&dataset->graph);
    return check_pairs(layers, dataset, method, error);
}

le_protocol le_method_protocol(const le_method *method, size_t probe)
{
    le_protocol protocol = method->protocol;
    protocol.probe = ((const le_share *)method->probes.values)[probe];
    return protocol;
}

static void describe_flag(le_fields *fields, const char *name, bool on)
{
    le_fields_set(fields, name, on ? "true" : "false", NULL);
}

static void describe_list(le_fields *fields, const char *name, GStrv texts)
{
    g_autofree char *joined = g_strjoinv(",", texts);
    if (*joined) le_fields_set(fields, name, joined, NULL);
}

static void describe_split(const le_method *method, const le_graph *graph, size_t probe,
                           le_fields *fields)
{
    const le_protocol protocol = le_method_protocol(method, probe);
    le_fields_set(fields, "split", method->split_name, NULL);
    le_fields_printf(fields, "seed", "%" PRIu64, protocol.seed);
    if (protocol.split == LE_SPLIT_GIVEN) return;
    const double share = (double)protocol.probe.numerator / (double)protocol.probe.denominator;
    le_fields_set(fields, "probe", le_format_number(share).text, NULL);
    if (protocol.split == LE_SPLIT_PER_USER)
        le_fields_printf(fields, "batches", "%u", protocol.batches);
    if (protocol.split == LE_SPLIT_EDGES) describe_flag(fields, "connected", protocol.connected);
    if (graph->directed || protocol.reciprocal == LE_RECIPROCAL_APART)
        le_fields_set(fields, "reciprocal",
                      protocol.reciprocal == LE_RECIPROCAL_TOGETHER ? "together" : "apart", NULL);
}

void le_method_describe(const le_method *method, const le_dataset *dataset, size_t probe,
                        le_fields *fields)
{
    static const char *const values[] = {"ignore", "weight", "distance", "sign"};
    const le_protocol *const protocol = &method->protocol;
    le_fields_set(fields, "fingerprint", dataset->fingerprint, NULL);
    le_fields_printf(fields, "scoring-version", "%d", LE_SCORING_VERSION);
    describe_flag(fields, "directed", dataset->graph.directed);
    le_fields_set(fields, "values", values[dataset->graph.values], NULL);
    describe_split(method, &dataset->graph, probe, fields);

    char *metrics[LE_METRIC_COUNT + 1] = {0};
    for (size_t id = 0, count = 0; id < LE_METRIC_COUNT; id++)
        if (protocol->metrics[id]) metrics[count++] = (char *)le_metrics[id].name;
    describe_list(fields, "metrics", metrics);
    describe_list(fields, "k", method->cutoffs.texts);
    describe_list(fields, "groups", method->groups.texts + 1);
    if (protocol->sample_users)
        le_fields_printf(fields, "sample-users", "%u", protocol->sample_users);
    le_fields_printf(fields, "min-known", "%u", protocol->min_known);
    describe_flag(fields, "rank-self", protocol->rank_self);
    le_fields_printf(fields, "auc-samples", "%" PRIu64, protocol->auc_samples);
    le_fields_printf(fields, "time-rows", "%u", protocol->timed_rows);
    for (const char *const *name = (const char *const[]){"average", "ties", "tune-metric", NULL};
         *name; name++)
        le_fields_set(fields, *name, text_of(method, *name), NULL);
}

void le_method_clear(le_method *method)
{
    le_fields_clear(&method->options);
    le_list_clear(&method->probes);
    le_list_clear(&method->cutoffs);
    le_list_clear(&method->groups);
    *method = (le_method){0};
}
