/* Finds the top of a row without sorting the row. The entries are dealt to a few more lanes than
 * there are places; the k-th best of the lanes' maxima is a bound that little more than k entries
 * reach, and only those are sorted. */
#include "core/answer.h"

#include "core/simd.h"

enum { VECTOR = 8, CHUNK = 64 };

struct le_sink {
    le_answer answer;
    le_answer_listener listener;
    void *context;
    le_node node_count;
    le_key *target_keys, *keys, *shortlist;
    le_node *nodes;
    bool *is_known;
    bool known_are_marked;
};

le_sink *le_sink_new(le_pool *pool, le_node node_count, size_t most_targets)
{
    le_sink *const sink = le_new(pool, le_sink, 1);
    if (!sink) return NULL;
    const size_t room = (size_t)node_count + VECTOR;
    *sink = (le_sink){
        .answer.top = {le_new(pool, le_key, room), le_new(pool, uint32_t, room), 0},
        .answer.unnamed = {le_new(pool, le_key, room), le_new(pool, uint32_t, room), 0},
        .node_count = node_count,
        .target_keys = le_new(pool, le_key, most_targets),
        .keys = le_new(pool, le_key, room),
        .shortlist = le_new(pool, le_key, room),
        .nodes = le_new(pool, le_node, room),
        .is_known = le_new(pool, bool, room),
    };
    return pool->failed ? NULL : sink;
}

void le_sink_listen(le_sink *sink, le_key slack, le_answer_listener listener, void *context)
{
    sink->answer.slack = slack;
    sink->listener = listener;
    sink->context = context;
}

static void start_answer(le_sink *sink, const le_query *query, size_t variant)
{
    le_answer *const answer = &sink->answer;
    answer->query = query;
    answer->variant = variant;
    answer->candidates = sink->node_count - query->known_count - !query->rank_self;
    answer->target_keys = sink->target_keys;
    answer->keys = sink->keys;
    answer->nodes = sink->nodes;
    answer->count = answer->top.count = answer->unnamed.count = 0;
}

void le_sink_ties(le_sink *sink, le_key key, uint32_t count)
{
    if (count == 0) return;
    le_ties *const ties = &sink->answer.unnamed;
    size_t place = ties->count++;
    for (; place > 0 && ties->keys[place - 1] < key; place--) {
        ties->keys[place] = ties->keys[place - 1];
        ties->sizes[place] = ties->sizes[place - 1];
    }
    ties->keys[place] = key;
    ties->sizes[place] = count;
}

LE_KERNEL static size_t count_scored(const le_key *keys, size_t count)
{
    size_t scored = 0;
    for (size_t i = 0; i < count; i++)
        scored += keys[i] != 0;
    return scored;
}

/* A key that at least `places` entries reach. */
LE_KERNEL static le_key lower_bound(const le_key *restrict keys, size_t count, size_t places,
                                    le_key *restrict maxima)
{
    enum { FEW = 16 };
    const size_t lanes = places <= 12 ? FEW : (places + places / 2 + VECTOR) / VECTOR * VECTOR;
    if (count < 2 * lanes) return LE_KEY_LAST;
    memcpy(maxima, keys, lanes * sizeof *keys);
    if (lanes == FEW) {
        /* The same as below, with the lanes in registers. */
        for (size_t start = FEW; start + FEW <= count; start += FEW)
#pragma omp simd
            for (size_t lane = 0; lane < FEW; lane++)
                maxima[lane] = MAX(maxima[lane], keys[start + lane]);
    } else {
        for (size_t start = lanes; start + lanes <= count; start += lanes)
            for (size_t lane = 0; lane < lanes; lane++)
                maxima[lane] = MAX(maxima[lane], keys[start + lane]);
    }
    return le_select_key(maxima, lanes, places - 1);
}

/* Lists the keys from the floor up, less those of 0. Where the bound is positive, most of them
 * often equal it; those are counted in *at_bound instead. */
LE_KERNEL static size_t keep_from(const le_key *restrict keys, size_t count, le_key floor,
                                  le_key bound, le_key *restrict kept, size_t *at_bound)
{
    size_t kept_count = 0, start = 0, equal = 0;
    /* Above a positive floor few are kept, and a mask of them spares a branch for each key. */
    for (; floor > 0 && start + CHUNK <= count; start += CHUNK) {
        uint64_t mask = 0;
#pragma omp simd reduction(| : mask) reduction(+ : equal)
        for (uint64_t i = 0; i < CHUNK; i++) {
            const le_key key = keys[start + i];
            mask |= (uint64_t)((key >= floor) & (key != bound)) << i;
            equal += key == bound;
        }
        for (; mask != 0; mask &= mask - 1)
            kept[kept_count++] = keys[start + (size_t)__builtin_ctzll(mask)];
    }
    for (size_t i = start; i < count; i++) {
        kept[kept_count] = keys[i];
        kept_count += (keys[i] >= floor) & (keys[i] != 0);
    }
    *at_bound = equal;
    return kept_count;
}

/* Returns how many of the places are filled, which leaves out candidates that score 0. */
static size_t find_top(le_sink *sink)
{
    le_answer *const answer = &sink->answer;
    const size_t places = answer->query->top;
    le_key *const shortlist = sink->shortlist;
    const le_key bound = lower_bound(answer->keys, answer->count, places, shortlist);
    /* Entries of 0 may stand for no candidate, so a bound that counts them is void. */
    const le_key floor = bound > 0 ? bound - answer->slack : LE_KEY_LAST;
    size_t at_bound = 0;
    size_t listed = keep_from(answer->keys, answer->count, floor, bound, shortlist, &at_bound);
    /* One of them stands for the rest. */
    if (at_bound > 0) shortlist[listed++] = bound, at_bound--;
    le_sort_keys(shortlist, listed);

    const le_ties *const unnamed = &answer->unnamed;
    le_ties *const top = &answer->top;
    size_t filled = 0, groups = 0;
    for (size_t i = 0, j = 0; filled < places && (i < listed || j < unnamed->count); groups++) {
        const le_key best = MAX(i < listed ? shortlist[i] : INT64_MIN,
                                j < unnamed->count ? unnamed->keys[j] : INT64_MIN);
        uint32_t size = 0;
        for (; i < listed && shortlist[i] >= best - answer->slack; i++)
            size++;
        if (best - answer->slack <= bound) size += (uint32_t)at_bound, at_bound = 0;
        for (; j < unnamed->count && unnamed->keys[j] >= best - answer->slack; j++)
            size += unnamed->sizes[j];
        top->keys[groups] = best;
        top->sizes[groups] = size;
        filled += size;
    }
    top->count = groups;
    return filled;
}

static bool top_is_positive(le_sink *sink)
{
    const le_answer *const answer = &sink->answer;
    return find_top(sink) >= answer->query->top && answer->top.keys[answer->top.count - 1] > 0;
}

le_key le_sink_floor(le_sink *sink)
{
    const le_answer *const answer = &sink->answer;
    if (answer->query->whole_row) return LE_KEY_LAST;
    if (answer->query->top == 0) return INT64_MAX;
    if (!top_is_positive(sink)) return LE_KEY_LAST;
    return answer->top.keys[answer->top.count - 1] - answer->slack;
}

static void count_zeros(le_sink *sink)
{
    const le_answer *const answer = &sink->answer;
    size_t mentioned = count_scored(answer->keys, answer->count);
    for (size_t i = 0; i < answer->unnamed.count; i++)
        mentioned += answer->unnamed.sizes[i];
    le_sink_ties(sink, 0, answer->candidates - (uint32_t)mentioned);
}

static void deliver(le_sink *sink)
{
    const le_query *const query = sink->answer.query;
    const bool settled = query->top == 0 || top_is_positive(sink);
    if (!settled || query->whole_row) count_zeros(sink);
    if (!settled) find_top(sink);
    sink->listener(sink->context, &sink->answer);
}

static void read_row(le_sink *sink, const le_query *query, size_t variant, le_key *row)
{
    start_answer(sink, query, variant);
    for (size_t i = 0; i < query->target_count; i++)
        sink->target_keys[i] = row[query->targets[i]];
    for (uint32_t i = 0; i < query->known_count; i++)
        row[query->known[i]] = 0;
    if (!query->rank_self) row[query->user] = 0;
}

void le_sink_sparse_row(le_sink *sink, const le_query *query, size_t variant, le_key *row,
                        const le_node *touched, size_t touched_count)
{
    read_row(sink, query, variant, row);
    le_key *const keys = sink->keys;
    for (size_t i = 0; i < touched_count; i++) {
        const le_node node = touched[i];
        keys[i] = row[node];
        row[node] = 0;
    }
    sink->answer.nodes = touched;
    sink->answer.count = touched_count;
    deliver(sink);
}

le_key *le_sink_row_buffer(le_sink *sink)
{
    return sink->keys;
}

void le_sink_dense_row(le_sink *sink, const le_query *query, size_t variant)
{
    read_row(sink, query, variant, sink->keys);
    sink->answer.nodes = NULL;
    sink->answer.count = sink->node_count;
    deliver(sink);
}

static void mark_known(le_sink *sink, bool known)
{
    if (sink->known_are_marked == known) return;
    sink->known_are_marked = known;
    const le_query *const query = sink->answer.query;
    for (uint32_t i = 0; i < query->known_count; i++)
        sink->is_known[query->known[i]] = known;
    sink->is_known[query->user] = known && !query->rank_self;
}

le_key *le_sink_begin(le_sink *sink, const le_query *query, size_t variant)
{
    start_answer(sink, query, variant);
    return memset(sink->target_keys, 0, query->target_count * sizeof(le_key));
}

void le_sink_offer(le_sink *sink, const le_node *nodes, const le_key *keys, size_t count)
{
    mark_known(sink, true);
    le_key *const to_keys = sink->keys + sink->answer.count;
    const bool *const is_known = sink->is_known;
    for (size_t i = 0; i < count; i++)
        to_keys[i] = keys[i] & ((le_key)is_known[nodes[i]] - 1);
    memcpy(sink->nodes + sink->answer.count, nodes, count * sizeof *nodes);
    sink->answer.count += count;
}

void le_sink_offer_all(le_sink *sink, const le_node *nodes, const le_key *keys, size_t count)
{
    sink->answer.nodes = nodes;
    sink->answer.keys = keys;
    sink->answer.count = count;
}

void le_sink_end(le_sink *sink)
{
    mark_known(sink, false);
    deliver(sink);
}
