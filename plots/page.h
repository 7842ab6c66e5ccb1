/* report.html. */
#ifndef LE_PAGE_H
#define LE_PAGE_H

#include "plots/view.h"

typedef struct {
    GPtrArray *charts; /* le_chart *, drawn in FOLDER/figures */
    /* le_table * */
    GPtrArray *results, *published, *audits, *datasets;
} le_contents;

void le_page(const le_view *view, const le_contents *contents, const char *folder, GString *out);

#endif
