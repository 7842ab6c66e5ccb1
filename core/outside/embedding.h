/* Scores from node vectors. */
#ifndef LE_EMBEDDING_H
#define LE_EMBEDDING_H

#include "core/predictor.h"

#define LE_SIMILARITY_PARAMETER                                                                    \
    {                                                                                              \
        "similarity", LE_CHOICE, "dot", "dot|cosine|euclidean", "how two vectors are compared"     \
    }

/* Fits the model from that file, to be scored by le_embedding_family. */
le_status le_embedding_fit(le_model *model, const char *path, const char *encoding,
                           le_error *error);

extern const le_family le_embedding_family;

#endif
