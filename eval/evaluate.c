/* One pass serves every metric, but for auc-exact and aupr, which need the hits' keys before they
 * can count non-links against them. */
#include "eval/evaluate.h"

#include "eval/pass.h"
#include "eval/tally.h"

#include <omp.h>

typedef struct {
    le_pool pool;
    const le_evaluation *job;
    const le_plan *plan;
    le_ranking_layout layout;
    le_ranker **rankers; /* per thread */
    le_tally *tallies;   /* per spec */
    bool counts_non_links, pools_pairs;

    bool hits_only;                     /* in the current pass */
    le_pair_kind kinds[LE_PAIRS_COUNT]; /* of the pairs that it asks for */
    size_t kind_count;
    uint32_t *places; /* of the current pass's items */
    size_t item_count;
    double share_per_item, busy_seconds;
} evaluator;

static void evaluator_clear(evaluator *self)
{
    for (size_t i = 0; self->tallies && i < self->job->spec_count; i++)
        le_tally_clear(&self->tallies[i]);
    le_pool_clear(&self->pool);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(evaluator, evaluator_clear)

static size_t list_targets(void *context, size_t item, le_node *targets)
{
    const evaluator *const self = context;
    const size_t place = self->places[item];
    size_t total = 0;
    for (size_t i = 0; i < self->kind_count; i++) {
        const le_pair_list *const pairs = &self->plan->pairs[self->kinds[i]];
        const size_t count = pairs->begin[place + 1] - pairs->begin[place];
        if (targets && count > 0)
            memcpy(targets + total, pairs->nodes + pairs->begin[place], count * sizeof *targets);
        total += count;
    }
    return total;
}

static le_query ask(void *context, size_t item)
{
    const evaluator *const self = context;
    const le_plan *const plan = self->plan;
    const le_protocol *const protocol = plan->protocol;
    const size_t place = self->places[item];
    le_query query = le_query_for(&plan->split->train, plan->users[place]);
    query.rank_self = protocol->rank_self;
    if (self->hits_only) return query;

    const bool is_evaluated = le_plan_pair_count(plan, LE_PAIRS_HITS, place) > 0;
    query.whole_row = self->counts_non_links || (is_evaluated && self->layout.needs_whole_row);
    if (!is_evaluated || !self->layout.needs_top) return query;
    for (size_t c = 0; c < protocol->cutoff_count; c++)
        query.top = MAX(query.top, le_cutoff_size(protocol->cutoffs[c], query.known_count));
    query.top = MIN(query.top, plan->split->train.node_count);
    query.loose_targets = !query.whole_row && !self->pools_pairs;
    query.named = protocol->metrics[LE_COVERAGE];
    return query;
}

static void keep_keys(const evaluator *self, le_tally *tally, size_t place, const le_key *keys)
{
    for (size_t i = 0; i < self->kind_count; i++) {
        const le_pair_kind kind = self->kinds[i];
        const size_t count = le_plan_pair_count(self->plan, kind, place);
        const bool is_known = kind == LE_PAIRS_HITS && self->counts_non_links && !self->hits_only;
        if (tally->keys[kind] && !is_known)
            memcpy(tally->keys[kind] + self->plan->pairs[kind].begin[place], keys,
                   count * sizeof *keys);
        keys += count;
    }
}

static void receive(void *context, size_t thread, size_t item, const le_answer *answer)
{
    const evaluator *const self = context;
    const size_t place = self->places[item];
    le_tally *const tally = &self->tallies[answer->variant];
    if (self->pools_pairs) keep_keys(self, tally, place, answer->target_keys);
    if (self->hits_only) return;

    const size_t hits = le_plan_pair_count(self->plan, LE_PAIRS_HITS, place);
    if (hits > 0 && self->layout.width > 0)
        le_tally_add_user(tally, thread, place, le_rank_user(self->rankers[thread], answer, place));
    if (answer->query->named) le_coverage_add(&tally->coverage, answer);
    const size_t links = hits + le_plan_pair_count(self->plan, LE_PAIRS_NEITHER, place);
    if (tally->fold_ladder.rungs)
        tally->halves[thread * LE_HALVES_STRIDE] +=
            le_ladder_add(&tally->fold_ladder, answer, links);
    if (tally->run_ladder.rungs) le_ladder_add(&tally->run_ladder, answer, links);
}

static bool progressed(void *context, size_t count)
{
    const evaluator *const self = context;
    return !self->job->progressed ||
           self->job->progressed(self->job->context, (double)count * self->share_per_item);
}

static le_status run_pass(evaluator *self, const le_model *model, uint32_t fold, bool hits_only,
                          le_error *error)
{
    const le_plan *const plan = self->plan;
    const size_t begin = plan->fold_begin[fold], end = plan->fold_begin[fold + 1];
    self->hits_only = hits_only;
    self->kinds[0] = LE_PAIRS_HITS;
    self->kind_count = 1;
    for (le_pair_kind kind = LE_PAIRS_HITS + 1; !hits_only && kind < LE_PAIRS_COUNT; kind++)
        if (plan->pairs[kind].begin) self->kinds[self->kind_count++] = kind;
    size_t count = 0;
    for (size_t place = begin; place < end; place++) {
        self->places[count] = (uint32_t)place;
        count += (self->counts_non_links && !hits_only) || list_targets(self, count, NULL) > 0;
    }
    self->item_count += count;
    self->share_per_item = (double)(end - begin) / (double)plan->user_count /
                           (double)MAX(count, 1) / (self->counts_non_links ? 2 : 1);
    const le_pass pass = {self, count, ask, receive, list_targets, progressed, self->job->team};
    LE_TRY(le_pass_run(&pass, model, &self->busy_seconds, error));

    const size_t first_hit = le_plan_first_hit(plan, fold);
    for (size_t i = 0; hits_only && pass.team && i < self->job->spec_count; i++)
        pass.team->sum(pass.team, (uint64_t *)self->tallies[i].keys[LE_PAIRS_HITS] + first_hit,
                       le_plan_first_hit(plan, fold + 1) - first_hit);
    return LE_OK;
}

static le_status make_ladders(evaluator *self, uint32_t fold, bool of_run, le_error *error)
{
    const le_plan *const plan = self->plan;
    const uint32_t fold_count = plan->split->fold_count;
    const size_t first = le_plan_first_hit(plan, fold);
    const size_t end = le_plan_first_hit(plan, of_run ? fold_count : fold + 1);
    const bool counts_slots = plan->protocol->metrics[LE_AUPR] && (of_run || fold_count == 1);
    le_status status = LE_OK;
    for (size_t i = 0; status == LE_OK && i < self->job->spec_count; i++) {
        le_tally *const tally = &self->tallies[i];
        le_ladder *const ladder = of_run ? &tally->run_ladder : &tally->fold_ladder;
        le_ladder_clear(ladder);
        status = le_ladder_make(ladder, tally->keys[LE_PAIRS_HITS] + first, end - first,
                                tally->slack, counts_slots, error);
    }
    return le_team_agree(self->job->team, status, error);
}

/* The model borrows *view, which lives in the pool. */
static le_status fit(const le_evaluation *job, uint32_t fold, le_pool *pool, le_graph *view,
                     le_model *model, le_error *error)
{
    le_split_enter(job->plan->split, fold);
    LE_TRY(le_model_view(pool, &job->plan->split->train, job->specs[0], view, error));
    le_training training = job->training;
    training.graph = view;
    training.user_count = job->plan->fold_begin[fold + 1] - job->plan->fold_begin[fold];
    training.needs_pairs = le_plan_pools_pairs(job->plan);
    training.needs_rows |= le_plan_ranks_all_hits(job->plan) || le_plan_counts_non_links(job->plan);
    training.run_user_count = job->plan->evaluated_count;
    return le_model_fit(model, &training, job->specs, job->spec_count, error);
}

static le_status evaluate_fold(evaluator *self, uint32_t fold, bool finds_hits, bool measures,
                               le_error *error)
{
    if (self->plan->fold_begin[fold] == self->plan->fold_begin[fold + 1]) return LE_OK;
    g_auto(le_pool) pool = {0};
    le_graph view;
    g_auto(le_model) model = {0};
    LE_TRY(
        le_team_agree(self->job->team, fit(self->job, fold, &pool, &view, &model, error), error));
    for (size_t i = 0; i < self->job->spec_count; i++) {
        self->tallies[i].slack = MAX(self->tallies[i].slack, model.slack);
        le_fields_merge(&self->tallies[i].notes, &model.notes);
    }
    if (finds_hits) LE_TRY(run_pass(self, &model, fold, true, error));
    if (!measures) return LE_OK;
    if (self->counts_non_links) LE_TRY(make_ladders(self, fold, false, error));
    return run_pass(self, &model, fold, false, error);
}

static le_status prepare(evaluator *self, le_error *error)
{
    const size_t threads = le_pass_threads();
    LE_TRY(le_ranking_layout_make(&self->pool, self->plan, &self->layout, error));
    self->places = le_new(&self->pool, uint32_t, self->plan->user_count);
    self->tallies = le_new(&self->pool, le_tally, self->job->spec_count);
    self->rankers = le_new(&self->pool, le_ranker *, threads);
    for (size_t thread = 0; !self->pool.failed && thread < threads; thread++)
        self->rankers[thread] = le_ranker_new(&self->pool, &self->layout);
    if (self->pool.failed) return le_out_of_memory(error);
    for (size_t i = 0; i < self->job->spec_count; i++)
        LE_TRY(le_tally_make(&self->tallies[i], &self->layout, threads, error));
    return LE_OK;
}

le_status le_evaluate(const le_evaluation *evaluation, le_piece *pieces, le_error *error)
{
    const double start = omp_get_wtime();
    const le_plan *const plan = evaluation->plan;
    const bool *const asked = plan->protocol->metrics;
    const uint32_t fold_count = plan->split->fold_count;
    le_team *const team = evaluation->team;
    g_auto(evaluator) self = {.job = evaluation,
                              .plan = plan,
                              .counts_non_links = le_plan_counts_non_links(plan),
                              .pools_pairs = le_plan_pools_pairs(plan)};
    LE_TRY(le_team_agree(team, prepare(&self, error), error));

    /* aupr ranks across folds, so it needs the hits of them all first. */
    const bool hits_first = asked[LE_AUPR] && fold_count > 1;
    for (uint32_t fold = 0; hits_first && fold < fold_count; fold++)
        LE_TRY(evaluate_fold(&self, fold, true, false, error));
    if (hits_first) LE_TRY(make_ladders(&self, 0, true, error));
    for (uint32_t fold = 0; fold < fold_count; fold++)
        LE_TRY(evaluate_fold(&self, fold, self.counts_non_links && !hits_first, true, error));

    uint64_t busy_nanoseconds = (uint64_t)(self.busy_seconds * 1e9);
    if (team) team->sum(team, &busy_nanoseconds, 1);
    for (size_t i = 0; i < evaluation->spec_count; i++) {
        le_tally_merge(&self.tallies[i], team, self.counts_non_links);
        LE_TRY(le_team_agree(team, le_tally_finish(&self.tallies[i], &pieces[i], error), error));
    }
    const double share = 1 / (double)evaluation->spec_count, seconds = omp_get_wtime() - start;
    for (size_t i = 0; i < evaluation->spec_count; i++) {
        pieces[i].seconds = seconds * share;
        pieces[i].seconds_per_user =
            (double)busy_nanoseconds * 1e-9 * share / (double)MAX(self.item_count, 1);
    }
    return LE_OK;
}

typedef struct {
    const le_plan *plan;
    size_t count;
} row_timer;

/* The plan lists users by their number of links, so even steps through it give a fair sample. */
static le_query ask_for_row(void *context, size_t item)
{
    const row_timer *const timer = context;
    const le_plan *const plan = timer->plan;
    const size_t place = (2 * item + 1) * plan->fold_begin[1] / (2 * timer->count);
    le_query query = le_query_for(&plan->split->train, plan->users[place]);
    query.whole_row = true;
    return query;
}

static void discard(void *context, size_t thread, size_t item, const le_answer *answer)
{
    (void)context, (void)thread, (void)item, (void)answer;
}

le_status le_time_rows(const le_evaluation *evaluation, const le_spec *spec, size_t count,
                       double *seconds, le_error *error)
{
    le_evaluation alone = *evaluation;
    alone.specs = &spec;
    alone.spec_count = 1;
    alone.training.needs_rows = true;
    row_timer timer = {alone.plan, MIN(count, alone.plan->fold_begin[1])};
    if (timer.count == 0) return LE_OK;
    g_auto(le_pool) pool = {0};
    le_graph view;
    g_auto(le_model) model = {0};
    LE_TRY(fit(&alone, 0, &pool, &view, &model, error));
    const le_pass pass = {&timer, timer.count, .ask = ask_for_row, .receive = discard};
    double busy_seconds = 0;
    LE_TRY(le_pass_run(&pass, &model, &busy_seconds, error));
    *seconds = busy_seconds / (double)timer.count;
    return LE_OK;
}
