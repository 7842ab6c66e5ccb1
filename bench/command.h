/* The program's commands. main() parses the command line against the table of options, so a
 * command only sees options that it takes, with values of the right kind. */
#ifndef LE_COMMAND_H
#define LE_COMMAND_H

#include "eval/experiment/options.h"

typedef struct {
    GPtrArray *operands;   /* char *: GRAPH, DIR or NAME... */
    le_fields options;     /* those given, by long name; a flag's value is "true" */
    GPtrArray *predictors; /* char *: each -p */
    GPtrArray *users;      /* char *: each --user */
    char *command_line;    /* quoted for a shell */
    le_scope place;        /* the command */
    bool wants_help;
} le_invocation;

/* Loads the first operand with the reading options. The caller frees *dataset. */
le_status le_invocation_load(const le_invocation *invocation, le_dataset **dataset,
                             le_error *error);

/* A whole-number option, or its default. */
uint64_t le_invocation_count(const le_invocation *invocation, const char *option);

le_status le_command_run(const le_invocation *invocation, le_error *error);
le_status le_command_report(const le_invocation *invocation, le_error *error);
le_status le_command_export(const le_invocation *invocation, le_error *error);
le_status le_command_score(const le_invocation *invocation, le_error *error);
le_status le_command_recommend(const le_invocation *invocation, le_error *error);
le_status le_command_split(const le_invocation *invocation, le_error *error);
le_status le_command_stats(const le_invocation *invocation, le_error *error);
le_status le_command_generate(const le_invocation *invocation, le_error *error);
le_status le_command_fetch(const le_invocation *invocation, le_error *error);
le_status le_command_list(const le_invocation *invocation, le_error *error);
le_status le_command_manual(const le_invocation *invocation, le_error *error);

#endif
