/* The one table of options. It drives the command line, config keys, the C API, --help, the man
 * page, shell completion and the reference in the docs. */
#ifndef LE_OPTIONS_H
#define LE_OPTIONS_H

#include "core/input/dataset.h"

/* Bits: the commands that take an option, and the config sections that it may stand in. */
typedef enum {
    LE_IN_RUN = 1 << 0,
    LE_IN_REPORT = 1 << 1,
    LE_IN_EXPORT = 1 << 2,
    LE_IN_SCORE = 1 << 3,
    LE_IN_RECOMMEND = 1 << 4,
    LE_IN_SPLIT = 1 << 5,
    LE_IN_STATS = 1 << 6,
    LE_IN_GENERATE = 1 << 7,
    LE_IN_FETCH = 1 << 8,
    LE_IN_LIST = 1 << 9,
    LE_IN_MANUAL = 1 << 10,
    LE_IN_EXPERIMENT = 1 << 11,
    LE_IN_DATASET = 1 << 12,
    LE_IN_PREDICTOR = 1 << 13,
} le_scope;

typedef struct le_option le_option;
struct le_option {
    const char *topic; /* the heading that it is listed under */
    const char *name;
    const char *argument; /* "N", "FILE", "DIR" or choices, "a|b"; NULL for a flag */
    unsigned places;
    const char *fallback; /* NULL if there is none, or if it depends on other options */
    const char *help;
    le_status (*check)(const le_option *option, const char *value, le_error *error); /* optional */
    uint64_t least, most; /* of a whole number */
};

/* Ends with a NULL name. Two rows share a name only if they share no place. */
extern const le_option le_options[];

/* NULL if the place takes no such option. */
const le_option *le_option_find(const char *name, le_scope place);

/* The same, but an unknown name is LE_USAGE, with the nearest valid one. */
le_status le_option_lookup(const char *name, le_scope place, const le_option **option,
                           le_error *error);

bool le_option_is_path(const le_option *option);
bool le_option_has_choices(const le_option *option);

/* Checks the value and records it. A flag is recorded as "true" or "false", and `undirected` as
 * `directed`. `origin` is "file:line", or NULL. */
le_status le_options_set(le_fields *options, const le_option *option, const char *value,
                         const char *origin, le_error *error);

/* The recorded value, else the default, else NULL. An empty value stands for the default. */
const char *le_options_text(const le_fields *options, const char *name, le_scope place);
uint64_t le_options_count(const le_fields *options, const char *name, le_scope place);
bool le_options_flag(const le_fields *options, const char *name);

/* The place, among the option's choices, of its value in `run`; -1 if it has none. */
int le_options_choice(const le_fields *options, const char *name);

/* The texts are borrowed from `options`. */
le_read_options le_options_reading(const le_fields *options);

/* Puts "file:line: key: " or "--key: " before the message. */
void le_option_blame(le_error *error, const char *name, const char *origin);

#endif
