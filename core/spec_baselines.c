/* The predictors of `-p baselines`: the strong ones of each kind that any graph can afford. */
#include "core/spec.h"

/* Walks visit every link for every user. Past this product, a run would take over a minute. */
#define MOST_WALK_STEPS 2e10

/* katz and simrank are left out, as they refuse some graphs; local-path is katz's first terms. */
#define LOCAL                                                                                      \
    "common-neighbors", "adamic-adar", "resource-allocation", "jaccard",                           \
        "preferential-attachment", "friendtns", "random"
#define WALKS "local-path", "l3", "shortest-path", "rwr"
#define DIRECTED "popularity", "follow-back", "adamic-adar:direction=both"
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* By direction, then sign, then whether walks are affordable. */
static const char *const *const lists[2][2][2] = {
    {{LIST(LOCAL), LIST(LOCAL, WALKS)},
     {LIST(LOCAL, "friendtns-signed:theory=balance"),
      LIST(LOCAL, WALKS, "friendtns-signed:theory=balance", "signed-rwr")}},
    {{LIST(LOCAL, DIRECTED), LIST(LOCAL, DIRECTED, WALKS, "salsa")},
     {LIST(LOCAL, DIRECTED, "friendtns-signed"),
      LIST(LOCAL, DIRECTED, WALKS, "salsa", "friendtns-signed", "signed-rwr")}},
};

const char *const *le_baselines(const le_graph *graph)
{
    const bool walks = (double)graph->node_count * (double)graph->link_count <= MOST_WALK_STEPS;
    return lists[graph->directed][graph->values == LE_VALUES_SIGN][walks];
}
