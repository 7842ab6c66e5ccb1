/* The table of commands, and how a command line is read against it. */
#ifndef LE_COMMANDS_H
#define LE_COMMANDS_H

#include "bench/command.h"

typedef struct {
    const char *name;
    le_scope place;
    const char *synopsis; /* what follows the name */
    const char *help;
    size_t least_operands, most_operands;
    le_status (*run)(const le_invocation *invocation, le_error *error);
} le_command;

/* Ends with a NULL name. */
extern const le_command le_commands[];

/* Reads what follows the command's name. Clear the invocation after a failure too. */
le_status le_invocation_parse(const le_command *command, char *const *arguments,
                              le_invocation *invocation, le_error *error);

void le_invocation_clear(le_invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(le_invocation, le_invocation_clear)

/* Prints a command's help, or the program's for NULL. */
void le_help_print(const le_command *command);

/* Prints a head, and beside it a wrapped text. */
void le_help_entry(const char *head, const char *text);

/* "--name ARGUMENT", and the help with the default. The caller frees them. */
char *le_help_head(const le_option *option);
char *le_help_text(const le_option *option);

/* Print a script that completes commands and options. */
void le_completion_bash(void);
void le_completion_zsh(void);

#endif
