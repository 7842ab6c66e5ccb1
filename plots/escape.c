/* One escaping function per language. */
#include "plots/escape.h"

#include "core/resource.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_SLUG = 80 };

static char *sanitise(const char *text, bool keep_lines)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *const out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(out, g_unichar_iscntrl(c) && !(keep_lines && c == '\n') ? ' ' : c);
    }
    return g_string_free(out, false);
}

char *le_printable(const char *text)
{
    return sanitise(text, false);
}

size_t le_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

char *le_wrap(const char *text, size_t width)
{
    g_autofree char *clean = le_printable(text);
    GString *const out = g_string_new(NULL);
    for (const char *line = clean; *line;) {
        const char *end = line, *pause = NULL;
        for (size_t used = 0; *end && used < width; end = g_utf8_next_char(end)) {
            used += g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
            if (*end == ' ' || *end == ',') pause = end + 1;
        }
        if (*end && *end != ' ' && pause) end = pause;
        g_string_append_len(out, line, end - line - (end[-1] == ' '));
        line = end + strspn(end, " ");
        if (*line) g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

char *le_slug(const char *text)
{
    GString *const slug = g_string_new(NULL);
    for (bool gap = false; *text && slug->len < LONGEST_SLUG; text++) {
        if (g_ascii_isalnum(*text))
            g_string_append_printf(slug, "%s%c", gap && slug->len ? "-" : "",
                                   g_ascii_tolower(*text));
        gap = !g_ascii_isalnum(*text);
    }
    if (slug->len == 0) g_string_append(slug, "unnamed");
    return g_string_free(slug, false);
}

void le_escape_html(GString *out, const char *text)
{
    g_autofree char *clean = sanitise(text, true);
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    g_string_append(out, escaped);
}

void le_escape_markdown(GString *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '<') {
            g_string_append(out, "&lt;");
        } else if (*text == '&') {
            g_string_append(out, "&amp;");
        } else {
            if (strchr("\\`*_[]|~$#>", *text)) g_string_append_c(out, '\\');
            g_string_append_c(out, *text);
        }
    }
}

void le_escape_gnuplot(GString *out, const char *text)
{
    g_autofree char *clean = sanitise(text, true);
    g_string_append_c(out, '"');
    for (const char *c = clean; *c; c++) {
        if (*c == '`' || *c == '@') /* a shell command, and a macro */
            g_string_append_printf(out, "\\%o", (unsigned)*c);
        else if (*c == '"' || *c == '\\' || *c == '\n')
            g_string_append_printf(out, "\\%c", *c == '\n' ? 'n' : *c);
        else
            g_string_append_c(out, *c);
        /* The SVG terminal passes "&#x" on as an entity; a zero-width space parts them. */
        if (*c == '&' && c[1] == '#') g_string_append(out, "\u200b");
    }
    g_string_append_c(out, '"');
}

const char le_latex_definitions[] =
    "% A letter that pdfLaTeX has not been set up for shows as its code; LuaLaTeX needs no "
    "set-up.\n"
    "\\providecommand{\\linkevalchar}[2]{\\ifdefined\\Umathchar#1\\else\n"
    "  \\ifcsname u8:\\detokenize{#1}\\endcsname#1\\else#2\\allowbreak\\fi\\fi}\n";

static const struct {
    gunichar character;
    const char *latex;
} latex_forms[] = {
    {'\\', "\\textbackslash{}"},
    {'{', "\\{"},
    {'}', "\\}"},
    {'$', "\\$"},
    {'&', "\\&"},
    {'#', "\\#"},
    {'_', "\\_"},
    {'%', "\\%"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'"', "\\texttt{\\char34}"},
    {'`', "\\textasciigrave{}"},
    {'[', "{[}"},
    {']', "{]}"},
    {'*', "{*}"},
    {U'±', "$\\pm$"},
    {U'–', "--"},
    {U'−', "$-$"},
    {U'†', "\\dag{}"},
    {U'×', "$\\times$"},
    {U'⁺', "$^+$"},
    {U'χ', "$\\chi$"},
    {U'²', "$^2$"},
    {U'α', "$\\alpha$"},
    {U'β', "$\\beta$"},
    {U'γ', "$\\gamma$"},
    {U'δ', "$\\delta$"},
    {U'ε', "$\\epsilon$"},
    {U'θ', "$\\theta$"},
    {U'λ', "$\\lambda$"},
    {U'μ', "$\\mu$"},
    {U'σ', "$\\sigma$"},
    {U'τ', "$\\tau$"},
    {U'Ψ', "$\\Psi$"},
};

void le_escape_latex(GString *out, const char *text)
{
    g_autofree char *clean = le_printable(text);
    for (const char *at = clean; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        size_t form = 0;
        while (form < G_N_ELEMENTS(latex_forms) && latex_forms[form].character != c)
            form++;
        if (form < G_N_ELEMENTS(latex_forms))
            g_string_append(out, latex_forms[form].latex);
        else if (c == '-' && at[1] == '-') /* no dash */
            g_string_append(out, "-{}");
        else if (c >= 0x180)
            g_string_append_printf(out, "\\linkevalchar{%.*s}{[U+%04X]}",
                                   (int)(g_utf8_next_char(at) - at), at, c);
        else
            g_string_append_unichar(out, c);
        /* A long spec has no spaces to break at. */
        if (strchr(",:/_", *at) && g_ascii_isalpha(at[1])) g_string_append(out, "\\allowbreak{}");
    }
}

void le_fill_template(GString *out, const char *name, const char *const *pairs)
{
    g_autofree char *path = g_strconcat("plots/templates/", name, NULL);
    const char *text = le_resource_text(path);
    for (const char *open = NULL; (open = strstr(text, "{{"));) {
        g_string_append_len(out, text, open - text);
        const size_t length = strcspn(open + 2, "}");
        for (const char *const *pair = pairs; *pair; pair += 2)
            if (strlen(*pair) == length && strncmp(*pair, open + 2, length) == 0)
                g_string_append(out, pair[1]);
        text = open + length + 4;
    }
    g_string_append(out, text);
}
