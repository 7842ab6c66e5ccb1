#include "core/input/format.h"

#include "core/input/banner.h"
#include "core/input/document.h"

#include <string.h>

enum { HEAD_BYTES = 1 << 14 };

le_table le_table_of(const le_read_options *options, le_name_table *names)
{
    return (le_table){.names = names,
                      .columns = options->columns,
                      .values = options->values,
                      .values_chosen = options->values_chosen,
                      .needs_time = options->needs_time};
}

static bool begins_with(const char *head, const char *pattern)
{
    return g_regex_match_simple(pattern, head, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_ANCHORED,
                                0);
}

le_status le_listing_read(le_stream *stream, const le_table *table, le_listing *listing,
                          le_error *error)
{
    const char *bytes = NULL;
    size_t size = 0;
    LE_TRY(le_stream_peek(stream, HEAD_BYTES, &bytes, &size, error));
    if (size > 0 && g_ascii_isdigit(*bytes))
        return le_edge_list_read(stream, table, listing, error);
    g_autofree char *head = g_strndup(bytes, size);
    if (begins_with(head, "[ \t]*%+ *MatrixMarket[ \t]"))
        return le_matrix_market_read(stream, table, listing, error);
    if (begins_with(head, "\\s*<(\\?xml|!--|!DOCTYPE|graphml|html|gexf)")) {
        if (strstr(head, "<graphml"))
            return le_document_read(stream, LE_GRAPHML, table, listing, error);
        return le_fail(error, "this is a web page or other XML, not GraphML or an edge list");
    }
    if (begins_with(head, "(\\s*+%[^\r\n]*+)*+\\s*+\\*(network|vertices)\\s"))
        return le_document_read(stream, LE_PAJEK, table, listing, error);
    if (begins_with(head, "(\\s*+(#[^\r\n]*+|[a-z]++\\s++(\"[^\"]*+\"|[0-9.]++)))*+\\s*+graph\\s*+"
                          "\\[\\s*+[a-z#]"))
        return le_document_read(stream, LE_GML, table, listing, error);
    return le_edge_list_read(stream, table, listing, error);
}

void le_listing_clear(le_listing *listing)
{
    le_pool_clear(&listing->pool);
    g_free(listing->format);
    g_free(listing->note);
}
