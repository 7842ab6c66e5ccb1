#include "eval/serve/network.h"

#include "core/model.h"

#include <xxhash.h>

/* Every query pays a little for each spare node, and every new layout is shared among them. */
enum { SPARE_NODES = 1024 };

static int compare_by_name(const void *a, const void *b, void *texts)
{
    const char *const *const names = texts;
    return strcmp(names[*(const le_node *)a], names[*(const le_node *)b]);
}

static le_status copy_graphs(le_network *network, const le_graph *graph, const le_node *source_of,
                             const le_node *new_of, le_node count, le_error *error)
{
    g_auto(le_pool) scratch = {0};
    le_graph view;
    LE_TRY(le_model_view(&scratch, graph, network->spec, &view, error));
    network->view = view.out.nodes == graph->out.nodes ? &network->all : &network->separate_view;
    LE_TRY(le_live_copy(&network->pool, graph, source_of, new_of, count, &network->all, error));
    if (network->view == &network->all) return LE_OK;
    return le_live_copy(&network->pool, &view, source_of, new_of, count, network->view, error);
}

/* `added` (or NULL) names one more node. A predictor that is fitted anew after every change gets no
 * spare nodes, and so sees exactly the graph. */
static le_status lay_out(le_network *network, le_graph graph, le_names names, const char *added,
                         le_error *error)
{
    g_auto(le_pool) old = network->pool;
    network->pool = (le_pool){0};
    network->layouts++;
    const le_node used = names.count + (added != NULL);
    const le_node count = used + (network->spec->predictor->family->link_changed ? SPARE_NODES : 0);
    const char **const unsorted = le_new(&old, const char *, used);
    le_node *const source_of = le_new(&old, le_node, count), *const new_of =
                                                                 le_new(&old, le_node, used);
    const char **const text = le_new(&network->pool, const char *, count);
    uint64_t *const hash = le_new(&network->pool, uint64_t, count);
    if (old.failed || network->pool.failed) return le_out_of_memory(error);

    for (le_node u = 0; u < count; u++)
        source_of[u] = u < used ? u : LE_NO_NODE;
    for (le_node u = 0; u < used; u++)
        unsorted[u] = u < names.count ? names.text[u] : added;
    qsort_r(source_of, used, sizeof *source_of, compare_by_name, (void *)unsorted);
    for (le_node u = 0; u < used; u++) {
        text[u] = unsorted[source_of[u]];
        hash[u] = XXH3_64bits(text[u], strlen(text[u]));
        new_of[source_of[u]] = u;
        if (source_of[u] == names.count) source_of[u] = LE_NO_NODE;
    }
    network->names = (le_names){used, text, hash};
    network->sorted_count = used;
    return copy_graphs(network, &graph, source_of, new_of, count, error);
}

le_status le_network_make(le_network *network, const le_graph *graph, const le_names *names,
                          const le_spec *spec, le_error *error)
{
    *network = (le_network){.spec = spec, .new_names = g_string_chunk_new(4096)};
    return lay_out(network, *graph, *names, NULL, error);
}

void le_network_clear(le_network *network)
{
    le_pool_clear(&network->pool);
    g_clear_pointer(&network->new_names, g_string_chunk_free);
}

le_node le_network_find(const le_network *network, const char *name)
{
    const le_names *const names = &network->names;
    const le_node found =
        le_names_find(&(le_names){network->sorted_count, names->text, names->hash}, name);
    for (le_node u = network->sorted_count; found == LE_NO_NODE && u < names->count; u++)
        if (strcmp(names->text[u], name) == 0) return u;
    return found;
}

static le_status admit_node(le_network *network, const char *name, le_error *error)
{
    if (le_network_find(network, name) != LE_NO_NODE) return LE_OK;
    le_names *const names = &network->names;
    name = g_string_chunk_insert(network->new_names, name);
    if (names->count == network->all.graph.node_count)
        return lay_out(network, network->all.graph, *names, name, error);
    ((const char **)names->text)[names->count] = name;
    ((uint64_t *)names->hash)[names->count++] = XXH3_64bits(name, strlen(name));
    return LE_OK;
}

le_status le_network_admit(le_network *network, const char *from, const char *to, le_error *error)
{
    LE_TRY(admit_node(network, from, error));
    LE_TRY(admit_node(network, to, error));
    const le_node u = le_network_find(network, from), v = le_network_find(network, to);
    if (le_live_has_room(&network->all, u, v) && le_live_has_room(network->view, u, v))
        return LE_OK;
    return lay_out(network, network->all.graph, network->names, NULL, error);
}

/* Merges the arc into *value if the predictor may see it, and returns whether it may. */
static bool see_arc(const le_network *network, le_node u, le_node v, bool seen, double *value)
{
    const le_graph *const all = &network->all.graph;
    const size_t arc = le_find_arc(&all->out, u, v);
    if (arc == LE_NO_ARC) return false;
    const double own = all->out.values ? all->out.values[arc] : 1;
    if (own < 0 && !network->spec->predictor->is_signed) return false;
    *value = seen ? le_merge_values(all->values, *value, own) : own;
    return true;
}

void le_network_set(le_network *network, le_node u, le_node v, const double *value)
{
    le_live_set(&network->all, u, v, value);
    if (network->view == &network->all) return;
    double seen_value = 0;
    bool seen = see_arc(network, u, v, false, &seen_value);
    if (network->all.graph.directed && !network->view->graph.directed)
        seen |= see_arc(network, v, u, seen, &seen_value);
    le_live_set(network->view, u, v, seen ? &seen_value : NULL);
}
