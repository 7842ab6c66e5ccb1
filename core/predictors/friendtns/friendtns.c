/* FriendTNS (Symeonidis and Tiakas, 2014): the largest product of link similarities over the
 * shortest paths from u to v. A node that scores below p keeps its score but is not expanded. */
#include "core/predictors/friendtns/search.h"
#include "core/predictors/reach.h"

/* From this many users on, reordering the graph pays for itself. */
enum { MANY_USERS = 100 };

/* Lanes take 256 bytes for each node. Pruned searches overlap enough only in a small graph. */
enum { MOST_NODES_TOGETHER = 1 << 19, MOST_PRUNED_NODES_TOGETHER = 1 << 14 };

typedef struct {
    le_tns tns;
    le_adjacency by_degree; /* for the pruned search, if that applies */
    le_nearby nearby;       /* for searches together, if those pay */
} fitted;

typedef struct {
    le_tns_general *general;
    le_tns_levels *levels; /* NULL where only the general search will do */
    le_tns_pruned *pruned;
    le_tns_together *together;
} searches;

static le_tns_kind kind_of(const le_spec *spec)
{
    if (spec->predictor->is_signed)
        return le_spec_is(spec, "theory", "status") ? LE_TNS_STATUS : LE_TNS_BALANCE;
    if (le_spec_is(spec, "similarity", "sum")) return LE_TNS_SUM;
    return le_spec_is(spec, "similarity", "product") ? LE_TNS_PRODUCT : LE_TNS_INVERSE_SUM;
}

/* Whether there are neither signs nor lengths, so that a search can go level by level. */
static bool has_levels(const le_model *model)
{
    return !model->variants[0]->predictor->is_signed && !le_has_lengths(model->training.graph);
}

static bool pays_together(const le_model *model, const le_tns *tns, double p)
{
    const le_training *const training = &model->training;
    const le_graph *const graph = training->graph;
    if (!has_levels(model) || !le_reach_is_filled(graph) || training->user_count < MANY_USERS)
        return false;
    if (le_tns_falls(tns) && !training->needs_pairs && !training->needs_rows) return false;
    if (!le_tns_falls(tns) || p == 0) return graph->node_count <= MOST_NODES_TOGETHER;
    return p < 1e-4 && graph->node_count <= MOST_PRUNED_NODES_TOGETHER;
}

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    const le_tns_kind kind = kind_of(model->variants[0]);
    const double p = le_spec_number(model->variants[0], "p");
    if (kind == LE_TNS_STATUS && !graph->directed)
        return le_fail(error, "theory=status needs a directed graph, since every status is 0 "
                              "otherwise; use --directed, or theory=balance");
    fitted *const state = model->state = le_new(&model->pool, fitted, 1);
    if (!state) return le_out_of_memory(error);
    LE_TRY(le_tns_make(&model->pool, graph, kind, p, &state->tns, error));
    if (pays_together(model, &state->tns, p)) {
        LE_TRY(le_nearby_make(&model->pool, graph, &state->nearby, error));
        model->place_of = state->nearby.place_of;
        model->block = LE_TNS_LANES;
        return LE_OK;
    }
    if (kind != LE_TNS_INVERSE_SUM || p == 0 || le_has_lengths(graph) ||
        !model->training.needs_pairs || model->training.user_count < MANY_USERS)
        return LE_OK;
    return le_tns_order_links(&model->pool, graph, &state->by_degree, error);
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    const fitted *const state = model->state;
    model->place_of = NULL; /* the nearby graph is out of date */
    le_tns_update(&state->tns, u);
    le_tns_update(&state->tns, v);
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const fitted *const state = model->state;
    searches *const scratch = le_new(pool, searches, 1);
    if (!scratch) return NULL;
    scratch->general = le_tns_general_new(pool, &state->tns);
    if (has_levels(model)) scratch->levels = le_tns_levels_new(pool, &state->tns);
    if (state->by_degree.nodes)
        scratch->pruned = le_tns_pruned_new(pool, &state->tns, &state->by_degree);
    if (state->nearby.place_of)
        scratch->together = le_tns_together_new(pool, &state->tns, &state->nearby);
    return scratch;
}

static le_status score(const le_model *model, void *memory, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    (void)error;
    const searches *const scratch = memory;
    if (model->place_of && count > LE_TNS_LANES / 4) {
        le_tns_together_answer(scratch->together, queries, count, sink);
        return LE_OK;
    }
    for (const le_query *query = queries; query < queries + count; query++) {
        if (!scratch->levels) {
            le_tns_general_answer(scratch->general, query, sink);
            continue;
        }
        le_key *const target_keys = le_sink_begin(sink, query, 0);
        if (!scratch->pruned || query->whole_row || query->loose_targets)
            le_tns_levels_search(scratch->levels, query, target_keys, sink);
        else if (!le_tns_pruned_search(scratch->pruned, query, target_keys, sink))
            le_tns_levels_search(scratch->levels, query, NULL, sink);
        le_sink_end(sink);
    }
    return LE_OK;
}

static le_number_text format(const le_model *model, le_key key)
{
    return le_tns_format(&((const fitted *)model->state)->tns, key);
}

static void explain(const le_model *model, void *scratch, le_node user, le_node node, GString *text)
{
    le_tns_explain(((const searches *)scratch)->general, model->training.names, user, node, text);
}

static const le_family family = {.fit = fit,
                                 .new_scratch = new_scratch,
                                 .score = score,
                                 .format = format,
                                 .explain = explain,
                                 .link_changed = link_changed};

#define CITATION "Symeonidis and Tiakas, World Wide Web 17, 2014"
#define PRUNING                                                                                    \
    {                                                                                              \
        "p", LE_NUMBER, "1e-6", "[0,1]", "a node that scores below this is not expanded"           \
    }

static const le_parameter parameters[] = {
    PRUNING,
    {"similarity", LE_CHOICE, "inverse-sum", "inverse-sum|sum|product",
     "of a link: 1 / (deg x + deg y - 1), deg x + deg y, or deg x * deg y"},
    {0},
};

const le_predictor le_predictor_friendtns = {
    .name = "friendtns",
    .help = "The largest product of link similarities over the shortest paths.",
    .citation = CITATION,
    .parameters = parameters,
    .family = &family,
    .version = 1,
    .uses_values = true,
};

static const le_parameter signed_parameters[] = {
    PRUNING,
    {"theory", LE_CHOICE, "status", "status|balance", "how signs enter a link's similarity"},
    {0},
};

const le_predictor le_predictor_friendtns_signed = {
    .name = "friendtns-signed",
    .help = "FriendTNS over the links of both signs.",
    .citation = CITATION,
    .parameters = signed_parameters,
    .family = &family,
    .version = 1,
    .is_signed = true,
    .uses_values = true,
};
