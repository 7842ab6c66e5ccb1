/* A file of node names, one on each line. */
#ifndef LE_NODE_LIST_H
#define LE_NODE_LIST_H

#include "core/input/name_table.h"

le_status le_node_list_read(const char *path, const char *encoding, le_name_table *names,
                            le_error *error);

#endif
