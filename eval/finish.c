/* From a tally's sums to a piece's numbers. */
#include "eval/pooled.h"
#include "eval/tally.h"

static const le_measure measure_of[LE_METRIC_COUNT] = {
    [LE_PRECISION] = LE_MEASURE_PRECISION,
    [LE_RECALL] = LE_MEASURE_RECALL,
    [LE_HIT_RATE] = LE_MEASURE_HIT_RATE,
    [LE_NDCG] = LE_MEASURE_NDCG,
    [LE_MAP] = LE_MEASURE_MAP,
    [LE_MRR] = LE_MEASURE_MRR,
};

static size_t position_of(const le_tally *tally, le_measure measure, uint32_t cutoff)
{
    return tally->layout->offset[measure] + (cutoff == LE_NO_CUTOFF ? 0 : cutoff);
}

/* The mean of each of the layout's values over a group. Returns false if it has no user. */
static bool average(const le_tally *tally, le_degree_range range, bool by_degree, double *means)
{
    const le_plan *const plan = tally->layout->plan;
    const size_t width = tally->layout->width;
    g_autofree le_fixed *sums = g_new0(le_fixed, width + 1);
    uint64_t count = 0;
    for (size_t c = 0; c < plan->class_count; c++) {
        const le_degree_class class = plan->classes[c];
        if (class.degree < range.low || class.degree > range.high) continue;
        const le_fixed *const row = tally->sums + c * width;
        for (size_t i = 0; i < width; i++)
            sums[i] += by_degree ? row[i] / class.users : row[i];
        count += by_degree ? 1 : class.users;
    }
    for (size_t i = 0; i < width && count > 0; i++)
        means[i] = (double)le_fixed_mean(sums[i], count);
    return count > 0;
}

static double quotient(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : 0;
}

static double value_from_means(const le_tally *tally, const double *means, le_metric_id id,
                               uint32_t cutoff)
{
    if (le_metrics[id].scope == LE_PER_USER)
        return means[position_of(tally, measure_of[id], cutoff)];
    const le_split *const split = tally->layout->plan->split;
    const double p = means[position_of(tally, LE_MEASURE_PRECISION, cutoff)];
    const double r = means[position_of(tally, LE_MEASURE_RECALL, cutoff)];
    const double n = split->whole.node_count;
    switch (id) {
    case LE_LIFT:
        return quotient(p, means[position_of(tally, LE_MEASURE_CHANCE, cutoff)]);
    case LE_LIFT_PAIRS:
        return p * (n * (n - 1) / 2) / (double)split->hidden_links;
    default:
        return le_blend(id, p, r);
    }
}

static void add_value(le_piece *piece, size_t group, le_metric_id id, uint32_t cutoff, double value)
{
    piece->values[piece->value_count++] = (le_value){(uint32_t)group, id, cutoff, value};
}

static uint32_t cutoff_count(const le_protocol *protocol, le_metric_id id)
{
    return le_metrics[id].has_cutoff ? (uint32_t)protocol->cutoff_count : 1;
}

static uint32_t cutoff_at(le_metric_id id, uint32_t index)
{
    return le_metrics[id].has_cutoff ? index : LE_NO_CUTOFF;
}

static void add_group(const le_tally *tally, size_t group, double *means, le_piece *piece)
{
    const le_protocol *const protocol = tally->layout->plan->protocol;
    if (!average(tally, protocol->groups[group], protocol->by_degree, means)) return;
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++) {
        if (!protocol->metrics[id] || le_metrics[id].scope == LE_PER_RUN) continue;
        for (uint32_t c = 0; c < cutoff_count(protocol, id); c++)
            add_value(piece, group, id, cutoff_at(id, c),
                      value_from_means(tally, means, id, cutoff_at(id, c)));
    }
}

static void add_sampled_auc(const le_tally *tally, le_metric_id id, le_pair_kind kind,
                            le_piece *piece)
{
    const le_sample *const sample = &tally->layout->plan->samples[kind];
    if (sample->count == 0) return;
    add_value(piece, 0, id, LE_NO_CUTOFF,
              le_sampled_auc(sample, tally->keys[LE_PAIRS_HITS], tally->keys[kind], tally->slack));
}

static void add_pair_metrics(const le_tally *tally, le_piece *piece)
{
    const le_plan *const plan = tally->layout->plan;
    double mrr = 0;
    g_autofree double *hits = g_new0(double, plan->protocol->cutoff_count + 1);
    if (!le_rank_pairs(plan, tally->keys[LE_PAIRS_HITS], tally->keys[LE_PAIRS_NEGATIVES],
                       tally->slack, &mrr, hits))
        return;
    if (plan->protocol->metrics[LE_PAIR_MRR]) add_value(piece, 0, LE_PAIR_MRR, LE_NO_CUTOFF, mrr);
    for (uint32_t c = 0; plan->protocol->metrics[LE_PAIR_HITS] && c < plan->protocol->cutoff_count;
         c++)
        add_value(piece, 0, LE_PAIR_HITS, c, hits[c]);
}

static void add_run_metrics(const le_tally *tally, le_piece *piece)
{
    const le_plan *const plan = tally->layout->plan;
    const bool *const asked = plan->protocol->metrics;
    if (plan->evaluated_count == 0) return;
    le_fixed comparisons = 0;
    uint64_t non_links = 0;
    for (uint32_t fold = 0; fold < plan->split->fold_count; fold++) {
        const uint64_t count = le_plan_fold_non_links(plan, fold);
        comparisons +=
            (le_fixed)count * (le_plan_first_hit(plan, fold + 1) - le_plan_first_hit(plan, fold));
        non_links += count;
    }
    add_sampled_auc(tally, LE_AUC, LE_PAIRS_UNIFORM, piece);
    if (asked[LE_AUC_EXACT] && comparisons > 0)
        add_value(piece, 0, LE_AUC_EXACT, LE_NO_CUTOFF,
                  (double)((long double)tally->halves[0] / (long double)(2 * comparisons)));
    add_sampled_auc(tally, LE_AUC_DEGREE, LE_PAIRS_BY_DEGREE, piece);
    if (asked[LE_AUPR] && non_links > 0)
        add_value(piece, 0, LE_AUPR, LE_NO_CUTOFF,
                  le_ladder_average_precision(le_tally_counting_ladder(tally)));
    for (uint32_t c = 0; asked[LE_COVERAGE] && c < plan->protocol->cutoff_count; c++)
        add_value(piece, 0, LE_COVERAGE, c, le_coverage_value(&tally->coverage, c));
    if (tally->keys[LE_PAIRS_NEGATIVES]) add_pair_metrics(tally, piece);
}

static void add_audit(const le_tally *tally, double *means, le_piece *piece)
{
    static const struct {
        le_audit_id id;
        le_measure value, only_with;
    } rows[] = {
        {LE_AUDIT_TIED_SHARE, LE_MEASURE_TIED_SHARE, LE_MEASURE_TIED_SHARE},
        {LE_AUDIT_PRECISION_WITH_REVERSE, LE_MEASURE_PRECISION, LE_MEASURE_WITHOUT_REVERSE},
        {LE_AUDIT_PRECISION_WITHOUT_REVERSE, LE_MEASURE_WITHOUT_REVERSE,
         LE_MEASURE_WITHOUT_REVERSE},
    };
    const le_plan *const plan = tally->layout->plan;
    memcpy(piece->audit, plan->audit, plan->audit_count * sizeof *plan->audit);
    piece->audit_count = plan->audit_count;
    if (!average(tally, plan->protocol->groups[0], plan->protocol->by_degree, means)) return;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        for (uint32_t c = 0;
             tally->layout->has[rows[i].only_with] && c < plan->protocol->cutoff_count; c++)
            piece->audit[piece->audit_count++] =
                (le_audit_value){rows[i].id, c, means[position_of(tally, rows[i].value, c)]};
}

static void list_columns(const le_protocol *protocol, le_piece *piece)
{
    bool derives = false;
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++)
        derives |= protocol->metrics[id] && le_metrics[id].scope == LE_DERIVED;
    for (le_metric_id id = 0; id < LE_METRIC_COUNT; id++) {
        const bool is_base = derives && (id == LE_PRECISION || id == LE_RECALL);
        if (le_metrics[id].scope != LE_PER_USER || !(protocol->metrics[id] || is_base)) continue;
        for (uint32_t c = 0; c < cutoff_count(protocol, id); c++)
            piece->columns[piece->column_count++] = (le_column){id, cutoff_at(id, c)};
    }
}

static le_status add_breakdowns(const le_tally *tally, le_piece *piece, le_error *error)
{
    const le_plan *const plan = tally->layout->plan;
    const size_t columns = piece->column_count, width = tally->layout->width;
    if (columns == 0) return LE_OK;
    const size_t users = tally->user_values ? plan->evaluated_count : 0;
    piece->degrees = le_new(&piece->pool, le_degree_class, plan->class_count);
    piece->degree_means = le_new(&piece->pool, double, plan->class_count *columns);
    piece->user_degrees = le_new(&piece->pool, uint32_t, users);
    piece->user_values = le_new(&piece->pool, double, users *columns);
    if (piece->pool.failed) return le_out_of_memory(error);
    g_autofree size_t *positions = g_new(size_t, columns);
    for (size_t i = 0; i < columns; i++)
        positions[i] =
            position_of(tally, measure_of[piece->columns[i].metric], piece->columns[i].cutoff);

    piece->degree_count = plan->class_count;
    for (size_t c = 0; c < plan->class_count; c++) {
        piece->degrees[c] = plan->classes[c];
        for (size_t i = 0; i < columns; i++)
            piece->degree_means[c * columns + i] = (double)le_fixed_mean(
                tally->sums[c * width + positions[i]], plan->classes[c].users);
    }
    for (size_t place = 0; piece->user_count < users; place++) {
        if (le_plan_pair_count(plan, LE_PAIRS_HITS, place) == 0) continue;
        for (size_t i = 0; i < columns; i++)
            piece->user_values[piece->user_count * columns + i] =
                tally->user_values[place * width + positions[i]];
        piece->user_degrees[piece->user_count++] = le_plan_degree(plan, place);
    }
    return LE_OK;
}

le_status le_tally_finish(le_tally *tally, le_piece *piece, le_error *error)
{
    const le_plan *const plan = tally->layout->plan;
    const le_protocol *const protocol = plan->protocol;
    const size_t per_group = LE_METRIC_COUNT * (protocol->cutoff_count + 1);
    *piece = (le_piece){.notes = tally->notes};
    tally->notes = (le_fields){0};
    piece->values = le_new(&piece->pool, le_value, protocol->group_count * per_group);
    piece->audit =
        le_new(&piece->pool, le_audit_value, LE_AUDIT_COUNT + 3 * protocol->cutoff_count);
    piece->columns = le_new(&piece->pool, le_column, tally->layout->width);
    piece->roc = le_new(&piece->pool, double, LE_ROC_POINTS);
    if (piece->pool.failed) return le_out_of_memory(error);

    g_autofree double *means = g_new0(double, tally->layout->width + 1);
    for (size_t group = 0; group < protocol->group_count; group++) {
        add_group(tally, group, means, piece);
        if (group == 0) add_run_metrics(tally, piece);
    }
    add_audit(tally, means, piece);
    list_columns(protocol, piece);
    LE_TRY(add_breakdowns(tally, piece, error));

    const le_sample *const sample = &plan->samples[LE_PAIRS_AUDIT];
    if (!tally->keys[LE_PAIRS_AUDIT] || sample->count == 0) return LE_OK;
    piece->roc_count = LE_ROC_POINTS;
    return le_sampled_roc(sample, tally->keys[LE_PAIRS_HITS], tally->keys[LE_PAIRS_AUDIT],
                          tally->slack, piece->roc, error);
}
