/* From a walk's solutions to answers. Where all digits would be found for a short top, a rough
 * solution comes first, and only the users whom it leaves in doubt are solved again. */
#include "core/predictors/walk/certain.h"
#include "core/predictors/walk/walk.h"

/* A longer top nearly always holds two scores that a rough solution cannot tell apart. */
enum { LONGEST_ROUGH_TOP = 32 };

typedef struct {
    le_solver *forward, *backward;
    le_key *keys, *spare_keys;
} solvers;

void *le_walk_new_scratch(const le_model *model, le_pool *pool)
{
    const le_walk *const state = model->state;
    solvers *const scratch = le_new(pool, solvers, 1);
    if (!scratch) return NULL;
    scratch->forward = le_solver_new(pool, &state->forward);
    if (state->totals) scratch->backward = le_solver_new(pool, &state->backward);
    scratch->keys = le_new(pool, le_key, model->training.graph->node_count);
    scratch->spare_keys = le_new(pool, le_key, model->training.graph->node_count);
    return scratch;
}

/* One user's solution. */
typedef struct {
    const le_model *model;
    const solvers *solved;
    size_t lane;
    le_node user;
    double factor;
} solution;

static double factor_of(const le_walk *state, const le_solver *solver, size_t lane)
{
    if (state->kind == LE_KATZ) return 1;
    return state->kind == LE_SALSA ? 1 - state->damping
                                   : (double)(1 / le_solver_total(solver, lane));
}

/* Whether every candidate's score is the factor times its own unknown. */
static bool is_plain(const le_walk *state, const le_query *query)
{
    return !state->totals && !(state->kind == LE_KATZ && query->rank_self);
}

static le_key key_of(const solution *of, le_node node)
{
    const le_walk *const state = of->model->state;
    const le_graph *const graph = of->model->training.graph;
    const le_solver *const forward = of->solved->forward;
    long double score = le_solver_value(forward, of->lane, node);
    if (state->kind == LE_KATZ && node == of->user) {
        /* The walk of no links does not count. */
        score = 0;
        for (size_t arc = graph->in.begin[node]; arc < graph->in.end[node]; arc++)
            score += state->damping * le_strength(graph, &graph->in, arc) *
                     le_solver_value(forward, of->lane, graph->in.nodes[arc]);
    }
    score *= of->factor;
    if (state->totals)
        score += le_solver_value(of->solved->backward, of->lane, node) / state->totals[node];
    return le_wide_key(score);
}

static const le_key *keys_of(const solution *of, const le_shortlist *shortlist)
{
    for (size_t i = 0; i < shortlist->count; i++)
        of->solved->keys[i] = key_of(of, shortlist->unknowns[i]);
    return of->solved->keys;
}

static bool is_certain(const solution *of, const le_query *query, const le_shortlist *shortlist)
{
    return shortlist && shortlist->count != SIZE_MAX &&
           le_top_is_certain(of->model->training.graph, query, shortlist, keys_of(of, shortlist),
                             of->solved->spare_keys);
}

static void answer(const solution *of, const le_query *query, const le_shortlist *shortlist,
                   le_sink *sink)
{
    const le_node count = of->model->training.graph->node_count;
    const bool plain = is_plain(of->model->state, query);
    const bool is_listed = shortlist && shortlist->count != SIZE_MAX && plain && !query->whole_row;
    if (le_query_ranks(query) && !is_listed) {
        le_key *const row = le_sink_row_buffer(sink);
        if (plain) le_solver_keys(of->solved->forward, of->lane, of->factor, count, row);
        for (le_node node = 0; !plain && node < count; node++)
            row[node] = key_of(of, node);
        row[query->user] = key_of(of, query->user);
        le_sink_dense_row(sink, query, 0);
        return;
    }
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++)
        target_keys[i] = key_of(of, query->targets[i]);
    if (query->top > 0)
        le_sink_offer(sink, shortlist->unknowns, keys_of(of, shortlist), shortlist->count);
    le_sink_end(sink);
}

typedef struct {
    const le_query *queries[LE_LARGEST_WALK_BLOCK];
    size_t count;
} query_list;

/* Answers the first *count queries, and lowers *count if that is more than fit. With `doubtful`,
 * those whose top is not yet certain are put there instead. */
static le_status score_lanes(const le_model *model, const solvers *scratch,
                             const le_query *const *queries, size_t *count, query_list *doubtful,
                             le_sink *sink, le_error *error)
{
    const le_walk *const state = model->state;
    const le_node node_count = model->training.graph->node_count;
    uint32_t sources[LE_SOLVER_LANES];
    size_t best = 0;
    bool only_tops = le_walk_needs_only_tops(model);
    const size_t asked = *count;
    for (size_t lane = 0; lane < asked; lane++) {
        const le_query *const query = queries[lane];
        sources[lane] = query->user + (state->kind == LE_SALSA ? node_count : 0);
        const bool lists = query->top > 0 && !query->whole_row && is_plain(state, query);
        if (lists) best = MAX(best, (size_t)query->top + query->known_count + 1);
        only_tops &= lists && query->loose_targets;
    }
    LE_TRY(le_solver_solve(scratch->forward, sources, count, only_tops ? best : 0, error));
    if (scratch->backward) LE_TRY(le_solver_solve(scratch->backward, sources, count, 0, error));
    if (state->kind == LE_SIGNED_RWR) le_solver_subtract(scratch->forward, node_count);
    const le_shortlist *const shortlists =
        best > 0 ? le_solver_shortlists(scratch->forward, best, node_count) : NULL;
    for (size_t lane = 0; lane < asked && lane < *count; lane++) {
        const solution of = {model, scratch, lane, queries[lane]->user,
                             factor_of(state, scratch->forward, lane)};
        /* A short list of positive scores would pass the negative ones off as zeros. */
        const bool suffices =
            shortlists && (state->kind != LE_SIGNED_RWR || shortlists[lane].count >= best);
        const le_shortlist *const shortlist = suffices ? &shortlists[lane] : NULL;
        if (doubtful && !is_certain(&of, queries[lane], shortlist))
            doubtful->queries[doubtful->count++] = queries[lane];
        else
            answer(&of, queries[lane], shortlist, sink);
    }
    return LE_OK;
}

static le_status score_list(const le_model *model, const solvers *scratch, const query_list *list,
                            query_list *doubtful, le_sink *sink, le_error *error)
{
    le_solver_reset(scratch->forward, doubtful);
    if (scratch->backward) le_solver_reset(scratch->backward, false);
    for (size_t done = 0, lanes; done < list->count; done += lanes) {
        lanes = MIN(list->count - done, LE_SOLVER_LANES);
        LE_TRY(score_lanes(model, scratch, list->queries + done, &lanes, doubtful, sink, error));
    }
    return LE_OK;
}

le_status le_walk_score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                        le_sink *sink, le_error *error)
{
    const le_walk *const state = model->state;
    query_list rough = {0}, rest = {0};
    for (const le_query *query = queries; query < queries + count; query++) {
        const bool tries_rough = state->forward.rough_tolerance > 0 && is_plain(state, query) &&
                                 query->loose_targets && query->top <= LONGEST_ROUGH_TOP;
        query_list *const list = tries_rough ? &rough : &rest;
        list->queries[list->count++] = query;
    }
    LE_TRY(score_list(model, scratch, &rough, &rest, sink, error));
    return score_list(model, scratch, &rest, NULL, sink, error);
}
