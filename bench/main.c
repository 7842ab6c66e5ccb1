/* The program: finds the command, runs it, and turns its status into the exit status. */
#include "bench/cluster.h"
#include "bench/commands.h"
#include "bench/interrupt.h"
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

const le_command le_commands[] = {
    {"run", LE_IN_RUN, "GRAPH|CONFIG [options]", "split, score, measure, test, store and report", 1,
     1, le_command_run},
    {"report", LE_IN_REPORT, "DIR... [options]",
     "redraw figures, tables and the page from stored results", 1, SIZE_MAX, le_command_report},
    {"export", LE_IN_EXPORT, "DIR [--table NAME]", "print the stored numbers as CSV", 1, 1,
     le_command_export},
    {"score", LE_IN_SCORE, "GRAPH -p SPEC --pairs FILE [options]",
     "print the scores of pairs of nodes", 1, 1, le_command_score},
    {"recommend", LE_IN_RECOMMEND, "GRAPH -p SPEC [options]", "print each user's top k", 1, 1,
     le_command_recommend},
    {"split", LE_IN_SPLIT, "GRAPH --out DIR [options]", "write the split that run uses", 1, 1,
     le_command_split},
    {"stats", LE_IN_STATS, "GRAPH [options]", "print a graph's topological properties", 1, 1,
     le_command_stats},
    {"generate", LE_IN_GENERATE, "--nodes N --degree K [options]",
     "print a synthetic graph as an edge list", 0, 0, le_command_generate},
    {"fetch", LE_IN_FETCH, "NAME...", "download and verify datasets", 1, SIZE_MAX,
     le_command_fetch},
    {"list", LE_IN_LIST, "predictors|metrics|datasets|configs", "list what can be named", 1, 1,
     le_command_list},
    {"manual", LE_IN_MANUAL, "man|markdown|bash|zsh",
     "print the man page, the options as Markdown, or shell completion", 1, 1, le_command_manual},
    {0},
};

static le_status run_command(const char *name, char *const *arguments, le_error *error)
{
    const char *names[G_N_ELEMENTS(le_commands)] = {0};
    const le_command *command = le_commands;
    for (; command->name && strcmp(command->name, name) != 0; command++)
        names[command - le_commands] = command->name;
    if (!command->name) return le_unknown_name("command", name, names, error);

    g_auto(le_invocation) invocation = {0};
    LE_TRY(le_invocation_parse(command, arguments, &invocation, error));
    /* Only `run` has work for further processes. */
    if (!le_cluster_leads() && (command->place != LE_IN_RUN || invocation.wants_help)) return LE_OK;
    if (invocation.wants_help) {
        le_help_print(command);
        return LE_OK;
    }
    const uint64_t threads = le_invocation_count(&invocation, "threads");
    if (threads) omp_set_num_threads((int)threads);
    return command->run(&invocation, error);
}

static le_status dispatch(char *const *arguments, le_error *error)
{
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    if (!arguments[0])
        return le_misuse(error, "no command given; try 'linkeval --help' or 'linkeval run demo'");
    if (strcmp(arguments[0], "--version") == 0) {
        if (le_cluster_leads()) puts("linkeval " LE_VERSION);
        return LE_OK;
    }
    if (!g_strv_contains(help_words, arguments[0]))
        return run_command(arguments[0], arguments + 1, error);
    if (arguments[1]) return run_command(arguments[1], (char *[]){"--help", NULL}, error);
    if (le_cluster_leads()) le_help_print(NULL);
    return LE_OK;
}

/* Else a results file could take the number of a closed stream, and be printed into. Opened for
 * reading, so that writes still fail. */
static void occupy_closed_streams(void)
{
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) close(descriptor);
}

int main(int count, char **arguments)
{
    occupy_closed_streams();
    gsl_set_error_handler_off();
    /* A write past `ulimit -f` then fails as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);

    le_error error = {{0}};
    le_status status = le_cluster_start(&error);
    if (status == LE_OK) status = dispatch(arguments + (count > 0), &error);
    errno = EIO;
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == LE_OK)
        status = le_fail(&error, "cannot write to standard output: %s", g_strerror(errno));
    if (status != LE_OK && le_cluster_leads()) fprintf(stderr, "linkeval: %s\n", error.message);
    le_cluster_finish();
    le_interrupt_pass_on();
    return (int)status;
}
