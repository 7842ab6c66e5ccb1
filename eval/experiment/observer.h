/* How an experiment speaks to whoever started it. The library itself prints nothing. */
#ifndef LE_OBSERVER_H
#define LE_OBSERVER_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *dataset, *predictor; /* in hand */
    size_t done, total;              /* pieces: one predictor in one run */
    double seconds, seconds_left;
    bool is_guess; /* some predictor's cost is not known yet */
} le_progress;

/* Every function is optional, and is called from any thread, one at a time. */
typedef struct {
    void *context;
    void (*remark)(void *context, const char *text);
    void (*warning)(void *context, const char *text);
    void (*working)(void *context); /* from now on there is work to save by stopping */
    void (*progress)(void *context, const le_progress *progress);
    bool (*should_stop)(void); /* from several threads at once */
} le_observer;

void le_remark(const le_observer *observer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void le_warn(const le_observer *observer, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool le_should_stop(const le_observer *observer)
{
    return observer->should_stop && observer->should_stop();
}

#endif
