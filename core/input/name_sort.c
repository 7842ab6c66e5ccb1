/* A radix sort from the first byte on. Each entry carries a window on eight bytes of its name, so
 * that the texts, which lie all over memory, are seldom read. */
#include "core/input/name_sort.h"

#include <glib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { WINDOW = sizeof(uint64_t), BYTES = 256, FEW = 24, NAMES_PER_TASK = 2048 };

static uint64_t window_at(const le_sorted_name *name, size_t depth)
{
    uint64_t window = 0;
    if (name->length >= depth + WINDOW)
        memcpy(&window, name->text + depth, WINDOW);
    else if (name->length > depth)
        memcpy(&window, name->text + depth, name->length - depth);
    return GUINT64_FROM_BE(window);
}

static bool precedes(const le_sorted_name *a, const le_sorted_name *b)
{
    if (a->window != b->window) return a->window < b->window;
    const int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order < 0 : a->length < b->length;
}

static void sort_few(le_sorted_name *names, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const le_sorted_name name = names[i];
        size_t place = i;
        for (; place > 0 && precedes(&name, &names[place - 1]); place--)
            names[place] = names[place - 1];
        names[place] = name;
    }
}

/* The names agree before `depth`. Only the smaller groups recurse, which bounds the stack. */
static void sort_from(le_sorted_name *names, le_sorted_name *spare, size_t count, size_t depth)
{
    for (; count > FEW; depth++) {
        for (size_t i = 0; depth % WINDOW == 0 && i < count; i++)
            names[i].window = window_at(&names[i], depth);
        const size_t shift = 8 * (WINDOW - 1 - depth % WINDOW);
        uint32_t sizes[BYTES] = {0}, ends[BYTES], largest = 0;
        for (size_t i = 0; i < count; i++)
            sizes[(uint8_t)(names[i].window >> shift)]++;
        for (uint32_t byte = 0, total = 0; byte < BYTES; total += sizes[byte++]) {
            ends[byte] = total;
            if (sizes[byte] > sizes[largest]) largest = byte;
        }
        if (sizes[largest] == count) continue;
        for (size_t i = 0; i < count; i++)
            spare[ends[(uint8_t)(names[i].window >> shift)]++] = names[i];
        memcpy(names, spare, count * sizeof *names);
        for (uint32_t byte = 0; byte < BYTES; byte++) {
            const size_t size = sizes[byte], first = ends[byte] - size;
            if (byte == largest || size < 2) continue;
            if (size < NAMES_PER_TASK) {
                sort_from(names + first, spare + first, size, depth + 1);
                continue;
            }
#pragma omp task firstprivate(names, spare, depth)
            sort_from(names + first, spare + first, size, depth + 1);
        }
        count = sizes[largest];
        names += ends[largest] - count;
        spare += ends[largest] - count;
    }
    sort_few(names, count);
}

void le_sort_names(le_sorted_name *names, le_sorted_name *spare, size_t count)
{
#pragma omp parallel if (count > 8 * NAMES_PER_TASK)
#pragma omp single
    sort_from(names, spare, count, 0);
}

le_status le_list_names(le_pool *pool, const le_sorted_name *sorted, le_node count,
                        const le_numerals *numerals, le_names *names, le_node *places,
                        le_error *error)
{
    const le_node total = count + le_numerals_count(numerals);
    size_t bytes = (size_t)(total - count + 1) * WINDOW;
    for (le_node i = 0; i < count; i++)
        bytes += sorted[i].length + 1;
    char *end = le_new(pool, char, bytes);
    const char **const texts = le_new(pool, const char *, (size_t)total + 1);
    uint64_t *const hashes = le_new(pool, uint64_t, total);
    if (pool->failed) return le_out_of_memory(error);

    le_numeral_walk walk = le_numerals_walk(numerals, total - count);
    le_node place = 0;
    for (le_node i = 0; i < count; i++) {
        if (walk.run_count > 0)
            place = le_numerals_write(&walk, window_at(&sorted[i], 0), place, &end, texts,
                                      places + count);
        texts[place] = end;
        end += sorted[i].length + 1;
        places[sorted[i].node] = place++;
    }
    le_numerals_write(&walk, UINT64_MAX, place, &end, texts, places + count);
    texts[total] = end;
#pragma omp parallel if (total > 8 * NAMES_PER_TASK)
    {
#pragma omp for
        for (le_node i = 0; i < count; i++) {
            __builtin_prefetch(sorted[MIN(i + 16, count - 1)].text);
            char *const text = (char *)texts[places[sorted[i].node]];
            memcpy(text, sorted[i].text, sorted[i].length);
            text[sorted[i].length] = '\0';
        }
#pragma omp for
        for (le_node u = 0; u < total; u++)
            hashes[u] = XXH3_64bits(texts[u], (size_t)(texts[u + 1] - texts[u]) - 1);
    }
    *names = (le_names){total, texts, hashes};
    return LE_OK;
}
