/* Writing and replaying journals. */
#include "eval/store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define SUFFIX ".linkeval-journal"

typedef struct {
    uint64_t checksum; /* of the rest of the head, and the piece */
    uint64_t size;     /* of the piece */
    uint64_t series;
    uint32_t run;
    char version[20]; /* of the program, which alone can unpack the piece */
} record_head;

struct le_journals {
    GPtrArray *paths;
    GPtrArray *contents; /* GMappedFile * */
};

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? XXH3_64bits_withSeed(text, strlen(text), hash) : hash;
}

static uint64_t series_identity(int32_t lineage, const le_setting *setting, const le_series *series)
{
    const char *const names[] = {setting->dataset, setting->split, setting->probe, series->label,
                                 le_fields_get(&series->facts, "canonical")};
    uint64_t hash = (uint32_t)lineage;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        hash = hash_text(hash, names[i]);
    for (size_t i = 0; i < setting->protocol.count; i++)
        hash = hash_text(hash_text(hash, setting->protocol.items[i].key),
                         setting->protocol.items[i].value);
    return hash;
}

static uint64_t record_checksum(const void *record, size_t piece_size)
{
    return XXH3_64bits((const char *)record + sizeof(uint64_t),
                       sizeof(record_head) - sizeof(uint64_t) + piece_size);
}

static bool write_all(int file, const guint8 *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

/* A new file each time, so that no record ever follows a torn one. */
static bool start(le_journal *journal, const char *folder, uint32_t member)
{
    g_autofree char *path = g_strdup_printf("%s/%u-XXXXXX" SUFFIX, folder, member);
    const int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    if (file >= 0) *journal = (le_journal){g_steal_pointer(&path), file, g_get_monotonic_time()};
    return file >= 0;
}

static bool sync_if_due(le_journal *journal)
{
    if (g_get_monotonic_time() - journal->synced_at < G_USEC_PER_SEC) return true;
    const bool synced = fsync(journal->file) == 0;
    journal->synced_at = g_get_monotonic_time();
    return synced;
}

le_status le_journal_append(le_journal *journal, const char *folder, uint32_t member,
                            int32_t lineage, const le_place *place, le_error *error)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    g_byte_array_set_size(record, sizeof(record_head));
    le_piece_pack(place->piece, record);
    record_head head = {0, record->len - sizeof head,
                        series_identity(lineage, place->setting, place->series), place->run,
                        LE_VERSION};
    memcpy(record->data, &head, sizeof head);
    head.checksum = record_checksum(record->data, head.size);
    memcpy(record->data, &head, sizeof head);

    if ((journal->path || start(journal, folder, member)) &&
        write_all(journal->file, record->data, record->len) && sync_if_due(journal))
        return LE_OK;
    const int cause = errno;
    le_journal_close(journal);
    return le_fail(error,
                   "cannot write to %s: %s. Finished work is kept; make room, and repeat the "
                   "command to resume",
                   folder, g_strerror(cause));
}

void le_journal_close(le_journal *journal)
{
    if (!journal->path) return;
    close(journal->file);
    g_free(journal->path);
    *journal = (le_journal){0};
}

le_status le_journals_open(const char *folder, le_journals **journals, le_error *error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) directory = g_dir_open(folder, 0, &cause);
    if (!directory) return le_fail(error, "%s", cause->message);
    g_autoptr(le_journals) found = g_new(le_journals, 1);
    found->paths = g_ptr_array_new_with_free_func(g_free);
    found->contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref);
    for (const char *name = NULL; (name = g_dir_read_name(directory));) {
        if (!g_str_has_suffix(name, SUFFIX)) continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GMappedFile *const content = g_mapped_file_new(path, false, &cause);
        if (content) {
            g_ptr_array_add(found->paths, g_steal_pointer(&path));
            g_ptr_array_add(found->contents, content);
        } else if (!g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
            return le_fail(error, "%s", cause->message);
        }
        g_clear_error(&cause); /* a commit has just taken it in */
    }
    *journals = g_steal_pointer(&found);
    return LE_OK;
}

static le_status replay(GMappedFile *content, const char *path, GHashTable *all_series,
                        le_error *error)
{
    const uint8_t *record = (const uint8_t *)g_mapped_file_get_contents(content);
    for (size_t left = g_mapped_file_get_length(content); left >= sizeof(record_head);) {
        record_head head;
        memcpy(&head, record, sizeof head);
        if (head.size > left - sizeof head || head.checksum != record_checksum(record, head.size))
            break;
        le_series *const series = g_hash_table_lookup(all_series, &head.series);
        if (series && head.run >= 1 && !le_series_piece(series, head.run)) {
            if (strncmp(head.version, LE_VERSION, sizeof head.version) != 0)
                return le_fail(error,
                               "%s holds unfinished work of linkeval %.20s; finish the run with "
                               "that version, or delete this file",
                               path, head.version);
            g_auto(le_piece) piece = {0};
            LE_TRY(le_piece_unpack(record + sizeof head, head.size, &piece, error));
            le_series_put(series, head.run, &piece);
        }
        record += sizeof head + head.size;
        left -= sizeof head + head.size;
    }
    return LE_OK;
}

le_status le_journals_replay(const le_journals *journals, int32_t lineage, le_results *results,
                             le_error *error)
{
    g_autoptr(GHashTable) all_series =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < results->settings->len; i++) {
        const le_setting *const setting = results->settings->pdata[i];
        for (guint j = 0; j < setting->series->len; j++) {
            le_series *const series = setting->series->pdata[j];
            const uint64_t identity = series_identity(lineage, setting, series);
            g_hash_table_insert(all_series, g_memdup2(&identity, sizeof identity), series);
        }
    }
    for (guint i = 0; i < journals->paths->len; i++)
        LE_TRY(replay(journals->contents->pdata[i], journals->paths->pdata[i], all_series, error));
    return LE_OK;
}

void le_journals_remove(const le_journals *journals)
{
    for (guint i = 0; i < journals->paths->len; i++)
        unlink(journals->paths->pdata[i]);
}

void le_journals_free(le_journals *journals)
{
    if (!journals) return;
    g_ptr_array_unref(journals->paths);
    g_ptr_array_unref(journals->contents);
    g_free(journals);
}
