/* A radix sort from the first byte on. Each entry carries a window on eight bytes of its name, so
 * that the texts, which lie all over memory, are seldom read. */
#include "core/input/name_sort.h"

#include <glib.h>
#include <string.h>

enum { WINDOW = sizeof(uint64_t), BYTES = 256, FEW = 24, NAMES_PER_TASK = 2048 };

static void move_windows(le_sorted_name *names, size_t count, size_t depth)
{
    for (le_sorted_name *name = names; name < names + count; name++) {
        uint64_t window = 0;
        if (name->length >= depth + WINDOW)
            memcpy(&window, name->text + depth, WINDOW);
        else if (name->length > depth)
            memcpy(&window, name->text + depth, name->length - depth);
        name->window = GUINT64_FROM_BE(window);
    }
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
        if (depth % WINDOW == 0) move_windows(names, count, depth);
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
