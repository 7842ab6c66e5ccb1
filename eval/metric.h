/* The table of metrics. */
#ifndef LE_METRIC_H
#define LE_METRIC_H

#include <stdbool.h>

/* The order is that of every output. Stores hold names, not these numbers. */
typedef enum {
    LE_PRECISION,
    LE_RECALL,
    LE_F1,
    LE_F_HALF,
    LE_G,
    LE_LIFT,
    LE_LIFT_PAIRS,
    LE_HIT_RATE,
    LE_NDCG,
    LE_MAP,
    LE_MRR,
    LE_AUC,
    LE_AUC_EXACT,
    LE_AUC_DEGREE,
    LE_AUPR,
    LE_COVERAGE,
    LE_PAIR_MRR,
    LE_PAIR_HITS,
    LE_METRIC_COUNT
} le_metric_id;

typedef enum {
    LE_PER_USER, /* a mean over users */
    LE_DERIVED,  /* a function of such means */
    LE_PER_RUN,  /* has no groups */
} le_metric_scope;

typedef struct {
    const char *name;
    const char *title; /* for axes and table heads */
    le_metric_scope scope;
    bool has_cutoff;
    const char *help;
} le_metric;

extern const le_metric le_metrics[LE_METRIC_COUNT];

/* LE_METRIC_COUNT if there is no such metric. */
le_metric_id le_metric_find(const char *name);

/* f1, f0.5 or g of a mean precision and a mean recall. */
double le_blend(le_metric_id id, double precision, double recall);

#endif
