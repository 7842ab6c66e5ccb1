/* What the scorers from outside have in common. */
#ifndef LE_OUTSIDE_H
#define LE_OUTSIDE_H

#include "core/spec_files.h"

/* Rows of their parameter tables. */
#define LE_TIMEOUT_PARAMETER(span)                                                                 \
    {                                                                                              \
        "timeout", LE_NUMBER, "86400", "[0,inf)", "seconds allowed " span "; 0 for no limit"       \
    }
#define LE_SIGNED_PARAMETER                                                                        \
    {                                                                                              \
        "signed", LE_CHOICE, "false", "false|true", "whether it sees negative links too"           \
    }

/* Whether the key is meant for the user's code rather than for us. */
bool le_is_passed_on(const le_spec *spec, const char *key);

/* The run's seed in 31 bits, which every library takes. */
static inline uint32_t le_short_seed(const le_model *model)
{
    return (uint32_t)(model->training.seed ^ model->training.seed >> 32) & INT32_MAX;
}

/* Answers from a score for each node. NaN is an error. */
le_status le_answer_dense(const le_model *model, const le_query *query, const double *scores,
                          le_sink *sink, le_error *error);
le_status le_answer_floats(const le_model *model, const le_query *query, const float *scores,
                           le_sink *sink, le_error *error);

/* The same from a row that is zero outside `touched`, and all zero afterwards. */
le_status le_answer_sparse(const le_model *model, const le_query *query, double *row,
                           const le_node *touched, size_t count, le_sink *sink, le_error *error);

/* Offers distinct nodes, and puts every other candidate last. Follows le_sink_begin(). */
void le_offer_only(const le_model *model, const le_query *query, const le_node *nodes,
                   const le_key *keys, size_t count, le_sink *sink);

/* The spec's file= for the model's run. The caller frees *path. */
le_status le_file_to_read(const le_model *model, char **path, le_error *error);

#endif
