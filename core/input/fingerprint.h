/* A hash of all that results depend on. */
#ifndef LE_FINGERPRINT_H
#define LE_FINGERPRINT_H

#include "core/input/dataset.h"

/* Sets dataset->fingerprint. */
le_status le_dataset_fingerprint(le_dataset *dataset, le_error *error);

#endif
