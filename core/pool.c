#include "core/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

struct le_pool_block {
    struct le_pool_block *next;
    void *array;
};

static char *align_up(char *address, size_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

void *le_pool_allocate(le_pool *pool, size_t count, size_t size)
{
    struct le_pool_block *block = NULL;
    size_t bytes = 0;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2)
        block = calloc(1, sizeof *block + CACHE_LINE + bytes);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    char *const array = align_up((char *)(block + 1), CACHE_LINE);
    *block = (struct le_pool_block){pool->blocks, array};
    pool->blocks = block;

    /* Graph kernels jump all over their arrays, which is hard on the TLB. Only a hint. */
    char *const first_page = align_up(array, HUGE_PAGE);
    if (bytes >= (size_t)(first_page - array) + HUGE_PAGE)
        madvise(first_page, bytes - (size_t)(first_page - array), MADV_HUGEPAGE);
    return array;
}

void le_pool_release(le_pool *pool, void *array)
{
    for (struct le_pool_block **link = &pool->blocks; *link; link = &(*link)->next) {
        struct le_pool_block *const block = *link;
        if (block->array != array) continue;
        *link = block->next;
        free(block);
        return;
    }
}

void le_pool_take(le_pool *pool, le_pool *other)
{
    struct le_pool_block **last = &pool->blocks;
    while (*last)
        last = &(*last)->next;
    *last = g_steal_pointer(&other->blocks);
}

void le_pool_clear(le_pool *pool)
{
    while (pool->blocks)
        le_pool_release(pool, pool->blocks->array);
    pool->failed = false;
}
