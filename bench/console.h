/* Messages and the progress bar, on standard error. */
#ifndef LE_CONSOLE_H
#define LE_CONSOLE_H

#include "eval/experiment/observer.h"

typedef struct {
    bool is_terminal, shows_bar;
    double last_line; /* when progress was last printed to a log */
} le_console;

/* A quiet console prints only warnings. The observer borrows the console. */
le_observer le_console_open(le_console *console, bool quiet);

/* Takes the bar off the screen. */
void le_console_clear(le_console *console);

#endif
