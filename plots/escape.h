/* Users' text, kept as text in each language that the report is written in. */
#ifndef LE_ESCAPE_H
#define LE_ESCAPE_H

#include <glib.h>

/* A copy in valid UTF-8, with spaces for control characters. */
char *le_printable(const char *text);

/* In a terminal's cells. The text must be valid UTF-8. */
size_t le_text_width(const char *text);

/* A printable copy in lines of at most `width` cells, broken at spaces and commas if it can be. */
char *le_wrap(const char *text, size_t width);

/* Lower-case letters, digits and hyphens: a name for a file. */
char *le_slug(const char *text);

/* Each appends. */
void le_escape_html(GString *out, const char *text);
void le_escape_markdown(GString *out, const char *text);
void le_escape_gnuplot(GString *out, const char *text); /* with its quotes */
void le_escape_latex(GString *out, const char *text);

/* What a LaTeX file needs before any text that uses \linkevalchar. */
extern const char le_latex_definitions[];

/* The template at plots/templates/NAME, with each {{key}} replaced by the text after that key in
 * `pairs`, which ends with NULL. */
void le_fill_template(GString *out, const char *name, const char *const *pairs);

#endif
