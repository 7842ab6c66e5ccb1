/* Many small pieces cut from a few large arrays. */
#ifndef LE_ARENA_H
#define LE_ARENA_H

#include "core/pool.h"

/* Starts as {0}. One thread at a time. Clearing the pool frees the pieces. */
typedef struct {
    le_pool pool;
    char *next;
    size_t left, total;
} le_arena;

/* Zeroed and aligned for any number; NULL if memory ran out. */
static inline void *le_arena_allocate(le_arena *arena, size_t size)
{
    enum { LEAST_SLAB = 1 << 12, LARGEST_SLAB = 1 << 26 };
    size = (size / sizeof(double) + 1) * sizeof(double);
    if (size > arena->left) {
        const size_t slab = MAX(size, CLAMP(4 * arena->total, LEAST_SLAB, LARGEST_SLAB));
        char *const bytes = le_new(&arena->pool, char, slab);
        if (!bytes) return NULL;
        arena->next = bytes;
        arena->left = slab;
        arena->total += slab;
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

#endif
