#include "bench/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static atomic_int caught;
static pid_t catcher; /* a forked scorer inherits the handler, but has nothing to save */

bool le_interrupted(void)
{
    return caught != 0;
}

void le_interrupt_pass_on(void)
{
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}

static void on_signal(int number)
{
    static const char farewell[] = "\nlinkeval: interrupted; repeat the command to resume\n";
    int none = 0;
    const bool is_first = atomic_compare_exchange_strong(&caught, &none, number);
    if (getpid() == catcher) {
        if (is_first) {
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
            alarm(GRACE_SECONDS);
            return;
        }
        (void)!write(STDERR_FILENO, farewell, sizeof farewell - 1);
    }
    le_interrupt_pass_on();
}

void le_interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    catcher = getpid();
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before;
        /* nohup's choice stands. */
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}
