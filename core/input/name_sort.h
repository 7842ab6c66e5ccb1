/* Sorting distinct names into byte order. */
#ifndef LE_NAME_SORT_H
#define LE_NAME_SORT_H

#include "core/linkeval.h"

typedef struct {
    uint64_t window; /* the sort's own */
    const char *text;
    uint32_t length;
    le_node node;
} le_sorted_name;

/* `spare` has room for as many. */
void le_sort_names(le_sorted_name *names, le_sorted_name *spare, size_t count);

#endif
