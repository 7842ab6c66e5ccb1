/* A results folder. results.h5 is only ever replaced whole; until then finished pieces wait in
 * journals beside it, so that a killed run loses nothing. */
#ifndef LE_STORE_H
#define LE_STORE_H

#include "eval/store/results.h"

typedef struct le_store le_store;

/* Reads results.h5 and the journals, without locking or writing. */
le_status le_store_read(const char *folder, le_results **results, le_error *error);

/* Creates the folder if need be, locks it and reads it. Fails at once if it is in use. With
 * `force`, it starts empty; what was stored is only replaced by the first le_store_commit(). */
le_status le_store_open(const char *folder, bool force, le_store **store, le_error *error);

/* Opens a folder that another process of the same job has opened and committed, to add pieces to
 * it through a journal of its own (`member`, from 1). */
le_status le_store_join(const char *folder, uint32_t member, le_store **store, le_error *error);

/* The store's own results, to which the caller adds settings, series and figures. */
le_results *le_store_results(le_store *store);

/* Takes in the journals of members, replaces results.h5 and removes the journals. Settings and
 * series must be committed before pieces are added to them. */
le_status le_store_commit(le_store *store, le_error *error);

/* Journals the piece and moves it into the series. One thread at a time. */
le_status le_store_add(le_store *store, const le_setting *setting, le_series *series, uint32_t run,
                       le_piece *piece, le_error *error);

/* Unlocks and frees, without committing. Accepts NULL. */
void le_store_close(le_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(le_store, le_store_close)

#endif
