/* Sorting distinct names into byte order. */
#ifndef LE_NAME_SORT_H
#define LE_NAME_SORT_H

#include "core/input/dataset.h"
#include "core/input/numerals.h"

typedef struct {
    uint64_t window; /* the sort's own */
    const char *text;
    uint32_t length;
    le_node node;
} le_sorted_name;

/* `spare` has room for as many. */
void le_sort_names(le_sorted_name *names, le_sorted_name *spare, size_t count);

/* Merges the sorted names and the numerals into *names, in `pool`. Fills `places` by node, and
 * after those by the numerals' rank. */
le_status le_list_names(le_pool *pool, const le_sorted_name *sorted, le_node count,
                        const le_numerals *numerals, le_names *names, le_node *places,
                        le_error *error);

#endif
