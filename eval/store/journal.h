/* Journals: files of checksummed records that are only ever appended to.
 *
 * A record names its series by a hash of the store's lineage, the protocol and the predictor, so it
 * fits only the results that it was computed for, and replaying it twice does no harm. */
#ifndef LE_JOURNAL_H
#define LE_JOURNAL_H

#include "eval/store/results.h"

/* Starts as {0}; the file is made by the first record. */
typedef struct {
    char *path;
    int file;
    gint64 synced_at;
} le_journal;

le_status le_journal_append(le_journal *journal, const char *folder, uint32_t member,
                            int32_t lineage, const le_place *place, le_error *error);

/* A later record starts another file. */
void le_journal_close(le_journal *journal);

/* The journals that a folder has at one moment. They stay readable if they are removed. */
typedef struct le_journals le_journals;

le_status le_journals_open(const char *folder, le_journals **journals, le_error *error);

/* Adds the pieces that the results lack. A torn record ends its journal. */
le_status le_journals_replay(const le_journals *journals, int32_t lineage, le_results *results,
                             le_error *error);
void le_journals_remove(const le_journals *journals);
void le_journals_free(le_journals *journals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_journals, le_journals_free)

#endif
