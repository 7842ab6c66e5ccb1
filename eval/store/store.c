/* A results folder: its lock, and the order of steps that makes any crash harmless. */
#include "eval/store/store.h"

#include "eval/store/format.h"
#include "eval/store/journal.h"
#include "eval/store/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct le_store {
    char *folder, *path;
    int lock; /* -1 in a reader or a member */
    bool locked;
    uint32_t member;
    int32_t lineage;
    le_results *results;
    le_journal journal;
    GPtrArray *made; /* the folders made for it, innermost first */
};

static le_store *new_store(const char *folder, uint32_t member)
{
    const le_store store = {.folder = g_strdup(folder),
                            .path = g_build_filename(folder, "results.h5", NULL),
                            .lock = -1,
                            .member = member,
                            .lineage = g_random_int_range(0, INT32_MAX),
                            .results = le_results_new(),
                            .made = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&store, sizeof store);
}

static char *lock_path(const le_store *store)
{
    return g_build_filename(store->folder, ".lock", NULL);
}

/* A refused run leaves nothing behind. */
static void unlock(const le_store *store)
{
    g_autofree char *path = lock_path(store);
    if (!g_file_test(store->path, G_FILE_TEST_EXISTS)) unlink(path);
    for (guint i = 0; i < store->made->len; i++)
        rmdir(store->made->pdata[i]);
}

void le_store_close(le_store *store)
{
    if (!store) return;
    le_journal_close(&store->journal);
    if (store->locked) unlock(store);
    if (store->lock >= 0) close(store->lock);
    g_ptr_array_unref(store->made);
    le_results_free(store->results);
    g_free(store->folder);
    g_free(store->path);
    g_free(store);
}

static le_status load(le_store *store, le_error *error)
{
    if (access(store->path, R_OK) != 0)
        return le_fail(error, "cannot read %s: %s; name a folder that `linkeval run` wrote",
                       store->path, g_strerror(errno));
    /* Journals first: if a commit removes one meanwhile, results.h5 already has its pieces. */
    g_autoptr(le_journals) journals = NULL;
    LE_TRY(le_journals_open(store->folder, &journals, error));
    LE_TRY(le_format_read(store->path, store->results, &store->lineage, error));
    return le_journals_replay(journals, store->lineage, store->results, error);
}

le_status le_store_read(const char *folder, le_results **results, le_error *error)
{
    g_autoptr(le_store) store = new_store(folder, 0);
    LE_TRY(load(store, error));
    *results = g_steal_pointer(&store->results);
    return LE_OK;
}

/* A record lock, since it works over NFS and a scorer's process does not inherit it. */
static le_status lock(le_store *store, le_error *error)
{
    g_autofree char *path = lock_path(store);
    char *missing = g_canonicalize_filename(store->folder, NULL);
    for (; !g_file_test(missing, G_FILE_TEST_EXISTS); missing = g_path_get_dirname(missing))
        g_ptr_array_add(store->made, missing);
    g_free(missing);
    if (g_mkdir_with_parents(store->folder, 0777) == 0)
        store->lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock < 0)
        return le_fail(error, "cannot write to %s: %s; choose another --out", store->folder,
                       g_strerror(errno));
    struct stat status;
    const bool granted = lockf(store->lock, F_TLOCK, 0) == 0;
    /* A lock on a file that its last holder has just removed would keep no one out. */
    store->locked = granted && fstat(store->lock, &status) == 0 && status.st_nlink > 0;
    if (store->locked) return LE_OK;
    if (granted || errno == EACCES || errno == EAGAIN)
        return le_fail(error, "%s is in use by another linkeval; wait, or choose another --out",
                       store->folder);
    return le_fail(error, "cannot lock %s: %s; choose another --out", path, g_strerror(errno));
}

le_status le_store_open(const char *folder, bool force, le_store **store, le_error *error)
{
    g_autoptr(le_store) opened = new_store(folder, 0);
    LE_TRY(lock(opened, error));
    if (!force && g_file_test(opened->path, G_FILE_TEST_EXISTS)) LE_TRY(load(opened, error));
    *store = g_steal_pointer(&opened);
    return LE_OK;
}

le_status le_store_join(const char *folder, uint32_t member, le_store **store, le_error *error)
{
    g_autoptr(le_store) joined = new_store(folder, member);
    LE_TRY(load(joined, error));
    *store = g_steal_pointer(&joined);
    return LE_OK;
}

le_results *le_store_results(le_store *store)
{
    return store->results;
}

static bool write_durably(const char *path, const char *bytes, size_t size)
{
    FILE *const file = fopen(path, "we");
    if (!file) return false;
    const bool written =
        fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

static le_status replace_file(const le_store *store, const char *bytes, size_t size,
                              le_error *error)
{
    /* One name, so that killed commits leave no litter; the lock makes it ours. */
    g_autofree char *draft = g_build_filename(store->folder, ".results.h5.new", NULL);
    if (!write_durably(draft, bytes, size) || rename(draft, store->path) != 0) {
        const int cause = errno;
        unlink(draft);
        return le_fail(error,
                       "cannot write %s: %s. Finished work is kept; make room, and repeat the "
                       "command to resume",
                       store->path, g_strerror(cause));
    }
    /* The new name must reach the disk before the journals leave it. */
    const int folder = open(store->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return LE_OK;
}

le_status le_store_commit(le_store *store, le_error *error)
{
    le_journal_close(&store->journal);
    g_autoptr(le_journals) journals = NULL;
    LE_TRY(le_journals_open(store->folder, &journals, error));
    LE_TRY(le_journals_replay(journals, store->lineage, store->results, error));

    g_auto(le_pool) pool = {0};
    char *bytes = NULL;
    size_t size = 0;
    LE_TRY(le_format_encode(store->results, store->lineage, &pool, &bytes, &size, error));
    LE_TRY(replace_file(store, bytes, size, error));
    le_journals_remove(journals);
    return LE_OK;
}

static bool fits_setting(const le_piece *piece, const le_setting *setting)
{
    const le_piece *const other = le_setting_columns(setting);
    return !other || piece->column_count == 0 ||
           (piece->column_count == other->column_count &&
            memcmp(piece->columns, other->columns, piece->column_count * sizeof(le_column)) == 0);
}

le_status le_store_add(le_store *store, const le_setting *setting, le_series *series, uint32_t run,
                       le_piece *piece, le_error *error)
{
    if (!fits_setting(piece, setting))
        return le_fail(error, "%s holds other metrics for %s; choose another --out, or --force",
                       store->folder, setting->dataset);
    const le_place place = {.setting = setting, .series = series, .run = run, .piece = piece};
    LE_TRY(le_journal_append(&store->journal, store->folder, store->member, store->lineage, &place,
                             error));
    le_series_put(series, run, piece);
    return LE_OK;
}
