/* Builds and measures tables. */
#include "plots/table.h"

#include "plots/escape.h"

#include <math.h>
#include <string.h>

enum { COLUMN_GAP = 3 };

static void clear_cell(void *cell)
{
    g_free(((le_table_cell *)cell)->text);
}

le_table *le_table_new(const char *name, guint key_columns)
{
    le_table *const table = g_new0(le_table, 1);
    table->name = g_strdup(name);
    table->heads = g_ptr_array_new_with_free_func(g_free);
    table->kinds = g_array_new(false, false, sizeof(le_column_kind));
    table->cells = g_array_new(false, false, sizeof(le_table_cell));
    g_array_set_clear_func(table->cells, clear_cell);
    table->key_columns = key_columns;
    return table;
}

void le_table_free(le_table *table)
{
    if (!table) return;
    g_free(table->name);
    g_free(table->caption);
    g_ptr_array_unref(table->heads);
    g_array_unref(table->kinds);
    g_array_unref(table->cells);
    g_free(table);
}

void le_table_column(le_table *table, const char *head, le_column_kind kind)
{
    g_ptr_array_add(table->heads, le_printable(head));
    g_array_append_val(table->kinds, kind);
}

void le_table_text(le_table *table, const char *text)
{
    const le_table_cell cell = {le_printable(text), NAN, NAN, "", false};
    g_array_append_val(table->cells, cell);
}

/* Drops the sign of a leading number that was rounded to zero. */
static char *without_minus_zero(char *text)
{
    if (text[0] == '-' && g_ascii_strtod(text, NULL) == 0) memmove(text, text + 1, strlen(text));
    return text;
}

void le_table_number(le_table *table, double value, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "–";
    if (!isnan(value)) g_ascii_formatd(text, sizeof text, format, value);
    const le_table_cell cell = {g_strdup(without_minus_zero(text)), value, NAN, "", false};
    g_array_append_val(table->cells, cell);
}

void le_table_estimate(le_table *table, le_estimate estimate, bool bold, const char *mark)
{
    const le_table_cell cell = {NULL, estimate.mean, estimate.half_width, mark, bold};
    g_array_append_val(table->cells, cell);
}

guint le_table_rows(const le_table *table)
{
    return table->cells->len / table->heads->len;
}

le_table_cell *le_table_at(const le_table *table, guint row, guint column)
{
    return &g_array_index(table->cells, le_table_cell, row * table->heads->len + column);
}

le_column_kind le_table_kind(const le_table *table, guint column)
{
    return g_array_index(table->kinds, le_column_kind, column);
}

int le_decimals(double value, double half_width)
{
    const int of_value = fabs(value) > 0 ? 3 - (int)floor(log10(fabs(value))) : 4;
    const int of_interval = half_width > 0 ? 1 - (int)floor(log10(half_width)) : of_value;
    return CLAMP(MIN(of_interval, of_value + 1), 0, 12);
}

static void format_column(le_table *table, guint column)
{
    double largest = 0, widest = 0;
    for (guint row = 0; row < le_table_rows(table); row++) {
        largest = fmax(largest, fabs(le_table_at(table, row, column)->value));
        widest = fmax(widest, le_table_at(table, row, column)->half_width);
    }
    const int decimals = le_decimals(largest, widest);
    for (guint row = 0; row < le_table_rows(table); row++) {
        le_table_cell *const cell = le_table_at(table, row, column);
        if (isnan(cell->value))
            cell->text = g_strdup("–");
        else if (isnan(cell->half_width))
            cell->text = g_strdup_printf("%.*f", decimals, cell->value);
        else
            cell->text =
                g_strdup_printf("%.*f ± %.*f", decimals, cell->value, decimals, cell->half_width);
        without_minus_zero(cell->text);
    }
}

le_table *le_table_finish(le_table *table, char *caption)
{
    table->caption = le_printable(caption);
    g_free(caption);
    for (guint column = 0; column < table->heads->len; column++)
        if (le_table_kind(table, column) == LE_ESTIMATE_COLUMN) format_column(table, column);
    return table;
}

size_t le_table_width(const le_table *table, guint column)
{
    size_t width = le_text_width(table->heads->pdata[column]);
    for (guint row = 0; row < le_table_rows(table); row++) {
        const size_t own = le_text_width(le_table_at(table, row, column)->text);
        width = MAX(width, own);
    }
    return width;
}

guint le_table_block(const le_table *table, guint first, size_t room, size_t widest)
{
    size_t used = 0;
    for (guint column = 0; column < table->heads->len; column++) {
        if (column >= table->key_columns && column < first) continue;
        const size_t width = le_table_width(table, column);
        used += MIN(width, widest) + COLUMN_GAP;
        if (column > first && used > room) return column;
    }
    return table->heads->len;
}
