/* Finds the nodes whose features have the largest dot product with a query, exactly. */
#ifndef LE_FEATURE_TREE_H
#define LE_FEATURE_TREE_H

#include "core/graph.h"

enum { LE_FEATURES = 10, LE_MATCHES = 32 };

typedef struct {
    float value[LE_FEATURES];
} le_features;

typedef struct le_feature_tree le_feature_tree;

/* A tree of the given nodes, at least one. */
le_status le_feature_tree_build(le_pool *pool, const le_features *features, const le_node *nodes,
                                size_t count, const le_feature_tree **tree, le_error *error);

/* A match orders by its product, and then by the lesser node. */
typedef uint64_t le_match;

static inline le_node le_matched_node(le_match match)
{
    return ~(le_node)match;
}

/* The best LE_MATCHES matches below `ceiling` among the nodes that are `open`, best first, or as
 * many as there are. Returns their number. */
size_t le_feature_tree_search(const le_feature_tree *tree, const le_features *query,
                              le_match ceiling, const bool *open, le_match *matches);

#endif
