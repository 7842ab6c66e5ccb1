/* Numbers names in the order of their arrival, for many threads at once. Looking up takes no lock;
 * a table that has grown keeps its old slots alive for the threads that are still reading them. */
#ifndef LE_NAME_TABLE_H
#define LE_NAME_TABLE_H

#include "core/input/arena.h"
#include "core/input/dataset.h"
#include "core/input/numerals.h"

enum { LE_NAME_BATCH = 512 };

typedef struct le_name_slots le_name_slots;

/* Starts as {0}. */
typedef struct {
    le_name_slots *slots;
    le_node count;        /* without the numerals */
    bool closed;          /* takes no new name */
    bool spares_numerals; /* they stand for themselves; may be set while the table is empty */
    le_numerals numerals;
    le_pool pool;
    le_arena texts;
} le_name_table;

/* Numbers up to LE_NAME_BATCH names, each followed by LE_LINE_PADDING readable bytes. A name that a
 * closed table lacks gets LE_NO_NODE. The caller keeps spared numerals out, and adds them to
 * table->numerals. */
le_status le_name_table_add(le_name_table *table, const le_span *names, size_t count,
                            le_node *nodes, le_error *error);

/* Numbers one name of any origin, which is checked against the limits. */
le_status le_name_table_add_text(le_name_table *table, const char *name, le_node *node,
                                 le_error *error);

/* Adds the decimal names of `count` numbers from `first` on. */
le_status le_name_table_add_range(le_name_table *table, uint32_t first, uint32_t count,
                                  le_error *error);

bool le_name_table_has(const le_name_table *table, const char *name);
le_node le_name_table_size(const le_name_table *table);

/* Frees outgrown slots. No other thread may be using the table. */
void le_name_table_trim(le_name_table *table);

/* Makes the names, in `pool`, and fills `places` for le_numerals_renumber(). */
le_status le_name_table_sort(const le_name_table *table, le_pool *pool, le_names *names,
                             le_node *places, le_error *error);

void le_name_table_clear(le_name_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_name_table, le_name_table_clear)

#endif
