/* The predictors of a request, and which of them each dataset gets. */
#ifndef LE_ROSTER_H
#define LE_ROSTER_H

#include "eval/experiment/agenda.h"

/* Sets study->specs for every study, and may be called again once their graphs are read: only then
 * can `baselines` be resolved. */
le_status le_roster_assign(le_agenda *agenda, le_error *error);

/* Adds to `chosen` the sections that a comma-separated list names. Names may hold commas. */
le_status le_sections_choose(const GPtrArray *sections, const char *kind, const le_field *list,
                             GPtrArray *chosen, le_error *error);

#endif
