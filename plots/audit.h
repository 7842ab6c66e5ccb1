/* What a referee should know about a protocol, in plain sentences. */
#ifndef LE_AUDIT_H
#define LE_AUDIT_H

#include "plots/view.h"

typedef struct {
    const char *topic;
    char *sentence;
    bool serious; /* it may change the conclusion */
    bool routine; /* nothing was found, so the terminal leaves it out */
} le_finding;

/* An array of le_finding. */
GArray *le_audit(const le_view *view, const le_setting *setting);

#endif
