/* Nodes by name: finding them, and reading and writing pairs of them. */
#include "core/input/table.h"
#include "core/text.h"

#include <string.h>

le_node le_names_find(const le_names *names, const char *name)
{
    for (le_node low = 0, high = names->count; low < high;) {
        const le_node middle = low + (high - low) / 2;
        const int order = strcmp(name, names->text[middle]);
        if (order == 0) return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return LE_NO_NODE;
}

le_status le_pairs_read(le_pool *pool, const char *path, const le_names *names,
                        const char *encoding, bool with_score, le_rows *rows, le_error *error)
{
    g_autoptr(le_stream) stream = NULL;
    LE_TRY(le_in_file(path, le_stream_open(path, encoding, &stream, error), error));
    g_auto(le_name_table) known = {0};
    for (le_node u = 0, node = 0; u < names->count; u++)
        LE_TRY(le_name_table_add_text(&known, names->text[u], &node, error));
    known.closed = true;
    const le_table table = {.names = &known, .scores = with_score, .values_chosen = true};
    return le_in_file(path, le_table_read(pool, stream, &table, rows, NULL, error), error);
}

/* A space is safe inside a name, since a tab then is the separator, unless the name begins as a row
 * of two numbers would. */
static bool needs_quotes(const char *name)
{
    const size_t length = strlen(name);
    return length == 0 || strchr("\"#% ", name[0]) || name[length - 1] == ' ' ||
           strchr(name, '\t') || (strchr("0123456789+-.", name[0]) && strchr(name, ' '));
}

void le_name_write(FILE *file, const char *name)
{
    if (!needs_quotes(name)) {
        fputs(name, file);
        return;
    }
    putc('"', file);
    for (; *name; name++) {
        if (*name == '"') putc('"', file);
        putc(*name, file);
    }
    putc('"', file);
}

void le_links_write(FILE *file, const le_names *names, const le_adjacency *links, bool directed)
{
    flockfile(file);
    for (le_node u = 0; u < names->count; u++)
        for (size_t arc = links->begin[u]; arc < links->end[u]; arc++) {
            const le_node v = links->nodes[arc];
            if (!directed && v < u && le_find_arc(links, v, u) != LE_NO_ARC) continue;
            le_name_write(file, names->text[u]);
            putc_unlocked('\t', file);
            le_name_write(file, names->text[v]);
            if (links->values) fprintf(file, "\t%s", le_format_number(links->values[arc]).text);
            putc_unlocked('\n', file);
        }
    funlockfile(file);
}

static char *plain_name(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL)) return g_ascii_strdown(name, -1);
    g_autofree char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_ALL);
    if (g_str_has_suffix(normal, ".")) normal[strlen(normal) - 1] = '\0';
    return g_utf8_casefold(normal, -1);
}

char *le_names_lookalikes(const le_names *names)
{
    enum { MOST_NODES = 20000 };
    /* The last name shows whether all begin with a digit. */
    if (names->count > MOST_NODES || g_ascii_isdigit(*names->text[names->count - 1])) return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (le_node u = 0; u < names->count; u++) {
        char *const plain = plain_name(names->text[u]);
        const char *const other = g_hash_table_lookup(seen, plain);
        g_hash_table_insert(seen, plain, (char *)names->text[u]);
        if (other)
            return g_strdup_printf("'%.100s' and '%.100s' count as two nodes; if they are one, "
                                   "spell them alike, in the same letter case",
                                   other, names->text[u]);
    }
    return NULL;
}
