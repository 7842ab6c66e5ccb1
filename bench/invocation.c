/* Reading a command line. getopt_long() would take "--run" for "--runs", and cannot suggest the
 * nearest name. */
#include "bench/commands.h"

#include <string.h>

static char *quote_command_line(const le_command *command, char *const *arguments)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    GString *const line = g_string_new("linkeval ");
    g_string_append(line, command->name);
    for (; *arguments; arguments++) {
        const char *const word = *arguments;
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(line, " %s", *word && !word[strspn(word, plain)] ? word : quoted);
    }
    return g_string_free(line, FALSE);
}

static le_status take_value(le_invocation *invocation, const le_option *option, const char *value,
                            le_error *error)
{
    const char *const earlier = le_fields_get(&invocation->options, option->name);
    if (strcmp(option->name, "predictor") == 0) {
        g_ptr_array_add(invocation->predictors, (char *)value);
    } else if (strcmp(option->name, "user") == 0) {
        g_ptr_array_add(invocation->users, (char *)value);
    } else if (strcmp(option->name, "dataset") == 0 && earlier) {
        le_fields_printf(&invocation->options, option->name, "%s,%s", earlier, value);
    } else {
        return le_options_set(&invocation->options, option, value, NULL, error);
    }
    return LE_OK;
}

/* Takes the option at **cursor, and moves the cursor on to its value if that is the next word. */
static le_status take_option(le_invocation *invocation, char *const **cursor, le_error *error)
{
    const char *const word = **cursor;
    const bool is_short = word[1] != '-';
    if (is_short && word[1] != 'p')
        return le_misuse(error, "unknown option '%.200s'; long options start with --", word);
    const size_t length = is_short ? 0 : strcspn(word + 2, "=");
    g_autofree char *name = is_short ? g_strdup("predictor") : g_strndup(word + 2, length);
    const char *value = word[2 + length] ? word + 2 + length + !is_short : NULL;

    const le_option *option = NULL;
    LE_TRY(le_option_lookup(name, invocation->place, &option, error));
    /* --flag=false is there to override a config. */
    if (!option->argument && value && invocation->place != LE_IN_RUN)
        return le_misuse(error, "--%s takes no value", name);
    if (!value) value = option->argument ? *++*cursor : "true";
    if (!value) return le_misuse(error, "%s needs a value: %s", word, option->argument);
    return take_value(invocation, option, value, error);
}

le_status le_invocation_parse(const le_command *command, char *const *arguments,
                              le_invocation *invocation, le_error *error)
{
    *invocation = (le_invocation){.operands = g_ptr_array_new(),
                                  .predictors = g_ptr_array_new(),
                                  .users = g_ptr_array_new(),
                                  .command_line = quote_command_line(command, arguments),
                                  .place = command->place};
    bool options_ended = false;
    for (; *arguments && !invocation->wants_help; arguments++) {
        char *const word = *arguments;
        if (options_ended || word[0] != '-' || !word[1])
            g_ptr_array_add(invocation->operands, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            invocation->wants_help = true;
        else
            LE_TRY(take_option(invocation, &arguments, error));
    }
    const GPtrArray *const operands = invocation->operands;
    if (invocation->wants_help) return LE_OK;
    if (operands->len < command->least_operands)
        return le_misuse(error, "usage: linkeval %s %s", command->name, command->synopsis);
    if (operands->len > command->most_operands)
        return le_misuse(error, "unexpected '%.200s'; usage: linkeval %s %s",
                         (char *)operands->pdata[command->most_operands], command->name,
                         command->synopsis);
    return LE_OK;
}

void le_invocation_clear(le_invocation *invocation)
{
    g_clear_pointer(&invocation->operands, g_ptr_array_unref);
    g_clear_pointer(&invocation->predictors, g_ptr_array_unref);
    g_clear_pointer(&invocation->users, g_ptr_array_unref);
    g_clear_pointer(&invocation->command_line, g_free);
    le_fields_clear(&invocation->options);
}

le_status le_invocation_load(const le_invocation *invocation, le_dataset **dataset, le_error *error)
{
    const le_read_options reading = le_options_reading(&invocation->options);
    LE_TRY(le_dataset_load(invocation->operands->pdata[0], &reading, dataset, error));
    g_autofree char *warning = le_names_lookalikes(&(*dataset)->names);
    if (warning) fprintf(stderr, "linkeval: %s\n", warning);
    return LE_OK;
}

uint64_t le_invocation_count(const le_invocation *invocation, const char *option)
{
    return le_options_count(&invocation->options, option, invocation->place);
}
