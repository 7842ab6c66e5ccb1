/* Recommending while links come and go. */
#include "eval/serve/network.h"
#include "eval/serve/serve.h"

#include <stdlib.h>

typedef struct {
    le_service service;
    le_network network;
    FILE *file;
    le_node user;

    /* The model and what goes with it; fitted when a query needs it. */
    le_model model;
    le_pool pool;
    le_sink *sink;
    void *scratch, *explaining;
    le_node *excluded;
} server;

static void drop_model(server *self)
{
    le_model_clear(&self->model);
    le_pool_clear(&self->pool);
    self->sink = NULL;
}

static void server_clear(server *self)
{
    drop_model(self);
    le_network_clear(&self->network);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(server, server_clear)

static void write_answer(void *context, const le_answer *answer)
{
    const server *const self = context;
    le_write_top(&self->service, &self->model, self->explaining, self->network.sorted_count, answer,
                 self->file);
}

static le_status fit(server *self, le_error *error)
{
    const le_graph *const view = &self->network.view->graph;
    drop_model(self);
    LE_TRY(le_service_fit(&self->service, view, 1, &self->model, error));
    self->scratch = le_model_scratch(&self->model, &self->pool);
    self->explaining = self->service.explains ? le_model_scratch(&self->model, &self->pool) : NULL;
    self->excluded = le_new(&self->pool, le_node, view->node_count);
    self->sink = le_sink_new(&self->pool, view->node_count, 0);
    if (!self->sink) return le_out_of_memory(error);
    le_sink_listen(self->sink, self->model.slack, write_answer, self);
    return LE_OK;
}

static le_status answer(const le_service *service, void *context, FILE *file, le_error *error)
{
    server *const self = context;
    const le_graph *const graph = &self->network.all.graph;
    if (!self->sink) LE_TRY(fit(self, error));
    self->file = file;
    le_query query = le_query_for(graph, self->user);
    query.top = MIN(service->top, graph->node_count);
    query.named = query.loose_targets = true;
    /* The spare nodes are no candidates. */
    query.known = memcpy(self->excluded, query.known, query.known_count * sizeof(le_node));
    for (le_node spare = self->network.names.count; spare < graph->node_count; spare++)
        self->excluded[query.known_count++] = spare;
    return le_model_family(&self->model)
        ->score(&self->model, self->scratch, &query, 1, self->sink, error);
}

static le_status find_node(const server *self, const char *name, le_node *node, le_error *error)
{
    *node = le_network_find(&self->network, name);
    return *node == LE_NO_NODE ? le_fail(error, "there is no node '%.200s'", name) : LE_OK;
}

static void change_link(server *self, le_node u, le_node v, const double *value)
{
    const le_family *const family = self->service.spec->predictor->family;
    if (!family->link_changed) drop_model(self);
    le_network_set(&self->network, u, v, value);
    if (self->sink && family->link_changed) family->link_changed(&self->model, u, v);
}

static le_status read_value(le_values kind, const char *text, double *value, le_error *error)
{
    *value = 1;
    if (kind == LE_VALUES_IGNORE) return LE_OK;
    if (!text || !le_parse_number(text, value) || *value == 0 ||
        (*value < 0 && kind != LE_VALUES_SIGN))
        return le_fail(error, "this graph's links have values: write \"+ u v value\" with a %s one",
                       kind == LE_VALUES_SIGN ? "non-zero" : "positive");
    if (kind == LE_VALUES_SIGN) *value = *value > 0 ? 1 : -1;
    return LE_OK;
}

/* Sets *is_fatal if the network is lost. */
static le_status add_link(server *self, char *const *words, bool *is_fatal, le_error *error)
{
    le_network *const network = &self->network;
    const le_values kind = network->all.graph.values;
    double value;
    LE_TRY(read_value(kind, words[3], &value, error));
    const size_t layouts = network->layouts;
    *is_fatal = le_network_admit(network, words[1], words[2], error) != LE_OK;
    if (*is_fatal) return LE_FAILED;
    if (network->layouts != layouts) drop_model(self);
    const le_node u = le_network_find(network, words[1]), v = le_network_find(network, words[2]);
    const le_adjacency *const out = &network->all.graph.out;
    const size_t arc = le_find_arc(out, u, v);
    /* A repeat merges as in a file; of two signs, this is the later. */
    if (arc != LE_NO_ARC && out->values && kind != LE_VALUES_SIGN)
        value = le_merge_values(kind, out->values[arc], value);
    if (u != v) change_link(self, u, v, &value);
    return LE_OK;
}

static le_status remove_link(server *self, char *const *words, le_error *error)
{
    le_node u, v;
    LE_TRY(find_node(self, words[1], &u, error));
    LE_TRY(find_node(self, words[2], &v, error));
    if (le_find_arc(&self->network.all.graph.out, u, v) == LE_NO_ARC)
        return le_fail(error, "there is no link from '%.200s' to '%.200s'", words[1], words[2]);
    change_link(self, u, v, NULL);
    return LE_OK;
}

static le_status follow_line(server *self, char *line, FILE *file, bool *is_fatal, le_error *error)
{
    enum { MOST_WORDS = 4 };
    const char *const separators = strchr(g_strstrip(line), '\t') ? "\t" : " ";
    char *words[MOST_WORDS + 1] = {0}, *rest = NULL;
    size_t count = 0;
    while (count <= MOST_WORDS && (words[count] = strtok_r(count ? NULL : line, separators, &rest)))
        count++;
    if (count == 0 || words[0][0] == '#') return LE_OK;
    if (strcmp(words[0], "+") == 0 && (count == 3 || count == 4))
        return add_link(self, words, is_fatal, error);
    if (strcmp(words[0], "-") == 0 && count == 3) return remove_link(self, words, error);

    le_status status = LE_FAILED;
    if (strcmp(words[0], "?") == 0 && count == 2)
        status = find_node(self, words[1], &self->user, error);
    else
        le_error_set(error,
                     "expected \"+ u v\", \"- u v\" or \"? u\"; use tabs if a name has spaces");
    if (status == LE_OK) status = le_service_run(&self->service, answer, self, file, error);
    /* Even a failed query is closed, since a client may be waiting for it. */
    if (words[0][0] == '?') fputc('\n', file);
    *is_fatal = fflush(file) != 0;
    if (*is_fatal) return le_fail(error, "cannot write the answer");
    return status;
}

le_status le_serve_stream(const le_service *service, FILE *input, FILE *file, FILE *messages,
                          le_error *error)
{
    g_auto(server) self = {.service = *service};
    LE_TRY(le_network_make(&self.network, service->graph, service->names, service->spec, error));
    self.service.names = &self.network.names;
    self.service.graph = &self.network.all.graph;
    if (!service->spec->predictor->is_isolated) LE_TRY(fit(&self, error));
    char *line = NULL;
    size_t room = 0, bad_lines = 0;
    bool is_fatal = false;
    for (size_t number = 1; !is_fatal && getline(&line, &room, input) >= 0; number++) {
        if (follow_line(&self, line, file, &is_fatal, error) == LE_OK || is_fatal) continue;
        fprintf(messages, "standard input:%zu: %s\n", number, error->message);
        bad_lines++;
    }
    free(line);
    if (is_fatal) return LE_FAILED;
    return bad_lines > 0 ? le_fail(error, "%zu of the lines could not be followed", bad_lines)
                         : LE_OK;
}
