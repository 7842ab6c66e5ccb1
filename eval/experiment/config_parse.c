/* One config file's text. inih splits keys from values and drops comments. The reader that feeds it
 * keeps the section heads to itself, since inih cuts them at 49 bytes and passes over empty
 * sections, and joins continued lines, since inih takes any indented key for one. */
#include "eval/experiment/config.h"

#include "core/generate/generate.h"
#include "core/text.h"
#include "eval/experiment/options.h"

#include <ini.h>
#include <string.h>

enum { LONGEST_ENTRY = 65000, MOST_ENTRIES = 10000 };

typedef struct {
    le_config *config;
    const char *path;
    char *folder;
    char **lines;
    size_t next_line, entries;
    char *origin; /* of the entry in hand */

    le_fields *keys; /* of the current section; NULL before the first */
    le_scope place;  /* 0 in a figure, whose keys the report checks */
    le_status status;
    le_error *error;
} parser;

/* UTF-8 with plain line ends and spaces. */
static le_status decode(const char *bytes, size_t size, GString *text, le_error *error)
{
    g_autofree char *converted = NULL;
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        bytes = converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (!converted) return le_misuse(error, "broken UTF-16; save the file as UTF-8");
    }
    if (memchr(bytes, '\0', size)) return le_misuse(error, "this is not a text file");
    g_string_append_len(text, bytes, (gssize)size);
    if (g_str_has_prefix(text->str, "\xef\xbb\xbf")) g_string_erase(text, 0, 3);
    static const char *const spellings[][2] = {{"\r\n", "\n"}, {"\r", "\n"}, {"\xc2\xa0", " "}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_auto(GStrv) parts = g_strsplit(text->str, spellings[i][0], -1);
        g_autofree char *joined = g_strjoinv(spellings[i][1], parts);
        g_string_assign(text, joined);
    }
    return LE_OK;
}

static le_status enter_named(parser *self, const char *kind, const char *name, le_error *error)
{
    static const char *const kinds[] = {"dataset", "predictor", "figure", "experiment", NULL};
    static const le_scope places[] = {LE_IN_DATASET, LE_IN_PREDICTOR, 0};
    GPtrArray *const lists[] = {self->config->datasets, self->config->predictors,
                                self->config->figures};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (strcmp(kind, kinds[i]) != 0) continue;
        if (!*name) return le_misuse(error, "the section needs a name: [%s NAME]", kind);
        const le_section *const earlier = le_section_find(lists[i], name);
        if (earlier)
            return le_misuse(error, "[%s %.200s] is already at %s", kind, name, earlier->origin);
        le_section *const section = le_section_add(lists[i], name, self->origin);
        section->folder = g_strdup(self->folder);
        self->keys = &section->keys;
        self->place = places[i];
        return LE_OK;
    }
    return le_unknown_name("section", kind, kinds, error);
}

static le_status enter_section(parser *self, const char *line, le_error *error)
{
    /* A name may hold brackets: the head ends at the first one that only a comment follows. */
    const char *end = strchr(line, ']');
    while (end && !strchr(";#", end[1 + strspn(end + 1, " \t")]))
        end = strchr(end + 1, ']');
    if (!end) return le_misuse(error, "a section's head must end with ']'");
    g_autofree char *head = g_strstrip(g_strndup(line + 1, (size_t)(end - line - 1)));
    const size_t kind_length = strcspn(head, " \t");
    g_autofree char *kind = g_ascii_strdown(head, (gssize)kind_length);
    const char *const name = g_strchug(head + kind_length);
    if (strcmp(kind, "experiment") != 0) return enter_named(self, kind, name, error);
    if (*name) return le_misuse(error, "[experiment] takes no name; use the key 'title'");
    self->keys = &self->config->experiment;
    self->place = LE_IN_EXPERIMENT;
    return LE_OK;
}

static bool is_comment(const char *line)
{
    return *line == ';' || *line == '#';
}

/* An indented line goes on with the value, unless it starts a key of its own. */
static bool continues(const parser *self, const GString *entry, size_t indent, const char *line)
{
    const size_t own_indent = strspn(line, " \t");
    line += own_indent;
    if (own_indent <= indent || !*line || *line == '[') return false;
    if (entry->str[entry->len - 1] == ',') return true;
    const size_t length = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z "-_");
    const char sign = line[length + strspn(line + length, " \t")];
    g_autofree char *word = g_ascii_strdown(line, (gssize)length);
    return sign != '=' && !(sign == ':' && le_option_find(word, self->place));
}

/* A comment at the end of one line must not swallow the next. */
static void append_without_comment(GString *entry, const char *line)
{
    size_t length = 0;
    while (line[length] && !(line[length] == ';' && length && g_ascii_isspace(line[length - 1])))
        length++;
    g_autofree char *kept = g_strstrip(g_strndup(line, length));
    if (is_comment(kept)) return;
    if (entry->len && entry->str[entry->len - 1] != ',') g_string_append_c(entry, ' ');
    g_string_append(entry, kept);
}

/* Leaves `entry` empty unless the next line starts a key. */
static le_status read_line(parser *self, GString *entry, le_error *error)
{
    const char *const line = self->lines[self->next_line++];
    const size_t indent = strspn(line, " \t\f\v");
    if (!line[indent] || is_comment(line + indent)) return LE_OK;
    g_free(self->origin);
    self->origin = g_strdup_printf("%s:%zu", self->path, self->next_line);
    if (++self->entries > MOST_ENTRIES)
        return le_misuse(error, "the limit is %d keys and sections", MOST_ENTRIES);
    if (line[indent] == '[') return enter_section(self, line + indent, error);
    append_without_comment(entry, line);
    while (self->lines[self->next_line] &&
           continues(self, entry, indent, self->lines[self->next_line]))
        append_without_comment(entry, self->lines[self->next_line++]);
    if (entry->len > LONGEST_ENTRY)
        return le_misuse(error, "the limit of a value is %d bytes", LONGEST_ENTRY);
    if (!strpbrk(entry->str, "=:"))
        return le_misuse(error, "expected 'key = value' or '[section]'");
    if (!self->keys) return le_misuse(error, "a key before any section; start with [experiment]");
    return LE_OK;
}

static char *next_entry(char *buffer, int size, void *context)
{
    parser *const self = context;
    g_autoptr(GString) entry = g_string_new(NULL);
    while (self->status == LE_OK && !entry->len && self->lines[self->next_line]) {
        self->status = read_line(self, entry, self->error);
        if (self->status != LE_OK) le_error_prefix(self->error, "%s: ", self->origin);
    }
    if (self->status != LE_OK || !entry->len) return NULL;
    g_strlcpy(buffer, entry->str, (size_t)size);
    return buffer;
}

static char *resolve_path(const char *folder, const char *value)
{
    if (g_path_is_absolute(value) || strcmp(folder, ".") == 0) return g_strdup(value);
    return g_build_filename(folder, value, NULL);
}

char *le_config_graph(const char *folder, const char *value)
{
    if (g_str_has_prefix(value, LE_SYNTHETIC_PREFIX)) return g_strdup(value);
    if (strpbrk(value, "./")) return resolve_path(folder, value);
    g_autofree char *path = g_build_filename(folder, value, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : g_strdup(value);
}

static char *resolve(const parser *self, const le_option *option, const char *value)
{
    if (strcmp(option->name, "graph") == 0) return le_config_graph(self->folder, value);
    if (!le_option_is_path(option)) return g_strdup(value);
    g_autofree char *path = resolve_path(self->folder, value);
    const bool may_be_shipped =
        strcmp(option->name, "include") == 0 && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    char *const shipped = may_be_shipped ? le_config_shipped(value) : NULL;
    return shipped ? shipped : g_steal_pointer(&path);
}

static le_status take_option(parser *self, const char *key, const char *value, le_error *error)
{
    const le_option *option = NULL;
    if (le_option_lookup(key, self->place, &option, error) != LE_OK) {
        le_error_prefix(error, "%s: ", self->origin);
        return LE_USAGE;
    }
    if (!*value) {
        le_fields_set(self->keys, strcmp(key, "undirected") ? key : "directed", "", self->origin);
        return LE_OK;
    }
    g_autofree char *resolved = resolve(self, option, value);
    if (strcmp(key, "include") == 0)
        le_section_add(self->config->includes, resolved, self->origin);
    else if (strcmp(key, "predictor") == 0)
        le_section_add(self->config->specs, value, self->origin)->folder = g_strdup(self->folder);
    else
        return le_options_set(self->keys, option, resolved, self->origin, error);
    return LE_OK;
}

static char *unquote(const char *value)
{
    const size_t length = strlen(value);
    const bool is_quoted =
        length >= 2 && strchr("\"'", *value) && strchr(value + 1, *value) == value + length - 1;
    return is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

static int take_entry(void *context, G_GNUC_UNUSED const char *section, const char *name,
                      const char *quoted)
{
    parser *const self = context;
    g_autofree char *key = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
    g_autofree char *value = unquote(quoted);
    const le_field *const earlier = le_fields_find(self->keys, key);
    if (earlier)
        self->status = le_misuse(self->error, "%s: '%s' is already set at %s", self->origin, key,
                                 earlier->origin);
    else if (self->place)
        self->status = take_option(self, key, value, self->error);
    else
        le_fields_set(self->keys, key, value, self->origin);
    return self->status == LE_OK;
}

le_status le_config_parse(const char *text, size_t size, const char *path, le_config *config,
                          le_error *error)
{
    if (decode(text, size, config->text, error) != LE_OK) {
        le_error_prefix(error, "%s: ", path);
        return LE_USAGE;
    }
    g_auto(GStrv) lines = g_strsplit(config->text->str, "\n", -1);
    g_autofree char *folder = g_path_get_dirname(path);
    parser self = {
        .config = config, .path = path, .folder = folder, .lines = lines, .error = error};
    ini_max_line = LONGEST_ENTRY + 3;
    if (ini_parse_stream(next_entry, &self, take_entry, &self) != 0 && self.status == LE_OK)
        self.status = le_misuse(error, "%s: expected 'key = value' on every line", path);
    g_free(self.origin);
    return self.status;
}
