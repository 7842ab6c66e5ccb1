/* Common neighbours as a plug-in.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags linkeval) examples/plugin.c -o plugin.so
 *     linkeval run GRAPH -p plugin:path=plugin.so
 */
#include <linkeval.h>

/* Without a fit function, the model is the training graph. */
static size_t score(const void *model, le_node user, double *row, le_node *touched)
{
    const le_adjacency out = ((const le_graph *)model)->out;
    size_t count = 0;
    for (size_t first = out.begin[user]; first < out.end[user]; first++) {
        const le_node middle = out.nodes[first];
        for (size_t second = out.begin[middle]; second < out.end[middle]; second++) {
            const le_node node = out.nodes[second];
            touched[count] = node; /* kept only on the first visit, without a branch */
            count += !(row[node] > 0);
            row[node] += 1;
        }
    }
    return count;
}

const le_plugin linkeval_plugin = {.abi = LE_PLUGIN_ABI, .score = score};
