/* Compressed files and archives, known by their first bytes. */
#ifndef LE_UNPACK_H
#define LE_UNPACK_H

#include "core/input/stream.h"

/* Puts layers on the stream until it gives plain bytes. */
le_status le_unpack(le_stream **stream, le_error *error);

#endif
