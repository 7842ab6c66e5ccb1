/* The files that a spec names. */
#ifndef LE_SPEC_FILES_H
#define LE_SPEC_FILES_H

#include "core/spec.h"

/* The path as seen from `folder` (or NULL), with a leading ~/ expanded. The caller frees it. */
char *le_spec_resolve(const char *path, const char *folder);

/* The spec's file= for this run. The caller frees it. */
char *le_spec_file_of_run(const le_spec *spec, uint32_t run);

/* Appends a digest of the contents of every file that the spec's scores are known to depend on.
 * Fails if one cannot be read. `digests` remembers them by path. */
le_status le_spec_digest_files(le_spec *spec, le_fields *digests, GString *canonical,
                               le_error *error);

/* Fails if one of spec->files, or just `only` (else NULL), was changed after it was digested. */
le_status le_spec_check_unchanged(const le_spec *spec, const char *only, le_error *error);

#endif
