/* linkeval split: one run's training links, probe links and nodes, as files that read back. */
#include "bench/command.h"
#include "eval/experiment/method.h"
#include "eval/split.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { TRAIN, PROBE, NODES, FILE_COUNT };
static const char *const file_names[FILE_COUNT] = {"train.tsv", "probe.tsv", "nodes.txt"};

static le_status choose_fold(const le_invocation *invocation, const le_method *method,
                             uint32_t *fold, le_error *error)
{
    const le_protocol *const protocol = &method->protocol;
    const uint64_t batch = le_invocation_count(invocation, "batch");
    if (method->probes.count > 1) return le_misuse(error, "--probe: split takes one share");
    if (protocol->split != LE_SPLIT_PER_USER)
        return batch ? le_misuse(error, "--batch goes with --split per-user") : LE_OK;
    if (batch > protocol->batches || (!batch && protocol->batches > 1))
        return le_misuse(error,
                         "each batch has its own training graph: choose --batch 1 to %u, or hide "
                         "every user's links at once with --batches 1",
                         protocol->batches);
    *fold = batch ? (uint32_t)batch - 1 : 0;
    return LE_OK;
}

/* split->probe holds every batch's links, each in its owner's row only. */
static le_status hidden_in_fold(le_pool *pool, const le_split *split, le_adjacency *hidden,
                                le_error *error)
{
    const le_graph *const whole = &split->whole;
    uint8_t *const marks =
        le_new(pool, uint8_t, le_adjacency_extent(&whole->out, whole->node_count));
    if (pool->failed) return le_out_of_memory(error);
    for (le_node u = 0; u < whole->node_count; u++)
        for (size_t arc = whole->out.begin[u]; arc < whole->out.end[u]; arc++)
            marks[arc] = le_find_arc(&split->train.out, u, whole->out.nodes[arc]) == LE_NO_ARC;
    return le_adjacency_filter(pool, whole->node_count, &whole->out, marks, 1, hidden, error);
}

static bool write_part(const char *path, int part, const le_split *split, const le_adjacency *probe)
{
    FILE *const file = fopen(path, "we");
    if (!file) return false;
    if (part != NODES)
        le_links_write(file, split->names, part == TRAIN ? &split->train.out : probe,
                       split->whole.directed);
    for (le_node node = 0; part == NODES && node < split->names->count; node++) {
        le_name_write(file, split->names->text[node]);
        fputc('\n', file);
    }
    const bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

static bool is_an_input(const char *path, const le_invocation *invocation)
{
    const le_read_options reading = le_options_reading(&invocation->options);
    const char *const inputs[] = {invocation->operands->pdata[0], reading.node_list, reading.test,
                                  reading.negatives};
    struct stat target, input;
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (inputs[i] && stat(path, &target) == 0 && stat(inputs[i], &input) == 0 &&
            target.st_dev == input.st_dev && target.st_ino == input.st_ino)
            return true;
    return false;
}

/* All three are written before any is replaced, so that a failure never mixes two splits. */
static le_status write_files(const le_invocation *invocation, const char *folder,
                             const le_split *split, const le_adjacency *probe, le_error *error)
{
    g_auto(GStrv) paths = g_new0(char *, FILE_COUNT + 1);
    g_auto(GStrv) drafts = g_new0(char *, FILE_COUNT + 1);
    for (int part = 0; part < FILE_COUNT; part++) {
        paths[part] = g_build_filename(folder, file_names[part], NULL);
        drafts[part] = g_strconcat(paths[part], ".part", NULL);
        if (is_an_input(paths[part], invocation))
            return le_fail(error, "%s is an input; choose another --out", paths[part]);
    }
    bool ok = g_mkdir_with_parents(folder, 0777) == 0;
    for (int part = 0; ok && part < FILE_COUNT; part++)
        ok = write_part(drafts[part], part, split, probe);
    for (int part = 0; ok && part < FILE_COUNT; part++)
        ok = rename(drafts[part], paths[part]) == 0;
    if (ok) return LE_OK;
    le_error_set(error, "cannot write to %s: %s", folder, g_strerror(errno));
    for (int part = 0; part < FILE_COUNT; part++)
        remove(drafts[part]);
    return LE_FAILED;
}

static void tell_how_to_read(const le_invocation *invocation, const le_method *method,
                             const le_split *split, const char *folder)
{
    const char *const values = le_fields_get(&invocation->options, "values");
    if (method->leaks)
        fputs("linkeval: this split leaks: a hidden link's reverse may stay in training\n", stderr);
    if (le_options_flag(&invocation->options, "quiet")) return;
    fprintf(stderr,
            "%zu of %zu links are hidden. In %s, read them back with:\n"
            "  linkeval run train.tsv --test probe.tsv --node-list nodes.txt%s%s%s\n",
            split->whole.link_count - split->train.link_count, split->whole.link_count, folder,
            split->whole.directed ? " --directed" : "", split->whole.values ? " --values " : "",
            split->whole.values && values ? values : "");
}

le_status le_command_split(const le_invocation *invocation, le_error *error)
{
    const char *const folder = le_fields_get(&invocation->options, "out");
    if (!folder) return le_misuse(error, "split needs --out DIR");
    const le_fields *const layers[LE_LAYER_COUNT] = {[LE_FROM_CALLER] = &invocation->options};
    g_auto(le_method) method = {0};
    uint32_t fold = 0;
    LE_TRY(le_method_resolve(layers, NULL, &method, error));
    LE_TRY(choose_fold(invocation, &method, &fold, error));

    g_autoptr(le_dataset) dataset = NULL;
    LE_TRY(le_invocation_load(invocation, &dataset, error));
    LE_TRY(le_method_resolve(layers, dataset, &method, error));
    LE_TRY(le_split_check(dataset, &method.protocol, error));
    g_auto(le_split) split = {0};
    const uint32_t run = (uint32_t)le_invocation_count(invocation, "run");
    LE_TRY(le_split_make(dataset, &method.protocol, run, &split, error));
    le_split_enter(&split, fold);

    g_auto(le_pool) pool = {0};
    le_adjacency probe = split.probe;
    if (split.fold_of) LE_TRY(hidden_in_fold(&pool, &split, &probe, error));
    LE_TRY(write_files(invocation, folder, &split, &probe, error));
    tell_how_to_read(invocation, &method, &split, folder);
    return LE_OK;
}
