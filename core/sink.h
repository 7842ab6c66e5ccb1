/* What is asked of a predictor (a query) and where it answers (the sink). */
#ifndef LE_SINK_H
#define LE_SINK_H

#include "core/graph.h"
#include "core/key.h"

/* What is needed of one user. Candidates are all nodes but `known` and, unless rank_self, the
 * user. */
typedef struct {
    le_node user;
    const le_node *known; /* ascending */
    uint32_t known_count;
    bool rank_self;

    const le_node *targets; /* any nodes, in any order, whose keys are needed */
    size_t target_count;
    bool loose_targets; /* a target that misses the top may be given any key that does */
    uint32_t top;       /* the best `top` candidates are needed, and all that tie with them */
    bool whole_row;     /* every candidate is needed */
    bool named;         /* the top is needed by name, so le_sink_ties() will not do */
} le_query;

static inline bool le_query_ranks(const le_query *query)
{
    return query->top > 0 || query->whole_row;
}

static inline bool le_is_candidate(const le_query *query, le_node node)
{
    if (node == query->user) return query->rank_self;
    const size_t place = le_nodes_before(query->known, query->known_count, node);
    return place == query->known_count || query->known[place] != node;
}

/* One per thread. A predictor answers each query once per variant, one answer at a time: either
 * with a whole row, or in steps from le_sink_begin() to le_sink_end(). A candidate that it does
 * not mention scores 0. It may also leave out any that is certain to miss the top. */
typedef struct le_sink le_sink;

/* Answers from a row with a key for each node, which is zero outside `touched` (distinct nodes).
 * The row is all zero afterwards. */
void le_sink_sparse_row(le_sink *sink, const le_query *query, size_t variant, le_key *row,
                        const le_node *touched, size_t touched_count);

/* A buffer with room for a key per node. Fill it, and answer with le_sink_dense_row(). */
le_key *le_sink_row_buffer(le_sink *sink);
void le_sink_dense_row(le_sink *sink, const le_query *query, size_t variant);

/* Returns a slot per target, each 0, to be filled before le_sink_end(). A target that is a
 * candidate must be offered as well. */
le_key *le_sink_begin(le_sink *sink, const le_query *query, size_t variant);

/* Offers distinct nodes; keys[i] belongs to nodes[i]. Those that are not candidates are ignored. */
void le_sink_offer(le_sink *sink, const le_node *nodes, const le_key *keys, size_t count);

/* Makes these the answer's only offers, without copying them. Those with a key other than 0 are
 * distinct candidates. They stay valid until le_sink_end(). */
void le_sink_offer_all(le_sink *sink, const le_node *nodes, const le_key *keys, size_t count);

/* Says that `count` more candidates have this key. */
void le_sink_ties(le_sink *sink, le_key key, uint32_t count);

/* A candidate with a lesser key cannot matter, given what has been offered so far. Costs a pass
 * over the offers. */
le_key le_sink_floor(le_sink *sink);

void le_sink_end(le_sink *sink);

#endif
