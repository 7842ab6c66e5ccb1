#include "eval/metric.h"

#include <math.h>
#include <string.h>

const le_metric le_metrics[LE_METRIC_COUNT] = {
    [LE_PRECISION] = {"precision", "Precision", LE_PER_USER, true, "hits in the top k, over k"},
    [LE_RECALL] = {"recall", "Recall", LE_PER_USER, true,
                   "hits in the top k, over all the user's hits"},
    [LE_F1] = {"f1", "F1", LE_DERIVED, true, "2PR/(P+R) of the mean precision and recall"},
    [LE_F_HALF] = {"f0.5", "F0.5", LE_DERIVED, true,
                   "1.25PR/(0.25P+R) of the mean precision and recall"},
    [LE_G] = {"g", "G", LE_DERIVED, true, "geometric mean of the mean precision and recall"},
    [LE_LIFT] = {"lift", "Lift", LE_DERIVED, true, "mean precision over a constant scorer's"},
    [LE_LIFT_PAIRS] = {"lift-pairs", "Factor over chance", LE_DERIVED, true,
                       "mean precision over probe links / (n(n-1)/2)"},
    [LE_HIT_RATE] = {"hit-rate", "Hit rate", LE_PER_USER, true, "whether the top k holds a hit"},
    [LE_NDCG] = {"ndcg", "nDCG", LE_PER_USER, true,
                 "gain discounted by 1/log2(rank+1), over the ideal"},
    [LE_MAP] = {"map", "MAP", LE_PER_USER, false, "average precision over the full ranking"},
    [LE_MRR] = {"mrr", "MRR", LE_PER_USER, false, "reciprocal rank of the first hit"},
    [LE_AUC] = {"auc", "AUC", LE_PER_RUN, false,
                "chance that a hit outscores a uniform non-link, from --auc-samples comparisons"},
    [LE_AUC_EXACT] = {"auc-exact", "AUC (exact)", LE_PER_RUN, false,
                      "auc over all comparisons of a hit with a non-link"},
    [LE_AUC_DEGREE] = {"auc-degree", "AUC (by degree)", LE_PER_RUN, false,
                       "auc with non-links drawn by the product of their ends' training degrees"},
    [LE_AUPR] = {"aupr", "AUPR", LE_PER_RUN, false,
                 "average precision over the one ranking of all hits and non-links"},
    [LE_COVERAGE] = {"coverage", "Coverage", LE_PER_RUN, true,
                     "expected share of nodes that are in some user's top k"},
    [LE_PAIR_MRR] = {"pair-mrr", "Pair MRR", LE_PER_RUN, false,
                     "reciprocal rank of each link of --test among the pairs of --negatives"},
    [LE_PAIR_HITS] = {"pair-hits", "Pair hits", LE_PER_RUN, true,
                      "whether each link of --test is in the top k among the pairs of --negatives"},
};

le_metric_id le_metric_find(const char *name)
{
    le_metric_id id = 0;
    while (id < LE_METRIC_COUNT && strcmp(le_metrics[id].name, name) != 0)
        id++;
    return id;
}

double le_blend(le_metric_id id, double precision, double recall)
{
    if (id == LE_G) return sqrt(precision * recall);
    const double beta_squared = id == LE_F_HALF ? 0.25 : 1;
    const double divisor = beta_squared * precision + recall;
    return divisor > 0 ? (1 + beta_squared) * precision * recall / divisor : 0;
}
