/* A table in each of its forms. */
#include "core/text.h"
#include "eval/store/export.h"
#include "plots/escape.h"
#include "plots/table.h"

#include <math.h>
#include <string.h>

/* In characters. LaTeX's is the text width of the article class, in \footnotesize. */
enum { TERMINAL_ROOM = 104, LATEX_ROOM = 84, LATEX_WIDEST = 22, LATEX_FLOAT_ROWS = 46 };

static bool in_block(const le_table *table, guint column, guint first)
{
    return column < table->key_columns || column >= first;
}

static void terminal_cell(const le_table *table, guint column, size_t width,
                          const le_table_cell *cell, bool styled, GString *out)
{
    const le_column_kind kind = le_table_kind(table, column);
    const int padding = (int)(width - le_text_width(cell->text));
    const bool bold = styled && cell->bold;
    g_string_append_printf(out, "%*s%s%s%s%*s", kind == LE_TEXT_COLUMN ? 0 : padding, "",
                           bold ? "\033[1m" : "", cell->text, bold ? "\033[0m" : "",
                           kind == LE_TEXT_COLUMN ? padding : 0, "");
    if (kind == LE_ESTIMATE_COLUMN) g_string_append(out, *cell->mark ? cell->mark : " ");
    g_string_append(out, "  ");
}

void le_table_terminal(const le_table *table, bool styled, GString *out)
{
    g_autofree size_t *widths = g_new0(size_t, table->heads->len);
    for (guint column = 0; column < table->heads->len; column++)
        widths[column] = le_table_width(table, column);
    for (guint first = table->key_columns, end = 0; first < table->heads->len; first = end) {
        end = le_table_block(table, first, TERMINAL_ROOM, TERMINAL_ROOM);
        if (first > table->key_columns) g_string_append_c(out, '\n');
        for (guint line = 0; line <= le_table_rows(table); line++) {
            for (guint column = 0; column < end; column++) {
                const le_table_cell head = {.text = table->heads->pdata[column], .mark = ""};
                if (in_block(table, column, first))
                    terminal_cell(table, column, widths[column],
                                  line ? le_table_at(table, line - 1, column) : &head, styled, out);
            }
            while (out->len && out->str[out->len - 1] == ' ')
                g_string_truncate(out, out->len - 1);
            g_string_append_c(out, '\n');
        }
    }
}

void le_table_markdown(const le_table *table, GString *out)
{
    for (guint column = 0; column < table->heads->len; column++) {
        g_string_append(out, "| ");
        le_escape_markdown(out, table->heads->pdata[column]);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
    for (guint column = 0; column < table->heads->len; column++)
        g_string_append(out, le_table_kind(table, column) == LE_TEXT_COLUMN ? "|:--" : "|--:");
    g_string_append(out, "|\n");
    for (guint row = 0; row < le_table_rows(table); row++) {
        for (guint column = 0; column < table->heads->len; column++) {
            const le_table_cell *const cell = le_table_at(table, row, column);
            g_string_append(out, cell->bold ? "| **" : "| ");
            le_escape_markdown(out, cell->text);
            g_string_append(out, !cell->bold ? "" : *cell->mark ? "** " : "**");
            le_escape_markdown(out, cell->mark);
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
    g_string_append_c(out, '\n');
    le_escape_markdown(out, table->caption);
    g_string_append_c(out, '\n');
}

static void csv_number(double number, GString *out)
{
    if (!isnan(number)) g_string_append(out, le_format_number(number).text);
}

void le_table_csv(const le_table *table, GString *out)
{
    static const char *const suffixes[] = {"", " interval", " mark"};
    const guint columns = table->heads->len;
    for (guint column = 0; column < columns; column++)
        for (int i = 0; i < (le_table_kind(table, column) == LE_ESTIMATE_COLUMN ? 3 : 1); i++) {
            g_autofree char *head = g_strconcat(table->heads->pdata[column], suffixes[i], NULL);
            if (column || i) g_string_append_c(out, ',');
            le_csv_append(out, head);
        }
    for (guint row = 0; row < le_table_rows(table); row++)
        for (guint column = 0; column < columns; column++) {
            const le_table_cell *const cell = le_table_at(table, row, column);
            const le_column_kind kind = le_table_kind(table, column);
            g_string_append_c(out, column ? ',' : '\n');
            if (kind == LE_TEXT_COLUMN) le_csv_append(out, cell->text);
            csv_number(cell->value, out);
            if (kind != LE_ESTIMATE_COLUMN) continue;
            g_string_append_c(out, ',');
            csv_number(cell->half_width, out);
            g_string_append_printf(out, ",%s", cell->mark);
        }
    g_string_append_c(out, '\n');
}

static void latex_cell(const le_table_cell *cell, GString *out)
{
    const bool negative = cell->value < 0 && *cell->text == '-';
    if (cell->bold) g_string_append(out, "\\textbf{");
    if (negative) g_string_append(out, "$-$");
    le_escape_latex(out, cell->text + negative);
    if (cell->bold) g_string_append_c(out, '}');
    if (!*cell->mark) return;
    g_string_append_printf(out, "\\rlap{$^{%s}$}", g_str_equal(cell->mark, "*") ? "*" : "\\dagger");
}

static void latex_layout(const le_table *table, guint first, guint end, GString *out)
{
    g_string_append_c(out, '{');
    for (guint column = 0; column < end; column++) {
        if (!in_block(table, column, first)) continue;
        if (le_table_width(table, column) > LATEX_WIDEST)
            g_string_append_printf(out, "p{%dem}", LATEX_WIDEST / 2);
        else
            g_string_append_c(out, le_table_kind(table, column) == LE_TEXT_COLUMN ? 'l' : 'r');
    }
    g_string_append(out, "}\n");
}

/* Whether the row differs from the one above in a key other than the last. */
static bool starts_section(const le_table *table, guint row)
{
    for (guint column = 0; row > 0 && column + 1 < table->key_columns; column++)
        if (!g_str_equal(le_table_at(table, row, column)->text,
                         le_table_at(table, row - 1, column)->text))
            return true;
    return false;
}

static void latex_rows(const le_table *table, guint first, guint end, bool breaks, GString *out)
{
    g_autofree bool *wraps = g_new0(bool, end);
    for (guint column = 0; column < end; column++)
        wraps[column] = le_table_width(table, column) > LATEX_WIDEST;
    g_string_append(out, "\\toprule\n");
    for (guint line = 0; line <= le_table_rows(table); line++) {
        if (line > 0 && starts_section(table, line - 1)) g_string_append(out, "\\addlinespace\n");
        for (guint column = 0; column < end; column++) {
            if (!in_block(table, column, first)) continue;
            const le_table_cell head = {.text = table->heads->pdata[column], .mark = ""};
            if (column) g_string_append(out, " & ");
            if (wraps[column]) g_string_append(out, "\\rightskip=0pt plus 9em\\relax ");
            latex_cell(line ? le_table_at(table, line - 1, column) : &head, out);
        }
        g_string_append(out, line ? " \\\\\n" : " \\\\\n\\midrule\n");
        if (line == 0 && breaks) g_string_append(out, "\\endhead\n");
    }
    g_string_append(out, "\\bottomrule\n");
}

void le_table_latex(const le_table *table, GString *out)
{
    guint blocks = 0;
    for (guint first = table->key_columns; first < table->heads->len; blocks++)
        first = le_table_block(table, first, LATEX_ROOM, LATEX_WIDEST);
    const bool breaks = blocks * (le_table_rows(table) + 2) > LATEX_FLOAT_ROWS;
    const char *const kind = breaks ? "longtable" : "tabular";

    g_autoptr(GString) body = g_string_new(breaks ? "{\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
                                                  : "\\begin{table}[htbp]\n\\centering\n");
    /* As a float's caption would, but a long table may then run over pages without one. */
    if (breaks) g_string_append(body, "\\expandafter\\def\\csname @captype\\endcsname{table}\n");
    g_string_append(body, "\\caption{");
    le_escape_latex(body, table->caption);
    g_string_append_printf(
        body, "}\n\\label{tab:%s}\n\\footnotesize\\setlength{\\tabcolsep}{4pt}\n", table->name);
    for (guint first = table->key_columns, end = 0; first < table->heads->len; first = end) {
        end = le_table_block(table, first, LATEX_ROOM, LATEX_WIDEST);
        g_string_append_printf(
            body, "%s\\begin{%s}",
            breaks ? "" : "\\par\\footnotesize\\setlength{\\tabcolsep}{4pt}skip\n", kind);
        latex_layout(table, first, end, body);
        latex_rows(table, first, end, breaks, body);
        g_string_append_printf(body, "\\end{%s}\n", kind);
        if (breaks) g_string_append(body, "\\addtocounter{table}{-1}\n");
    }
    g_string_append_printf(out, "%% Needs \\usepackage{booktabs%s}.\n%s%s%s\n",
                           breaks ? ",longtable" : "",
                           strstr(body->str, "\\linkevalchar") ? le_latex_definitions : "",
                           body->str, breaks ? "}" : "\\end{table}");
}

static const char *html_class(const le_table *table, guint column)
{
    return le_table_kind(table, column) == LE_TEXT_COLUMN ? " class=\"t\"" : "";
}

void le_table_html(const le_table *table, GString *out)
{
    g_string_append(out, "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
    for (guint column = 0; column < table->heads->len; column++) {
        g_string_append_printf(out, "<th scope=\"col\"%s>", html_class(table, column));
        le_escape_html(out, table->heads->pdata[column]);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead>\n<tbody>\n");
    for (guint row = 0; row < le_table_rows(table); row++) {
        g_string_append(out, starts_section(table, row) ? "<tr class=\"next\">" : "<tr>");
        for (guint column = 0; column < table->heads->len; column++) {
            const le_table_cell *const cell = le_table_at(table, row, column);
            g_string_append_printf(out, "<td%s>%s", html_class(table, column),
                                   cell->bold ? "<b>" : "");
            le_escape_html(out, cell->text);
            if (cell->bold) g_string_append(out, "</b>");
            if (*cell->mark)
                g_string_append_printf(out, "<span class=\"mark\">%s</span>", cell->mark);
            g_string_append(out, "</td>");
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody></table></div>\n");
}
