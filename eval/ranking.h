/* One user's metrics, from a predictor's answer. */
#ifndef LE_RANKING_H
#define LE_RANKING_H

#include "core/answer.h"
#include "eval/plan.h"

/* What is measured of each user at each cut-off. */
typedef enum {
    LE_MEASURE_PRECISION,
    LE_MEASURE_RECALL,
    LE_MEASURE_TIED_SHARE,
    LE_MEASURE_WITHOUT_REVERSE, /* precision, if hits with a known reverse were misses */
    LE_MEASURE_CHANCE,          /* a constant scorer's precision */
    LE_MEASURE_HIT_RATE,
    LE_MEASURE_NDCG,
    LE_MEASURE_MAP, /* these two stand at the first cut-off's place */
    LE_MEASURE_MRR,
    LE_MEASURE_COUNT
} le_measure;

/* Where each measure stands in a user's row of values. */
typedef struct {
    const le_plan *plan;
    bool needs_top, needs_whole_row;
    bool has[LE_MEASURE_COUNT];
    size_t offset[LE_MEASURE_COUNT];
    size_t width;
    double *discount_sums; /* of the first so many ranks */
} le_ranking_layout;

le_status le_ranking_layout_make(le_pool *pool, const le_plan *plan, le_ranking_layout *layout,
                                 le_error *error);

/* One thread's working memory; the caller checks the pool. */
typedef struct le_ranker le_ranker;
le_ranker *le_ranker_new(le_pool *pool, const le_ranking_layout *layout);

/* The row of values of plan->users[place], valid until the next call. The answer's first targets
 * are the user's hits. */
const double *le_rank_user(le_ranker *ranker, const le_answer *answer, size_t place);

#endif
