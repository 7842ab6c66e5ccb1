#include "core/input/document.h"

#include <string.h>

static le_status too_deep(le_error *error)
{
    return le_fail(error, "the file nests deeper than the limit of %d levels", LE_MAX_NESTING);
}

static le_status screen_gml(const char *text, le_error *error)
{
    bool quoted = false;
    for (long depth = 0; *text; text++) {
        quoted ^= *text == '"';
        if (!quoted) depth += (*text == '[') - (*text == ']');
        if (depth > LE_MAX_NESTING) return too_deep(error);
    }
    return LE_OK;
}

static bool has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* igraph ignores an edge's own direction, hyperedges and every graph but the first. */
static le_status screen_graphml(const char *text, bool *mixed, le_error *error)
{
    long depth = 0;
    for (const char *next = text; *next; next++) {
        if (next[0] == '<') depth += next[1] == '/' ? -1 : g_ascii_isalpha(next[1]);
        depth -= next[0] == '/' && next[1] == '>';
        if (depth > LE_MAX_NESTING) return too_deep(error);
    }
    if (strstr(text, "<!ENTITY")) return le_fail(error, "XML entities are not read");
    if (strstr(text, "<hyperedge")) return le_fail(error, "hyperedges are not links");
    const char *const end = strstr(text, "</graph>");
    if (end && strstr(end + 1, "</graph>"))
        return le_fail(error, "the file holds several graphs, or nested ones; save one flat graph");
    *mixed = has(text, "edgedefault\\s*=\\s*.undirected")
                 ? has(text, "<edge\\s[^>]*\\bdirected\\s*=\\s*.true")
                 : has(text, "<edge\\s[^>]*\\bdirected\\s*=\\s*.false");
    return LE_OK;
}

static bool is_section(const char *line, const char *name)
{
    return g_ascii_strncasecmp(line, name, strlen(name)) == 0;
}

static le_status check_vertices(const char *sizes, le_error *error)
{
    char *end = NULL;
    LE_TRY(le_check_size(g_ascii_strtoull(sizes, &end, 10), 0, error));
    if (!g_ascii_isdigit(*le_skip_blanks(end, LE_BLANKS))) return LE_OK;
    return le_fail(error, "the network is bipartite (two-mode), and link prediction here needs one "
                          "kind of node");
}

static char *next_statement(char *line)
{
    do {
        line += strcspn(line, "\r\n");
        line += strspn(line, " \t\r\n");
    } while (*line == '%');
    return line;
}

/* igraph takes the direction from a section even if that is empty, so such a one is removed. */
static le_status screen_pajek(char *text, bool *mixed, le_error *error)
{
    bool has_arcs = false, has_edges = false;
    for (char *line = text + strspn(text, " \t"); *line; line = next_statement(line)) {
        if (*line != '*') continue;
        if (is_section(line, "*vertices"))
            LE_TRY(check_vertices(line + strlen("*vertices"), error));
        const bool arcs = is_section(line, "*arcs"), edges = is_section(line, "*edges");
        if (!arcs && !edges) continue;
        const char following = *next_statement(line);
        if (following == '*' || following == '\0') {
            *line = '%';
            continue;
        }
        has_arcs |= arcs;
        has_edges |= edges;
    }
    *mixed = has_arcs && has_edges;
    return LE_OK;
}

le_status le_document_screen(char *text, le_document_kind kind, bool *mixed, le_error *error)
{
    if (kind == LE_GML) return screen_gml(text, error);
    return kind == LE_GRAPHML ? screen_graphml(text, mixed, error)
                              : screen_pajek(text, mixed, error);
}
