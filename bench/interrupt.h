/* Ctrl-C, SIGTERM and SIGHUP during an evaluation. */
#ifndef LE_INTERRUPT_H
#define LE_INTERRUPT_H

#include <stdbool.h>

/* From now on the first signal asks the work to stop. A second one, or two seconds without a stop,
 * ends the process outright, which the journal makes safe. */
void le_interrupt_catch(void);

bool le_interrupted(void);

/* Dies of the signal that was caught, if any, so that a calling script stops too. */
void le_interrupt_pass_on(void);

#endif
