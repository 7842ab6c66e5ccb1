/* Each thread in turn takes the next chunk of whole lines from the stream, and parses it while the
 * others read. Its rows go straight to their place in a slab, which for a plain file is meant to
 * hold them all. Chunks count their own lines; the file's line numbers are worked out at the end.
 */
#include "core/input/table.h"

#include "core/input/chunk.h"
#include "core/input/date.h"

#include <omp.h>
#include <string.h>

enum {
    CHUNK_BYTES = 1 << 17,
    BUFFER_BYTES = LE_MAX_LINE + CHUNK_BYTES,
    LARGE_FILE = 1 << 20, /* a smaller one is read before another thread has started */
    LARGEST_SLAB = 1 << 27,
    MAX_READERS = 16,
};

typedef struct kept_chunk {
    le_chunk chunk;
    size_t index;
    struct kept_chunk *next;
} kept_chunk;

typedef struct {
    const le_table *table;
    const le_layout *layout;
    bool with_value, with_time;

    GMutex stream_lock;
    le_stream *stream;
    kept_chunk *first, **last;
    size_t chunk_count;
    le_arena records;
    le_pool slabs;
    le_rows slab; /* the latest */
    size_t slab_count, slab_used, room_taken;

    GMutex result_lock;
    size_t row_count;
    const kept_chunk *failed; /* the first chunk with a fault; taking stops once there is one */
    bool stopped;
    le_error error;
} reading;

le_status le_in_file(const char *path, le_status status, le_error *error)
{
    if (status == LE_OK) return LE_OK;
    const char *const name = g_str_equal(path, "-") ? "standard input" : path;
    le_error_prefix(error, g_str_has_prefix(error->message, "line ") ? "%s, " : "%s: ", name);
    return status;
}

le_status le_rows_allocate(le_pool *pool, le_rows *rows, bool with_value, bool with_time,
                           le_error *error)
{
    rows->source = le_new(pool, le_node, rows->count);
    rows->target = le_new(pool, le_node, rows->count);
    rows->value = with_value ? le_new(pool, double, rows->count) : NULL;
    rows->time = with_time ? le_new(pool, double, rows->count) : NULL;
    return pool->failed ? le_out_of_memory(error) : LE_OK;
}

void le_rows_copy(const le_rows *to, size_t place, const le_rows *from, size_t first, size_t count)
{
    if (count == 0) return;
    memmove(to->source + place, from->source + first, count * sizeof(le_node));
    memmove(to->target + place, from->target + first, count * sizeof(le_node));
    for (size_t i = 0; to->value && i < count; i++)
        to->value[place + i] = from->value ? from->value[first + i] : 1;
    if (to->time && from->time)
        memmove(to->time + place, from->time + first, count * sizeof(double));
}

/* Reads whole lines; none at the end. A line that is too long is the chunk's first. */
static le_status read_lines(le_stream *stream, char *text, size_t *size, size_t *faulty_line,
                            le_error *error)
{
    for (size_t held = 0; held <= LE_MAX_LINE;) {
        size_t added = 0;
        LE_TRY(le_stream_read(stream, text + held, CHUNK_BYTES, &added, error));
        held += added;
        *size = held;
        if (added < CHUNK_BYTES) {
            if (held > 0 && !le_is_line_end(text[held - 1])) text[(*size)++] = '\n';
            return LE_OK;
        }
        *size -= text[held - 1] == '\r'; /* a line feed may follow */
        while (*size > 0 && !le_is_line_end(text[*size - 1]))
            --*size;
        if (*size == 0) continue;
        le_stream_unread(stream, text + *size, held - *size);
        return LE_OK;
    }
    *faulty_line = 1;
    return le_fail(error, "the line is longer than the limit of %d bytes", LE_MAX_LINE);
}

static void fail(reading *state, const kept_chunk *chunk, const le_error *error)
{
    g_mutex_lock(&state->result_lock);
    if (!state->stopped || (chunk && state->failed && chunk->index < state->failed->index)) {
        state->failed = chunk;
        state->error = *error;
    }
    __atomic_store_n(&state->stopped, true, __ATOMIC_RELAXED);
    g_mutex_unlock(&state->result_lock);
}

/* A row takes a line that is not empty. */
LE_KERNEL static size_t count_filled_lines(const char *text, size_t size)
{
    enum { AT_ONCE = 128 };
    size_t count = 0;
    for (size_t start = 1; start < size; start += AT_ONCE) {
        uint8_t ends = 0;
        for (size_t i = start; i < MIN(size, start + AT_ONCE); i++)
            ends += (uint8_t)(((text[i] == '\n') | (text[i] == '\r')) & (text[i - 1] != '\n') &
                              (text[i - 1] != '\r'));
        count += ends;
    }
    return count;
}

static le_status make_room(reading *state, const char *text, size_t size, le_rows *rows,
                           le_error *error)
{
    const size_t count = count_filled_lines(text, size);
    le_rows *const slab = &state->slab;
    if (!slab->source || count > slab->count - state->slab_used) {
        const size_t chunks = state->stream->size / CHUNK_BYTES;
        const size_t expected = slab->source ? state->room_taken : count * (chunks + chunks / 4);
        slab->count = count + MIN(expected, LARGEST_SLAB);
        LE_TRY(le_rows_allocate(&state->slabs, slab, state->with_value, state->with_time, error));
        state->slab_count++;
        state->slab_used = 0;
    }
    const size_t first = state->slab_used;
    *rows =
        (le_rows){0, slab->source + first, slab->target + first,
                  slab->value ? slab->value + first : NULL, slab->time ? slab->time + first : NULL};
    state->slab_used += count;
    state->room_taken += count;
    return LE_OK;
}

/* NULL when there is no more to do. */
static kept_chunk *take_chunk(reading *state, char *text, size_t *size)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&state->stream_lock);
    if (__atomic_load_n(&state->stopped, __ATOMIC_RELAXED)) return NULL;
    le_error error;
    kept_chunk *const kept = le_arena_allocate(&state->records, sizeof *kept);
    if (!kept) {
        (void)le_out_of_memory(&error);
        fail(state, NULL, &error);
        return NULL;
    }
    kept->index = state->chunk_count++;
    *state->last = kept;
    state->last = &kept->next;
    le_status status = read_lines(state->stream, text, size, &kept->chunk.lines, &error);
    if (status == LE_OK) status = make_room(state, text, *size, &kept->chunk.rows, &error);
    if (status != LE_OK) fail(state, kept, &error);
    return status == LE_OK && *size > 0 ? kept : NULL;
}

static void work(reading *state)
{
    g_auto(le_pool) pool = {0};
    g_auto(le_numerals) numerals = {0};
    le_name_table *const names = state->table->names;
    le_error error;
    char *const text = le_new(&pool, char, BUFFER_BYTES + 1 + LE_LINE_PADDING);
    if (!text) {
        (void)le_out_of_memory(&error);
        fail(state, NULL, &error);
        return;
    }
    size_t size = 0;
    for (kept_chunk *kept; (kept = take_chunk(state, text, &size));) {
        le_chunk chunk = kept->chunk;
        text[size] = '\0';
        le_status status = le_chunk_parse(state->table, state->layout, text, size, &chunk, &error);
        const le_rows rows = chunk.rows;
        const size_t total = __atomic_add_fetch(&state->row_count, rows.count, __ATOMIC_RELAXED);
        if (status == LE_OK && total > LE_MAX_ROWS) status = le_check_size(0, total, &error);
        kept->chunk = chunk;
        if (status != LE_OK) fail(state, kept, &error);
        if (status != LE_OK || !names->spares_numerals) continue;
        le_numerals_add(&numerals, rows.source, rows.count);
        le_numerals_add(&numerals, rows.target, rows.count);
    }
    g_mutex_lock(&state->result_lock);
    le_numerals_join(&names->numerals, &numerals);
    g_mutex_unlock(&state->result_lock);
}

static le_status check_chunks(const reading *state, size_t *seen, le_error *error)
{
    size_t lines = state->table->lines_before + state->layout->lines;
    for (const kept_chunk *kept = state->first; kept != state->failed; kept = kept->next) {
        for (le_sight sight = 0; sight < LE_SIGHTS; sight++)
            if (!seen[sight] && kept->chunk.seen[sight])
                seen[sight] = lines + kept->chunk.seen[sight];
        lines += kept->chunk.lines;
    }
    if (!state->stopped) return le_check_sights(seen, error);
    *error = state->error;
    if (state->failed && state->failed->chunk.lines)
        le_error_prefix(error, "line %zu: ", lines + state->failed->chunk.lines);
    return LE_FAILED;
}

/* Within a single slab, this only closes the gaps that comments left. */
static le_status join_chunks(le_pool *pool, reading *state, le_rows *rows, le_error *error)
{
    const bool stays = state->slab_count == 1;
    *rows = state->slab;
    rows->count = state->row_count;
    if (stays)
        le_pool_take(pool, &state->slabs);
    else
        LE_TRY(le_rows_allocate(pool, rows, state->with_value, state->with_time, error));
#pragma omp parallel if (!stays && rows->count > CHUNK_BYTES)
    {
        const size_t team = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
        size_t place = 0;
        for (const kept_chunk *kept = state->first; kept; kept = kept->next) {
            if (kept->index * team / state->chunk_count == thread &&
                kept->chunk.rows.source != rows->source + place)
                le_rows_copy(rows, place, &kept->chunk.rows, 0, kept->chunk.rows.count);
            place += kept->chunk.rows.count;
        }
    }
    return LE_OK;
}

static void clear_reading(reading *state)
{
    le_pool_clear(&state->records.pool);
    le_pool_clear(&state->slabs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, clear_reading)

/* Damage to an archive garbles the text long before its checksum fails, and is the true cause. */
static void blame_damage(le_stream *stream, le_error *error)
{
    enum { CHECKED_CHUNKS = 512 };
    g_autofree char *buffer = g_malloc(CHUNK_BYTES);
    size_t size = CHUNK_BYTES;
    for (int i = 0; stream->below && size == CHUNK_BYTES && i < CHECKED_CHUNKS; i++)
        if (le_stream_read(stream, buffer, CHUNK_BYTES, &size, error) != LE_OK) return;
}

le_status le_table_read(le_pool *pool, le_stream *stream, const le_table *table, le_rows *rows,
                        GString *notes, le_error *error)
{
    g_auto(le_layout) layout = {0};
    LE_TRY(le_layout_find(stream, table->columns, table->columns_optional, table->names, &layout,
                          error));
    if (notes && layout.header_at)
        g_string_append_printf(notes, ", header on line %zu", layout.header_at);
    if (notes && layout.titles) g_string_append_printf(notes, ", title lines: %zu", layout.titles);

    if (table->may_spare_numerals) table->names->spares_numerals = layout.has_numerals;
    g_auto(reading) state = {.table = table, .layout = &layout, .stream = stream};
    state.last = &state.first;
    state.with_value = (table->scores || table->values != LE_VALUES_IGNORE) &&
                       (!table->values_optional || layout.columns[LE_VALUE] < layout.width);
    state.with_time = table->needs_time ||
                      (table->values == LE_VALUES_SIGN && layout.columns[LE_TIME] < layout.width);
    const char *bytes = NULL;
    size_t size = stream->size;
    if (size == 0) LE_TRY(le_stream_peek(stream, CHUNK_BYTES, &bytes, &size, error));
#pragma omp parallel if (size >= (stream->size ? LARGE_FILE : CHUNK_BYTES))
    if (omp_get_thread_num() < MAX_READERS) work(&state);
    le_name_table_trim(table->names);
    size_t seen[LE_SIGHTS] = {0};
    if (check_chunks(&state, seen, error) != LE_OK) {
        if (state.failed && state.failed->chunk.lines) blame_damage(stream, error);
        return LE_FAILED;
    }
    LE_TRY(join_chunks(pool, &state, rows, error));
    for (size_t i = 0; seen[LE_SEEN_MONTH_FIRST] && i < rows->count; i++)
        rows->time[i] = le_date_month_first(rows->time[i]);
    return LE_OK;
}
