/* Ordering keys, best first. */
#ifndef LE_SORT_H
#define LE_SORT_H

#include "core/key.h"

#include <stddef.h>

void le_sort_keys(le_key *keys, size_t count);

/* The key that would stand at `place` (from 0) after sorting. Reorders the keys. */
le_key le_select_key(le_key *keys, size_t count, size_t place);

/* How many of the sorted keys are greater than `key`. */
static inline size_t le_keys_above(const le_key *keys, size_t count, le_key key)
{
    if (count == 0) return 0;
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += keys[low + count / 2 - 1] > key ? count / 2 : 0;
    return low + (keys[low] > key);
}

#endif
