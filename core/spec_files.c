/* Stored results must not outlive a change to the scorer, so a spec's canonical form covers its
 * files, the scripts that they mention, and any file that one of its other keys names. */
#include "core/spec_files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define RUN_MARK "{run}"

enum { LONGEST_SCRIPT = 1 << 20, MOST_SCRIPTS = 1000 };

char *le_spec_resolve(const char *path, const char *folder)
{
    if (g_str_has_prefix(path, "~/")) return g_build_filename(g_get_home_dir(), path + 2, NULL);
    return !folder || g_path_is_absolute(path) ? g_strdup(path)
                                               : g_build_filename(folder, path, NULL);
}

static char *replaced(const char *text, const char *old, const char *new)
{
    GString *const result = g_string_new(text);
    g_string_replace(result, old, new, 0);
    return g_string_free(result, FALSE);
}

char *le_spec_file_of_run(const le_spec *spec, uint32_t run)
{
    return replaced(le_spec_text(spec, "file"), RUN_MARK, le_format_number(run).text);
}

/* Whether the file holds results for one training graph, rather than code. */
static bool holds_results(const le_spec *spec)
{
    return spec->predictor->is_outside && !spec->predictor->takes_any_keys &&
           le_fields_find(&spec->parameters, "file");
}

static le_status map_file(const char *path, GMappedFile **file, le_error *error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return le_fail(error, "%s is not a regular file", path);
    if (access(path, R_OK) != 0)
        return le_fail(error, "cannot read %s: %s", path, g_strerror(errno));
    g_autoptr(GError) problem = NULL;
    *file = g_mapped_file_new(path, FALSE, &problem);
    return *file ? LE_OK : le_fail(error, "%s", problem->message);
}

/* Adds the file's digest to `digests`, unless it is there. */
static le_status remember(const char *path, le_fields *digests, le_error *error)
{
    if (le_fields_find(digests, path)) return LE_OK;
    g_autoptr(GMappedFile) file = NULL;
    LE_TRY(map_file(path, &file, error));
    le_fields_printf(digests, path, "%016" PRIx64,
                     XXH3_64bits(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)));
    return LE_OK;
}

typedef struct {
    le_fields *digests;
    GString *canonical;
    le_fields *watched; /* may be NULL */
} record;

static le_status digest_file(const char *path, record into, le_error *error)
{
    LE_TRY(remember(path, into.digests, error));
    const char *const digest = le_fields_get(into.digests, path);
    g_string_append_printf(into.canonical, " #%s", digest);
    if (into.watched) le_fields_set(into.watched, path, digest, NULL);
    return LE_OK;
}

static void add_script(GPtrArray *scripts, const char *folder, const char *name)
{
    g_autofree char *joined = le_spec_resolve(name, folder);
    if (scripts->len >= MOST_SCRIPTS || !g_file_test(joined, G_FILE_TEST_IS_REGULAR) ||
        access(joined, R_OK) != 0)
        return;
    g_autofree char *path = g_canonicalize_filename(joined, NULL);
    if (!g_ptr_array_find_with_equal_func(scripts, path, g_str_equal, NULL))
        g_ptr_array_add(scripts, g_steal_pointer(&path));
}

/* Adds the modules that a line such as "from models.gnn import encoder" may load. */
static void add_imports(GPtrArray *scripts, const char *folder, const char *statement)
{
    g_auto(GStrv) words = g_strsplit_set(statement, " \t\r\n,()", -1);
    const char *package = "";
    for (char **word = words; *word; word++) {
        if (!**word) continue;
        g_strdelimit(*word, ".", '/');
        static const char *const endings[] = {".py", "/__init__.py"};
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *name = g_strconcat("./", package, "/", *word, endings[i], NULL);
            add_script(scripts, folder, name);
        }
        if (word > words && strcmp(words[0], "from") == 0 && !*package) package = *word;
    }
}

static void add_mentioned(GPtrArray *scripts, const char *folder, const char *text, size_t size)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^[ \\t]*((?:from|import)[ \\t][\\w., \\t]*(?:\\([\\w,\\s]*)?)|"
                    "(?<![\\w./-])/?([\\w./-]+\\.(?:py|sh|R|r|jl|m|pl|rb|js|awk))\\b",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *statement = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        g_autofree char *whole = g_match_info_fetch(match, 0);
        if (*statement) {
            add_imports(scripts, folder, statement);
        } else {
            add_script(scripts, folder, name); /* as in "$(dirname "$0")/train.py" */
            add_script(scripts, NULL, whole);
        }
    }
}

static le_status digest_code(const char *path, record into, le_error *error)
{
    g_autofree char *home = g_path_get_dirname(path);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(scripts, g_strdup(path));
    for (guint i = 0; i < scripts->len; i++) {
        const char *const script = scripts->pdata[i];
        LE_TRY(digest_file(script, into, error));
        g_autoptr(GMappedFile) file = NULL;
        LE_TRY(map_file(script, &file, error));
        const char *const contents = g_mapped_file_get_contents(file);
        const size_t size = g_mapped_file_get_length(file);
        if (size == 0 || size > LONGEST_SCRIPT || memchr(contents, 0, size)) continue;
        g_autofree char *folder = g_path_get_dirname(script);
        add_mentioned(scripts, home, contents, size);
        if (i > 0) add_mentioned(scripts, folder, contents, size);
    }
    return LE_OK;
}

/* The files of runs 1, 2, ... as far as they go. They come last, so that more can follow. */
static le_status digest_runs(const le_spec *spec, record into, le_error *error)
{
    for (uint32_t run = 1;; run++) {
        g_autofree char *path = le_spec_file_of_run(spec, run);
        if (run > 1 && !g_file_test(path, G_FILE_TEST_EXISTS)) return LE_OK;
        LE_TRY(digest_file(path, into, error));
    }
}

le_status le_spec_digest_files(le_spec *spec, le_fields *digests, GString *canonical,
                               le_error *error)
{
    if (!spec->predictor->is_outside) return LE_OK;
    const record into = {digests, canonical, &spec->files};
    if (holds_results(spec)) {
        const char *const path = le_spec_text(spec, "file");
        return strstr(path, RUN_MARK) ? digest_runs(spec, into, error)
                                      : digest_file(path, into, error);
    }
    for (size_t i = 0; i < spec->parameters.count; i++) {
        const le_field *const field = &spec->parameters.items[i];
        const le_parameter *const parameter = le_parameter_find(spec->predictor, field->key);
        if (parameter && parameter->kind == LE_PATH)
            LE_TRY(digest_code(field->value, into, error));
        else if (!parameter && g_file_test(field->value, G_FILE_TEST_IS_REGULAR))
            LE_TRY(digest_file(field->value, (record){digests, canonical, NULL}, error));
    }
    return LE_OK;
}

le_status le_spec_check_unchanged(const le_spec *spec, const char *only, le_error *error)
{
    g_auto(le_fields) now = {0};
    for (size_t i = 0; i < spec->files.count; i++) {
        const le_field *const file = &spec->files.items[i];
        if (only && strcmp(file->key, only) != 0) continue;
        LE_TRY(remember(file->key, &now, error));
        if (strcmp(le_fields_get(&now, file->key), file->value) != 0)
            return le_fail(error, "%s has changed since this command started", file->key);
    }
    return LE_OK;
}

bool le_spec_continues(const le_spec *spec, const char *stored)
{
    if (!g_str_has_prefix(spec->canonical, stored)) return false;
    const char *const added = spec->canonical + strlen(stored);
    return !*added || (holds_results(spec) && g_str_has_prefix(added, " #"));
}

le_status le_spec_check_files(const le_spec *spec, bool random_split, bool several_graphs_per_run,
                              le_error *error)
{
    if (!holds_results(spec->choice_count ? spec->choices[0] : spec)) return LE_OK;
    if (spec->choice_count)
        return le_misuse(error,
                         "%s: a file cannot be tuned, since it was made from a graph that holds "
                         "the validation links; use command or python",
                         spec->label);
    if (several_graphs_per_run)
        return le_misuse(error,
                         "%s: one file cannot belong to the training graphs of several batches, "
                         "probe shares or datasets; use command or python",
                         spec->label);
    if (random_split && !strstr(le_spec_text(spec, "file"), RUN_MARK))
        return le_misuse(error,
                         "%s: one file cannot belong to every training graph of a random split; "
                         "put " RUN_MARK " in its name and make each from `linkeval split --run "
                         "N`, give the split with --test, or use command or python",
                         spec->label);
    return LE_OK;
}
