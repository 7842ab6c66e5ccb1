#include "core/predictors/reach.h"

void le_reach_answer(const le_nearby *nearby, le_reach reach, le_key *keys, const le_query *query,
                     le_sink *sink)
{
    const le_node unlinked = nearby->graph.node_count - 1, end = MIN(reach.end, unlinked);
    const le_key own_key = keys[nearby->place_of[query->user]];
    keys[unlinked] = 0;
    le_key *const target_keys = le_sink_begin(sink, query, 0);
    for (size_t i = 0; i < query->target_count; i++) {
        const le_node target = query->targets[i];
        target_keys[i] = target == query->user ? own_key : keys[nearby->place_of[target]];
    }
    if (le_query_ranks(query)) {
        le_sink_offer(sink, nearby->node_at + reach.first, keys + reach.first, end - reach.first);
        if (nearby->place_of[query->user] == unlinked)
            le_sink_offer(sink, &query->user, &own_key, 1);
    }
    le_sink_end(sink);
    memset(keys + reach.first, 0, (end - reach.first) * sizeof *keys);
}
