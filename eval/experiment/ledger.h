/* Entering an agenda into results that may already hold earlier work. */
#ifndef LE_LEDGER_H
#define LE_LEDGER_H

#include "eval/experiment/agenda.h"

/* Adds the agenda's settings, series, figures and description. Refuses, saying what differs, to put
 * them beside finished work of the same name that they cannot be mixed with. */
le_status le_ledger_enter(const le_agenda *agenda, le_results *results, le_error *error);

/* Refuses results that another process did not enter this very agenda into. */
le_status le_ledger_verify(const le_agenda *agenda, le_results *results, le_error *error);

/* Computes the statistics and the drawing, if they are asked for and not yet stored. */
le_status le_ledger_survey(const le_study *study, le_results *results, const le_observer *observer,
                           bool *added, le_error *error);

/* The setting of one of the study's probe shares. */
le_setting *le_ledger_setting(const le_study *study, size_t probe, le_results *results);

#endif
