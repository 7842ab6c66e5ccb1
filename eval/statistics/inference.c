/* Student's, Holm's, Wilcoxon's and Friedman's procedures, on GSL's distributions. */
#include "eval/statistics/inference.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <math.h>

/* Differences below this share of the values are rounding. */
static const double ROUNDING = 1e-12;

enum { MOST_EXACT = 50 };

/* Inverting the distribution is slow, and nearly every call has the count of the last. */
static double t_quantile(size_t count)
{
    static _Thread_local size_t last_count;
    static _Thread_local double last;
    if (count != last_count) last = gsl_cdf_tdist_Qinv(LE_SIGNIFICANCE / 2, (double)count - 1);
    last_count = count;
    return last;
}

le_estimate le_estimate_of(const double *values, size_t count)
{
    le_estimate estimate = {count, NAN, NAN, NAN};
    if (count == 0) return estimate;
    /* Summed from the first value, so that a constant sample has exactly that mean. */
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - values[0];
    estimate.mean = values[0] + sum / (double)count;
    if (count == 1) return estimate;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - estimate.mean) * (values[i] - estimate.mean);
    estimate.deviation = sqrt(squares / (double)(count - 1));
    estimate.half_width = t_quantile(count) * estimate.deviation / sqrt((double)count);
    return estimate;
}

/* GSL's own t distribution turns to an approximation past 30 degrees of freedom. */
static double two_tailed_p(double t, size_t count)
{
    const double freedom = (double)count - 1, square = t * t;
    if (square < 1) return gsl_cdf_beta_Q(square / (freedom + square), 0.5, freedom / 2);
    return gsl_cdf_beta_P(freedom / (freedom + square), freedom / 2, 0.5);
}

le_t_test le_paired_t_test(double *a, const double *b, size_t count, double overlap)
{
    le_t_test test = {{0, NAN, NAN, NAN}, NAN, NAN, NAN, NAN, false};
    if (count < 2) return test;
    double scale = 0;
    for (size_t i = 0; i < count; i++) {
        scale = MAX(scale, MAX(fabs(a[i]), fabs(b[i])));
        a[i] -= b[i];
    }
    test.difference = le_estimate_of(a, count);
    const double mean = test.difference.mean, deviation = test.difference.deviation;
    if (deviation > ROUNDING * scale) {
        test.t = mean / (deviation / sqrt((double)count));
        test.p = two_tailed_p(test.t, count);
        if (isfinite(overlap))
            test.p_corrected =
                two_tailed_p(mean / (deviation * sqrt(1 / (double)count + overlap)), count);
        return test;
    }
    test.difference.deviation = test.difference.half_width = 0;
    test.no_variance = fabs(mean) > ROUNDING * scale;
    if (!test.no_variance) {
        test.difference.mean = test.t = 0;
        test.p = 1;
        if (isfinite(overlap)) test.p_corrected = 1;
    }
    return test;
}

/* The indices of the values, ascending, with NaNs last. */
static size_t *ascending_order(const double *values, size_t count)
{
    g_autofree double *keys = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        keys[i] = isnan(values[i]) ? INFINITY : values[i];
    size_t *const order = g_new0(size_t, count + 1);
    gsl_sort_index(order, keys, 1, count);
    return order;
}

void le_holm(double *p, size_t count)
{
    g_autofree size_t *order = ascending_order(p, count);
    size_t tested = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i])) tested++;
    double floor = 0;
    for (size_t i = 0; i < tested; i++) {
        floor = fmax(floor, fmin(1, (double)(tested - i) * p[order[i]]));
        p[order[i]] = floor;
    }
}

double le_rank(const double *values, size_t count, double *ranks)
{
    g_autofree size_t *order = ascending_order(values, count);
    double ties = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && values[order[end]] == values[order[first]];)
            end++;
        for (size_t i = first; i < end; i++)
            ranks[order[i]] = (double)(first + 1 + end) / 2;
        const double size = (double)(end - first);
        ties += size * size * size - size;
    }
    return ties;
}

/* The chance that ranks with random signs have a positive sum of at most `statistic`. Doubled
 * ranks are whole numbers. */
static double signed_rank_cdf(const double *ranks, size_t count, double statistic)
{
    const size_t limit = (size_t)(2 * statistic);
    double ways[MOST_EXACT * (MOST_EXACT + 1) + 1] = {1};
    for (size_t i = 0; i < count; i++) {
        const size_t rank = (size_t)(2 * ranks[i]);
        for (size_t sum = limit; sum >= rank; sum--)
            ways[sum] += ways[sum - rank];
    }
    double total = 0;
    for (size_t sum = 0; sum <= limit; sum++)
        total += ways[sum];
    return ldexp(total, -(int)count);
}

le_rank_test le_wilcoxon(const double *differences, size_t count)
{
    g_autofree double *sizes = g_new0(double, count + 1);
    g_autofree double *ranks = g_new0(double, count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0) sizes[kept++] = fabs(differences[i]);
    const double ties = le_rank(sizes, kept, ranks), n = (double)kept, total = n * (n + 1) / 2;
    double positive = 0;
    for (size_t i = 0, j = 0; i < count; i++) {
        if (differences[i] > 0) positive += ranks[j];
        j += differences[i] != 0;
    }
    const double statistic = fmin(positive, total - positive);
    const double tail = kept <= MOST_EXACT
                            ? signed_rank_cdf(ranks, kept, statistic)
                            : gsl_cdf_ugaussian_P((statistic - total / 2) /
                                                  sqrt(total * (2 * n + 1) / 12 - ties / 48));
    return (le_rank_test){statistic, fmin(1, 2 * tail)};
}

le_rank_test le_friedman(const double *scores, size_t blocks, size_t treatments, double *mean_ranks)
{
    const double n = (double)blocks, k = (double)treatments;
    g_autofree double *ranks = g_new0(double, treatments + 1);
    g_autofree double *sums = g_new0(double, treatments + 1);
    double ties = 0, spread = 0;
    for (size_t block = 0; block < blocks; block++) {
        ties += le_rank(scores + block * treatments, treatments, ranks);
        for (size_t i = 0; i < treatments; i++)
            sums[i] += k + 1 - ranks[i];
    }
    for (size_t i = 0; i < treatments; i++) {
        mean_ranks[i] = sums[i] / n;
        spread += pow(sums[i] - n * (k + 1) / 2, 2);
    }
    if (spread == 0) return (le_rank_test){0, 1};
    const double statistic = 12 * spread / (n * k * (k + 1) - ties / (k - 1));
    return (le_rank_test){statistic, gsl_cdf_chisq_Q(statistic, k - 1)};
}

/* The chance that `count` standard normal values lie within `range` of each other. The trapezoid
 * rule is exact to rounding for so smooth an integrand. */
static double normal_range_cdf(double range, double count)
{
    const double step = 0.1;
    double sum = 0;
    for (int i = -90; i <= 90; i++) {
        const double top = i * step;
        sum += gsl_ran_ugaussian_pdf(top) *
               pow(gsl_cdf_ugaussian_P(top) - gsl_cdf_ugaussian_P(top - range), count - 1);
    }
    return count * sum * step;
}

double le_critical_difference(size_t blocks, size_t treatments)
{
    const double k = (double)treatments;
    double low = 0, high = 16;
    while (high - low > 1e-12) {
        const double middle = (low + high) / 2;
        *(normal_range_cdf(middle, k) < 1 - LE_SIGNIFICANCE ? &low : &high) = middle;
    }
    return low * sqrt(k * (k + 1) / (12 * (double)blocks));
}
