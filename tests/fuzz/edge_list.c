/* Edge lists and KONECT files. The first byte picks the options. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) fuzz_graph(data[0], (const char *)data + 1, size - 1);
    return 0;
}
