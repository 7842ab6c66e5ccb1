/* The bytes of a file or of standard input, unpacked and recoded as they are read. */
#ifndef LE_STREAM_H
#define LE_STREAM_H

#include "core/status.h"

#include <glib.h>

/* A layer, which reads from the one below. */
typedef struct le_stream le_stream;
struct le_stream {
    /* Gives some bytes, or none at the end. */
    le_status (*pull)(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                      le_error *error);
    GDestroyNotify release; /* of state */
    void *state;
    le_stream *below;
    GString *ahead; /* pulled but not yet read, from `position` on */
    size_t position;
    bool ended;
    size_t size; /* of a plain file; else 0 */
};

/* Opens a path or "-", without a byte-order mark. With an encoding, the text comes as UTF-8.
 * Messages do not name the file. The caller frees *stream, also after a failure. */
le_status le_stream_open(const char *path, const char *encoding, le_stream **stream,
                         le_error *error);
void le_stream_free(le_stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_stream, le_stream_free)

/* A stream over a copy of the bytes. */
le_stream *le_stream_of(const char *bytes, size_t size);

/* Fills the buffer, unless the stream ends first. A damaged archive fails by then at the latest. */
le_status le_stream_read(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                         le_error *error);

/* Shows the next `wanted` bytes, or all that are left. They are valid until the next call. */
le_status le_stream_peek(le_stream *stream, size_t wanted, const char **bytes, size_t *size,
                         le_error *error);

/* Passes over bytes that were shown. */
void le_stream_skip(le_stream *stream, size_t size);

/* Takes back the last bytes that were read. */
void le_stream_unread(le_stream *stream, const char *bytes, size_t size);

/* Puts a layer, with the functions and state of `layer`, on top of *stream. */
void le_stream_push(le_stream **stream, le_stream layer);

#endif
