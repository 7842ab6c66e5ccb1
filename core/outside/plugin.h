/* Predictors written against linkeval.h. */
#ifndef LE_PLUGIN_H
#define LE_PLUGIN_H

#include "core/predictor.h"

/* Appends a spec for a plug-in that is part of this process, and runs in it. The plug-in must
 * outlive the spec. Stored results are reused only under the same `version` (or NULL: never). */
le_status le_spec_from_plugin(const le_plugin *plugin, const char *label, const char *version,
                              GPtrArray *specs, le_error *error);

#endif
