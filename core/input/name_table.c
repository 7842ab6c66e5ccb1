#include "core/input/name_table.h"

#include "core/input/bounds.h"
#include "core/input/name_sort.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SHORT_NAME = 12, FIRST_BITS = 8, LONG_TAG = 0x100 };

/* A short name lies in head and tail, padded with zeros, so that finding it touches one cache line.
 * For a long one, head points to the text, and tail is a part of its hash that begins with a zero
 * byte and goes on with another, as no short name does. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t number; /* the node plus one, written last; 0 in a free slot */
} slot;

struct le_name_slots {
    slot *items;
    int bits;
    le_name_slots *outgrown;
};

typedef struct {
    uint64_t head, hash;
    uint32_t tail;
} name_key;

static inline bool is_long(uint32_t tail)
{
    return (GUINT32_TO_LE(tail) & 0x1ff) == LONG_TAG;
}

static inline name_key key_of(le_span name)
{
    if (name.length > SHORT_NAME) {
        const uint64_t hash = XXH3_64bits(name.text, name.length);
        return (name_key){0, hash, GUINT32_TO_LE(((uint32_t)hash << 9) | LONG_TAG)};
    }
    static const char masks[2 * SHORT_NAME] = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    const char *const mask = masks + SHORT_NAME - name.length;
    uint64_t head, head_mask;
    uint32_t tail, tail_mask;
    memcpy(&head, name.text, sizeof head);
    memcpy(&tail, name.text + sizeof head, sizeof tail);
    memcpy(&head_mask, mask, sizeof head);
    memcpy(&tail_mask, mask + sizeof head, sizeof tail);
    head &= head_mask;
    tail &= tail_mask;
    const unsigned __int128 product = (unsigned __int128)(head ^ UINT64_C(0xa0761d6478bd642f)) *
                                      (tail ^ UINT64_C(0xe7037ed1a0b428db));
    const uint64_t folded = (uint64_t)product ^ (uint64_t)(product >> 64);
    return (name_key){head, folded * UINT64_C(0x9e3779b97f4a7c15), tail};
}

static le_span text_of(const slot *item)
{
    if (!is_long(item->tail)) return (le_span){(char *)item, strnlen((char *)item, SHORT_NAME)};
    return (le_span){(char *)(uintptr_t)item->head, strlen((char *)(uintptr_t)item->head)};
}

static inline size_t home(const le_name_slots *slots, const name_key *key)
{
    return key->hash >> (64 - slots->bits);
}

static inline bool holds(const slot *item, const name_key *key, le_span name)
{
    if (name.length <= SHORT_NAME)
        return ((item->head ^ key->head) | (item->tail ^ key->tail)) == 0;
    const char *const text = (const char *)(uintptr_t)item->head;
    return item->tail == key->tail && strncmp(text, name.text, name.length) == 0 &&
           text[name.length] == '\0';
}

/* The name's node, or LE_NO_NODE and the free slot where it belongs. */
static inline le_node find(const le_name_slots *slots, const name_key *key, le_span name,
                           slot **item)
{
    const size_t mask = ((size_t)1 << slots->bits) - 1;
    for (size_t place = home(slots, key);; place = (place + 1) & mask) {
        *item = &slots->items[place];
        const uint32_t number = __atomic_load_n(&(*item)->number, __ATOMIC_ACQUIRE);
        if (number == 0 || holds(*item, key, name)) return number - 1;
    }
}

static size_t capacity(const le_name_slots *slots)
{
    return (size_t)1 << slots->bits;
}

static le_status reserve(le_name_table *table, size_t more, le_error *error)
{
    le_name_slots *const old = table->slots;
    const size_t count = table->count + more;
    if (old && 2 * count <= capacity(old)) return LE_OK;
    LE_TRY(le_check_size(count, 0, error));
    /* Emptier slots spare probes while they are cheap. */
    const int bits = MAX(FIRST_BITS, (int)g_bit_storage(count < 1 << 16 ? 4 * count : 2 * count));
    le_name_slots *const slots = le_new(&table->pool, le_name_slots, 1);
    slot *const items = le_new(&table->pool, slot, (size_t)1 << bits);
    if (table->pool.failed) return le_out_of_memory(error);
    *slots = (le_name_slots){items, bits, old};
    for (size_t i = 0; old && i < capacity(old); i++) {
        if (!old->items[i].number) continue;
        const le_span name = text_of(&old->items[i]);
        const name_key key = key_of(name);
        slot *item = NULL;
        find(slots, &key, name, &item);
        *item = old->items[i];
    }
    __atomic_store_n(&table->slots, slots, __ATOMIC_RELEASE);
    return LE_OK;
}

static le_status insert(le_name_table *table, const name_key *key, le_span name, le_node *node,
                        le_error *error)
{
    LE_TRY(reserve(table, 1, error));
    slot *item = NULL;
    *node = find(table->slots, key, name, &item);
    if (*node != LE_NO_NODE) return LE_OK;
    item->head = key->head;
    item->tail = key->tail;
    if (name.length > SHORT_NAME) {
        char *const text = le_arena_allocate(&table->texts, name.length);
        if (!text) return le_out_of_memory(error);
        item->head = (uintptr_t)memcpy(text, name.text, name.length);
    }
    *node = table->count++;
    __atomic_store_n(&item->number, table->count, __ATOMIC_RELEASE);
    return LE_OK;
}

le_status le_name_table_add(le_name_table *table, const le_span *names, size_t count,
                            le_node *nodes, le_error *error)
{
    static slot none[2];
    const le_name_slots *const shared = __atomic_load_n(&table->slots, __ATOMIC_ACQUIRE);
    const le_name_slots slots = shared ? *shared : (le_name_slots){none, 1, NULL};
    name_key keys[LE_NAME_BATCH];
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(names[i]);
        __builtin_prefetch(&slots.items[home(&slots, &keys[i])]);
    }
    uint16_t missed[LE_NAME_BATCH];
    size_t misses = 0;
    for (size_t i = 0; i < count; i++) {
        slot *item = NULL;
        nodes[i] = find(&slots, &keys[i], names[i], &item);
        missed[misses] = (uint16_t)i;
        misses += nodes[i] == LE_NO_NODE;
    }
    if (misses == 0 || table->closed) return LE_OK;
    le_status status = LE_OK;
    /* It spins before it sleeps, and a batch takes less time than waking up does. */
#pragma omp critical(le_name_table)
    for (const uint16_t *i = missed; i < missed + misses && status == LE_OK; i++)
        status = insert(table, &keys[*i], names[*i], &nodes[*i], error);
    return status;
}

/* Spares the numerals, if the table does. */
static le_status add_any(le_name_table *table, const le_span *names, size_t count, le_node *nodes,
                         le_error *error)
{
    if (!table->spares_numerals) return le_name_table_add(table, names, count, nodes, error);
    for (size_t i = 0; i < count; i++) {
        if (le_is_numeral(names[i]))
            nodes[i] = le_numeral_node(names[i].text, names[i].length);
        else
            LE_TRY(le_name_table_add(table, &names[i], 1, &nodes[i], error));
    }
    le_numerals_add(&table->numerals, nodes, count);
    return LE_OK;
}

static le_span padded(const char *name, char *buffer)
{
    const size_t length = strlen(name);
    if (length > SHORT_NAME) return (le_span){(char *)name, length};
    return (le_span){strncpy(buffer, name, SHORT_NAME + 1), length};
}

le_status le_name_table_add_text(le_name_table *table, const char *name, le_node *node,
                                 le_error *error)
{
    char buffer[SHORT_NAME + 1];
    const le_span span = padded(name, buffer);
    if (span.length == 0 || span.length > LE_MAX_NAME || strpbrk(name, "\r\n"))
        return le_fail(error, "a node's name must be one line of 1 to %d bytes, unlike '%.60s'",
                       LE_MAX_NAME, name);
    return add_any(table, &span, 1, node, error);
}

le_status le_name_table_add_range(le_name_table *table, uint32_t first, uint32_t count,
                                  le_error *error)
{
    if (!table->spares_numerals) LE_TRY(reserve(table, count, error));
    char texts[LE_NAME_BATCH][2 * SHORT_NAME] = {0};
    le_span names[LE_NAME_BATCH];
    le_node nodes[LE_NAME_BATCH];
    for (uint32_t done = 0; done < count; done += LE_NAME_BATCH) {
        const uint32_t size = MIN(LE_NAME_BATCH, count - done);
        for (uint32_t i = 0; i < size; i++) {
            char *const end = texts[i] + SHORT_NAME, *const start =
                                                         le_digits(end, first + done + i);
            names[i] = (le_span){start, (size_t)(end - start)};
        }
        LE_TRY(add_any(table, names, size, nodes, error));
    }
    return LE_OK;
}

bool le_name_table_has(const le_name_table *table, const char *name)
{
    char buffer[SHORT_NAME + 1];
    const le_span span = padded(name, buffer);
    if (table->spares_numerals && le_is_numeral(span))
        return le_numerals_have(&table->numerals, le_numeral_node(span.text, span.length));
    const name_key key = key_of(span);
    slot *item = NULL;
    return table->slots && find(table->slots, &key, span, &item) != LE_NO_NODE;
}

le_node le_name_table_size(const le_name_table *table)
{
    return table->count + le_numerals_count(&table->numerals);
}

void le_name_table_trim(le_name_table *table)
{
    if (!table->slots) return;
    for (le_name_slots *old = table->slots->outgrown; old; old = old->outgrown)
        le_pool_release(&table->pool, old->items);
    table->slots->outgrown = NULL;
}

le_status le_name_table_sort(const le_name_table *table, le_pool *pool, le_names *names,
                             le_node *places, le_error *error)
{
    const le_node count = table->count;
    g_auto(le_pool) scratch = {0};
    le_sorted_name *const sorted = le_new(&scratch, le_sorted_name, count);
    le_sorted_name *const spare = le_new(&scratch, le_sorted_name, count);
    if (scratch.failed) return le_out_of_memory(error);
    for (size_t i = 0, found = 0; found < count; i++) {
        const slot *const item = &table->slots->items[i];
        if (!item->number) continue;
        const le_span name = text_of(item);
        sorted[found++] = (le_sorted_name){0, name.text, (uint32_t)name.length, item->number - 1};
    }
    le_sort_names(sorted, spare, count);

    le_pool_release(&scratch, spare);
    return le_list_names(pool, sorted, count, &table->numerals, names, places, error);
}

void le_name_table_clear(le_name_table *table)
{
    le_pool_clear(&table->pool);
    le_pool_clear(&table->texts.pool);
    le_numerals_clear(&table->numerals);
    *table = (le_name_table){0};
}
