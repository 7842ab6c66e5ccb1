/* Files of scores. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(le_pool) pool = {0};
    le_rows rows;
    le_error error;
    if (le_pairs_read(&pool, as_file(data, size), some_names(), NULL, true, &rows, &error) != LE_OK)
        return 0;
    for (size_t i = 0; i < rows.count; i++)
        require(MAX(rows.source[i], rows.target[i]) < some_names()->count &&
                !__builtin_isnan(rows.value[i]));
    return 0;
}
