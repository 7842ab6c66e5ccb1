/* linkeval manual: the man page and docs/options.md, from the tables of commands and options. */
#include "bench/commands.h"
#include "core/text.h"

#include <string.h>

/* The commands that take the option, then the config sections. */
static char *list_places(const le_option *option)
{
    static const struct {
        le_scope place;
        const char *name;
    } sections[] = {{LE_IN_EXPERIMENT, "[experiment]"},
                    {LE_IN_DATASET, "[dataset]"},
                    {LE_IN_PREDICTOR, "[predictor]"}};
    GString *const text = g_string_new(NULL);
    for (const le_command *command = le_commands; command->name; command++)
        if (option->places & command->place) g_string_append_printf(text, ", %s", command->name);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (option->places & sections[i].place)
            g_string_append_printf(text, ", %s", sections[i].name);
    return g_string_free(g_string_erase(text, 0, 2), FALSE);
}

/* Prints each argument in place of a '@' of the form, with `plain` turned into `escaped`. */
static void print_form(const char *form, const char *const *arguments, const char *plain,
                       const char *escaped)
{
    for (; *form; form++) {
        if (*form != '@') {
            putchar(*form);
            continue;
        }
        g_autoptr(GString) text = g_string_new(*arguments++);
        g_string_replace(text, plain, escaped, 0);
        fputs(text->str, stdout);
    }
}

typedef struct {
    const char *opening, *command, *topic, *option, *closing;
    const char *plain, *escaped;
} layout;

static void print_reference(const layout *form)
{
    fputs(form->opening, stdout);
    for (const le_command *command = le_commands; command->name; command++)
        print_form(form->command, (const char *[]){command->name, command->synopsis, command->help},
                   form->plain, form->escaped);
    for (const le_option *option = le_options; option->name; option++) {
        if (option == le_options || strcmp(option->topic, option[-1].topic) != 0)
            print_form(form->topic, &option->topic, form->plain, form->escaped);
        const bool is_key = option->places % LE_IN_EXPERIMENT == 0;
        g_autofree char *head =
            is_key ? g_strjoin(" = ", option->name, option->argument, NULL) : le_help_head(option);
        g_autofree char *text = le_help_text(option);
        g_autofree char *places = list_places(option);
        print_form(form->option, (const char *[]){head, text, places}, form->plain, form->escaped);
    }
    fputs(form->closing, stdout);
}

static void print_man_page(void)
{
    print_reference(&(layout){
        .opening =
            ".TH LINKEVAL 1 \"\" \"linkeval " LE_VERSION "\"\n"
            ".SH NAME\nlinkeval \\- evaluate link predictors and friend recommenders\n"
            ".SH SYNOPSIS\n.B linkeval\nCOMMAND [options]\n"
            ".SH DESCRIPTION\n"
            "linkeval hides some of a graph's links, lets predictors rank the candidates,\n"
            "and reports metrics with intervals, significance tests and figures.\n.PP\n"
            "GRAPH is a file, \\- for standard input, a dataset's name, or\n"
            "synthetic:nodes=1000,degree=10,randomness=0.2.\n"
            "CONFIG is an .ini file, whose keys are the long options' names, or the name of\n"
            "a shipped one. Repeating a run resumes it.\n.SH COMMANDS\n",
        .command = ".TP\n\\fB@\\fR @\n@\n",
        .topic = ".SH \"OPTIONS: @\"\n",
        .option = ".TP\n\\fB@\\fR\n@\n.br\nIn: @\n",
        .closing =
            ".SH ENVIRONMENT\n"
            ".TP\n.B LINKEVAL_DATA\nFolders, colon-separated, that hold named datasets.\n"
            ".TP\n.B LINKEVAL_MIRROR\nA base URL that fetch downloads from instead.\n"
            ".TP\n.B LINKEVAL_PYTHON\nThe interpreter of python: scorers.\n"
            ".SH \"EXIT STATUS\"\n"
            "0 done; 1 data was refused, or something failed; 2 bad or conflicting options.\n"
            ".SH EXAMPLES\n.nf\nlinkeval run demo\n"
            "linkeval run friends.csv \\-p baselines \\-p python:file=my.py\n"
            "linkeval export results/friends \\-\\-table tests\n.fi\n"
            ".SH \"SEE ALSO\"\nThe manual, in share/doc/linkeval.\n",
        .plain = "-",
        .escaped = "\\-"});
}

static void print_markdown(void)
{
    print_reference(
        &(layout){.opening = "# Commands and options\n\n"
                             "`make docs` writes this page from the program's table of options. "
                             "[Usage](usage.md) explains how they work together.\n\n"
                             "| Command | Does |\n|---|---|\n",
                  .command = "| `linkeval @ @` | @ |\n",
                  .topic = "\n## @\n\n| Option | Meaning | In |\n|---|---|---|\n",
                  .option = "| `@` | @ | @ |\n",
                  .closing = "",
                  .plain = "|",
                  .escaped = "\\|"});
}

le_status le_command_manual(const le_invocation *invocation, le_error *error)
{
    static const char *const formats[] = {"man", "markdown", "bash", "zsh", NULL};
    static void (*const printers[])(void) = {print_man_page, print_markdown, le_completion_bash,
                                             le_completion_zsh};
    const char *const wanted = invocation->operands->pdata[0];
    for (size_t i = 0; formats[i]; i++) {
        if (strcmp(formats[i], wanted) != 0) continue;
        printers[i]();
        return LE_OK;
    }
    return le_unknown_name("format", wanted, formats, error);
}
