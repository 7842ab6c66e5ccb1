#include "eval/experiment/forecast.h"

typedef struct {
    double seconds, work;
} pace;

/* Less than this of a piece is mostly its set-up. */
static const double TELLING_SHARE = 0.01;

static void add_to_pace(pace *sum, const le_cost *cost)
{
    sum->seconds += cost->seconds;
    sum->work += cost->done * cost->size;
}

void le_forecast(const le_cost *costs, size_t count, le_progress *progress)
{
    g_autoptr(GHashTable) by_label = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    pace overall = {0};
    for (const le_cost *cost = costs; cost < costs + count; cost++) {
        if (cost->done < TELLING_SHARE) continue;
        if (!g_hash_table_contains(by_label, cost->label))
            g_hash_table_insert(by_label, (char *)cost->label, g_new0(pace, 1));
        add_to_pace(g_hash_table_lookup(by_label, cost->label), cost);
        add_to_pace(&overall, cost);
    }
    double done = 0, total = 0;
    progress->seconds_left = 0;
    progress->is_guess = false;
    for (const le_cost *cost = costs; cost < costs + count; cost++) {
        done += MIN(cost->done, cost->total);
        total += cost->total;
        if (cost->done >= cost->total) continue;
        pace own = {0};
        add_to_pace(&own, cost);
        const pace *known =
            cost->done >= TELLING_SHARE ? &own : g_hash_table_lookup(by_label, cost->label);
        progress->is_guess |= !known;
        if (!known) known = &overall;
        if (known->work > 0)
            progress->seconds_left +=
                (cost->total - cost->done) * cost->size * known->seconds / known->work;
    }
    progress->done = (size_t)(done + 1e-6);
    progress->total = (size_t)(total + 1e-6);
}
