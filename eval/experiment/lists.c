#include "eval/experiment/lists.h"

#include "core/text.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_CUTOFF = 1000000000, LARGEST_PERCENT = 10000, MOST_DECIMALS = 19 };

typedef le_status (*item_parser)(char *item, le_list *list, le_error *error);

void le_list_clear(le_list *list)
{
    g_strfreev(list->texts);
    g_free(list->values);
    *list = (le_list){0};
}

/* Values are compared as bytes, so their padding must be zero. */
static void add_once(le_list *list, const char *text, const void *value, size_t size)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp((char *)list->values + i * size, value, size) == 0) return;
    list->values = g_realloc_n(list->values, list->count + 1, size);
    memcpy((char *)list->values + list->count * size, value, size);
    list->texts = g_renew(char *, list->texts, list->count + 2);
    list->texts[list->count++] = g_strdup(text);
    list->texts[list->count] = NULL;
}

static le_status parse_items(const char *text, item_parser parse, size_t most, le_list *list,
                             le_error *error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item)) LE_TRY(parse(*item, list, error));
        if (list->count > most) return le_misuse(error, "the limit is %zu values", most);
    }
    return list->count ? LE_OK : le_misuse(error, "the list is empty");
}

le_status le_count_parse(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                         le_error *error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return le_misuse(error, "'%.200s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                         least, most);
    *count = number;
    return LE_OK;
}

/* A positive decimal, times 10^-shift, as an exact fraction without trailing zeros. */
static bool parse_share(const char *text, int shift, le_share *share)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "eE", 2);
    gint64 exponent = 0;
    if (!parts[0] ||
        (parts[1] && !g_ascii_string_to_signed(parts[1], 10, -30, 30, &exponent, NULL)))
        return false;
    gint64 decimals = shift - exponent;
    char *const point = strchr(parts[0], '.');
    if (point) {
        decimals += (gint64)strlen(point + 1);
        memmove(point, point + 1, strlen(point));
    }
    guint64 digits = 0;
    if (!g_ascii_string_to_unsigned(parts[0], 10, 1, UINT64_MAX, &digits, NULL)) return false;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    if (decimals < 0 || decimals > MOST_DECIMALS) return false;
    *share = (le_share){digits, 1};
    while (decimals-- > 0)
        share->denominator *= 10;
    return true;
}

static le_status parse_probe(char *item, le_list *list, le_error *error)
{
    le_share share;
    if (!parse_share(item, 0, &share) || share.numerator >= share.denominator)
        return le_misuse(error, "'%.200s' is not a share above 0 and below 1, such as 0.2", item);
    add_once(list, item, &share, sizeof share);
    return LE_OK;
}

le_status le_probes_parse(const char *text, le_list *list, le_error *error)
{
    return parse_items(text, parse_probe, LE_MOST_PROBES, list, error);
}

/* "5" or "5-10". */
static le_status parse_range(const char *item, uint64_t least, uint64_t most,
                             le_degree_range *range, le_error *error)
{
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);
    uint64_t low = 0, high = 0;
    if (le_count_parse(g_strstrip(ends[0]), least, most, &low, error) != LE_OK ||
        le_count_parse(ends[1] ? g_strstrip(ends[1]) : ends[0], low, most, &high, error) != LE_OK)
        return le_misuse(error,
                         "'%.200s' is not a whole number or a rising range, such as 2-30, within "
                         "%" PRIu64 " to %" PRIu64,
                         item, least, most);
    *range = (le_degree_range){(uint32_t)low, (uint32_t)high};
    return LE_OK;
}

static le_status parse_cutoff(char *item, le_list *list, le_error *error)
{
    le_cutoff cutoff;
    memset(&cutoff, 0, sizeof cutoff);
    if (g_str_has_suffix(item, "%")) {
        g_autofree char *number = g_strndup(item, strlen(item) - 1);
        if (!parse_share(g_strstrip(number), 2, &cutoff.share) ||
            le_share_ceil(cutoff.share, 1) > LARGEST_PERCENT / 100)
            return le_misuse(error, "'%.200s' is not a share above 0%% and up to %d%%", item,
                             LARGEST_PERCENT);
        add_once(list, item, &cutoff, sizeof cutoff);
        return LE_OK;
    }
    le_degree_range range = {0};
    LE_TRY(parse_range(item, 1, LARGEST_CUTOFF, &range, error));
    for (uint32_t k = range.low; k <= range.high && list->count <= LE_MOST_CUTOFFS; k++) {
        cutoff.count = k;
        add_once(list, le_format_number(k).text, &cutoff, sizeof cutoff);
    }
    return LE_OK;
}

le_status le_cutoffs_parse(const char *text, le_list *list, le_error *error)
{
    return parse_items(text, parse_cutoff, LE_MOST_CUTOFFS, list, error);
}

static le_status parse_group(char *item, le_list *list, le_error *error)
{
    le_degree_range range = {0, UINT32_MAX};
    if (strcmp(item, "all") != 0) LE_TRY(parse_range(item, 0, UINT32_MAX - 1, &range, error));
    add_once(list, item, &range, sizeof range);
    return LE_OK;
}

le_status le_groups_parse(const char *text, le_list *list, le_error *error)
{
    g_autofree char *with_all = g_strconcat("all,", text, NULL);
    return parse_items(with_all, parse_group, LE_MOST_GROUPS, list, error);
}

static le_status find_metric(const char *name, le_metric_id *id, le_error *error)
{
    g_autofree char *word = g_ascii_strdown(name, -1);
    *id = le_metric_find(word);
    if (*id < LE_METRIC_COUNT) return LE_OK;
    if (strchr(name, '@'))
        return le_misuse(error, "'%.200s' is not a metric; give cut-offs with --k", name);
    const char *names[LE_METRIC_COUNT + 1] = {0};
    for (size_t i = 0; i < LE_METRIC_COUNT; i++)
        names[i] = le_metrics[i].name;
    (void)le_unknown_name("metric", name, names, error);
    return LE_USAGE;
}

static le_status parse_metric(char *item, le_list *list, le_error *error)
{
    le_metric_id id = 0;
    LE_TRY(find_metric(item, &id, error));
    add_once(list, item, &id, sizeof id);
    return LE_OK;
}

le_status le_metrics_parse(const char *text, bool chosen[LE_METRIC_COUNT], le_error *error)
{
    g_auto(le_list) list = {0};
    LE_TRY(parse_items(text, parse_metric, LE_METRIC_COUNT, &list, error));
    memset(chosen, 0, LE_METRIC_COUNT * sizeof *chosen);
    for (size_t i = 0; i < list.count; i++)
        chosen[((const le_metric_id *)list.values)[i]] = true;
    return LE_OK;
}

le_status le_tune_metric_parse(const char *text, le_protocol *protocol, le_error *error)
{
    g_auto(GStrv) parts = g_strsplit(text, "@", 2);
    LE_TRY(find_metric(parts[0], &protocol->tune_metric, error));
    const le_metric *const metric = &le_metrics[protocol->tune_metric];
    if (protocol->tune_metric == LE_PAIR_MRR || protocol->tune_metric == LE_PAIR_HITS)
        return le_misuse(error, "a validation split has no negatives for %s; use mrr or auc",
                         metric->name);
    if (metric->has_cutoff && !parts[1])
        return le_misuse(error, "%s needs a cut-off, as in %s@10", metric->name, metric->name);
    if (!metric->has_cutoff && parts[1])
        return le_misuse(error, "%s takes no cut-off", metric->name);
    g_auto(le_list) cutoffs = {0};
    LE_TRY(parse_items(parts[1] ? parts[1] : "1", parse_cutoff, 1, &cutoffs, error));
    protocol->tune_cutoff = *(const le_cutoff *)cutoffs.values;
    return LE_OK;
}
