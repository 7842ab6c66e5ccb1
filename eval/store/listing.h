/* Results as flat tables. A listing is written once, and serves both results.h5 and CSV. */
#ifndef LE_LISTING_H
#define LE_LISTING_H

#include "eval/store/results.h"

enum { LE_MOST_CELLS = 16 };

typedef union {
    const char *text;
    uint64_t count;
    double real; /* NaN for an empty cell */
} le_cell;

typedef struct {
    void (*take)(void *state, const le_cell *row);
    void *state;
} le_rows;

#define LE_ROW(rows, ...) (rows)->take((rows)->state, (const le_cell[]){__VA_ARGS__})

/* The first three cells of most rows, and the first five of those that describe a piece. */
#define LE_SETTING_CELLS(setting)                                                                  \
    {(setting)->dataset}, {(setting)->split},                                                      \
    {                                                                                              \
        (setting)->probe                                                                           \
    }
#define LE_PLACE_CELLS(at)                                                                         \
    LE_SETTING_CELLS((at).setting), {(at).series->label},                                          \
    {                                                                                              \
        .count = (at).run                                                                          \
    }
#define LE_SETTING_HEADER "dataset,split,probe,"
#define LE_PLACE_HEADER LE_SETTING_HEADER "predictor,run,"

typedef struct {
    const char *name;
    const char *header; /* the columns' names, with commas */
    const char *kinds;  /* a letter per column: t(ext), c(ount) or r(eal) */
    /* The source is a le_results, or a le_setting where the listing says so. */
    void (*list)(const void *source, const le_rows *rows);
} le_listing;

/* The tables at the root of results.h5. */
extern const le_listing le_about_listing, le_facts_listing, le_figures_listing,
    le_published_listing, le_pieces_listing, le_values_listing, le_audit_listing, le_notes_listing;

/* Those of one setting. */
extern const le_listing le_columns_listing, le_degrees_listing, le_users_listing,
    le_out_degrees_listing, le_drawn_nodes_listing, le_drawn_links_listing;

/* The first piece with per-user columns, which all of a setting's pieces share; else NULL. */
const le_piece *le_setting_columns(const le_setting *setting);

#endif
