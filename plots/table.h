/* A table of texts and numbers, and its forms: terminal, Markdown, CSV, LaTeX and HTML. */
#ifndef LE_TABLE_H
#define LE_TABLE_H

#include "eval/statistics/inference.h"

#include <glib.h>

typedef enum {
    LE_TEXT_COLUMN,
    LE_NUMBER_COLUMN,
    LE_ESTIMATE_COLUMN, /* mean ± interval and a mark; three columns in CSV */
} le_column_kind;

typedef struct {
    char *text;               /* an estimate's is made by le_table_finish() */
    double value, half_width; /* for CSV; NaN if there is none */
    const char *mark;
    bool bold;
} le_table_cell;

typedef struct {
    char *name; /* of its files */
    char *caption;
    GPtrArray *heads;
    GArray *kinds;
    GArray *cells;     /* row by row */
    guint key_columns; /* the first ones, repeated where a wide table is cut into blocks */
    bool detailed;     /* folded away on the page */
} le_table;

le_table *le_table_new(const char *name, guint key_columns);
void le_table_free(le_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_table, le_table_free)

void le_table_column(le_table *table, const char *head, le_column_kind kind);

/* Each fills the next cell. NaN shows as a dash. */
void le_table_text(le_table *table, const char *text);
void le_table_number(le_table *table, double value, const char *format);
void le_table_estimate(le_table *table, le_estimate estimate, bool bold, const char *mark);

/* Gives each column of estimates the digits that suit its intervals. Takes over the caption. */
le_table *le_table_finish(le_table *table, char *caption);

guint le_table_rows(const le_table *table);
le_table_cell *le_table_at(const le_table *table, guint row, guint column);
le_column_kind le_table_kind(const le_table *table, guint column);

/* The column's widest text, in characters. */
size_t le_table_width(const le_table *table, guint column);

/* The end of the block of columns from `first` that fits in `room` characters beside the key
 * columns, none counting for more than `widest`. */
guint le_table_block(const le_table *table, guint first, size_t room, size_t widest);

/* Decimals that give an interval two digits, or without one, a value four. */
int le_decimals(double value, double half_width);

/* Each appends. The terminal's form has no caption, and is bold only if `styled`. */
void le_table_terminal(const le_table *table, bool styled, GString *out);
void le_table_markdown(const le_table *table, GString *out);
void le_table_csv(const le_table *table, GString *out);
void le_table_latex(const le_table *table, GString *out);
void le_table_html(const le_table *table, GString *out);

#endif
