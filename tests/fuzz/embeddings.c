/* Files of vectors in word2vec's text form. */
#include "core/outside/vectors.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(le_pool) pool = {0};
    le_vectors vectors;
    le_error error;
    le_vectors_read(&pool, as_file(data, size), some_names(), NULL, &vectors, &error);
    return 0;
}
