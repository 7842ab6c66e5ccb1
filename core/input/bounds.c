#include "core/input/bounds.h"

#include <glib.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

/* The least that reading takes. */
enum { BYTES_PER_NODE = 100, BYTES_PER_LINK = 12 };

le_status le_check_size(uint64_t nodes, uint64_t links, le_error *error)
{
    if (nodes > LE_MAX_NODES)
        return le_fail(error, "%" PRIu64 " nodes are more than the limit of %d", nodes,
                       LE_MAX_NODES);
    if (links > LE_MAX_ROWS)
        return le_fail(error, "%" PRIu64 " links are more than the limit of %" PRIu64, links,
                       LE_MAX_ROWS);
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) memory = MIN(memory, limit.rlim_cur);
    const uint64_t needed = nodes * BYTES_PER_NODE + links * BYTES_PER_LINK;
    if (needed <= memory) return LE_OK;
    return le_fail(error,
                   "%" PRIu64 " nodes and %" PRIu64 " links need at least %" PRIu64
                   " MB of memory, and the limit here is %" PRIu64 " MB",
                   nodes, links, needed >> 20, memory >> 20);
}
