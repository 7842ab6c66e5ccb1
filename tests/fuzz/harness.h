/* What the fuzzers share. */
#ifndef LE_FUZZ_HARNESS_H
#define LE_FUZZ_HARNESS_H

#include "core/input/format.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition)
{
    if (!condition) abort();
}

/* The path of a file in memory that holds the bytes until the next call. */
static inline const char *as_file(const void *data, size_t size)
{
    static char path[32];
    static int file = -1;
    if (file < 0) file = memfd_create("input", 0);
    g_snprintf(path, sizeof path, "/dev/fd/%d", file);
    require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

static inline const le_names *some_names(void)
{
    static const char *const texts[] = {"1", "2", "3", "a", "a long name, quoted", "b"};
    static const uint64_t hashes[G_N_ELEMENTS(texts)] = {0};
    static const le_names names = {G_N_ELEMENTS(texts), texts, hashes};
    return &names;
}

/* A graph that was accepted has sorted rows without loops, and ordered names. */
static inline void check_graph(const le_dataset *dataset)
{
    const le_graph *const graph = &dataset->graph;
    for (le_node u = 0; u < graph->node_count; u++) {
        require(le_names_find(&dataset->names, dataset->names.text[u]) == u);
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++) {
            const le_node v = graph->out.nodes[arc];
            require(v != u && le_find_arc(&graph->out, u, v) == arc);
            require(le_find_arc(&graph->in, v, u) != LE_NO_ARC);
        }
    }
}

/* Whether the header may declare so many nodes that merely naming them would stall the fuzzer. */
static inline bool declares_many_nodes(const char *text, size_t size)
{
    enum { MANY = 5, REFUSED = 11 }; /* digits */
    for (size_t i = 0, digits = 0; i <= size && memchr(text, '%', MIN(size, 8)); i++) {
        const bool is_digit = i < size && g_ascii_isdigit(text[i]);
        if (!is_digit && digits >= MANY && digits < REFUSED) return true;
        digits = is_digit ? digits + (digits > 0 || text[i] != '0') : 0;
    }
    return false;
}

/* Reads a graph with the options that one byte encodes. */
static inline void fuzz_graph(unsigned choice, const char *text, size_t size)
{
    if (declares_many_nodes(text, size)) return;
    const le_read_options options = {.values = choice & 3,
                                     .values_chosen = choice & 7,
                                     .direction = choice & 8 ? LE_DIRECTED : LE_AS_DECLARED,
                                     .needs_time = choice & 16,
                                     .columns = choice & 128 ? "-,target,source,time,value" : NULL};
    g_autoptr(le_stream) stream = le_stream_of(text, size);
    g_autoptr(le_dataset) dataset = NULL;
    le_error error;
    if (le_dataset_read("input", stream, &options, &dataset, &error) == LE_OK) check_graph(dataset);
}

#endif
