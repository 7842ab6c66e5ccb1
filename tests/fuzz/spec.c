/* Predictor specs, and the parameters of synthetic graphs. */
#include "core/spec.h"
#include "core/generate/generate.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GPtrArray) specs = le_spec_list_new();
    le_error error;
    le_spec_parse(text, NULL, NULL, specs, &error);
    le_recipe recipe;
    if (le_recipe_parse(text, &recipe, &error) == LE_OK) require(recipe.degree < recipe.nodes);
    return 0;
}
