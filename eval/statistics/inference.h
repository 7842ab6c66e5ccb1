/* Intervals and tests on plain arrays. What is undefined is NaN. */
#ifndef LE_INFERENCE_H
#define LE_INFERENCE_H

#include <stdbool.h>
#include <stddef.h>

#define LE_SIGNIFICANCE 0.05

typedef struct {
    size_t n;
    double mean;
    double deviation;  /* of the sample */
    double half_width; /* of the mean's 95% interval */
} le_estimate;

le_estimate le_estimate_of(const double *values, size_t count);

typedef struct {
    le_estimate difference; /* a - b; n is 0 if there is no test */
    double t, p, p_holm, p_corrected;
    bool no_variance; /* the difference is constant and not zero */
} le_t_test;

/* Student's paired two-tailed test; it overwrites `a`. `overlap` is hidden links over other links,
 * for Nadeau and Bengio's correction, or NaN. */
le_t_test le_paired_t_test(double *a, const double *b, size_t count, double overlap);

/* Holm's adjustment, in place. NaNs stay, and do not count. */
void le_holm(double *p, size_t count);

/* Ranks from 1 for the least value; ties share their mean rank. Returns the sum of t^3 - t over
 * the ties' sizes t. */
double le_rank(const double *values, size_t count, double *ranks);

typedef struct {
    double statistic, p;
} le_rank_test;

/* Wilcoxon's two-sided signed-rank test. Zeros are dropped. Exact up to 50 differences, ties
 * included; normal beyond, without continuity correction. */
le_rank_test le_wilcoxon(const double *differences, size_t count);

/* Friedman's test, corrected for ties, on a row of scores per block. Fills each treatment's mean
 * rank, where 1 is the highest score. */
le_rank_test le_friedman(const double *scores, size_t blocks, size_t treatments,
                         double *mean_ranks);

/* The least difference of mean ranks that Nemenyi's test finds significant. */
double le_critical_difference(size_t blocks, size_t treatments);

#endif
