/* Shell completion, from the tables of commands, options, predictors and metrics. */
#include "bench/commands.h"
#include "core/predictor.h"
#include "eval/experiment/config.h"
#include "eval/metric.h"

#include <string.h>

/* What may follow the option, separated by spaces; empty for a path or free text. */
static char *option_words(const le_option *option)
{
    if (le_option_has_choices(option)) return g_strdelimit(g_strdup(option->argument), "|", ' ');
    GString *const words = g_string_new(NULL);
    if (strcmp(option->name, "predictor") == 0) {
        g_string_append(words, "baselines");
        for (const le_predictor *const *predictor = le_predictors; *predictor; predictor++)
            g_string_append_printf(words, " %s", (*predictor)->name);
    }
    for (size_t i = 0; strcmp(option->name, "metrics") == 0 && i < LE_METRIC_COUNT; i++)
        g_string_append_printf(words, "%s%s", i ? " " : "", le_metrics[i].name);
    return g_string_free(words, FALSE);
}

static char *operand_words(const le_command *command)
{
    if (command->place & (LE_IN_LIST | LE_IN_MANUAL))
        return g_strdelimit(g_strdup(command->synopsis), "|", ' ');
    g_auto(GStrv) configs = le_config_names();
    return command->place == LE_IN_RUN ? g_strjoinv(" ", configs) : g_strdup("");
}

static void print_bash_case(const le_command *command)
{
    g_autoptr(GString) names = g_string_new("--help");
    for (const le_option *option = le_options; option->name; option++) {
        if (!(option->places & command->place)) continue;
        g_string_append_printf(names, " --%s", option->name);
        if (!option->argument) continue;
        g_autofree char *words = option_words(option);
        printf("    %s/--%s/*%s) words='%s' ;;\n", command->name, option->name,
               strcmp(option->name, "predictor") == 0 ? " | */-p/*" : "", words);
    }
    g_autofree char *operands = operand_words(command);
    printf("    %s/*/-*) words='%s' ;;\n", command->name, names->str);
    printf("    %s/*) words='%s' ;;\n", command->name, operands);
}

void le_completion_bash(void)
{
    /* A case is command/previous word/current word. */
    puts("_linkeval() {\n    local words=\n    case ${COMP_WORDS[1]}/${3//\\//.}/${2//\\//.} in");
    for (const le_command *command = le_commands; command->name; command++)
        print_bash_case(command);
    printf("    esac\n    ((COMP_CWORD == 1)) && words='--help --version");
    for (const le_command *command = le_commands; command->name; command++)
        printf(" %s", command->name);
    puts("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "    # Shipped configs must not hide files that start alike.\n"
         "    if [[ $COMP_CWORD == 2 && $3 == run ]]; then\n"
         "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$2\")\n    fi\n}\n"
         "complete -o default -o filenames -F _linkeval linkeval linkeval-mpi");
}

static void print_zsh_option(const char *name, const le_option *option)
{
    g_autofree char *words = option_words(option);
    g_autofree char *action =
        *words ? g_strdup_printf(":value:(%s)", words)
               : g_strdup(le_option_is_path(option) ? ":path:_files" : ":value: ");
    g_autofree char *rule =
        g_strdup_printf("*%s[%s]%s", name, option->help, option->argument ? action : "");
    g_autofree char *quoted = g_shell_quote(rule);
    printf("        %s \\\n", quoted);
}

void le_completion_zsh(void)
{
    puts("#compdef linkeval linkeval-mpi\nif ((CURRENT == 2)); then\n    local -a commands=(");
    for (const le_command *command = le_commands; command->name; command++)
        printf("        \"%s:%s\"\n", command->name, command->help);
    puts("    )\n    _describe command commands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (const le_command *command = le_commands; command->name; command++) {
        printf("%s)\n    _arguments \\\n", command->name);
        for (const le_option *option = le_options; option->name; option++) {
            if (!(option->places & command->place)) continue;
            g_autofree char *name = g_strconcat("--", option->name, NULL);
            print_zsh_option(name, option);
            if (strcmp(option->name, "predictor") == 0) print_zsh_option("-p", option);
        }
        g_autofree char *operands = operand_words(command);
        printf("        '*:operand:{compadd -- %s; _files}' ;;\n", operands);
    }
    puts("esac");
}
