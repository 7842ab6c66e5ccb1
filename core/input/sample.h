/* The first lines of a table, and the separator that they show. */
#ifndef LE_SAMPLE_H
#define LE_SAMPLE_H

#include "core/input/line.h"
#include "core/input/stream.h"

typedef struct {
    char *text;
    size_t number; /* from 1 */
    size_t end;    /* where the next line starts in the stream */
    char **cells;  /* NULL-terminated */
    size_t count;
} le_sampled_line;

typedef struct {
    GArray *array;
    le_sampled_line *lines; /* neither empty nor comments */
    size_t count;
    char separator;
} le_sample;

/* Reads nothing away from the stream. */
le_status le_sample_take(le_stream *stream, le_sample *sample, le_error *error);

bool le_text_is_number(const char *text);

void le_sample_clear(le_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_sample, le_sample_clear)

#endif
