/* One run's division of the links. A run is a list of folds, each with its own training graph;
 * only the per-user split has more than one. */
#ifndef LE_SPLIT_H
#define LE_SPLIT_H

#include "core/input/dataset.h"
#include "eval/protocol.h"

typedef enum {
    LE_ARC_KEPT,
    LE_ARC_PROBE,
    LE_ARC_HIDDEN_ELSEWHERE, /* only as the reverse of a link that another fold hides */
} le_arc_mark;

typedef struct {
    le_pool pool;
    const le_names *names;
    uint64_t key;   /* of the run's random streams */
    le_graph whole; /* directed if the links are read as two arcs each */
    le_graph train; /* of the current fold, with links of both signs */

    /* Row u holds the links that u's own fold hides from u, of both signs. */
    le_adjacency probe;
    size_t hidden_links; /* distinct ones, over all folds */
    uint8_t *marks;      /* le_arc_mark, beside whole.out.nodes */
    bool paired;         /* a link and its reverse stay on one side */
    double cut;          /* temporal: training rows are earlier than this */

    uint32_t fold_count;
    uint32_t fold;     /* the current one */
    uint32_t *fold_of; /* by node; NULL unless the split is per-user */
    struct le_batch_editor *editor;
} le_split;

/* Refuses a protocol that does not suit the graph, before any work is done. */
le_status le_split_check(const le_dataset *dataset, const le_protocol *protocol, le_error *error);

/* The split of a run (from 1), in its first fold. It borrows from the dataset. Clear it even after
 * a failure. */
le_status le_split_make(const le_dataset *dataset, const le_protocol *protocol, uint32_t run,
                        le_split *split, le_error *error);

/* Makes split->train the training graph of the fold (from 0). */
void le_split_enter(le_split *split, uint32_t fold);

static inline bool le_split_in_fold(const le_split *split, le_node node)
{
    return !split->fold_of || split->fold_of[node] == split->fold;
}

/* The dataset without any link that the run hides, in any fold. It borrows from the pool, the
 * dataset and the split, and is not to be freed. */
le_status le_split_remainder(le_pool *pool, const le_split *split, const le_dataset *dataset,
                             le_dataset *remainder, le_error *error);

void le_split_clear(le_split *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_split, le_split_clear)

#endif
