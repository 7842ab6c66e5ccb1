#include "bench/console.h"

#include "bench/interrupt.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80, SECONDS_BETWEEN_LOG_LINES = 60 };

void le_console_clear(le_console *console)
{
    if (console->shows_bar) fputs("\r\033[K", stderr);
    console->shows_bar = false;
}

static void remark(void *context, const char *text)
{
    le_console_clear(context);
    fprintf(stderr, "%s\n", text);
}

static void warning(void *context, const char *text)
{
    le_console_clear(context);
    fprintf(stderr, "linkeval: %s\n", text);
}

static void working(G_GNUC_UNUSED void *context)
{
    le_interrupt_catch();
}

static char *describe(const le_progress *progress)
{
    const unsigned long left = (unsigned long)MIN(progress->seconds_left + 1, 1e9);
    g_autofree char *time = left < 120 ? g_strdup_printf("%lu s", left)
                            : left < 7200
                                ? g_strdup_printf("%lu min", left / 60)
                                : g_strdup_printf("%lu h %lu min", left / 3600, left / 60 % 60);
    return g_strdup_printf("%zu/%zu, %s%s left: %s, %s", progress->done, progress->total,
                           progress->is_guess ? "perhaps " : "", time, progress->dataset,
                           progress->predictor);
}

static void draw_bar(le_console *console, const le_progress *progress, const char *text)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int room = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - BAR_WIDTH - 4;
    const double share = progress->seconds / (progress->seconds + progress->seconds_left);
    g_autofree char *bar = g_strnfill((size_t)(share * BAR_WIDTH), '#');
    /* Cut by bytes, which are never fewer than columns: a line that wraps cannot be redrawn. */
    g_autofree char *cut = g_utf8_make_valid(text, CLAMP(room, 0, (int)strlen(text)));
    fprintf(stderr, "\r[%-*s] %s\033[K", BAR_WIDTH, bar, cut);
    console->shows_bar = true;
}

static void show_progress(void *context, const le_progress *progress)
{
    le_console *const console = context;
    g_autofree char *text = describe(progress);
    if (console->is_terminal) {
        draw_bar(console, progress, text);
    } else if (progress->seconds >= console->last_line + SECONDS_BETWEEN_LOG_LINES) {
        console->last_line = progress->seconds;
        remark(console, text);
    }
}

le_observer le_console_open(le_console *console, bool quiet)
{
    *console = (le_console){.is_terminal = isatty(STDERR_FILENO)};
    return (le_observer){.context = console,
                         .remark = quiet ? NULL : remark,
                         .warning = warning,
                         .working = working,
                         .progress = quiet ? NULL : show_progress,
                         .should_stop = le_interrupted};
}
