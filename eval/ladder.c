#include "eval/ladder.h"

#include "eval/ties.h"

static size_t bucket_of(const le_ladder *ladder, le_key key)
{
    const le_key best = ladder->rungs[0].key;
    const uint64_t distance = key < best ? (uint64_t)best - (uint64_t)key : 0;
    return MIN(distance >> ladder->index_shift, ladder->index_size - 1);
}

/* The index spans the positive keys, since a key of 0 lies far from them. */
static void build_index(le_ladder *ladder)
{
    size_t lowest = ladder->count - 1;
    while (ladder->rungs[0].key > 0 && ladder->rungs[lowest].key <= 0)
        lowest--;
    const uint64_t span = (uint64_t)ladder->rungs[0].key - (uint64_t)ladder->rungs[lowest].key;
    while (span >> ladder->index_shift >= ladder->index_size - 1)
        ladder->index_shift++;
    size_t rung = 0;
    for (size_t bucket = 0; bucket <= ladder->index_size; bucket++) {
        while (rung < ladder->count && bucket_of(ladder, ladder->rungs[rung].key) < bucket)
            rung++;
        ladder->index[bucket] = (uint32_t)rung;
    }
}

le_status le_ladder_make(le_ladder *ladder, const le_key *hit_keys, size_t hit_count, le_key slack,
                         bool counts_slots, le_error *error)
{
    *ladder = (le_ladder){.slack = slack};
    le_key *const keys = le_new(&ladder->pool, le_key, hit_count);
    ladder->rungs = le_new(&ladder->pool, le_rung, hit_count + 1);
    if (ladder->pool.failed) return le_out_of_memory(error);
    memcpy(keys, hit_keys, hit_count * sizeof *keys);
    le_sort_keys(keys, hit_count);
    for (size_t i = 0; i < hit_count; i++)
        if (i == 0 || keys[i] < ladder->rungs[ladder->count - 1].key - slack)
            ladder->rungs[ladder->count++] = (le_rung){keys[i], i};
    ladder->rungs[ladder->count] = (le_rung){INT64_MIN, hit_count};
    le_pool_release(&ladder->pool, keys);

    ladder->index_size = 2 * ladder->count + 3;
    ladder->index = le_new(&ladder->pool, uint32_t, ladder->index_size + 1);
    if (counts_slots) ladder->non_links = le_new(&ladder->pool, uint64_t, 2 * ladder->count + 1);
    if (ladder->pool.failed) return le_out_of_memory(error);
    if (hit_count > 0) build_index(ladder);
    return LE_OK;
}

void le_ladder_clear(le_ladder *ladder)
{
    le_pool_clear(&ladder->pool);
    *ladder = (le_ladder){0};
}

/* Counts `count` non-links of one key, which may be negative to take some back. */
static inline __int128 add_key(const le_ladder *ladder, le_key key, int64_t count)
{
    const le_key upper = key + ladder->slack;
    const size_t bucket = bucket_of(ladder, upper);
    const le_rung *rung = ladder->rungs + ladder->index[bucket];
    for (size_t size = ladder->index[bucket + 1] - ladder->index[bucket]; size > 1;
         size -= size / 2)
        rung += rung[size / 2 - 1].key > upper ? size / 2 : 0;
    rung += rung->key > upper;
    const bool ties = rung->key >= key - ladder->slack;
    if (ladder->non_links) {
        uint64_t *const slot = &ladder->non_links[2 * (size_t)(rung - ladder->rungs) + ties];
#pragma omp atomic update
        *slot += (uint64_t)count;
    }
    return (__int128)count * (int64_t)(rung->hits_above + rung[ties].hits_above);
}

/* Equal keys tend to follow each other, so the row is first cut into stretches of one key. */
static __int128 add_entries(const le_ladder *ladder, const le_key *keys, size_t count)
{
    enum { AT_ONCE = 256 };
    __int128 halves = 0;
    for (size_t start = 0; start < count; start += AT_ONCE) {
        const le_key *const part = keys + start;
        const size_t size = MIN(count - start, AT_ONCE);
        uint16_t ends[AT_ONCE + 1] = {0};
        size_t stretches = 0;
        for (size_t i = 1; i < size; i++) {
            ends[stretches + 1] = (uint16_t)i;
            stretches += part[i] != part[i - 1];
        }
        ends[++stretches] = (uint16_t)size;
        for (size_t i = 0; i < stretches; i++)
            if (part[ends[i]] != 0) halves += add_key(ladder, part[ends[i]], ends[i + 1] - ends[i]);
    }
    return halves;
}

le_fixed le_ladder_add(const le_ladder *ladder, const le_answer *answer, size_t link_count)
{
    __int128 halves = add_entries(ladder, answer->keys, answer->count);
    for (size_t i = 0; i < answer->unnamed.count; i++)
        halves += add_key(ladder, answer->unnamed.keys[i], answer->unnamed.sizes[i]);
    for (size_t i = 0; i < link_count; i++)
        halves += add_key(ladder, answer->target_keys[i], -1);
    return (le_fixed)halves;
}

double le_ladder_average_precision(const le_ladder *ladder)
{
    long double sum = 0;
    le_group group = {0, 0, 0};
    for (size_t i = 0; i < ladder->count; i++) {
        const uint64_t hits = ladder->rungs[i + 1].hits_above - ladder->rungs[i].hits_above;
        group = (le_group){group.above + group.tied + ladder->non_links[2 * i],
                           hits + ladder->non_links[2 * i + 1], hits};
        sum += le_precision_sum(group, ladder->rungs[i].hits_above);
    }
    return (double)(sum / (long double)ladder->rungs[ladder->count].hits_above);
}
