/* What a predictor is. core/predictors/registry.c lists them all. */
#ifndef LE_PREDICTOR_H
#define LE_PREDICTOR_H

#include "core/input/dataset.h"
#include "core/sink.h"
#include "core/text.h"

typedef struct le_spec le_spec;

/* All that a predictor may see. It outlives the model. */
typedef struct {
    const le_graph *graph; /* positive links only, unless the predictor is signed */
    const le_names *names;
    const char *encoding;  /* of the user's files; may be NULL */
    uint64_t seed;         /* differs from run to run */
    uint32_t run;          /* from 1 */
    size_t user_count;     /* about how many users will be scored */
    size_t run_user_count; /* how many the metrics average over, in all folds */
    bool needs_pairs;      /* queries will have targets that are not loose */
    bool needs_rows;       /* queries will ask for whole rows */
    bool precise;          /* scores are printed, not averaged into metrics */
} le_training;

/* Starts zeroed but for `training`, `variants` and `variant_count`; fit() sets the rest. */
typedef struct {
    le_training training;
    const le_spec *const *variants;
    size_t variant_count;

    le_pool pool;            /* freed with the model */
    void *state;             /* the family's own */
    le_key slack;            /* keys this close tie: 0, or LE_ROUNDING_SLACK for rounded sums */
    size_t block;            /* how many queries score() likes at once; 0 if it does not care */
    const le_node *place_of; /* optional: users whose places are close are best scored together */
    bool one_thread;         /* score() must not be called from two threads */
    le_fields notes;         /* counts for the audit, as decimal texts: "nodes-without-vector" */
} le_model;

/* Predictors that share code, and perhaps a pass over the graph. */
typedef struct {
    le_status (*fit)(le_model *model, le_error *error);
    /* Optional: one thread's working memory, from the pool, whose failure the caller checks. */
    void *(*new_scratch)(const le_model *model, le_pool *pool);
    /* Answers every query for every variant. Must not depend on what it was asked before. */
    le_status (*score)(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error);
    /* Optional: frees what is not in the pool. Also called after a failed fit(). */
    void (*release)(le_model *model);
    /* Optional: the score of a key, if that is not le_score_of(key). */
    le_number_text (*format)(const le_model *model, le_key key);
    /* Optional: appends why `node` is recommended to `user`. */
    void (*explain)(const le_model *model, void *scratch, le_node user, le_node node,
                    GString *text);
    /* Optional: brings the model up to date after the link between u and v came or went.
     * Without it, the model is fitted again. */
    void (*link_changed)(le_model *model, le_node u, le_node v);
    bool shares_pass; /* fit() takes several variants; else always one */
} le_family;

typedef enum { LE_NUMBER, LE_CHOICE, LE_TEXT, LE_PATH } le_parameter_kind;

typedef struct {
    const char *name;
    le_parameter_kind kind;
    const char *fallback; /* NULL if it must be given */
    const char *allowed;  /* a number's interval, "[0,1)" or "(0,inf)"; or choices, "a|b" */
    const char *help;
} le_parameter;

typedef struct {
    const char *name;
    const char *help; /* one sentence */
    const char *citation;
    const le_parameter *parameters; /* ends with a NULL name; may be NULL */
    const le_family *family;
    int formula;         /* tells a family's predictors apart */
    uint32_t version;    /* raise it when scores change, so that stored ones are not mixed in */
    bool is_signed;      /* sees negative links too */
    bool uses_values;    /* weights or distances change its scores */
    bool is_outside;     /* runs the user's code or reads the user's scores */
    bool is_isolated;    /* runs the user's code in this process, so is evaluated in a child */
    bool takes_any_keys; /* passes unknown keys on */
} le_predictor;

/* NULL-terminated. */
extern const le_predictor *const le_predictors[];

/* One predictor with a value for each parameter. */
struct le_spec {
    const le_predictor *predictor;
    char *label;
    char *canonical;      /* equal for specs that score alike; covers versions and scorer files */
    le_fields parameters; /* defaults included; without label and direction */
    le_fields swept;      /* the parameters that came from sweep: */
    char *sweep_label;    /* the label that a sweep's predictors share; else the label */
    bool both_directions;
    le_fields files;          /* by path, the digests of a scorer's code or results */
    const le_plugin *plugin;  /* one that is part of this process; else NULL */
    le_predictor signed_twin; /* what `predictor` points to under signed=true */
    /* With tune:, one spec per combination of values, and the spec itself cannot be fitted. */
    le_spec **choices;
    size_t choice_count;
    char *choice; /* of a choice: "damping=0.05" */
};

double le_spec_number(const le_spec *spec, const char *key);
const char *le_spec_text(const le_spec *spec, const char *key);
bool le_spec_is(const le_spec *spec, const char *key, const char *value);

#endif
