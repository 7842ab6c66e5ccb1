#include "core/input/document.h"

#include "core/input/cell.h"
#include "core/input/chunk.h"
#include "core/input/date.h"
#include "core/input/header.h"
#include "core/input/igraph_guard.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { FIRST_SIZE = 1 << 16, LARGEST_SIZE = 1 << 30 };

static const struct {
    const char *name;
    const char *labels[3]; /* the attributes that may name nodes, best first */
} kinds[] = {
    [LE_GML] = {"GML", {"label", "name", "id"}},
    [LE_GRAPHML] = {"GraphML", {"name", "id"}},
    [LE_PAJEK] = {"Pajek", {"name", "id"}},
};

typedef struct {
    le_document_kind kind;
    const le_table *table;
    le_listing *listing;
    FILE *file;
    igraph_t graph;
} document;

/* The attribute as text, or NULL if the node or link lacks it. */
static const char *attribute(const igraph_t *graph, igraph_attribute_elemtype_t owner,
                             const char *name, igraph_integer_t index, le_number_text *buffer)
{
    const bool of_node = owner == IGRAPH_ATTRIBUTE_VERTEX;
    igraph_attribute_type_t type = IGRAPH_ATTRIBUTE_UNSPECIFIED;
    igraph_cattribute_table.gettype(graph, &type, owner, name);
    if (type == IGRAPH_ATTRIBUTE_STRING) {
        const char *const text = of_node ? VAS(graph, name, index) : EAS(graph, name, index);
        return *text ? text : NULL;
    }
    if (type != IGRAPH_ATTRIBUTE_NUMERIC) return NULL;
    const double number = of_node ? VAN(graph, name, index) : EAN(graph, name, index);
    *buffer = le_format_number(number);
    return isnan(number) ? NULL : buffer->text;
}

/* Names the nodes by the attribute, or by their place if that is NULL. The table stays empty unless
 * every node gets a name of its own. */
static le_status name_nodes_by(const document *read, const char *label, le_error *error)
{
    le_name_table *const names = read->table->names;
    const le_node count = (le_node)igraph_vcount(&read->graph);
    if (!label) return le_name_table_add_range(names, 1, count, error);
    if (!igraph_cattribute_has_attr(&read->graph, IGRAPH_ATTRIBUTE_VERTEX, label)) return LE_OK;
    for (le_node u = 0, node = 0; u < count && names->count == u; u++) {
        le_number_text buffer;
        const char *const name =
            attribute(&read->graph, IGRAPH_ATTRIBUTE_VERTEX, label, u, &buffer);
        if (name && !strpbrk(name, "\r\n"))
            LE_TRY(le_name_table_add_text(names, name, &node, error));
    }
    if (names->count < count) le_name_table_clear(names);
    return LE_OK;
}

static le_status name_nodes(const document *read, le_error *error)
{
    const char *const *const labels = kinds[read->kind].labels;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds->labels) && read->table->names->count == 0; i++)
        if (labels[i]) LE_TRY(name_nodes_by(read, labels[i], error));
    return read->table->names->count ? LE_OK : name_nodes_by(read, NULL, error);
}

/* The links' attributes play a header's part. The caller frees the names. */
static le_status find_attributes(const igraph_t *graph, char **value, char **time, le_error *error)
{
    igraph_strvector_t names;
    LE_TRY(le_igraph_check(igraph_strvector_init(&names, 0), error));
    const igraph_error_t code = igraph_cattribute_list(graph, NULL, NULL, NULL, NULL, &names, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (igraph_integer_t i = 0; i < igraph_strvector_size(&names); i++)
        g_strv_builder_add(builder, igraph_strvector_get(&names, i));
    igraph_strvector_destroy(&names);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    size_t columns[LE_ROLES];
    bool numbered = false;
    le_header_columns(words, columns, &numbered);
    if (columns[LE_VALUE] != LE_NO_COLUMN) *value = g_strdup(words[columns[LE_VALUE]]);
    if (columns[LE_TIME] != LE_NO_COLUMN) *time = g_strdup(words[columns[LE_TIME]]);
    return le_igraph_check(code, error);
}

/* NaN if the link has none. */
static double link_number(const igraph_t *graph, const char *name, size_t link, bool is_time)
{
    le_number_text buffer;
    const char *const text =
        name ? attribute(graph, IGRAPH_ATTRIBUTE_EDGE, name, (igraph_integer_t)link, &buffer)
             : NULL;
    if (!text) return NAN;
    double number = 0;
    if (le_parse_number(text, &number)) return number;
    const le_span cell = {(char *)text, strlen(text)};
    return is_time && le_date_read(&cell, 1, &number) == LE_PLAIN_DATE ? number : NAN;
}

static le_status read_link(const document *read, const char *value_name, const char *time_name,
                           size_t link, le_error *error)
{
    const le_rows *const rows = &read->listing->rows;
    rows->source[link] = (le_node)IGRAPH_FROM(&read->graph, link);
    rows->target[link] = (le_node)IGRAPH_TO(&read->graph, link);
    double value = link_number(&read->graph, value_name, link, false);
    if (isnan(value) && read->kind == LE_PAJEK) value = 1;
    LE_TRY(le_check_value(read->table->values, read->table->values_chosen, &value, error));
    if (rows->value) rows->value[link] = value;
    if (!rows->time) return LE_OK;
    rows->time[link] = link_number(&read->graph, time_name, link, true);
    return isnan(rows->time[link]) ? le_fail(error, "the link has no time") : LE_OK;
}

static le_status list_links(const document *read, le_error *error)
{
    const le_table *const table = read->table;
    le_rows *const rows = &read->listing->rows;
    g_autofree char *value = NULL, *time = NULL;
    rows->count = (size_t)igraph_ecount(&read->graph);
    LE_TRY(le_check_size((uint64_t)igraph_vcount(&read->graph), rows->count, error));
    LE_TRY(name_nodes(read, error));
    LE_TRY(find_attributes(&read->graph, &value, &time, error));
    LE_TRY(le_rows_allocate(&read->listing->pool, rows, table->values != LE_VALUES_IGNORE,
                            table->needs_time || (table->values == LE_VALUES_SIGN && time), error));
    for (size_t link = 0; link < rows->count; link++) {
        if (read_link(read, value, time, link, error) == LE_OK) continue;
        le_error_prefix(error, "link number %zu: ", link + 1);
        return LE_FAILED;
    }
    read->listing->directed = igraph_is_directed(&read->graph);
    read->listing->symmetric = !read->listing->directed;
    return LE_OK;
}

static le_status parse(void *context, le_error *error)
{
    document *const read = context;
    igraph_t *const graph = &read->graph;
    LE_TRY(le_igraph_check(read->kind == LE_GML ? igraph_read_graph_gml(graph, read->file)
                           : read->kind == LE_PAJEK
                               ? igraph_read_graph_pajek(graph, read->file)
                               : igraph_read_graph_graphml(graph, read->file, 0),
                           error));
    const le_status status = list_links(read, error);
    igraph_destroy(graph);
    return status;
}

/* The text gets a line's end and a zero byte after it. */
static le_status read_all(le_pool *pool, le_stream *stream, char **text, size_t *size,
                          le_error *error)
{
    for (size_t room = FIRST_SIZE; room <= LARGEST_SIZE; room *= 2) {
        char *const larger = le_new(pool, char, room + 2);
        if (!larger) return le_out_of_memory(error);
        if (*text) memcpy(larger, *text, *size);
        le_pool_release(pool, *text);
        *text = larger;
        size_t added = 0;
        LE_TRY(le_stream_read(stream, larger + *size, room - *size, &added, error));
        *size += added;
        if (*size == room) continue;
        larger[(*size)++] = '\n';
        return strlen(larger) == *size ? LE_OK : le_fail(error, "the file holds a zero byte");
    }
    return le_fail(error, "the limit for this format is 1 GB; save the graph as an edge list");
}

le_status le_document_read(le_stream *stream, le_document_kind kind, const le_table *table,
                           le_listing *listing, le_error *error)
{
    if (table->columns) return le_misuse(error, "--columns does not apply to %s", kinds[kind].name);
    g_auto(le_pool) pool = {0};
    char *text = NULL;
    size_t size = 0;
    LE_TRY(read_all(&pool, stream, &text, &size, error));
    LE_TRY(le_document_screen(text, kind, &listing->mixed, error));
    document read = {
        .kind = kind, .table = table, .listing = listing, .file = fmemopen(text, size, "r")};
    if (!read.file) return le_out_of_memory(error);
    listing->format = g_strdup(kinds[kind].name);
    const le_status status = le_with_igraph(parse, &read, error);
    fclose(read.file);
    return status;
}
