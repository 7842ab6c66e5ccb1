#include "core/input/manifest.h"

#include "core/input/format.h"
#include "core/resource.h"

#include <string.h>

static GKeyFile *open_manifest(void)
{
    GKeyFile *const manifest = g_key_file_new();
    const char *const text = le_resource_text("datasets/manifest.ini");
    g_key_file_load_from_data(manifest, text, strlen(text), G_KEY_FILE_NONE, NULL);
    return manifest;
}

/* Lower-case sections are datasets; the others hold keys that several share. */
static bool is_dataset(const char *section)
{
    return g_ascii_islower(section[0]);
}

char **le_manifest_names(void)
{
    g_autoptr(GKeyFile) manifest = open_manifest();
    g_auto(GStrv) sections = g_key_file_get_groups(manifest, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **section = sections; *section; section++)
        if (is_dataset(*section)) g_strv_builder_add(names, *section);
    return g_strv_builder_end(names);
}

static void add_section(GKeyFile *manifest, const char *section, le_fields *entry)
{
    g_autofree char *shared = g_key_file_get_value(manifest, section, "from", NULL);
    if (shared) add_section(manifest, shared, entry);
    g_auto(GStrv) keys = g_key_file_get_keys(manifest, section, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = g_key_file_get_value(manifest, section, *key, NULL);
        le_fields_set(entry, *key, value, NULL);
    }
}

bool le_manifest_entry(const char *name, le_fields *entry)
{
    g_autoptr(GKeyFile) manifest = open_manifest();
    if (!is_dataset(name) || !g_key_file_has_group(manifest, name)) return false;
    add_section(manifest, name, entry);
    return true;
}

bool le_names_dataset(const char *graph)
{
    g_auto(le_fields) entry = {0};
    return !strpbrk(graph, "./") && !g_file_test(graph, G_FILE_TEST_IS_REGULAR) &&
           le_manifest_entry(graph, &entry);
}

char *le_manifest_cache(void)
{
    return g_build_filename(g_get_user_cache_dir(), "linkeval", NULL);
}

/* `files` has alternative names, separated by spaces. */
static char *find_in(const char *folder, const char *files)
{
    static const char *const suffixes[] = {"", ".gz", ".bz2", ".xz", ".zst", ".zip"};
    g_auto(GStrv) names = g_strsplit(files, " ", -1);
    for (char **name = names; *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
            g_autofree char *path = g_strconcat(folder, "/", *name, suffixes[i], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
        }
    return NULL;
}

/* The folder itself comes first, and then its subfolders by name. */
static char *find_under(const char *folder, const char *files)
{
    char *best = find_in(folder, files);
    g_autoptr(GDir) listing = best ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *subfolder = g_build_filename(folder, name, NULL);
        if (!g_file_test(subfolder, G_FILE_TEST_IS_DIR)) continue;
        g_autofree char *path = find_in(subfolder, files);
        if (!path || (best && strcmp(best, path) < 0)) continue;
        g_free(best);
        best = g_steal_pointer(&path);
    }
    return best;
}

char *le_manifest_locate(const le_fields *entry)
{
    const char *const files = le_fields_get(entry, "files");
    if (!files) return NULL;
    const char *const search = g_getenv("LINKEVAL_DATA");
    g_auto(GStrv) folders = g_strsplit(search ? search : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        char *const path = **folder ? find_under(*folder, files) : NULL;
        if (path) return path;
    }
    g_autofree char *cache = le_manifest_cache();
    return find_in(cache, files);
}

bool le_manifest_present(const le_fields *entry)
{
    g_autofree char *path = le_manifest_locate(entry);
    return path || le_fields_get(entry, "embedded");
}

le_status le_manifest_missing(const char *name, const le_fields *entry, le_error *error)
{
    const char *const url = le_fields_get(entry, "url"), *const files =
                                                             le_fields_get(entry, "files");
    if (le_fields_get(entry, "download"))
        return le_fail(error,
                       "the dataset '%s' is not on this machine; run `linkeval fetch %s`, or put "
                       "%s into a folder of $LINKEVAL_DATA",
                       name, name, le_fields_get(entry, "download"));
    return le_fail(error,
                   "the dataset '%s' is not on this machine, and `linkeval fetch` cannot get it. "
                   "See %s: %s Then put %.*s into a folder of $LINKEVAL_DATA",
                   name, url, le_fields_get(entry, "obtain"), (int)strcspn(files, " "), files);
}

static le_status find_companion(const char *path, const le_fields *entry, const char *key,
                                char **companion, le_error *error)
{
    const char *const file = le_fields_get(entry, key);
    if (!file) return LE_OK;
    g_autofree char *folder = g_path_get_dirname(path);
    *companion = find_in(folder, file);
    return *companion ? LE_OK : le_fail(error, "%s: %s is missing beside it", path, file);
}

static le_status load(const char *path, const le_fields *entry, const le_read_options *options,
                      le_dataset **dataset, le_error *error)
{
    const char *const embedded = le_fields_get(entry, "embedded");
    if (!embedded) return le_dataset_read(path, NULL, options, dataset, error);
    const char *const text = le_resource_text(embedded);
    g_autoptr(le_stream) stream = le_stream_of(text, strlen(text));
    return le_dataset_read(embedded, stream, options, dataset, error);
}

static le_read_options override(le_read_options own, const le_read_options *user)
{
    le_read_options options = *user;
    if (user->direction == LE_AS_DECLARED) options.direction = own.direction;
    if (!user->values_chosen && user->values == LE_VALUES_IGNORE) options.values = own.values;
    options.values_chosen = true;
    if (!user->columns) options.columns = own.columns;
    if (!user->test) options.test = own.test;
    if (!user->negatives) options.negatives = own.negatives;
    return options;
}

static bool read_alike(const le_read_options *a, const le_read_options *b)
{
    return a->direction == b->direction && a->values == b->values &&
           a->needs_time == b->needs_time && g_strcmp0(a->columns, b->columns) == 0 &&
           a->node_list == b->node_list && a->encoding == b->encoding && a->test == b->test &&
           a->negatives == b->negatives;
}

le_status le_manifest_load(const char *name, const le_fields *entry, const char *path,
                           const le_read_options *options, le_dataset **dataset, le_error *error)
{
    g_autofree char *found = path ? NULL : le_manifest_locate(entry);
    g_autofree char *test = NULL, *negatives = NULL;
    if (!path) path = found ? found : le_fields_get(entry, "embedded");
    if (!path) return le_manifest_missing(name, entry, error);
    LE_TRY(find_companion(path, entry, "test", &test, error));
    LE_TRY(find_companion(path, entry, "negatives", &negatives, error));
    const le_read_options own = {
        .direction = le_fields_get(entry, "directed") ? LE_DIRECTED : LE_UNDIRECTED,
        .values = le_fields_get(entry, "signed") ? LE_VALUES_SIGN : LE_VALUES_IGNORE,
        .values_chosen = true,
        .needs_time = le_fields_get(entry, "timed"),
        .columns = le_fields_get(entry, "columns"),
        .test = test,
        .negatives = negatives};

    g_autoptr(le_dataset) loaded = NULL;
    LE_TRY(load(path, entry, &own, &loaded, error));
    if (g_strcmp0(loaded->fingerprint, le_fields_get(entry, "fingerprint")) != 0)
        return le_fail(error,
                       "%s is not the dataset '%s': its fingerprint is %s instead of %s; get the "
                       "file again, or give its path to use it as it is",
                       path, name, loaded->fingerprint, le_fields_get(entry, "fingerprint"));
    const le_read_options wanted = override(own, options);
    if (!read_alike(&own, &wanted)) {
        g_clear_pointer(&loaded, le_dataset_free);
        LE_TRY(load(path, entry, &wanted, &loaded, error));
    }
    static const char *const facts[] = {"title", "citation", "bibtex", "url", "note"};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        const char *const fact = le_fields_get(entry, facts[i]);
        if (fact) le_fields_set(&loaded->facts, facts[i], fact, NULL);
    }
    *dataset = g_steal_pointer(&loaded);
    return LE_OK;
}
