/* Runs gnuplot. */
#ifndef LE_GNUPLOT_H
#define LE_GNUPLOT_H

#include "core/status.h"

#include <glib.h>

/* Runs the scripts, which are named within the folder, in a process per thread. */
le_status le_gnuplot_run(const char *folder, const GPtrArray *scripts, le_error *error);

#endif
