#include "core/input/stream.h"

#include "core/input/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RECODED_BYTES = 1 << 16,
    LEAST_PULL = 16, /* room for any recoded character */
};

void le_stream_push(le_stream **stream, le_stream layer)
{
    layer.below = *stream;
    layer.ahead = g_string_new(NULL);
    *stream = g_memdup2(&layer, sizeof layer);
}

void le_stream_free(le_stream *stream)
{
    if (!stream) return;
    if (stream->release) stream->release(stream->state);
    le_stream_free(stream->below);
    g_string_free(stream->ahead, true);
    g_free(stream);
}

le_stream *le_stream_of(const char *bytes, size_t size)
{
    le_stream *stream = NULL;
    le_stream_push(&stream, (le_stream){.ended = true});
    le_stream_unread(stream, bytes, size);
    return stream;
}

/* Adds to the *size bytes that the buffer has, until less than LEAST_PULL is free. */
static le_status fill(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                      le_error *error)
{
    while (*size + LEAST_PULL <= capacity && !stream->ended) {
        size_t pulled = 0;
        LE_TRY(stream->pull(stream, buffer + *size, capacity - *size, &pulled, error));
        stream->ended = pulled == 0;
        *size += pulled;
    }
    return LE_OK;
}

le_status le_stream_read(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                         le_error *error)
{
    *size = MIN(capacity, stream->ahead->len - stream->position);
    memcpy(buffer, stream->ahead->str + stream->position, *size);
    stream->position += *size;
    LE_TRY(fill(stream, buffer, capacity, size, error));
    const char *rest = NULL;
    size_t rest_size = 0;
    LE_TRY(le_stream_peek(stream, capacity - *size, &rest, &rest_size, error));
    memcpy(buffer + *size, rest, rest_size);
    le_stream_skip(stream, rest_size);
    *size += rest_size;
    return LE_OK;
}

le_status le_stream_peek(le_stream *stream, size_t wanted, const char **bytes, size_t *size,
                         le_error *error)
{
    GString *const ahead = stream->ahead;
    le_status status = LE_OK;
    size_t held = ahead->len - stream->position;
    if (held < wanted && !stream->ended) {
        g_string_erase(ahead, 0, (gssize)stream->position);
        stream->position = 0;
        g_string_set_size(ahead, wanted + LEAST_PULL);
        status = fill(stream, ahead->str, ahead->len, &held, error);
        g_string_truncate(ahead, held);
    }
    *bytes = ahead->str + stream->position;
    *size = MIN(held, wanted);
    return status;
}

void le_stream_skip(le_stream *stream, size_t size)
{
    stream->position += size;
}

void le_stream_unread(le_stream *stream, const char *bytes, size_t size)
{
    if (stream->position >= size) {
        stream->position -= size;
        memcpy(stream->ahead->str + stream->position, bytes, size);
    } else {
        g_string_insert_len(stream->ahead, (gssize)stream->position, bytes, (gssize)size);
    }
}

static le_status pull_file(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                           le_error *error)
{
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(GPOINTER_TO_INT(stream->state), buffer, capacity));
    if (count < 0) return le_fail(error, "cannot read: %s", g_strerror(errno));
    *size = (size_t)count;
    return LE_OK;
}

static void close_file(void *descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

static le_status pull_converted(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                                le_error *error)
{
    for (*size = 0; *size == 0;) {
        const char *bytes = NULL;
        size_t available = 0;
        LE_TRY(
            le_stream_peek(stream->below, MIN(capacity, RECODED_BYTES), &bytes, &available, error));
        if (available == 0) break;
        char *from = (char *)bytes, *to = buffer;
        size_t left = available, room = capacity;
        g_iconv(stream->state, &from, &left, &to, &room);
        if (left == available) return le_fail(error, "the text is not in the --encoding given");
        le_stream_skip(stream->below, available - left);
        *size = capacity - room;
    }
    return LE_OK;
}

static void close_converter(void *converter)
{
    g_iconv_close(converter);
}

static le_status push_converter(le_stream **stream, const char *encoding, le_error *error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if (converter == (GIConv)-1)
        return le_misuse(error, "unknown encoding '%.100s'; `iconv -l` lists them", encoding);
    le_stream_push(
        stream,
        (le_stream){.pull = pull_converted, .release = close_converter, .state = converter});
    return LE_OK;
}

le_status le_stream_open(const char *path, const char *encoding, le_stream **stream,
                         le_error *error)
{
    *stream = NULL;
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return le_fail(error, "cannot open: %s", g_strerror(errno));
    struct stat file = {0};
    fstat(descriptor, &file);
    le_stream_push(stream, (le_stream){.pull = pull_file,
                                       .size = (size_t)file.st_size,
                                       .release = close_file,
                                       .state = GINT_TO_POINTER(descriptor)});
    LE_TRY(le_unpack(stream, error));
    if (encoding) LE_TRY(push_converter(stream, encoding, error));

    static const char mark[] = "\xef\xbb\xbf";
    const char *bytes = NULL;
    size_t size = 0;
    LE_TRY(le_stream_peek(*stream, strlen(mark), &bytes, &size, error));
    if (size == strlen(mark) && memcmp(bytes, mark, size) == 0) le_stream_skip(*stream, size);
    return LE_OK;
}
