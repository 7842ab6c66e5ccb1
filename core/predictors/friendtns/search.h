/* FriendTNS's four searches. Each has a thread's working memory, whose pool the caller checks. */
#ifndef LE_TNS_SEARCH_H
#define LE_TNS_SEARCH_H

#include "core/nearby.h"
#include "core/predictors/friendtns/similarity.h"

/* ---- general.c: any graph, with signs or lengths ---- */

typedef struct le_tns_general le_tns_general;
le_tns_general *le_tns_general_new(le_pool *pool, const le_tns *tns);
void le_tns_general_answer(le_tns_general *search, const le_query *query, le_sink *sink);
void le_tns_explain(le_tns_general *search, const le_names *names, le_node user, le_node node,
                    GString *text);

/* ---- levels.c: no signs or lengths; stops when the top is certain ---- */

typedef struct le_tns_levels le_tns_levels;
le_tns_levels *le_tns_levels_new(le_pool *pool, const le_tns *tns);

/* Makes the offers of an answer that has begun. Fills the targets' keys, unless they are NULL. */
void le_tns_levels_search(le_tns_levels *search, const le_query *query, le_key *target_keys,
                          le_sink *sink);

/* ---- together.c: no signs or lengths; whole rows of several users ---- */

enum { LE_TNS_LANES = 16 };

typedef struct le_tns_together le_tns_together;
le_tns_together *le_tns_together_new(le_pool *pool, const le_tns *tns, const le_nearby *nearby);
void le_tns_together_answer(le_tns_together *search, const le_query *queries, size_t count,
                            le_sink *sink);

/* ---- pruned.c: the inverse sum with p > 0; finds given pairs without the whole row ---- */

/* The graph's out-links, each row by rising degree. */
le_status le_tns_order_links(le_pool *pool, const le_graph *graph, le_adjacency *by_degree,
                             le_error *error);

typedef struct le_tns_pruned le_tns_pruned;
le_tns_pruned *le_tns_pruned_new(le_pool *pool, const le_tns *tns, const le_adjacency *by_degree);

/* Fills the targets' keys. Returns whether it could also make the offers for the top. */
bool le_tns_pruned_search(le_tns_pruned *search, const le_query *query, le_key *target_keys,
                          le_sink *sink);

#endif
