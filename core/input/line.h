/* Cutting a line into cells. It is inlined, as reading spends most of its time here. */
#ifndef LE_LINE_H
#define LE_LINE_H

#include "core/input/bounds.h"
#include "core/simd.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* How many bytes past a line's end must be readable. */
enum { LE_LINE_PADDING = 64 };

/* The separator that stands for any run of spaces and tabs. */
#define LE_BLANKS ' '

typedef struct {
    char *text;
    size_t length;
} le_span;

typedef struct {
    size_t count;        /* without empty cells at the end; 0 for a comment */
    const char *problem; /* why the line cannot be cut, or NULL */
    le_span cells[LE_MAX_COLUMNS + 1];
} le_line;

/* The problem with a line that is not text. */
extern const char le_zero_byte[];

LE_INLINE bool le_is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

LE_INLINE bool le_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

LE_INLINE bool le_is_comment_mark(char byte)
{
    return byte == '#' || byte == '%';
}

/* Writes a number backwards from `end`, and returns its start. */
LE_INLINE char *le_digits(char *end, uint32_t number)
{
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* The first separator or control character. */
LE_INLINE char *le_scan(char *text, char separator)
{
#ifdef __SSE2__
    for (;; text += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)text);
        const __m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8('\r')), bytes);
        const int stops = _mm_movemask_epi8(
            _mm_or_si128(control, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator))));
        if (stops) return text + __builtin_ctz((unsigned)stops);
    }
#else
    while (*text != separator && (unsigned char)*text > '\r')
        text++;
    return text;
#endif
}

LE_INLINE char *le_skip_blanks(char *text, char separator)
{
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

/* Unquoting leaves a quote after the cell, where a separator follows any other. */
LE_INLINE bool le_was_quoted(le_span cell)
{
    return cell.text[cell.length] == '"';
}

/* The line's end. */
char *le_line_end(char *text);

/* Finishes a cell that is quoted or holds a control character, and returns what follows it. */
char *le_cut_odd_cell(char *text, char separator, le_span *cell, const char **problem);

/* Cuts the line at `text`, which must have an end, and returns the next line. Quoted cells are
 * unquoted in place. */
LE_INLINE char *le_cut_line(char *text, char separator, le_line *line)
{
    size_t count = 0;
    line->count = 0;
    line->problem = NULL;
    text = le_skip_blanks(text, separator);
    if (le_is_comment_mark(*text)) text = le_line_end(text);
    for (;;) {
        le_span *const cell = &line->cells[count];
        char *end = le_scan(text, separator);
        *cell = (le_span){text, (size_t)(end - text)};
        const bool plain =
            *end == separator || le_is_line_end(*end) || (separator == LE_BLANKS && *end == '\t');
        if (*text == '"' || !plain)
            end = le_cut_odd_cell(text, separator, cell, &line->problem);
        else if (separator != LE_BLANKS)
            while (cell->length > 0 && text[cell->length - 1] == ' ')
                cell->length--;
        count += count < LE_MAX_COLUMNS;
        if (cell->length > 0) line->count = count;
        text = end;
        if (le_is_line_end(*text)) break;
        text = le_skip_blanks(text + 1, separator);
        /* A remark, or the attributes that NetworkX writes. */
        if (count >= 2 && separator == LE_BLANKS && (le_is_comment_mark(*text) || *text == '{'))
            text = le_line_end(text);
    }
    return text + 1 + (text[0] == '\r' && text[1] == '\n');
}

#endif
