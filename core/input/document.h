/* GML, GraphML and Pajek, which igraph parses. */
#ifndef LE_DOCUMENT_H
#define LE_DOCUMENT_H

#include "core/input/format.h"

typedef enum { LE_GML, LE_GRAPHML, LE_PAJEK } le_document_kind;

le_status le_document_read(le_stream *stream, le_document_kind kind, const le_table *table,
                           le_listing *listing, le_error *error);

/* Refuses what igraph would misread or choke on, and says whether some links have a direction and
 * others none. It may blank out parts of the text, which ends with a zero byte. */
le_status le_document_screen(char *text, le_document_kind kind, bool *mixed, le_error *error);

#endif
