/* Seeded synthetic graphs. They are undirected, and their nodes are named from 1. */
#ifndef LE_GENERATE_H
#define LE_GENERATE_H

#include "core/input/dataset.h"

#define LE_SYNTHETIC_PREFIX "synthetic:"

typedef enum { LE_MODEL_SIMILARITY, LE_MODEL_POWER_LAW } le_graph_model;

typedef struct {
    le_graph_model model;
    le_node nodes;
    uint32_t degree;
    double randomness, exponent;
    uint64_t seed;
} le_recipe;

/* The keys of a recipe, NULL-terminated. */
extern const char *const le_recipe_keys[];

/* From parameters by key, or from the "key=value,..." after the prefix. Faults are LE_USAGE. */
le_status le_recipe_from(const le_fields *parameters, le_recipe *recipe, le_error *error);
le_status le_recipe_parse(const char *text, le_recipe *recipe, le_error *error);

/* Gives distinct links between nodes numbered from 0. If it could not make nodes x degree / 2 of
 * them, *note says so and the caller frees it. */
le_status le_generate(le_pool *pool, const le_recipe *recipe, le_rows *rows, char **note,
                      le_error *error);

/* The models fill rows->count rows, or lower that count. */
le_status le_generate_similar(const le_recipe *recipe, le_rows *rows, le_error *error);
le_status le_generate_power_law(const le_recipe *recipe, le_rows *rows, le_error *error);

#endif
