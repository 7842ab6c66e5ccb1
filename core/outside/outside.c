#include "core/outside/outside.h"

#include "core/simd.h"

#include <math.h>

#define INFINITY_BITS UINT64_C(0x7ff0000000000000)

bool le_is_passed_on(const le_spec *spec, const char *key)
{
    return !le_parameter_find(spec->predictor, key);
}

static le_status refuse_nan(const le_model *model, le_node user, le_node node, le_error *error)
{
    const char *const *const names = model->training.names->text;
    return le_fail(error, "the score of the pair (%.200s, %.200s) is NaN", names[user],
                   names[node]);
}

LE_INLINE double entry(const void *scores, bool single, size_t node)
{
    return single ? ((const float *)scores)[node] : ((const double *)scores)[node];
}

/* Makes *overflow negative if the score is NaN. */
LE_INLINE le_key convert(double score, int64_t *overflow)
{
    *overflow |= (int64_t)INFINITY_BITS - le_key_of(fabs(score));
    return le_key_of(score);
}

LE_INLINE bool seems_sparse(const void *scores, bool single, size_t count)
{
    enum { SAMPLE = 16 };
    size_t scored = 0;
    for (size_t i = 0; i < SAMPLE; i++)
        scored += entry(scores, single, i * count / SAMPLE) != 0;
    return scored <= 1;
}

/* Offers the entries that are not zero, and skips runs of zeros at the speed of memory. */
LE_INLINE void offer_scored(const void *scores, bool single, size_t count, le_sink *sink,
                            int64_t *overflow)
{
    enum { RUN = 16, BATCH = 256 };
    le_node nodes[BATCH + RUN] = {0};
    le_key keys[BATCH + RUN];
    size_t held = 0;
    for (size_t start = 0; start < count; start += RUN) {
        const size_t end = MIN(start + RUN, count);
        int64_t any = end < start + RUN;
        if (!any) {
#pragma omp simd reduction(| : any)
            for (size_t i = 0; i < RUN; i++)
                any |= entry(scores, single, start + i) != 0;
        }
        for (size_t node = start; any && node < end; node++) {
            nodes[held] = (le_node)node;
            held += entry(scores, single, node) != 0;
        }
        if (held < BATCH && end < count) continue;
        for (size_t i = 0; i < held; i++)
            keys[i] = convert(entry(scores, single, nodes[i]), overflow);
        le_sink_offer(sink, nodes, keys, held);
        held = 0;
    }
}

LE_INLINE le_status answer_row(const le_model *model, const le_query *query, const void *scores,
                               bool single, le_sink *sink, le_error *error)
{
    const size_t count = model->training.graph->node_count;
    const bool sparse = seems_sparse(scores, single, count);
    int64_t overflow = 0;
    if (sparse) {
        le_key *const slots = le_sink_begin(sink, query, 0);
        for (size_t i = 0; i < query->target_count; i++)
            slots[i] = le_key_of(entry(scores, single, query->targets[i]));
        offer_scored(scores, single, count, sink, &overflow);
    } else {
        le_key *const keys = le_sink_row_buffer(sink);
        for (size_t node = 0; node < count; node++)
            keys[node] = convert(entry(scores, single, node), &overflow);
    }
    for (le_node node = 0; overflow < 0; node++)
        if (isnan(entry(scores, single, node))) return refuse_nan(model, query->user, node, error);
    if (sparse)
        le_sink_end(sink);
    else
        le_sink_dense_row(sink, query, 0);
    return LE_OK;
}

LE_KERNEL static le_status answer_either(const le_model *model, const le_query *query,
                                         const void *scores, bool single, le_sink *sink,
                                         le_error *error)
{
    return single ? answer_row(model, query, scores, true, sink, error)
                  : answer_row(model, query, scores, false, sink, error);
}

le_status le_answer_dense(const le_model *model, const le_query *query, const double *scores,
                          le_sink *sink, le_error *error)
{
    return answer_either(model, query, scores, false, sink, error);
}

le_status le_answer_floats(const le_model *model, const le_query *query, const float *scores,
                           le_sink *sink, le_error *error)
{
    return answer_either(model, query, scores, true, sink, error);
}

LE_KERNEL static le_node greatest_node(const le_node *nodes, size_t count)
{
    le_node greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, nodes[i]);
    return greatest;
}

/* Moves the listed scores out of the row, as keys. Returns false if one is NaN. */
LE_KERNEL static bool take_listed(double *restrict row, const le_node *restrict touched,
                                  size_t count, le_key *restrict keys)
{
    le_key *const bits = (le_key *)row;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        keys[i] = bits[touched[i]];
        bits[touched[i]] = 0;
    }
    int64_t overflow = 0;
    for (size_t i = 0; i < count; i++) {
        double score;
        memcpy(&score, &keys[i], sizeof score);
        keys[i] = convert(score, &overflow);
    }
    return overflow >= 0;
}

static void exclude(double *score)
{
    if (!isnan(*score)) *score = 0;
}

le_status le_answer_sparse(const le_model *model, const le_query *query, double *row,
                           const le_node *touched, size_t count, le_sink *sink, le_error *error)
{
    const le_node node_count = model->training.graph->node_count;
    const le_node greatest = greatest_node(touched, count);
    if (greatest >= node_count)
        return le_fail(error, "the scorer listed node %u, but there are only %u", greatest,
                       node_count);
    le_key *const slots = le_sink_begin(sink, query, 0), *const keys = le_sink_row_buffer(sink);
    for (size_t i = 0; i < query->target_count; i++)
        slots[i] = le_key_of(row[query->targets[i]]);
    for (uint32_t i = 0; i < query->known_count; i++)
        exclude(&row[query->known[i]]);
    if (!query->rank_self) exclude(&row[query->user]);
    const bool are_numbers = take_listed(row, touched, count, keys);
    for (size_t i = 0; !are_numbers; i++)
        if ((uint64_t)ABS(keys[i]) > INFINITY_BITS)
            return refuse_nan(model, query->user, touched[i], error);
    le_sink_offer_all(sink, touched, keys, count);
    le_sink_end(sink);
    return LE_OK;
}

void le_offer_only(const le_model *model, const le_query *query, const le_node *nodes,
                   const le_key *keys, size_t count, le_sink *sink)
{
    uint32_t others = model->training.graph->node_count - query->known_count - !query->rank_self;
    for (size_t i = 0; i < count; i++)
        others -= le_is_candidate(query, nodes[i]);
    le_sink_offer(sink, nodes, keys, count);
    le_sink_ties(sink, LE_KEY_LAST, others);
}

le_status le_file_to_read(const le_model *model, char **path, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    *path = le_spec_file_of_run(spec, model->training.run);
    if (le_fields_find(&spec->files, *path)) return le_spec_check_unchanged(spec, *path, error);
    return le_fail(error, "%s, or the file of an earlier run, is missing; make it or lower --runs",
                   *path);
}
