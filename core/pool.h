/* Arrays whose size follows the input. They are freed together, and a failed allocation is
 * remembered, so that a series of them needs one check. Small things use GLib instead. */
#ifndef LE_POOL_H
#define LE_POOL_H

#include <glib.h>
#include <stdbool.h>

/* Starts as {0}. One thread at a time. */
typedef struct {
    struct le_pool_block *blocks;
    bool failed;
} le_pool;

/* Zeroed and aligned to a cache line. NULL, with pool->failed set, if memory ran out. */
void *le_pool_allocate(le_pool *pool, size_t count, size_t size);
#define le_new(pool, type, count) ((type *)le_pool_allocate(pool, count, sizeof(type)))

/* Frees one array early. Accepts NULL. */
void le_pool_release(le_pool *pool, void *array);

/* Moves every array of `other` into the pool. */
void le_pool_take(le_pool *pool, le_pool *other);

/* Frees every array; the pool can be used again. */
void le_pool_clear(le_pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_pool, le_pool_clear)

#endif
