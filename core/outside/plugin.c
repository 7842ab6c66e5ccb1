/* A plug-in writes straight into the row that is ranked, so it costs what a built-in one does. */
#include "core/outside/plugin.h"

#include "core/outside/outside.h"
#include "core/simd.h"

#include <dlfcn.h>

typedef struct {
    void *library;
    const le_plugin *plugin;
    void *model;
    bool fitted;
} loaded;

typedef struct {
    double *row;
    le_node *touched;
    size_t work; /* since the row was last checked */
} workspace;

static le_status check_plugin(const le_plugin *plugin, le_error *error)
{
    if (plugin->abi != LE_PLUGIN_ABI)
        return le_fail(error, "the plug-in has abi %d, not %d; build it with this linkeval.h",
                       plugin->abi, LE_PLUGIN_ABI);
    return plugin->score ? LE_OK : le_fail(error, "the plug-in has no score function");
}

static le_status load(const char *path, loaded *state, le_error *error)
{
    g_autofree char *explicit = g_strconcat(strchr(path, '/') ? "" : "./", path, NULL);
    state->library = dlopen(explicit, RTLD_NOW | RTLD_LOCAL);
    if (!state->library) return le_fail(error, "cannot load the plug-in: %s", dlerror());
    state->plugin = dlsym(state->library, "linkeval_plugin");
    if (!state->plugin) return le_fail(error, "%s does not define linkeval_plugin", path);
    return check_plugin(state->plugin, error);
}

static le_status fit(le_model *model, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    loaded *const state = model->state = le_new(&model->pool, loaded, 1);
    const char **const keys = le_new(&model->pool, const char *, spec->parameters.count);
    const char **const values = le_new(&model->pool, const char *, spec->parameters.count);
    if (model->pool.failed) return le_out_of_memory(error);
    LE_TRY(le_spec_check_unchanged(spec, NULL, error));
    state->plugin = spec->plugin;
    if (!state->plugin) LE_TRY(load(le_spec_text(spec, "path"), state, error));

    le_plugin_input input = {.graph = model->training.graph,
                             .names = model->training.names->text,
                             .seed = model->training.seed,
                             .keys = keys,
                             .values = values};
    for (size_t i = 0; i < spec->parameters.count; i++) {
        if (!le_is_passed_on(spec, spec->parameters.items[i].key)) continue;
        keys[input.option_count] = spec->parameters.items[i].key;
        values[input.option_count++] = spec->parameters.items[i].value;
    }
    if (!state->plugin->fit) {
        state->model = (void *)input.graph;
        return input.option_count == 0
                   ? LE_OK
                   : le_fail(error, "the plug-in has no fit function to take %s=", keys[0]);
    }
    le_error_set(error, "the plug-in's fit function failed");
    state->fitted = state->plugin->fit(&input, &state->model, error) == LE_OK;
    return state->fitted ? LE_OK : LE_FAILED;
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const size_t node_count = model->training.graph->node_count;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    scratch->row = le_new(pool, double, node_count);
    scratch->touched = le_new(pool, le_node, node_count + 1);
    return scratch;
}

LE_KERNEL static bool is_zero(const le_key *row, size_t count)
{
    le_key bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= row[i];
    return (bits & INT64_MAX) == 0;
}

static le_status score_user(const le_model *model, workspace *scratch, const le_query *query,
                            le_sink *sink, le_error *error)
{
    const loaded *const state = model->state;
    const size_t node_count = model->training.graph->node_count;
    const size_t count =
        state->plugin->score(state->model, query->user, scratch->row, scratch->touched);
    if (count == LE_DENSE_ROW) {
        LE_TRY(le_answer_dense(model, query, scratch->row, sink, error));
        memset(scratch->row, 0, node_count * sizeof(double));
        return LE_OK;
    }
    if (count > node_count)
        return le_fail(error, "the plug-in listed %zu nodes, but there are only %zu", count,
                       node_count);
    LE_TRY(le_answer_sparse(model, query, scratch->row, scratch->touched, count, sink, error));

    /* A score that was not listed would pass to later users. Look as often as is cheap. */
    scratch->work += count + 100;
    if (scratch->work < node_count) return LE_OK;
    scratch->work = 0;
    return is_zero((const le_key *)scratch->row, node_count)
               ? LE_OK
               : le_fail(error, "the plug-in wrote a score for a node that it did not list");
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    for (size_t i = 0; i < count; i++)
        LE_TRY(score_user(model, scratch, &queries[i], sink, error));
    return LE_OK;
}

static void release(le_model *model)
{
    const loaded *const state = model->state;
    if (!state) return;
    if (state->fitted && state->plugin->release) state->plugin->release(state->model);
    if (state->library) dlclose(state->library);
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .release = release};

const le_predictor le_predictor_plugin = {
    .name = "plugin",
    .help = "Your C predictor, a shared library built with linkeval.h; other keys go to its fit().",
    .parameters = (const le_parameter[]){{"path", LE_PATH, NULL, NULL, "the shared library"},
                                         LE_SIGNED_PARAMETER,
                                         LE_TIMEOUT_PARAMETER("per run"),
                                         {0}},
    .family = &family,
    .version = 1,
    .uses_values = true,
    .is_outside = true,
    .is_isolated = true,
    .takes_any_keys = true,
};

static const le_predictor own_plugin = {
    .name = "plugin", .family = &family, .version = 1, .uses_values = true, .is_outside = true};

le_status le_spec_from_plugin(const le_plugin *plugin, const char *label, const char *version,
                              GPtrArray *specs, le_error *error)
{
    if (!plugin || !label || !*label) return le_misuse(error, "a plug-in and a label are needed");
    LE_TRY(check_plugin(plugin, error));
    g_autofree char *identity = version ? g_strdup(version) : g_uuid_string_random();
    le_spec *const spec = g_new(le_spec, 1);
    *spec = (le_spec){.predictor = &own_plugin,
                      .plugin = plugin,
                      .label = g_strdup(label),
                      .sweep_label = g_strdup(label),
                      .canonical = g_strdup_printf("plugin (%s) (%s)", label, identity)};
    g_ptr_array_add(specs, spec);
    return LE_OK;
}
