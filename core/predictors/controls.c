/* Controls, which show what a metric gives to a scorer that knows nothing, or only the reverse of a
 * link. */
#include "core/predictor.h"
#include "core/random.h"
#include "core/simd.h"

enum { CONSTANT, RANDOM, FOLLOW_BACK };

static le_status fit(le_model *model, le_error *error)
{
    (void)model, (void)error;
    return LE_OK;
}

static void link_changed(le_model *model, le_node u, le_node v)
{
    (void)model, (void)u, (void)v;
}

LE_INLINE le_key random_key(uint64_t user_key, uint64_t name_hash)
{
    /* Names' hashes are random already, so they need no stride between items. */
    return (le_key)(le_random(user_key + name_hash, 0) >> 11);
}

LE_KERNEL static void draw_row(uint64_t user_key, const le_names *names, le_key *restrict keys)
{
    const uint64_t *const restrict hashes = names->hash;
    for (size_t v = 0, count = names->count; v < count; v++)
        keys[v] = random_key(user_key, hashes[v]);
}

static void answer_at_random(const le_model *model, const le_query *query, le_sink *sink)
{
    const le_names *const names = model->training.names;
    const uint64_t user_key = le_random(model->training.seed, names->hash[query->user]);
    if (le_query_ranks(query)) {
        draw_row(user_key, names, le_sink_row_buffer(sink));
        le_sink_dense_row(sink, query, 0);
        return;
    }
    le_key *const keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++)
        keys[i] = random_key(user_key, names->hash[query->targets[i]]);
    le_sink_end(sink);
}

static void answer_followers(const le_adjacency *in, const le_query *query, le_sink *sink)
{
    const le_key one = le_key_of(1);
    le_key *const keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++)
        keys[i] = le_find_arc(in, query->user, query->targets[i]) != LE_NO_ARC ? one : 0;
    for (size_t arc = in->begin[query->user]; arc < in->end[query->user]; arc++)
        le_sink_offer(sink, &in->nodes[arc], &one, 1);
    le_sink_end(sink);
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    (void)scratch, (void)error;
    const int formula = model->variants[0]->predictor->formula;
    for (const le_query *query = queries; query < queries + count; query++) {
        if (formula == RANDOM) {
            answer_at_random(model, query, sink);
        } else if (formula == FOLLOW_BACK) {
            answer_followers(&model->training.graph->in, query, sink);
        } else {
            le_sink_begin(sink, query, 0);
            le_sink_end(sink);
        }
    }
    return LE_OK;
}

static le_number_text format_random(const le_model *model, le_key key)
{
    (void)model;
    return le_format_number((double)key * 0x1p-53);
}

static const le_family family = {.fit = fit, .score = score, .link_changed = link_changed};
static const le_family random_family = {
    .fit = fit, .score = score, .format = format_random, .link_changed = link_changed};

const le_predictor le_predictor_constant = {
    .name = "constant",
    .help = "0 for every pair, which gives exactly chance.",
    .citation = "",
    .family = &family,
    .formula = CONSTANT,
    .version = 1,
};

const le_predictor le_predictor_random = {
    .name = "random",
    .help = "A uniform number, fixed by the seed, the run and the ordered pair.",
    .citation = "",
    .family = &random_family,
    .formula = RANDOM,
    .version = 1,
};

const le_predictor le_predictor_follow_back = {
    .name = "follow-back",
    .help = "1 if the candidate links to the user.",
    .citation = "Hopcroft, Lou and Tang, CIKM 2011",
    .family = &family,
    .formula = FOLLOW_BACK,
    .version = 1,
};
