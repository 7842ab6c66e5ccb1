#include "core/input/numerals.h"

enum { BITS = 32 };

typedef struct le_numeral_word word;
typedef struct le_numeral_run run;

static void extend(le_numerals *set, size_t word_count)
{
    if (word_count <= set->word_count) return;
    set->words = g_renew(word, set->words, word_count);
    memset(set->words + set->word_count, 0, (word_count - set->word_count) * sizeof(word));
    set->word_count = word_count;
}

LE_KERNEL void le_numerals_add(le_numerals *set, const le_node *nodes, size_t count)
{
    le_node largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, nodes[i]);
    if (largest < LE_NUMERAL) return;
    extend(set, (largest - LE_NUMERAL) / BITS + 1);
    word *const words = set->words;
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = nodes[i] - LE_NUMERAL;
        if (nodes[i] >= LE_NUMERAL) words[value / BITS].bits |= UINT32_C(1) << value % BITS;
    }
}

void le_numerals_join(le_numerals *set, const le_numerals *other)
{
    extend(set, other->word_count);
    for (size_t i = 0; i < other->word_count; i++)
        set->words[i].bits |= other->words[i].bits;
}

bool le_numerals_have(const le_numerals *set, le_node node)
{
    const uint32_t value = node - LE_NUMERAL;
    return value / BITS < set->word_count && set->words[value / BITS].bits >> value % BITS & 1;
}

LE_KERNEL le_node le_numerals_count(const le_numerals *set)
{
    le_node count = 0;
    for (size_t i = 0; i < set->word_count; i++) {
        set->words[i].before = count;
        count += (le_node)__builtin_popcount(set->words[i].bits);
    }
    return count;
}

void le_numerals_clear(le_numerals *set)
{
    g_free(set->words);
    *set = (le_numerals){0};
}

/* How many members are less than the value, which lies within the words. */
LE_INLINE uint32_t rank_of(const word *words, uint32_t value)
{
    const word found = words[value / BITS];
    return found.before +
           (uint32_t)__builtin_popcount(found.bits & ((UINT32_C(1) << value % BITS) - 1));
}

LE_KERNEL void le_numerals_renumber(const le_numerals *set, le_node others, const le_node *places,
                                    le_node *nodes, size_t count)
{
    const word *const words = set->words;
    for (size_t i = 0; i < count; i++) {
        const le_node node = nodes[i];
        nodes[i] = places[node < LE_NUMERAL ? node : others + rank_of(words, node - LE_NUMERAL)];
    }
}

/* Splits the value into fours, pairs and single digits. */
static uint64_t window_of(uint32_t value, uint32_t length)
{
    const uint64_t fours = (uint64_t)(value / 10000) << 32 | value % 10000;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    const uint64_t pairs = hundreds << 16 | (fours - 100 * hundreds);
    const uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    const uint64_t digits = tens << 8 | (pairs - 10 * tens);
    return (digits | UINT64_C(0x3030303030303030)) << (64 - 8 * length);
}

/* Moves the run to the first member from its value on, which must exist. */
LE_INLINE void find_member(const word *words, run *of)
{
    uint32_t bits = words[of->value / BITS].bits >> of->value % BITS;
    for (; bits == 0; bits = words[of->value / BITS].bits)
        of->value = (of->value / BITS + 1) * BITS;
    of->value += (uint32_t)__builtin_ctz(bits);
    of->window = window_of(of->value, of->length);
}

/* The next member mostly differs in the last digit alone. */
LE_INLINE void step(const word *words, run *of)
{
    of->value++;
    if (of->value % 10 != 0 && words[of->value / BITS].bits >> of->value % BITS & 1)
        of->window += UINT64_C(1) << (64 - 8 * of->length);
    else
        find_member(words, of);
}

/* Puts the run in the place of the first, or further on, so that the runs are in order. */
static void replace_first(le_numeral_walk *walk, run moved)
{
    size_t place = 0;
    for (; place + 1 < walk->run_count && walk->runs[place + 1].window < moved.window; place++)
        walk->runs[place] = walk->runs[place + 1];
    walk->runs[place] = moved;
}

le_numeral_walk le_numerals_walk(const le_numerals *set, le_node count)
{
    le_numeral_walk walk = {.set = set};
    run next = {.length = 1};
    for (uint32_t end = 10; next.rank < count; end *= 10) {
        next.end_rank = end / BITS < set->word_count ? rank_of(set->words, end) : count;
        if (next.rank < next.end_rank) {
            find_member(set->words, &next);
            memmove(walk.runs + 1, walk.runs, walk.run_count++ * sizeof(run));
            replace_first(&walk, next);
        }
        next = (run){.value = end, .rank = next.end_rank, .length = next.length + 1};
    }
    return walk;
}

le_node le_numerals_write(le_numeral_walk *walk, uint64_t limit, le_node place, char **text,
                          const char **texts, le_node *places)
{
    const word *const words = walk->set->words;
    char *next = *text;
    while (walk->run_count > 0 && walk->runs[0].window < limit) {
        run first = walk->runs[0];
        const uint64_t rival = walk->run_count > 1 ? MIN(walk->runs[1].window, limit) : limit;
        do {
            const uint64_t bytes = GUINT64_TO_BE(first.window);
            texts[place] = memcpy(next, &bytes, sizeof bytes);
            next += first.length + 1;
            places[first.rank++] = place++;
            if (first.rank < first.end_rank) step(words, &first);
        } while (first.rank < first.end_rank && first.window < rival);
        if (first.rank < first.end_rank)
            replace_first(walk, first);
        else
            memmove(walk->runs, walk->runs + 1, --walk->run_count * sizeof(run));
    }
    *text = next;
    return place;
}
