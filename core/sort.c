/* Quicksort without unpredictable branches. Every user's shortlist passes through here, and on
 * such short arrays qsort()'s calls and mispredictions cost more than scoring does. */
#include "core/sort.h"

#include "core/random.h"
#include "core/simd.h"

#include <glib.h>
#include <stdbool.h>

enum { TINY = 4, SHORT = 32, VECTOR = 8 };

/* Each key's place is the number of greater ones, which vector compares count quickly. */
LE_KERNEL static void sort_short(le_key *keys, size_t count)
{
    typedef int64_t key_vector __attribute__((vector_size(VECTOR * sizeof(le_key))));
    union {
        le_key keys[SHORT];
        key_vector vectors[SHORT / VECTOR];
    } copy = {0}, places;
    for (size_t i = 0; i < count; i++) {
        copy.keys[i] = keys[i];
        keys[i] = INT64_MIN;
    }
    for (size_t part = 0; part * VECTOR < count; part++) {
        key_vector greater = {0};
        for (size_t i = 0; i < count; i++)
            greater -= copy.keys[i] > copy.vectors[part];
        places.vectors[part] = greater;
        for (size_t i = part * VECTOR; i < MIN(count, (part + 1) * VECTOR); i++)
            keys[places.keys[i]] = copy.keys[i];
    }
    /* Equal keys went to the first of their places. */
    for (size_t i = 1; i < count; i++)
        keys[i] = keys[i] == INT64_MIN ? keys[i - 1] : keys[i];
}

/* Moves the keys that are greater than the bound to the front, and returns their number. */
static size_t partition(le_key *keys, size_t count, le_key bound)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const le_key key = keys[i];
        keys[i] = keys[front];
        keys[front] = key;
        front += key > bound;
    }
    return front;
}

static le_key pivot_of(const le_key *keys, size_t count)
{
    const le_key a = keys[le_random_below(le_random(count, 0), count)];
    const le_key b = keys[le_random_below(le_random(count, 1), count)];
    const le_key c = keys[le_random_below(le_random(count, 2), count)];
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Sorts at least the places from `first` up to `last`. */
static void sort_places(le_key *keys, size_t count, size_t first, size_t last)
{
    while (count > SHORT && first < last) {
        const le_key pivot = pivot_of(keys, count);
        size_t front = partition(keys, count, pivot);
        if (front > 0) {
            if (first < front) sort_places(keys, front, first, MIN(last, front));
        } else {
            front = pivot == INT64_MIN ? count : partition(keys, count, pivot - 1);
        }
        keys += front;
        count -= front;
        first -= MIN(first, front);
        last -= MIN(last, front);
    }
    if (first < last && count > 1) sort_short(keys, count);
}

void le_sort_keys(le_key *keys, size_t count)
{
    if (count <= TINY) {
        for (size_t end = 1; end < count; end++)
            for (size_t i = end; i > 0; i--) {
                const le_key a = keys[i - 1], b = keys[i];
                keys[i - 1] = MAX(a, b);
                keys[i] = MIN(a, b);
            }
        return;
    }
    sort_places(keys, count, 0, count);
}

le_key le_select_key(le_key *keys, size_t count, size_t place)
{
    sort_places(keys, count, place, place + 1);
    return keys[place];
}
