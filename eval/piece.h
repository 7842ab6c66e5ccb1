/* The result of one predictor in one run: the unit that is stored, resumed and sent. */
#ifndef LE_PIECE_H
#define LE_PIECE_H

#include "core/fields.h"
#include "core/pool.h"
#include "core/status.h"
#include "eval/metric.h"

#define LE_NO_CUTOFF UINT32_MAX

/* `group` and `cutoff` index the protocol's lists. An undefined value is absent. */
typedef struct {
    uint32_t group;
    le_metric_id metric;
    uint32_t cutoff;
    double value;
} le_value;

/* A per-user metric at a cut-off. */
typedef struct {
    le_metric_id metric;
    uint32_t cutoff;
} le_column;

typedef enum {
    /* Of the split; the same for every predictor of a run. */
    LE_AUDIT_USERS,         /* evaluated users */
    LE_AUDIT_HITS,          /* their hits */
    LE_AUDIT_HIDDEN_LINKS,  /* distinct links hidden in the run */
    LE_AUDIT_OTHER_LINKS,   /* links never hidden in the run */
    LE_AUDIT_COLD_USERS,    /* evaluated users without a training out-link */
    LE_AUDIT_COLD_LINKS,    /* hidden positive links with an end that has no training link */
    LE_AUDIT_REVERSE_SHARE, /* directed: the share of hits whose reverse is in training */
    LE_AUDIT_DEGREE_AUC,    /* AUC of the product of training degrees */
    /* Of the predictor, per cut-off. */
    LE_AUDIT_TIED_SHARE,                /* top-k places filled from a tie that reaches past k */
    LE_AUDIT_PRECISION_WITH_REVERSE,    /* directed: precision over all users */
    LE_AUDIT_PRECISION_WITHOUT_REVERSE, /* the same, hits with a known reverse counting as misses */
    LE_AUDIT_COUNT
} le_audit_id;

extern const char *const le_audit_names[LE_AUDIT_COUNT];

typedef struct {
    le_audit_id id;
    uint32_t cutoff;
    double value;
} le_audit_value;

typedef struct {
    uint32_t degree; /* whole-graph out-degree */
    uint32_t users;
} le_degree_class;

/* True positive rates at false positive rates of i / (LE_ROC_POINTS - 1). */
enum { LE_ROC_POINTS = 101 };

/* The arrays belong to the pool. */
typedef struct {
    le_pool pool;

    le_value *values; /* by group, metric, cut-off */
    size_t value_count;
    le_audit_value *audit;
    size_t audit_count;

    le_column *columns; /* precision and recall are there whenever a derived metric is */
    size_t column_count;
    le_degree_class *degrees; /* ascending; those with an evaluated user */
    size_t degree_count;
    double *degree_means; /* degree_count rows of column_count */

    /* With keep_users. The users and their order are the same for every predictor. */
    uint32_t *user_degrees;
    size_t user_count;
    double *user_values; /* user_count rows of column_count */

    double *roc; /* with auc or auc-exact */
    size_t roc_count;

    double seconds;          /* fitting, scoring and measuring; a shared pass is divided evenly */
    double seconds_per_user; /* thread time; of a whole row, alone, with timed_rows */

    /* tuned: the chosen values; tuned-score: their validation score; and the model's notes. */
    le_fields notes;
} le_piece;

void le_piece_clear(le_piece *piece);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_piece, le_piece_clear)

/* Appends the piece's bytes, which only this version of the program on this kind of CPU reads. */
void le_piece_pack(const le_piece *piece, GByteArray *bytes);
le_status le_piece_unpack(const uint8_t *bytes, size_t size, le_piece *piece, le_error *error);

#endif
