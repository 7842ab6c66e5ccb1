/* --help, from the tables of commands and options. */
#include "bench/commands.h"

#include <string.h>

enum { INDENT = 26, WIDTH = 80 };

void le_help_entry(const char *head, const char *text)
{
    int column = printf("%s", head);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if ((word == words && column >= INDENT - 1) || column + 1 + (int)strlen(*word) > WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%s", MAX(INDENT - column, 1), "", *word);
    }
    putchar('\n');
}

char *le_help_head(const le_option *option)
{
    const char *const lead = strcmp(option->name, "predictor") == 0 ? "-p, --" : "--";
    return g_strconcat(lead, option->name, option->argument ? " " : NULL, option->argument, NULL);
}

char *le_help_text(const le_option *option)
{
    return g_strconcat(option->help, option->fallback ? " (default: " : NULL, option->fallback, ")",
                       NULL);
}

static void print_option(const le_option *option)
{
    g_autofree char *head = le_help_head(option);
    g_autofree char *indented = g_strconcat("  ", head, NULL);
    g_autofree char *text = le_help_text(option);
    le_help_entry(indented, text);
}

static void print_overview(void)
{
    puts("Usage: linkeval COMMAND [options]\n\n"
         "Evaluate link predictors and friend recommenders.\n\nCommands:");
    for (const le_command *command = le_commands; command->name; command++)
        printf("  %-12s%s\n", command->name, command->help);
    puts("\nGRAPH is a file, - for standard input, a dataset's name, or\n"
         "synthetic:nodes=1000,degree=10,randomness=0.2.\n\n"
         "Try: linkeval run demo\nMore: linkeval COMMAND --help, linkeval --version");
}

void le_help_print(const le_command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: linkeval %s %s\n\n%c%s.\n", command->name, command->synopsis,
           g_ascii_toupper(command->help[0]), command->help + 1);
    const char *topic = "";
    for (const le_option *option = le_options; option->name; option++) {
        if (!(option->places & command->place)) continue;
        if (strcmp(topic, option->topic) != 0) printf("\n%s:\n", option->topic);
        topic = option->topic;
        print_option(option);
    }
}
