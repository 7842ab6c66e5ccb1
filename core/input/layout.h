/* How a table of links is laid out, judged from its first lines: separator, titles, header. */
#ifndef LE_LAYOUT_H
#define LE_LAYOUT_H

#include "core/input/name_table.h"
#include "core/input/stream.h"

typedef enum { LE_SOURCE, LE_TARGET, LE_VALUE, LE_TIME, LE_ROLES } le_role;

#define LE_NO_COLUMN SIZE_MAX

typedef struct {
    char separator;
    size_t columns[LE_ROLES];
    size_t width;          /* cells in the header, else in the first row */
    bool text_after_names; /* in the first row */
    bool chosen;           /* by --columns */
    size_t lines;          /* passed over before the first row */
    size_t titles;         /* how many of those held text but the header */
    size_t header_at;      /* its line, or 0 */
    char *header[2];       /* its words over source and target, if they cannot be nodes */
    bool has_numerals;     /* most of the first names are */
} le_layout;

/* Leaves the stream at the first row. `columns` is the option's text, or NULL; if `optional`, a
 * file that is too narrow for it ignores it. `known` has the names that are nodes for sure. */
le_status le_layout_find(le_stream *stream, const char *columns, bool optional,
                         const le_name_table *known, le_layout *layout, le_error *error);

/* Whether a comment line could be a row whose first name starts with the comment's mark. */
bool le_comment_may_be_row(const char *line, char separator);

void le_layout_clear(le_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_layout, le_layout_clear)

#endif
