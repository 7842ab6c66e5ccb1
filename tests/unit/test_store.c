/* The store keeps every field, and no crash point loses, repeats or mixes a piece. */
#include "eval/store/store.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static le_error error;

static int make_folder(void **state)
{
    *state = g_dir_make_tmp("linkeval-store-XXXXXX", NULL);
    return *state ? 0 : -1;
}

static int remove_folder(void **state)
{
    g_autofree char *folder = *state;
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    return g_rmdir(folder);
}

static double *ramp(le_pool *pool, size_t count, double start)
{
    double *const values = le_new(pool, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = start + (double)i / 7;
    return values;
}

/* Run 2 has enough users to fill several of the file's chunks. */
static le_piece piece_of(uint32_t run)
{
    le_piece piece = {.value_count = 2,
                      .audit_count = 1,
                      .column_count = 2,
                      .degree_count = 3,
                      .user_count = run == 2 ? 150000 : 0,
                      .roc_count = run % 2 ? LE_ROC_POINTS : 0,
                      .seconds = run / 3.0,
                      .seconds_per_user = run / 9.0};
    le_pool *const pool = &piece.pool;
    piece.values = le_new(pool, le_value, 2);
    piece.values[0] = (le_value){0, LE_AUC, LE_NO_CUTOFF, run / 11.0};
    piece.values[1] = (le_value){1, LE_RECALL, 1, run / 13.0};
    piece.audit = le_new(pool, le_audit_value, 1);
    piece.audit[0] = (le_audit_value){LE_AUDIT_TIED_SHARE, 0, run / 17.0};
    piece.columns = le_new(pool, le_column, 2);
    piece.columns[0] = (le_column){LE_RECALL, 1};
    piece.columns[1] = (le_column){LE_MRR, LE_NO_CUTOFF};
    piece.degrees = le_new(pool, le_degree_class, 3);
    for (uint32_t i = 0; i < 3; i++)
        piece.degrees[i] = (le_degree_class){i + run, 2 * i + 1};
    piece.degree_means = ramp(pool, 6, run);
    piece.user_degrees = le_new(pool, uint32_t, piece.user_count);
    for (uint32_t i = 0; i < piece.user_count; i++)
        piece.user_degrees[i] = i % 97;
    piece.user_values = ramp(pool, 2 * piece.user_count, run);
    piece.roc = ramp(pool, piece.roc_count, run);
    le_fields_printf(&piece.notes, "tuned", "damping=%u", run);
    return piece;
}

static void check_piece(const le_piece *got, uint32_t run)
{
    g_auto(le_piece) want = piece_of(run);
    assert_true(got->seconds == want.seconds && got->seconds_per_user == want.seconds_per_user);
    assert_true(got->value_count == 2 && got->audit_count == 1 && got->column_count == 2 &&
                got->degree_count == 3);
    assert_true(got->user_count == want.user_count && got->roc_count == want.roc_count);
    for (size_t i = 0; i < 2; i++)
        assert_true(le_value_compare(&got->values[i], &want.values[i]) == 0 &&
                    got->values[i].value == want.values[i].value);
    assert_memory_equal(got->audit, want.audit, sizeof *want.audit);
    assert_memory_equal(got->columns, want.columns, 2 * sizeof *want.columns);
    assert_memory_equal(got->degrees, want.degrees, 3 * sizeof *want.degrees);
    assert_memory_equal(got->degree_means, want.degree_means, 6 * sizeof(double));
    assert_memory_equal(got->user_degrees, want.user_degrees, want.user_count * sizeof(uint32_t));
    assert_memory_equal(got->user_values, want.user_values, 2 * want.user_count * sizeof(double));
    assert_memory_equal(got->roc, want.roc, want.roc_count * sizeof(double));
    assert_string_equal(le_fields_get(&got->notes, "tuned"), le_fields_get(&want.notes, "tuned"));
}

static le_setting *setting_of(le_results *results)
{
    return le_results_setting(results, "graph", "edges", "0.5");
}

static le_store *open_and_commit(const char *folder, bool force)
{
    le_store *store = NULL;
    assert_int_equal(le_store_open(folder, force, &store, &error), LE_OK);
    le_setting *const setting = setting_of(le_store_results(store));
    le_texts_add(&setting->groups, "all");
    le_texts_add(&setting->groups, "2-30");
    le_texts_add(&setting->cutoffs, "10");
    le_texts_add(&setting->cutoffs, "25%");
    le_setting_series(setting, "a");
    assert_int_equal(le_store_commit(store, &error), LE_OK);
    return store;
}

static void add(le_store *store, uint32_t run)
{
    le_setting *const setting = setting_of(le_store_results(store));
    g_auto(le_piece) piece = piece_of(run);
    assert_int_equal(
        le_store_add(store, setting, le_setting_series(setting, "a"), run, &piece, &error), LE_OK);
}

/* A reader must find exactly the runs whose digits are listed, each of them whole. */
static void expect_runs(const char *folder, const char *runs)
{
    g_autoptr(le_results) results = NULL;
    assert_int_equal(le_store_read(folder, &results, &error), LE_OK);
    g_autoptr(GString) found = g_string_new(NULL);
    for (le_place at = {0}; le_results_next(results, &at);) {
        check_piece(at.piece, at.run);
        g_string_append_printf(found, "%u", at.run);
    }
    assert_string_equal(found->str, runs);
}

static char *journal_path(const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(directory));)
        if (g_str_has_suffix(name, "-journal")) return g_build_filename(folder, name, NULL);
    return NULL;
}

static void pieces_survive_journal_and_file(void **state)
{
    g_autoptr(le_store) store = open_and_commit(*state, false);
    add(store, 5);
    add(store, 2);
    add(store, 1);
    expect_runs(*state, "125");
    assert_int_equal(le_store_commit(store, &error), LE_OK);
    g_autofree char *journal = journal_path(*state);
    assert_null(journal);
    expect_runs(*state, "125");
}

static void a_torn_record_ends_the_journal(void **state)
{
    le_store *store = open_and_commit(*state, false);
    add(store, 4);
    g_autofree char *journal = journal_path(*state);
    GStatBuf one, two;
    assert_int_equal(g_stat(journal, &one), 0);
    add(store, 6);
    le_store_close(store);
    assert_int_equal(g_stat(journal, &two), 0);
    for (off_t size = two.st_size - 1; size > one.st_size; size -= 13) {
        assert_int_equal(truncate(journal, size), 0);
        expect_runs(*state, "4");
    }
    /* After a power cut a file can have its length, but zeros for its content. */
    assert_int_equal(truncate(journal, two.st_size), 0);
    assert_int_equal(le_store_open(*state, false, &store, &error), LE_OK);
    add(store, 7);
    le_store_close(store);
    expect_runs(*state, "47");
}

/* Commits, as if killed after the rename: the journal is still there. */
static void commit_and_keep_journal(const char *folder, bool force)
{
    g_autofree char *journal = journal_path(folder);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(journal, &bytes, &size, NULL));
    le_store_close(open_and_commit(folder, force));
    assert_true(g_file_set_contents(journal, bytes, (gssize)size, NULL));
}

static void a_leftover_journal_neither_repeats_nor_mixes(void **state)
{
    le_store *store = open_and_commit(*state, false);
    add(store, 1);
    le_store_close(store);
    commit_and_keep_journal(*state, false);
    expect_runs(*state, "1");

    assert_int_equal(le_store_open(*state, true, &store, &error), LE_OK);
    le_store_close(store);
    expect_runs(*state, "1");
    commit_and_keep_journal(*state, true);
    expect_runs(*state, "");
}

static void a_commit_takes_in_the_members(void **state)
{
    g_autoptr(le_store) store = open_and_commit(*state, false);
    le_store *member = NULL;
    assert_int_equal(le_store_join(*state, 1, &member, &error), LE_OK);
    add(member, 3);
    add(store, 1);
    le_store_close(member);
    assert_int_equal(le_store_commit(store, &error), LE_OK);
    g_autofree char *journal = journal_path(*state);
    assert_null(journal);
    expect_runs(*state, "13");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(pieces_survive_journal_and_file, make_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_torn_record_ends_the_journal, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_leftover_journal_neither_repeats_nor_mixes, make_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_commit_takes_in_the_members, make_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
