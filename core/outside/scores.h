/* Scores read from rows "u v score". */
#ifndef LE_SCORES_H
#define LE_SCORES_H

#include "core/predictor.h"

#define LE_UNLISTED_PARAMETER                                                                      \
    {                                                                                              \
        "unlisted", LE_CHOICE, "error", "error|last", "what becomes of a pair without a row"       \
    }

/* Fits the model from that file, to be scored by le_scores_family. */
le_status le_scores_fit(le_model *model, const char *path, const char *encoding, le_error *error);

extern const le_family le_scores_family;

#endif
