/* What the readers accept. Each limit is far above real use. */
#ifndef LE_BOUNDS_H
#define LE_BOUNDS_H

#include "core/status.h"

enum {
    LE_MAX_LINE = 1 << 20,
    LE_MAX_NAME = 4096,
    LE_MAX_COLUMNS = 256,
    LE_MAX_NODES = 1000000000,
    LE_MAX_NESTING = 256, /* of XML elements and GML lists */
};
#define LE_MAX_ROWS UINT64_C(4000000000)

/* Refuses, before anything is allocated, a graph that is past the limits or cannot fit in memory.
 */
le_status le_check_size(uint64_t nodes, uint64_t links, le_error *error);

#endif
