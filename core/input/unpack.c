/* gzip goes through zlib, since libarchive skips its checksum. Every other layer is a libarchive
 * reader of one filter or one container, so that each is read to its very end. */
#include "core/input/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK = 1 << 16, MAX_LAYERS = 4, GZIP_WINDOW = 15 + 16, SIGNATURE_BYTES = 512 };

typedef struct {
    z_stream zlib;
    bool inside_member;
    char block[BLOCK];
} gzip_layer;

static le_status pull_gzip(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                           le_error *error)
{
    gzip_layer *const gzip = stream->state;
    z_stream *const zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)buffer;
    zlib->avail_out = (uInt)MIN(capacity, UINT_MAX);
    while ((char *)zlib->next_out == buffer) {
        if (zlib->avail_in == 0) {
            size_t count = 0;
            LE_TRY(le_stream_read(stream->below, gzip->block, BLOCK, &count, error));
            if (count == 0 && !gzip->inside_member) break;
            if (count == 0) return le_fail(error, "the gzip data is truncated; get the file again");
            zlib->next_in = (Bytef *)gzip->block;
            zlib->avail_in = (uInt)count;
        }
        if (!gzip->inside_member && *zlib->next_in == 0) { /* padding to a block's end */
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        const int status = inflate(zlib, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return le_fail(error, "the gzip data is corrupt (%s); get the file again",
                           zlib->msg ? zlib->msg : zError(status));
        gzip->inside_member = status == Z_OK;
        if (status == Z_STREAM_END) inflateReset(zlib);
    }
    *size = (size_t)((char *)zlib->next_out - buffer);
    return LE_OK;
}

static void release_gzip(void *state)
{
    gzip_layer *const gzip = state;
    inflateEnd(&gzip->zlib);
    g_free(gzip);
}

static le_status push_gzip(le_stream **stream, le_error *error)
{
    gzip_layer *const gzip = g_new0(gzip_layer, 1);
    le_stream_push(stream, (le_stream){.pull = pull_gzip, .release = release_gzip, .state = gzip});
    return inflateInit2(&gzip->zlib, GZIP_WINDOW) == Z_OK ? LE_OK : le_out_of_memory(error);
}

typedef struct {
    const char *name;
    size_t offset;
    const char *signature; /* '?' is any byte */
    int (*enable)(struct archive *);
    bool is_container;
} packing;

static const packing packings[] = {
    {"gzip", 0, "\x1f\x8b", NULL, false},
    {"bzip2", 0, "BZh?1AY&SY", archive_read_support_filter_bzip2, false},
    {"xz", 0, "\3757zXZ", archive_read_support_filter_xz, false},
    {"zstd", 0, "\x28\xb5\x2f\xfd", archive_read_support_filter_zstd, false},
    {"zstd", 0, "\x50\x2a\x4d\x18", archive_read_support_filter_zstd, false},
    {"zip", 0, "PK\3\4", archive_read_support_format_zip_streamable, true},
    {"tar", 257, "ustar", archive_read_support_format_tar, true},
};

typedef struct {
    const packing *kind;
    struct archive *reader;
    le_stream *below;
    char *member;
    le_error below_error; /* empty unless the layer below failed */
    char block[BLOCK];
} archive_layer;

static la_ssize_t feed_archive(struct archive *reader G_GNUC_UNUSED, void *state,
                               const void **bytes)
{
    archive_layer *const layer = state;
    size_t size = 0;
    *bytes = layer->block;
    const le_status status =
        le_stream_read(layer->below, layer->block, BLOCK, &size, &layer->below_error);
    return status == LE_OK ? (la_ssize_t)size : -1;
}

static le_status archive_failure(const archive_layer *layer, le_error *error)
{
    if (layer->below_error.message[0]) return le_fail(error, "%s", layer->below_error.message);
    const char *const cause = archive_error_string(layer->reader);
    return le_fail(error, "the %s data is truncated or corrupt (%s); get the file again",
                   layer->kind->name, cause ? cause : "it ends early");
}

/* Whether a member is one of those that accompany a graph in the public collections. */
static bool is_companion(const char *path)
{
    static const char *const patterns[] = {".*",    "readme*", "licen?e*", "meta.*",
                                           "ent.*", "*.html",  "*.md",     "*.pdf",
                                           "*.bib", "*.png",   "citation*"};
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_ascii_strdown(base, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name)) return true;
    return false;
}

/* Moves to the next member that may be the graph; *name is NULL if there is none. */
static le_status next_member(archive_layer *layer, const char **name, le_error *error)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(layer->reader, &entry);
        *name = NULL;
        if (status == ARCHIVE_EOF) return LE_OK;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return archive_failure(layer, error);
        *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
        if (!layer->kind->is_container) return LE_OK;
        if (archive_entry_filetype(entry) == AE_IFREG && !is_companion(*name)) return LE_OK;
    }
}

static le_status finish_archive(archive_layer *layer, le_error *error)
{
    const char *other = NULL;
    LE_TRY(next_member(layer, &other, error));
    if (other)
        return le_fail(error,
                       "the archive holds both '%.200s' and '%.200s'; unpack the one to read",
                       layer->member, other);
    for (size_t size = BLOCK; size > 0;)
        LE_TRY(le_stream_read(layer->below, layer->block, BLOCK, &size, error));
    return LE_OK;
}

static le_status pull_archive(le_stream *stream, char *buffer, size_t capacity, size_t *size,
                              le_error *error)
{
    archive_layer *const layer = stream->state;
    const la_ssize_t count = archive_read_data(layer->reader, buffer, capacity);
    if (count < 0) return archive_failure(layer, error);
    *size = (size_t)count;
    return count > 0 ? LE_OK : finish_archive(layer, error);
}

static void release_archive(void *state)
{
    archive_layer *const layer = state;
    archive_read_free(layer->reader);
    g_free(layer->member);
    g_free(layer);
}

static le_status push_archive(le_stream **stream, const packing *kind, le_error *error)
{
    archive_layer *const layer = g_new0(archive_layer, 1);
    layer->kind = kind;
    layer->below = *stream;
    layer->reader = archive_read_new();
    le_stream_push(stream,
                   (le_stream){.pull = pull_archive, .release = release_archive, .state = layer});
    if (!layer->reader) return le_out_of_memory(error);
    kind->enable(layer->reader);
    if (!kind->is_container) archive_read_support_format_raw(layer->reader);
    if (archive_read_open(layer->reader, layer, NULL, feed_archive, NULL) != ARCHIVE_OK ||
        (!kind->is_container && archive_filter_count(layer->reader) < 2))
        return archive_failure(layer, error);
    const char *name = NULL;
    LE_TRY(next_member(layer, &name, error));
    if (!name) return le_fail(error, "the %s archive holds no data file", kind->name);
    layer->member = g_strdup(name);
    return LE_OK;
}

static const packing *recognise(const char *bytes, size_t size)
{
    for (const packing *kind = packings; kind < packings + G_N_ELEMENTS(packings); kind++) {
        const size_t length = strlen(kind->signature);
        /* Text may spell "ustar" by chance, but a tar header is padded with zeros. */
        bool matches = size >= kind->offset + length && (!kind->offset || memchr(bytes, 0, size));
        for (size_t i = 0; matches && i < length; i++)
            matches = kind->signature[i] == '?' || kind->signature[i] == bytes[kind->offset + i];
        if (matches) return kind;
    }
    return NULL;
}

le_status le_unpack(le_stream **stream, le_error *error)
{
    for (int layers = 0; layers <= MAX_LAYERS; layers++) {
        const char *bytes = NULL;
        size_t size = 0;
        LE_TRY(le_stream_peek(*stream, SIGNATURE_BYTES, &bytes, &size, error));
        const packing *const kind = recognise(bytes, size);
        if (!kind) return LE_OK;
        LE_TRY(kind->enable ? push_archive(stream, kind, error) : push_gzip(stream, error));
    }
    return le_fail(error, "the file is packed more than %d times; unpack it first", MAX_LAYERS);
}
