/* Most graphs name their nodes 0, 1, 2 and so on. Such a name needs neither a hash table nor a
 * sort: it stands for itself, and a set of bits says which ones occur. */
#ifndef LE_NUMERALS_H
#define LE_NUMERALS_H

#include "core/graph.h"
#include "core/input/line.h"

/* A numeral has up to so many digits, and no leading zero. */
enum { LE_NUMERAL_DIGITS = 7 };

/* A numeral's node is its value plus this, until the names are put in order. */
#define LE_NUMERAL (UINT32_C(1) << 31)

/* Whether so many digits are a numeral. */
LE_INLINE bool le_digits_are_numeral(const char *text, size_t length)
{
    return length - 1 < LE_NUMERAL_DIGITS && (G_LIKELY(*text != '0') || length == 1);
}

/* The bytes of a name of 1 to 8, less '0' each, with the last one highest. Reads 8. */
LE_INLINE uint64_t le_numeral_digits(const char *text, size_t length)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return (GUINT64_FROM_LE(word) ^ UINT64_C(0x3030303030303030)) << (64 - 8 * length);
}

/* Joins digits in pairs, and those in fours. */
LE_INLINE uint32_t le_four_digits(uint32_t digits)
{
    return ((digits * (10 << 8 | 1) >> 8) & 0x00ff00ff) * (100 << 16 | 1) >> 16;
}

LE_INLINE le_node le_digits_node(uint64_t digits)
{
    return LE_NUMERAL |
           (le_four_digits((uint32_t)digits) * 10000 + le_four_digits((uint32_t)(digits >> 32)));
}

LE_INLINE le_node le_numeral_node(const char *text, size_t length)
{
    return le_digits_node(le_numeral_digits(text, length));
}

LE_INLINE bool le_is_numeral(le_span name)
{
    if (!le_digits_are_numeral(name.text, name.length)) return false;
    const uint64_t word = le_numeral_digits(name.text, name.length);
    return ((word | (word + UINT64_C(0x0606060606060606))) & UINT64_C(0xf0f0f0f0f0f0f0f0)) == 0;
}

/* A set, which starts as {0} and takes at most 2.5 MB. One thread at a time. */
typedef struct {
    struct le_numeral_word {
        uint32_t bits;
        uint32_t before; /* members in earlier words, as of le_numerals_count() */
    } * words;
    size_t word_count;
} le_numerals;

/* Adds those of the nodes that are numerals. */
void le_numerals_add(le_numerals *set, const le_node *nodes, size_t count);
void le_numerals_join(le_numerals *set, const le_numerals *other);
bool le_numerals_have(const le_numerals *set, le_node node);
le_node le_numerals_count(const le_numerals *set);
void le_numerals_clear(le_numerals *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_numerals, le_numerals_clear)

/* Replaces each node by its entry in `places`, where the counted set's members, by value, follow
 * the `others`. */
void le_numerals_renumber(const le_numerals *set, le_node others, const le_node *places,
                          le_node *nodes, size_t count);

/* Goes through a counted set in the byte order of its names. */
typedef struct {
    const le_numerals *set;
    struct le_numeral_run { /* the members of one length */
        uint64_t window;    /* the next one's text, first byte highest */
        uint32_t value, rank, end_rank, length;
    } runs[LE_NUMERAL_DIGITS]; /* by rising window */
    size_t run_count;
} le_numeral_walk;

le_numeral_walk le_numerals_walk(const le_numerals *set, le_node count);

/* Writes the next names that come before `limit` (a window, as above) to *text, each with its
 * zero byte, and overwrites up to 8 bytes more. Sets `texts` by place and `places` by rank.
 * `place` is that of the first; returns the next free one. */
le_node le_numerals_write(le_numeral_walk *walk, uint64_t limit, le_node place, char **text,
                          const char **texts, le_node *places);

#endif
