#include "core/input/sights.h"

/* Some date with a day past the 12th must show where the others have theirs. */
static le_status check_date_order(const size_t *seen, le_error *error)
{
    const size_t either = seen[LE_SEEN_EITHER_FIRST], month = seen[LE_SEEN_MONTH_FIRST];
    const size_t other =
        seen[LE_SEEN_DAY_FIRST] ? seen[LE_SEEN_DAY_FIRST] : seen[LE_SEEN_PLAIN_DATE];
    if (month && other)
        return le_fail(error,
                       "line %zu: the date has the month first, unlike that on line %zu; "
                       "write all dates like 2024-01-31",
                       month, other);
    if (either && !month && !seen[LE_SEEN_DAY_FIRST])
        return le_fail(error,
                       "line %zu: the date may have the day or the month first, and no "
                       "other date shows which; write dates like 2024-01-31",
                       either);
    return LE_OK;
}

le_status le_check_sights(const size_t *seen, le_error *error)
{
    if (seen[LE_SEEN_DECIMAL_COMMA] && seen[LE_SEEN_GROUPED_BY_POINT])
        return le_fail(error,
                       "line %zu: the point may mark thousands, since line %zu has a decimal "
                       "comma; write numbers without grouping",
                       seen[LE_SEEN_GROUPED_BY_POINT], seen[LE_SEEN_DECIMAL_COMMA]);
    if (seen[LE_SEEN_DATE] && seen[LE_SEEN_EPOCH])
        return le_fail(error,
                       "line %zu: the time is a number, but on line %zu a date; use one of the two",
                       seen[LE_SEEN_EPOCH], seen[LE_SEEN_DATE]);
    if (seen[LE_SEEN_MARKED_COMMENT] && seen[LE_SEEN_MARKED_NAME])
        return le_fail(error,
                       "line %zu: this may be a comment or a link, since a name on line %zu starts "
                       "with such a mark; quote these names",
                       seen[LE_SEEN_MARKED_COMMENT], seen[LE_SEEN_MARKED_NAME]);
    return check_date_order(seen, error);
}
