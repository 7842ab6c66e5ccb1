/* Every predictor, in the order of `linkeval list predictors`. */
#include "core/spec.h"

/* X(name) stands for le_predictor_<name>, which its family's file defines. */
#define PREDICTORS(X)

#define DECLARE(name) extern const le_predictor le_predictor_##name;
PREDICTORS(DECLARE)

#define ADDRESS(name) &le_predictor_##name,
const le_predictor *const le_predictors[] = {PREDICTORS(ADDRESS) NULL};
