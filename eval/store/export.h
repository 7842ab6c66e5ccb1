/* The stored numbers as CSV. */
#ifndef LE_EXPORT_H
#define LE_EXPORT_H

#include "eval/store/results.h"

#include <stdio.h>

/* NULL-terminated; the first is the default. */
extern const char *const le_export_tables[];

le_status le_export(const le_results *results, const char *table, FILE *file, le_error *error);

/* Quotes a text as CSV needs. One that a spreadsheet would take for a formula gets an apostrophe.
 */
void le_csv_append(GString *line, const char *text);

#endif
