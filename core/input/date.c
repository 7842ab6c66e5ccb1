/* Brings the common spellings into ISO 8601, which GLib reads. */
#include "core/input/date.h"

#include "core/input/cell.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_DATE = 64, DATE = 10, MINUTES = 16, MONTHS = 12, DAY_SECONDS = 86400 };

/* From 1; 0 if the word is no month's English name, or the start of one. */
static uint64_t month_named(le_span word)
{
    static const char *const names[MONTHS] = {"january",   "february", "march",    "april",
                                              "may",       "june",     "july",     "august",
                                              "september", "october",  "november", "december"};
    for (size_t i = 0; word.length >= 3 && i < MONTHS; i++)
        if (g_ascii_strncasecmp(word.text, names[i], word.length) == 0) return i + 1;
    return 0;
}

bool le_is_month_name(le_span word)
{
    return month_named(word) != 0;
}

static bool is_half_day(le_span cell)
{
    return strchr("AaPp", cell.text[0]) &&
           ((cell.length == 2 && g_ascii_tolower(cell.text[1]) == 'm') ||
            (cell.length == 4 && g_ascii_strncasecmp(cell.text + 1, ".m.", 3) == 0));
}

/* Whether the cell is a time of day that ends in its zone. */
static bool has_zone(le_span cell)
{
    const char *const colon = memchr(cell.text, ':', cell.length);
    for (const char *byte = colon; colon && byte < cell.text + cell.length; byte++)
        if (strchr("+-ZzUuGg", *byte)) return true;
    return false;
}

/* Only UTC's names can be read, but no zone may pass for a further column. */
static bool is_zone(le_span cell)
{
    static const char *const words =
        " z ut utc gmt acdt acst adt aedt aest akdt akst art ast awst bst brt cat "
        "cdt cest cet clt cot cst ct eat edt eest eet est et gst hkt hst ict idt irst ist jst kst "
        "mdt mesz mez msk mst mt myt ndt npt nst nzdt nzst pdt pht pkt pst pt sast sgt trt wat "
        "west wet wib ";
    static const char *const starts[] = {
        "utc+",     "utc-",  "gmt+",      "gmt-",       "etc/",    "us/",     "africa/",
        "america/", "asia/", "atlantic/", "australia/", "europe/", "indian/", "pacific/"};
    const char *const text = cell.text;
    if (g_ascii_isalpha(text[0])) {
        g_autofree char *word = g_strdup_printf(" %.*s ", LE_CELL(cell));
        for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
            if (g_ascii_strncasecmp(word + 1, starts[i], strlen(starts[i])) == 0) return true;
        return strcasestr(words, word);
    }
    return strchr("+-", text[0]) && (cell.length == 5 || (cell.length == 6 && text[3] == ':')) &&
           (text[1] == '0' || text[0] == '+' || cell.length == 6);
}

/* Blanks cut a date into several cells, and a table may have the time of day in its own. */
static GString *join(const le_span *cells, size_t count)
{
    size_t used = count >= 3 && (le_is_month_name(cells[0]) || le_is_month_name(cells[1])) ? 3 : 1;
    if (has_zone(cells[0])) count = used;
    bool has_time = memchr(cells[0].text, ':', cells[0].length);
    if (!has_time && used < count && memchr(cells[used].text, ':', MIN(cells[used].length, 3)))
        has_time = true, used++;
    /* A time has one zone; what looks like a second is a further column. */
    bool lacks_zone = has_time && !has_zone(cells[used - 1]);
    for (; has_time && used < count && cells[used].length; used++) {
        if (is_half_day(cells[used])) continue;
        if (!lacks_zone || !is_zone(cells[used])) break;
        lacks_zone = false;
    }
    GString *const text = g_string_new_len(cells[0].text, (gssize)cells[0].length);
    for (size_t i = 1; i < used; i++)
        g_string_append_printf(text, " %.*s", LE_CELL(cells[i]));
    return text;
}

/* Takes digits, or else letters. */
static le_span take_field(char **text)
{
    char *const start = *text;
    while (g_ascii_isdigit(*start) ? g_ascii_isdigit(**text) : g_ascii_isalpha(**text))
        ++*text;
    return (le_span){start, (size_t)(*text - start)};
}

/* Rewrites three fields in any usual order as year-month-day. Leaves other forms to GLib. */
static le_date_kind order_fields(GString *text)
{
    le_span fields[3];
    uint64_t numbers[3];
    char *next = text->str;
    for (size_t i = 0; i < 3; i++) {
        if (i > 0) next += strspn(next, "-/., ");
        fields[i] = take_field(&next);
        if (!le_cell_count(fields[i], &numbers[i])) numbers[i] = month_named(fields[i]);
        if (numbers[i] == 0 || numbers[i] > 9999) return LE_PLAIN_DATE;
    }
    le_date_kind kind = LE_PLAIN_DATE;
    size_t year = 2, month = 1;
    if (fields[0].length == 4 && g_ascii_isdigit(*text->str))
        year = 0;
    else if (fields[2].length != 4)
        return LE_NO_DATE;
    else if (le_is_month_name(fields[0]))
        month = 0;
    else if (!le_is_month_name(fields[1]) && text->str[fields[0].length] != '.')
        kind = numbers[0] > MONTHS   ? LE_DAY_FIRST
               : numbers[1] > MONTHS ? LE_MONTH_FIRST
                                     : LE_EITHER_FIRST;
    if (kind == LE_MONTH_FIRST) month = 0;
    /* A zone could move such a date to a day that le_date_month_first() mistakes. */
    if (kind != LE_PLAIN_DATE && strpbrk(next, "+-")) return LE_NO_DATE;
    char date[4 * DATE];
    g_snprintf(date, sizeof date, "%04d-%02d-%02d", (int)numbers[year], (int)numbers[month],
               (int)numbers[3 - year - month]);
    g_string_prepend(g_string_erase(text, 0, next + (*next == ',') - text->str), date);
    return kind == LE_EITHER_FIRST && numbers[0] == numbers[1] ? LE_BOTH_ALIKE : kind;
}

/* Returns the hours to add, for a clock of twelve. */
static int complete_time(GString *text)
{
    if (text->len == DATE) g_string_append(text, "T00:00");
    if (text->len > DATE + 2 && text->str[DATE + 2] == ':') g_string_insert_c(text, DATE + 1, '0');
    if (text->len >= MINUTES && text->str[MINUTES - 3] == ':' && text->str[MINUTES] != ':')
        g_string_insert(text, MINUTES, ":00");
    g_string_ascii_up(text);
    g_string_replace(text, ".M.", "M", 1);
    g_string_replace(text, " GMT", " UTC", 1);
    g_string_replace(text, " UTC", "Z", 1);
    g_string_replace(text, " Z", "Z", 1);
    g_string_replace(text, " +", "+", 1);
    g_string_replace(text, " -", "-", 1);
    const bool is_late = g_string_replace(text, " PM", "", 1);
    if ((!is_late && !g_string_replace(text, " AM", "", 1)) || text->len < MINUTES) return 0;
    return 12 * (is_late - (strncmp(text->str + DATE + 1, "12", 2) >= 0));
}

le_date_kind le_date_read(const le_span *cells, size_t count, double *seconds)
{
    if (cells[0].length > LONGEST_DATE) return LE_NO_DATE;
    g_autoptr(GString) text = join(cells, count);
    const le_date_kind kind = order_fields(text);
    if (kind == LE_NO_DATE || text->len < DATE) return LE_NO_DATE;
    const int hours = complete_time(text);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text->str, utc);
    if (!time) return LE_NO_DATE;
    *seconds = (double)(g_date_time_to_unix(time) + 3600 * hours) +
               g_date_time_get_microsecond(time) / 1e6;
    return kind;
}

double le_date_month_first(double seconds)
{
    const double midnight = floor(seconds / DAY_SECONDS) * DAY_SECONDS;
    g_autoptr(GDateTime) read = g_date_time_new_from_unix_utc((gint64)midnight);
    int year = 0, month = 0, day = 0;
    g_date_time_get_ymd(read, &year, &month, &day);
    if (day > MONTHS) return seconds;
    g_autoptr(GDateTime) meant = g_date_time_new_utc(year, day, month, 0, 0, 0);
    return (double)g_date_time_to_unix(meant) + (seconds - midnight);
}
