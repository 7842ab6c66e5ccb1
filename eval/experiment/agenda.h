/* A request, resolved and checked: once an agenda is made, no input is left to refuse. */
#ifndef LE_AGENDA_H
#define LE_AGENDA_H

#include "eval/experiment/method.h"
#include "eval/experiment/observer.h"
#include "eval/experiment/request.h"
#include "eval/store/results.h"

/* One dataset under one method. It makes a setting for each probe share. */
typedef struct {
    const le_section *section;
    char *name, *graph;
    const char *origin;        /* of the graph's name, in a config; else NULL */
    le_fields swept;           /* the generator's parameters that came from sweep: */
    const le_dataset *dataset; /* the request's */
    le_method method;
    GPtrArray *specs; /* const le_spec *, borrowed */
} le_study;

/* Starts as {0}; clear it after a failure too. It borrows from the request. */
typedef struct {
    const le_request *request;
    GPtrArray *studies;    /* le_study * */
    GPtrArray *spec_lists; /* the owners of the specs */
    le_results *published; /* only its published values and `about` are filled; may be NULL */
} le_agenda;

/* Reads every graph, and tells the observer how. */
le_status le_agenda_make(le_request *request, const le_observer *observer, le_agenda *agenda,
                         le_error *error);

void le_agenda_clear(le_agenda *agenda);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_agenda, le_agenda_clear)

#endif
