/* Config files. */
#include "eval/experiment/config.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, data, size);
    g_autoptr(le_config) config = le_config_new();
    le_error error;
    le_config_parse(text, size, "input.ini", config, &error);
    return 0;
}
