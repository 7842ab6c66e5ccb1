/* The search of levels.c for 16 users at once, one vector lane each. A link's similarity is looked
 * up once for them all, which pays where their searches cover much the same links. */
#include "core/predictors/friendtns/search.h"
#include "core/predictors/reach.h"
#include "core/simd.h"

/* Above every key, so that no later path can claim a node that bears it. */
#define SETTLED (INT64_C(1) << 62)

/* Stays negative whatever link is added. */
#define NOT_EXPANDED (-SETTLED)

typedef struct {
    _Alignas(64) le_key at[LE_TNS_LANES];
} row;

struct le_tns_together {
    const le_tns *tns;
    const le_nearby *nearby;
    row *best; /* by place: 0, the best so far in the next level, or SETTLED plus the key */
    bool *is_touched;
    le_node *level; /* the places that some lane expands */
    row *starts;    /* beside them */
    le_key *keys;   /* by place; zero between answers */
    le_reach reach;
};

le_tns_together *le_tns_together_new(le_pool *pool, const le_tns *tns, const le_nearby *nearby)
{
    const le_node count = nearby->graph.node_count;
    le_tns_together *const search = le_new(pool, le_tns_together, 1);
    if (search)
        *search = (le_tns_together){tns,
                                    nearby,
                                    le_new(pool, row, count),
                                    le_new(pool, bool, count),
                                    le_new(pool, le_node, count),
                                    le_new(pool, row, count),
                                    le_new(pool, le_key, count),
                                    {0, 0}};
    return search;
}

/* Makes the touched places' new keys final, and returns the size of the level. */
LE_KERNEL static size_t settle(const le_tns_together *search)
{
    const le_key least = MAX(search->tns->least_expanded, 1);
    bool *const end = search->is_touched + search->reach.end;
    size_t count = 0;
    for (bool *touched = search->is_touched + search->reach.first; touched < end; touched++) {
        if (!*touched && !(touched = memchr(touched, true, (size_t)(end - touched)))) break;
        *touched = false;
        const le_node place = (le_node)(touched - search->is_touched);
        le_key *const best = search->best[place].at, *const start = search->starts[count].at;
        le_key expands = 0;
#pragma omp simd reduction(| : expands)
        for (size_t lane = 0; lane < LE_TNS_LANES; lane++) {
            const le_key key = best[lane], goes_on = (key >= least) & (key < SETTLED);
            start[lane] = goes_on ? key : NOT_EXPANDED;
            best[lane] = key > 0 ? key | SETTLED : 0;
            expands |= goes_on;
        }
        search->level[count] = place;
        count += (size_t)expands;
    }
    return count;
}

LE_KERNEL static void expand(le_tns_together *search, size_t count)
{
    const le_adjacency out = search->nearby->graph.out;
    const uint32_t *const degree = search->nearby->graph.degree;
    const int64_t *const logs = search->tns->logs;
    const le_tns_kind kind = search->tns->kind;
    row *const best = search->best;
    bool *const is_touched = search->is_touched;
    for (size_t i = 0; i < count; i++) {
        const le_node from = search->level[i];
        const size_t begin = out.begin[from], end = out.end[from], from_degree = degree[from];
        if (begin == end) continue;
        le_reach_add(&search->reach, out.nodes[begin], out.nodes[end - 1]);
        const row start = search->starts[i];
        for (size_t arc = begin; arc < end; arc++) {
            const le_node to = out.nodes[arc];
            const le_key step = le_tns_step(logs, kind, from_degree, degree[to]);
            le_key *const known = best[to].at;
#pragma omp simd
            for (size_t lane = 0; lane < LE_TNS_LANES; lane++)
                known[lane] = MAX(known[lane], start.at[lane] + step);
            is_touched[to] = true;
        }
    }
}

void le_tns_together_answer(le_tns_together *search, const le_query *queries, size_t count,
                            le_sink *sink)
{
    const le_nearby *const nearby = search->nearby;
    le_reach *const reach = &search->reach;
    memset(search->best + reach->first, 0, (reach->end - reach->first) * sizeof(row));
    *reach = (le_reach){LE_NO_NODE, 0};
    for (size_t lane = 0; lane < count; lane++) {
        const le_node place = nearby->place_of[queries[lane].user];
        search->best[place].at[lane] = LE_TNS_ONE;
        search->is_touched[place] = true;
        le_reach_add(reach, place, place);
    }
    for (size_t level; (level = settle(search)) > 0;)
        expand(search, level);
    for (size_t lane = 0; lane < count; lane++) {
        for (le_node place = reach->first; place < reach->end; place++)
            search->keys[place] = search->best[place].at[lane] & ~SETTLED;
        le_reach_answer(nearby, *reach, search->keys, &queries[lane], sink);
    }
}
