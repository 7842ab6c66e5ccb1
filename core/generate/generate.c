#include "core/generate/generate.h"

#include "core/input/table.h"
#include "core/text.h"

#include <string.h>

const char *const le_recipe_keys[] = {"model",    "nodes", "degree", "randomness",
                                      "exponent", "seed",  NULL};

static const char *const model_names[] = {"similarity", "power-law", NULL};

static le_status read_count(const le_fields *parameters, const char *key, uint64_t least,
                            uint64_t most, uint64_t *count, le_error *error)
{
    const char *const text = le_fields_get(parameters, key);
    if (!text) return le_misuse(error, "a synthetic graph needs its '%s'", key);
    if (g_ascii_string_to_unsigned(text, 10, least, most, count, NULL)) return LE_OK;
    return le_misuse(error,
                     "'%s' must be a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                     ", not '%.100s'",
                     key, least, most, text);
}

static le_status read_shape(const le_fields *parameters, le_recipe *recipe, le_error *error)
{
    const char *const randomness = le_fields_get(parameters, "randomness");
    const char *const exponent = le_fields_get(parameters, "exponent");
    if (recipe->model == LE_MODEL_POWER_LAW) {
        if (randomness) return le_misuse(error, "the power-law model has no 'randomness'");
        if (exponent && !(le_parse_number(exponent, &recipe->exponent) && recipe->exponent > 2))
            return le_misuse(error, "'exponent' must be a number above 2, not '%.100s'", exponent);
        return LE_OK;
    }
    if (exponent) return le_misuse(error, "only the power-law model has an 'exponent'");
    if (!randomness) return le_misuse(error, "a synthetic graph needs its 'randomness'");
    if (le_parse_number(randomness, &recipe->randomness) && recipe->randomness >= 0 &&
        recipe->randomness <= 1)
        return LE_OK;
    return le_misuse(error, "'randomness' must be a number from 0 to 1, not '%.100s'", randomness);
}

le_status le_recipe_from(const le_fields *parameters, le_recipe *recipe, le_error *error)
{
    *recipe = (le_recipe){.exponent = 2.5, .seed = 1};
    const char *const model = le_fields_get(parameters, "model");
    if (model && !g_strv_contains(model_names, model))
        return le_unknown_name("model", model, model_names, error);
    if (model && g_str_equal(model, model_names[LE_MODEL_POWER_LAW]))
        recipe->model = LE_MODEL_POWER_LAW;
    uint64_t nodes = 0, degree = 0;
    LE_TRY(read_count(parameters, "nodes", 2, LE_MAX_NODES, &nodes, error));
    LE_TRY(read_count(parameters, "degree", 1, nodes - 1, &degree, error));
    if (le_fields_get(parameters, "seed"))
        LE_TRY(read_count(parameters, "seed", 0, UINT64_MAX, &recipe->seed, error));
    recipe->nodes = (le_node)nodes;
    recipe->degree = (uint32_t)degree;
    return read_shape(parameters, recipe, error);
}

le_status le_recipe_parse(const char *text, le_recipe *recipe, le_error *error)
{
    g_auto(le_fields) parameters = {0};
    g_auto(GStrv) pairs = g_strsplit(text, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        char *const equals = strchr(*pair, '=');
        if (!equals) return le_misuse(error, "expected key=value, not '%.100s'", *pair);
        *equals = '\0';
        const char *const key = g_strstrip(*pair);
        if (!g_strv_contains(le_recipe_keys, key))
            return le_unknown_name("parameter", key, le_recipe_keys, error);
        if (le_fields_get(&parameters, key)) return le_misuse(error, "'%s' is given twice", key);
        le_fields_set(&parameters, key, g_strstrip(equals + 1), NULL);
    }
    return le_recipe_from(&parameters, recipe, error);
}

le_status le_generate(le_pool *pool, const le_recipe *recipe, le_rows *rows, char **note,
                      le_error *error)
{
    const size_t ends = (size_t)recipe->nodes * recipe->degree;
    LE_TRY(le_check_size(recipe->nodes, ends / 2, error));
    *rows = (le_rows){.count = ends / 2};
    LE_TRY(le_rows_allocate(pool, rows, false, false, error));
    if (recipe->model == LE_MODEL_POWER_LAW) return le_generate_power_law(recipe, rows, error);
    LE_TRY(le_generate_similar(recipe, rows, error));
    if (2 * rows->count < ends)
        *note = g_strdup_printf("The last nodes found no partner, so the generator stopped at %zu "
                                "links, with a few degrees below %u.",
                                rows->count, recipe->degree);
    return LE_OK;
}
