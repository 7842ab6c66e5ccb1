/* The formats of graph files, known by their content. */
#ifndef LE_FORMAT_H
#define LE_FORMAT_H

#include "core/input/table.h"

/* A graph as its source lists it, with nodes numbered by a name table. */
typedef struct {
    le_pool pool; /* of the rows */
    le_rows rows;
    bool directed;  /* as declared */
    bool symmetric; /* each row stands for two arcs, even if the user asks for direction */
    bool mixed;     /* some links have a direction, and others none */
    char *format;   /* for the user to read */
    char *note;     /* or NULL */
} le_listing;

/* What to read, from the user's options. */
le_table le_table_of(const le_read_options *options, le_name_table *names);

le_status le_listing_read(le_stream *stream, const le_table *table, le_listing *listing,
                          le_error *error);

void le_listing_clear(le_listing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_listing, le_listing_clear)

/* The dataset of a listing, with the further files of the options. It uses up listing and names. */
le_status le_dataset_assemble(le_listing *listing, le_name_table *names,
                              const le_read_options *options, le_dataset *dataset, le_error *error);

/* The dataset of a file, or of `stream` if that is not NULL. The caller frees *dataset. */
le_status le_dataset_read(const char *path, le_stream *stream, const le_read_options *options,
                          le_dataset **dataset, le_error *error);

#endif
