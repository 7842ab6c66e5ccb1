/* 1 / the distance from u to v, in hops or, if links have them, in lengths. */
#include "core/lanes.h"
#include "core/predictor.h"
#include "core/predictors/nearest.h"
#include "core/predictors/shortest_path/distances.h"
#include "core/predictors/shortest_path/search.h"

/* Fewer searches to the end than this are cheaper one by one. */
enum { FEWEST_LANES = 12 };

static le_status fit(le_model *model, le_error *error)
{
    const le_graph *const graph = model->training.graph;
    const bool has_lengths = le_has_lengths(graph);
    model->slack = has_lengths ? (le_key)(LE_LENGTH_TOLERANCE * 0x1p53) : 0;
    model->block = has_lengths ? LE_DISTANCE_LANES : LE_LANES;
    const le_training *const training = &model->training;
    if (training->user_count < FEWEST_LANES || !(training->needs_pairs || training->needs_rows))
        return LE_OK;
    if (has_lengths && !le_reach_is_filled(graph)) return LE_OK;
    le_nearby *const nearby = model->state = le_new(&model->pool, le_nearby, 1);
    if (!nearby) return le_out_of_memory(error);
    LE_TRY(le_nearby_make(&model->pool, graph, nearby, error));
    model->place_of = nearby->place_of;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    (void)u, (void)v;
    model->place_of = NULL; /* the nearby graph is out of date */
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const le_graph *const graph = model->training.graph;
    if (le_has_lengths(graph)) return le_lengths_new(pool, graph, model->state);
    return le_hops_new(pool, graph, model->state);
}

static bool needs_far_nodes(const le_query *query)
{
    return query->whole_row || (query->target_count > 0 && !query->loose_targets);
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    size_t far_reaching = 0;
    for (size_t i = 0; model->place_of && i < count; i++)
        far_reaching += needs_far_nodes(&queries[i]);
    const bool together = far_reaching >= FEWEST_LANES;
    if (!le_has_lengths(model->training.graph))
        return le_hops_answer(scratch, queries, count, together, sink, error);
    le_lengths_answer(scratch, queries, count, together, sink);
    return LE_OK;
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .link_changed = link_changed};

const le_predictor le_predictor_shortest_path = {
    .name = "shortest-path",
    .help = "1 / the number of hops, or the length, of the shortest path.",
    .citation = "Liben-Nowell and Kleinberg, CIKM 2003",
    .family = &family,
    .version = 1,
    .uses_values = true,
};
