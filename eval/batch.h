/* Moves a per-user split's training graph from one batch to the next, by rewriting only the rows
 * that the two batches touch. */
#ifndef LE_BATCH_H
#define LE_BATCH_H

#include "eval/split.h"

/* Makes split->train a copy of the whole graph that le_split_enter() can edit. */
le_status le_batches_prepare(le_split *split, le_error *error);

#endif
