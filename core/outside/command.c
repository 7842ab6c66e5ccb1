/* A program that is given the training links in a temporary folder, and writes scores or vectors
 * there. Those are then read as the files of `scores` and `embedding` are. */
#include "core/child.h"
#include "core/outside/embedding.h"
#include "core/outside/outside.h"
#include "core/outside/scores.h"

#include <errno.h>

static bool writes_vectors(const le_model *model)
{
    return le_spec_is(model->variants[0], "output", "embedding");
}

static void write_links(FILE *file, const le_training *training)
{
    le_links_write(file, training->names, &training->graph->out, training->graph->directed);
}

static void write_nodes(FILE *file, const le_training *training)
{
    for (le_node node = 0; node < training->names->count; node++) {
        le_name_write(file, training->names->text[node]);
        (void)fputc('\n', file);
    }
}

static le_status write_file(const char *path, void (*write)(FILE *, const le_training *),
                            const le_training *training, le_error *error)
{
    FILE *const file = fopen(path, "we");
    if (file) {
        write(file, training);
        const bool written = !ferror(file);
        if (fclose(file) == 0 && written) return LE_OK;
    }
    return le_fail(error, "cannot write %s: %s; TMPDIR names the folder", path, g_strerror(errno));
}

static char **environment_for(const le_model *model, const char *nodes)
{
    const char *const settings[][2] = {
        {"LINKEVAL_NODES", nodes},
        {"LINKEVAL_DIRECTED", model->training.graph->directed ? "true" : "false"},
        {"LINKEVAL_OPTIONS", le_spec_text(model->variants[0], "options")},
    };
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return g_environ_setenv(environment, "LINKEVAL_SEED",
                            le_format_number(le_short_seed(model)).text, TRUE);
}

static le_status fit_in(le_model *model, const char *folder, le_child *child, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    g_autofree char *links = g_build_filename(folder, "train.tsv", NULL);
    g_autofree char *nodes = g_build_filename(folder, "nodes.txt", NULL);
    g_autofree char *output = g_build_filename(folder, "output.txt", NULL);
    LE_TRY(write_file(links, write_links, &model->training, error));
    LE_TRY(write_file(nodes, write_nodes, &model->training, error));

    const char *const path = le_spec_text(spec, "run");
    g_autofree char *program = g_strconcat(strchr(path, '/') ? "" : "./", path, NULL);
    if (!g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
        return le_fail(error, "%s is not executable; chmod +x it", program);
    g_auto(GStrv) environment = environment_for(model, nodes);
    le_child_set_timeout(child, le_spec_number(spec, "timeout"));
    LE_TRY(le_child_spawn(child, (const char *const[]){program, links, output, NULL}, environment,
                          -1, error));
    LE_TRY(le_child_wait(child, error));
    if (!g_file_test(output, G_FILE_TEST_IS_REGULAR))
        return le_fail(error, "%s did not write the file that its second argument names", program);
    return (writes_vectors(model) ? le_embedding_fit : le_scores_fit)(model, output, NULL, error);
}

static le_status fit(le_model *model, le_error *error)
{
    if (!writes_vectors(model) && !le_spec_is(model->variants[0], "similarity", "dot"))
        return le_fail(error, "similarity= needs output=embedding");
    LE_TRY(le_spec_check_unchanged(model->variants[0], NULL, error));
    g_autoptr(GError) problem = NULL;
    g_autofree char *made = g_dir_make_tmp("linkeval-XXXXXX", &problem);
    if (!made) return le_fail(error, "%s; TMPDIR names the folder", problem->message);
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    g_autoptr(le_child) child = NULL;
    LE_TRY(le_child_new(folder, &child, error));
    return fit_in(model, folder, child, error);
}

static const le_family *reader(const le_model *model)
{
    return writes_vectors(model) ? &le_embedding_family : &le_scores_family;
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    return reader(model)->new_scratch(model, pool);
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    return reader(model)->score(model, scratch, queries, count, sink, error);
}

static const le_family family = {.fit = fit, .new_scratch = new_scratch, .score = score};

const le_predictor le_predictor_command = {
    .name = "command",
    .help = "Your program, started per training graph with its edge list and a file to write.",
    .parameters =
        (const le_parameter[]){
            {"run", LE_PATH, NULL, NULL, "the program"},
            {"output", LE_CHOICE, "scores", "scores|embedding", "what it writes"},
            LE_UNLISTED_PARAMETER,
            LE_SIMILARITY_PARAMETER,
            {"options", LE_TEXT, "", NULL, "any text, which it finds in $LINKEVAL_OPTIONS"},
            LE_SIGNED_PARAMETER,
            LE_TIMEOUT_PARAMETER("per training graph"),
            {0}},
    .family = &family,
    .version = 1,
    .uses_values = true,
    .is_outside = true,
};
