/* A round sets each authority to the sum of its hubs, divides by the maximum, and sets each hub to
 * the sum of its authorities. Hubs are only an intermediate step, so a round is one pass over them:
 * sum a hub's authorities, and add that to each of them. */
#include "core/predictors/authority.h"

enum { ROUNDS = 20 };
#define FLOOR 0.001

struct le_authority {
    le_pool *pool;
    uint32_t *place; /* by node, from 1: among the authorities, or among the hubs */

    /* Each hub's authorities, one hub after another. */
    uint32_t *links;
    size_t link_room;
    size_t *hub_end;
    size_t hub_count;
    le_node *hubs;

    /* Per authority: how many hubs have no other. They need no list. */
    double *own_hubs;
    double *next;
};

le_authority *le_authority_new(le_pool *pool, le_node node_count)
{
    le_authority *const work = le_new(pool, le_authority, 1);
    if (!work) return NULL;
    *work = (le_authority){.pool = pool,
                           .place = le_new(pool, uint32_t, node_count),
                           .hub_end = le_new(pool, size_t, (size_t)node_count + 1),
                           .hubs = le_new(pool, le_node, (size_t)node_count + 1),
                           .own_hubs = le_new(pool, double, node_count),
                           .next = le_new(pool, double, node_count)};
    return work;
}

/* Makes room for the links of the followees on one side. */
static bool reserve(le_authority *work, const le_adjacency *side, const le_node *followees,
                    uint32_t count)
{
    size_t links = 1;
    for (uint32_t i = 0; i < count; i++)
        links += le_arc_count(side, followees[i]);
    if (links <= work->link_room) return true;
    le_pool_release(work->pool, work->links);
    work->links = le_new(work->pool, uint32_t, 2 * links);
    work->link_room = work->links ? 2 * links : 0;
    return work->links;
}

/* The authorities' next values, given the sum that the user, as a hub, adds to each. */
static void gather_hubs(const le_authority *work, const double *restrict scores, uint32_t count,
                        double from_user)
{
    double *const restrict next = work->next;
    const uint32_t *const restrict links = work->links;
    for (uint32_t i = 0; i < count; i++)
        next[i] = from_user + work->own_hubs[i] * scores[i];
    for (size_t hub = 0, begin = 0; hub < work->hub_count; begin = work->hub_end[hub++]) {
        const size_t end = work->hub_end[hub];
        double even = 0, odd = 0;
        size_t link = begin;
        for (; link + 1 < end; link += 2) {
            even += scores[links[link]];
            odd += scores[links[link + 1]];
        }
        const double sum = even + odd + (link < end ? scores[links[link]] : 0);
        for (link = begin; link < end; link++)
            next[links[link]] += sum;
    }
}

/* The user links to every authority, so it is never listed among the hubs. */
static void iterate(const le_authority *work, uint32_t count, double *scores)
{
    double *const next = work->next;
    for (uint32_t i = 0; i < count; i++)
        next[i] = 1 + work->own_hubs[i];
    for (size_t link = 0; work->hub_count > 0 && link < work->hub_end[work->hub_count - 1]; link++)
        next[work->links[link]]++;
    double least = 1;
    for (int round = 1; round <= ROUNDS; round++) {
        double most = 0, total = 0;
        for (uint32_t i = 0; i < count; i++)
            most = MAX(most, next[i]);
        for (uint32_t i = 0; i < count; i++)
            total += scores[i] = next[i] / most;
        if (round < ROUNDS) gather_hubs(work, scores, count, total);
    }
    for (uint32_t i = 0; i < count; i++)
        least = MIN(least, scores[i]);
    for (uint32_t i = 0; i < count; i++)
        scores[i] = (scores[i] - least + FLOOR) / (1 - least + FLOOR);
}

bool le_local_authority(le_authority *work, const le_graph *graph, le_node user, uint32_t *shared,
                        double *scores)
{
    const le_adjacency *const out = &graph->out;
    const le_node *const followees = le_neighbors(out, user);
    const uint32_t count = le_arc_count(out, user);
    if (!reserve(work, out, followees, count)) return false;
    uint32_t *const restrict place = work->place, *const restrict links = work->links;
    for (uint32_t i = 0; i < count; i++) {
        place[followees[i]] = i + 1;
        work->own_hubs[i] = 0;
        __builtin_prefetch(le_neighbors(out, followees[i]));
    }
    size_t end = 0;
    work->hub_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const size_t begin = end;
        for (size_t arc = out->begin[followees[i]], last = out->end[followees[i]]; arc < last;
             arc++) {
            const uint32_t found = place[out->nodes[arc]];
            links[end] = found - 1;
            end += found != 0;
        }
        shared[i] = (uint32_t)(end - begin);
        if (shared[i] == 1) work->own_hubs[links[--end]]++;
        if (shared[i] > 1) work->hub_end[work->hub_count++] = end;
    }
    for (uint32_t i = 0; i < count; i++)
        place[followees[i]] = 0;
    if (scores) iterate(work, count, scores);
    return true;
}

bool le_global_authority(le_authority *work, const le_graph *graph, le_node user, double *scores)
{
    const le_adjacency *const in = &graph->in;
    const le_node *const followees = le_neighbors(&graph->out, user);
    const uint32_t count = le_arc_count(&graph->out, user);
    if (!reserve(work, in, followees, count)) return false;

    /* `place` first counts each hub's authorities. */
    uint32_t *const place = work->place;
    size_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        for (size_t arc = in->begin[followees[i]]; arc < in->end[followees[i]]; arc++) {
            work->hubs[found] = in->nodes[arc];
            found += place[in->nodes[arc]]++ == 0;
        }
    size_t end = 0;
    work->hub_count = 0;
    for (size_t i = 0; i < found; i++) {
        const le_node hub = work->hubs[i];
        const uint32_t size = hub == user ? 1 : place[hub];
        place[hub] = size > 1 ? (uint32_t)work->hub_count + 1 : 0;
        if (size == 1) continue;
        work->hubs[work->hub_count] = hub;
        work->hub_end[work->hub_count++] = end;
        end += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        work->own_hubs[i] = -1; /* the user comes up as one */
        for (size_t arc = in->begin[followees[i]]; arc < in->end[followees[i]]; arc++) {
            const uint32_t hub = place[in->nodes[arc]];
            if (hub > 0)
                work->links[work->hub_end[hub - 1]++] = i;
            else
                work->own_hubs[i]++;
        }
    }
    for (size_t i = 0; i < work->hub_count; i++)
        place[work->hubs[i]] = 0;
    iterate(work, count, scores);
    return true;
}
