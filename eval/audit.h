/* The audit's facts about a split, which hold for every predictor. */
#ifndef LE_AUDIT_H
#define LE_AUDIT_H

#include "eval/plan.h"

/* Fills plan->audit and plan->has_known_reverse. */
le_status le_audit_split(le_plan *plan, le_error *error);

#endif
