/* What follows the first words of a Matrix Market banner. The first byte picks the options. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0) return 0;
    g_autoptr(GString) text = g_string_new(data[0] & 64 ? "%%" : "%");
    g_string_append(text, "MatrixMarket matrix coordinate ");
    g_string_append_len(text, (const char *)data + 1, (gssize)size - 1);
    fuzz_graph(data[0], text->str, text->len);
    return 0;
}
