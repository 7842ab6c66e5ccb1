/* The sink's other end: a predictor's answer, reduced to groups of tied candidates. */
#ifndef LE_ANSWER_H
#define LE_ANSWER_H

#include "core/sink.h"
#include "core/sort.h"

/* Groups of tied candidates, best first. A group reaches from its key down by the slack. */
typedef struct {
    le_key *keys;
    uint32_t *sizes;
    size_t count;
} le_ties;

/* Valid during the listener's call. */
typedef struct {
    const le_query *query;
    size_t variant;
    le_key slack;
    uint32_t candidates;
    const le_key *target_keys;

    le_ties top; /* fills the first query->top places, or holds every candidate */

    /* What was offered. An entry whose key is 0 says nothing. Only with whole_row do the entries
     * and the unnamed candidates, among which are those that score 0, add up to all candidates. */
    const le_key *keys;
    const le_node *nodes; /* NULL: entry i is node i */
    size_t count;
    le_ties unnamed;
} le_answer;

typedef void (*le_answer_listener)(void *context, const le_answer *answer);

/* NULL if the pool failed. No query may have more than `most_targets` targets. */
le_sink *le_sink_new(le_pool *pool, le_node node_count, size_t most_targets);
void le_sink_listen(le_sink *sink, le_key slack, le_answer_listener listener, void *context);

/* The group of answer->top that holds a candidate's key; top.count if it is below them all. */
static inline size_t le_answer_group(const le_answer *answer, le_key key)
{
    return le_keys_above(answer->top.keys, answer->top.count, key + answer->slack);
}

static inline le_node le_answer_node(const le_answer *answer, size_t entry)
{
    return answer->nodes ? answer->nodes[entry] : (le_node)entry;
}

#endif
