/* The named datasets of datasets/manifest.ini, and where their files are. */
#ifndef LE_MANIFEST_H
#define LE_MANIFEST_H

#include "core/input/dataset.h"

/* In the manifest's order, NULL-terminated. Free with g_strfreev. */
char **le_manifest_names(void);

/* Fills `entry` with the dataset's keys (title, citation, url, ...). False if there is no such
 * name. */
bool le_manifest_entry(const char *name, le_fields *entry);

/* Whether a GRAPH argument names a dataset. A file of that name comes first. */
bool le_names_dataset(const char *graph);

/* The path of the entry's graph in $LINKEVAL_DATA or the cache, or NULL. The caller frees it. */
char *le_manifest_locate(const le_fields *entry);

/* Whether the entry can be loaded without fetching anything. */
bool le_manifest_present(const le_fields *entry);

/* Where `fetch` keeps files. The caller frees it. */
char *le_manifest_cache(void);

/* Loads the entry, from `path` if that is not NULL, and checks its fingerprint. The options
 * override how the entry says to read it. */
le_status le_manifest_load(const char *name, const le_fields *entry, const char *path,
                           const le_read_options *options, le_dataset **dataset, le_error *error);

/* The failure for an entry that is not there, with how to get it. */
le_status le_manifest_missing(const char *name, const le_fields *entry, le_error *error);

#endif
