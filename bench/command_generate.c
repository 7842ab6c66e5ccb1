/* linkeval generate: a synthetic graph as an edge list. */
#include "bench/command.h"
#include "core/generate/generate.h"
#include "core/input/line.h"

#include <errno.h>
#include <string.h>

enum { ROWS_PER_BLOCK = 4096, LONGEST_ROW = 22 };

/* printf would take longer than generating does. */
static le_status write_rows(const le_rows *rows, le_error *error)
{
    char block[ROWS_PER_BLOCK * LONGEST_ROW];
    for (size_t first = 0; first < rows->count; first += ROWS_PER_BLOCK) {
        char *const end = block + sizeof block, *text = end;
        for (size_t i = MIN(rows->count, first + ROWS_PER_BLOCK); i-- > first;) {
            *--text = '\n';
            text = le_digits(text, rows->target[i] + 1);
            *--text = '\t';
            text = le_digits(text, rows->source[i] + 1);
        }
        if (fwrite(text, (size_t)(end - text), 1, stdout) != 1)
            return le_fail(error, "cannot write the graph: %s", g_strerror(errno));
    }
    return LE_OK;
}

le_status le_command_generate(const le_invocation *invocation, le_error *error)
{
    le_recipe recipe;
    LE_TRY(le_recipe_from(&invocation->options, &recipe, error));
    g_auto(le_pool) pool = {0};
    g_autofree char *note = NULL;
    le_rows rows;
    LE_TRY(le_generate(&pool, &recipe, &rows, &note, error));
    if (note) fprintf(stderr, "%s\n", note);
    return write_rows(&rows, error);
}
