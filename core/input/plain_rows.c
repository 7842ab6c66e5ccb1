/* The lines' ends are found apart from their cells, so that one line need not wait for the one
 * before, and the digits of many rows become numbers together. */
#include "core/input/plain_rows.h"

enum { BLOCK = 64, SHORTEST_ROW = 4, BATCH = 256 };

typedef struct {
    uint64_t sources[BATCH], targets[BATCH]; /* as from le_numeral_digits() */
    size_t count;
} batch;

/* A bit for each of the next 16 bytes that lies between the two, both included. */
LE_INLINE uint64_t bytes_within(const char *text, char least, char most)
{
#ifdef __SSE2__
    const __m128i above =
        _mm_sub_epi8(_mm_loadu_si128((const __m128i *)text), _mm_set1_epi8(least));
    const __m128i capped = _mm_min_epu8(above, _mm_set1_epi8((char)(most - least)));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(capped, above));
#else
    uint64_t bits = 0;
    for (unsigned i = 0; i < 16; i++)
        bits |= (uint64_t)(text[i] >= least && text[i] <= most) << i;
    return bits;
#endif
}

/* Whether the cells after the names, from the separator at `text` on, are so many whole numbers. */
LE_INLINE bool are_whole_numbers(const char *text, const char *end, char separator, size_t count)
{
    for (; count > 0; count--) {
        if (*text != separator) return false;
        const int digits = __builtin_ctzll(~bytes_within(++text, '0', '9'));
        if (digits == 0) return false;
        text += digits;
    }
    return text == end || (*text == '\r' && text + 1 == end);
}

LE_INLINE bool read_row(const char *line, const char *end, char separator, size_t width,
                        uint64_t *source, uint64_t *target)
{
    line += *line == ' ';
    const uint64_t stops = ~bytes_within(line, '0', '9');
    const size_t first = (size_t)__builtin_ctzll(stops);
    const size_t last = (size_t)__builtin_ctzll(stops & (stops - 1)), second = last - first - 1;
    const char gap = line[first];
    if (G_UNLIKELY((gap != separator && (gap != '\t' || separator != LE_BLANKS)) ||
                   !le_digits_are_numeral(line, first) ||
                   !le_digits_are_numeral(line + first + 1, second) ||
                   !are_whole_numbers(line + last, end, gap, width - 2)))
        return false;
    *source = le_numeral_digits(line, first);
    *target = le_numeral_digits(line + first + 1, second);
    return true;
}

/* Returns whether more plain rows may follow. */
LE_INLINE bool fill(batch *rows, char **text, const char *end, char separator, size_t width)
{
    char *line = *text;
    size_t count = 0;
    bool is_plain = true;
    for (char *block = line; is_plain && count + BLOCK / SHORTEST_ROW < BATCH; block += BLOCK) {
        uint64_t ends = 0;
        for (unsigned part = 0; block < end && part < BLOCK; part += 16)
            ends |= bytes_within(block + part, '\n', '\n') << part;
        for (is_plain = ends != 0; ends != 0; ends &= ends - 1) {
            char *const line_end = block + __builtin_ctzll(ends);
            is_plain = read_row(line, line_end, separator, width, &rows->sources[count],
                                &rows->targets[count]);
            if (!is_plain) break;
            line = line_end + 1;
            count++;
        }
    }
    *text = line;
    rows->count = count;
    return is_plain;
}

LE_KERNEL char *le_take_plain_rows(const le_layout *layout, char *text, const char *end,
                                   le_rows *rows)
{
    for (bool goes_on = true; goes_on;) {
        batch taken;
        goes_on = layout->width == 2 ? fill(&taken, &text, end, layout->separator, 2)
                                     : fill(&taken, &text, end, layout->separator, layout->width);
        le_node *const sources = rows->source + rows->count;
        le_node *const targets = rows->target + rows->count;
#pragma omp simd
        for (size_t i = 0; i < taken.count; i++) {
            sources[i] = le_digits_node(taken.sources[i]);
            targets[i] = le_digits_node(taken.targets[i]);
        }
        rows->count += taken.count;
    }
    return text;
}
