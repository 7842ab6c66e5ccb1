/* Every predictor, in the order of `linkeval list predictors`. */
#include "core/spec.h"

/* X(name) stands for le_predictor_<name>, which its family's file defines. */
// clang-format off
#define PREDICTORS(X) \
    X(friendtns) X(friendtns_signed) X(hits_tversky) X(rwr) X(shortest_path) \
    X(common_neighbors) X(adamic_adar) X(resource_allocation) X(jaccard) X(salton) X(sorensen) \
    X(hub_promoted) X(hub_depressed) X(leicht_holme_newman) \
    X(preferential_attachment) X(popularity) X(follow_back) \
    X(local_path) X(l3) X(ch2_l2) X(ch2_l3) X(katz) X(simrank) X(bm25) X(salsa) X(signed_rwr) \
    X(random) X(constant) \
    X(python) X(plugin) X(command) X(scores) X(embedding)
// clang-format on

#define DECLARE(name) extern const le_predictor le_predictor_##name;
PREDICTORS(DECLARE)

#define ADDRESS(name) &le_predictor_##name,
const le_predictor *const le_predictors[] = {PREDICTORS(ADDRESS) NULL};
