/* linkeval fetch: downloads datasets into the cache. A file gets its name there only once its
 * fingerprint is right. libcurl takes proxies from the environment. */
#include "bench/command.h"
#include "core/input/manifest.h"
#include "core/text.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    ATTEMPTS = 4,
    FIRST_PAUSE_MICROSECONDS = 250000,
    PATIENCE_SECONDS = 30,
    MAX_REDIRECTS = 10,
    MAX_BYTES = 1 << 30,
    TOO_MANY_REQUESTS = 429,
    SERVER_ERROR = 500,
};

typedef struct {
    const char *name;
    bool quiet, shows_progress;
} transfer;

static int report_progress(void *context, curl_off_t total, curl_off_t done,
                           curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    const transfer *const state = context;
    if (state->shows_progress && total > 0)
        fprintf(stderr, "\r%s: %.1f of %.1f MB", state->name, (double)done / 1e6,
                (double)total / 1e6);
    return done > MAX_BYTES;
}

/* *transient says whether another attempt may succeed. */
static le_status attempt(const char *url, FILE *file, transfer *state, bool *transient,
                         le_error *error)
{
    CURL *const curl = curl_easy_init();
    if (!curl) return le_fail(error, "cannot start libcurl");
    char cause[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "linkeval/" LE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, file);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, state);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    const CURLcode code = curl_easy_perform(curl);
    long response = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response);
    curl_easy_cleanup(curl);
    if (state->shows_progress) fputs("\r\033[K", stderr);
    if (code == CURLE_OK) return LE_OK;
    *transient = code == CURLE_HTTP_RETURNED_ERROR
                     ? response >= SERVER_ERROR || response == TOO_MANY_REQUESTS
                     : code != CURLE_WRITE_ERROR && code != CURLE_ABORTED_BY_CALLBACK;
    return le_fail(error, "cannot download %s: %s", url, *cause ? cause : curl_easy_strerror(code));
}

static le_status cannot_write(const char *path, le_error *error)
{
    return le_fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static le_status download(const char *url, const char *path, transfer *state, le_error *error)
{
    for (unsigned tried = 0;; tried++) {
        FILE *const file = fopen(path, "wbe");
        if (!file) return cannot_write(path, error);
        bool transient = false;
        le_status status = attempt(url, file, state, &transient, error);
        if (status == LE_OK && (fflush(file) != 0 || fsync(fileno(file)) != 0))
            status = cannot_write(path, error);
        fclose(file);
        if (!transient || tried + 1 == ATTEMPTS) return status;
        if (!state->quiet) fprintf(stderr, "%s; trying again\n", error->message);
        g_usleep((gulong)FIRST_PAUSE_MICROSECONDS << tried);
    }
}

static le_status verify(const char *name, const le_fields *entry, const char *path, le_error *error)
{
    g_autoptr(le_dataset) dataset = NULL;
    return le_manifest_load(name, entry, path, &(le_read_options){0}, &dataset, error);
}

static le_status install(const le_fields *entry, transfer *state, char **path, le_error *error)
{
    const char *const source = le_fields_get(entry, "download");
    const char *const mirror = g_getenv("LINKEVAL_MIRROR");
    g_autofree char *file = g_path_get_basename(source), *cache = le_manifest_cache();
    g_autofree char *url =
        mirror && *mirror ? g_build_path("/", mirror, file, NULL) : g_strdup(source);
    *path = g_build_filename(cache, file, NULL);
    g_autofree char *partial = g_strconcat(*path, ".partial-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0777) != 0) return cannot_write(cache, error);
    const int descriptor = g_mkstemp_full(partial, O_WRONLY, 0666);
    if (descriptor < 0) return cannot_write(cache, error);
    close(descriptor);

    if (!state->quiet) fprintf(stderr, "Downloading %s\n", url);
    le_status status = download(url, partial, state, error);
    if (status == LE_OK && (status = verify(state->name, entry, partial, error)) != LE_OK)
        le_error_prefix(error, "what %s sent was discarded: ", url);
    if (status == LE_OK && g_rename(partial, *path) != 0) status = cannot_write(*path, error);
    if (status != LE_OK) g_unlink(partial);
    return status;
}

static le_status fetch(const char *name, bool quiet, le_error *error)
{
    g_auto(le_fields) entry = {0};
    le_manifest_entry(name, &entry);
    g_autofree char *path = le_manifest_locate(&entry), *cache = le_manifest_cache();
    const bool can_download = le_fields_get(&entry, "download");
    /* A damaged copy is replaced only in the cache; elsewhere it is the user's. */
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    const bool replaceable = can_download && (!path || g_str_equal(folder, cache));
    const le_status found = verify(name, &entry, NULL, error);
    if (found != LE_OK && !replaceable) return found;
    if (found != LE_OK) {
        g_autofree char *damaged = g_steal_pointer(&path);
        transfer state = {name, quiet, !quiet && isatty(STDERR_FILENO)};
        LE_TRY(install(&entry, &state, &path, error));
        if (damaged && !g_str_equal(damaged, path)) g_unlink(damaged);
    }
    printf("%s\t%s\n", name, path ? path : "built in");
    return LE_OK;
}

le_status le_command_fetch(const le_invocation *invocation, le_error *error)
{
    char *const *const wanted = (char *const *)invocation->operands->pdata;
    g_auto(GStrv) known = le_manifest_names();
    for (size_t i = 0; i < invocation->operands->len; i++)
        if (!g_strv_contains((const char *const *)known, wanted[i]))
            return le_unknown_name("dataset", wanted[i], (const char *const *)known, error);
    const bool quiet = g_strcmp0(le_fields_get(&invocation->options, "quiet"), "true") == 0;
    for (size_t i = 0; i < invocation->operands->len; i++)
        LE_TRY(fetch(wanted[i], quiet, error));
    return LE_OK;
}
