/* Using one predictor on a whole graph, with nothing held out. */
#ifndef LE_SERVE_H
#define LE_SERVE_H

#include "core/model.h"

typedef struct {
    const le_spec *spec;
    const le_graph *graph;
    const le_names *names;
    const char *encoding;
    uint64_t seed;
    uint32_t top;
    bool explains;
} le_service;

/* Writes a row "u<TAB>v<TAB>score" for each pair. Scores that tie are written alike. */
le_status le_serve_scores(const le_service *service, const le_rows *pairs, FILE *file,
                          le_error *error);

/* Writes each user's top as rows "user<TAB>rank<TAB>node<TAB>score". */
le_status le_serve_recommendations(const le_service *service, const le_node *users, size_t count,
                                   FILE *file, le_error *error);

/* Follows the lines "+ u v", "- u v" and "? u" until the input ends. A bad line is reported on
 * `messages` and skipped, and makes the result a failure. */
le_status le_serve_stream(const le_service *service, FILE *input, FILE *file, FILE *messages,
                          le_error *error);

/* ---- Shared by those three ---- */

/* The view must outlive the model. Clear the model even after a failure. */
le_status le_service_fit(const le_service *service, const le_graph *view, size_t user_count,
                         le_model *model, le_error *error);

/* Runs the work, in a child process if the predictor could crash this one. A failure's message
 * names the predictor. */
typedef le_status (*le_service_work)(const le_service *service, void *context, FILE *file,
                                     le_error *error);
le_status le_service_run(const le_service *service, le_service_work work, void *context, FILE *file,
                         le_error *error);

/* Writes the answer to a named query. `scratch` is only for explaining, and not the one in use.
 * The nodes before `sorted_count` are in the order of their names; those after it need not be. */
void le_write_top(const le_service *service, const le_model *model, void *scratch,
                  le_node sorted_count, const le_answer *answer, FILE *file);

#endif
