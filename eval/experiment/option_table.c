/* Every option, in the order of --help. Choices are in the order of the enum that they set. */
#include "eval/experiment/lists.h"
#include "eval/experiment/options.h"

#include "core/text.h"

static le_status check_count(const le_option *option, const char *value, le_error *error)
{
    uint64_t count = 0;
    return le_count_parse(value, option->least, option->most, &count, error);
}

static le_status check_probes(G_GNUC_UNUSED const le_option *option, const char *value,
                              le_error *error)
{
    g_auto(le_list) list = {0};
    return le_probes_parse(value, &list, error);
}

static le_status check_cutoffs(G_GNUC_UNUSED const le_option *option, const char *value,
                               le_error *error)
{
    g_auto(le_list) list = {0};
    return le_cutoffs_parse(value, &list, error);
}

static le_status check_groups(G_GNUC_UNUSED const le_option *option, const char *value,
                              le_error *error)
{
    g_auto(le_list) list = {0};
    return le_groups_parse(value, &list, error);
}

static le_status check_metrics(G_GNUC_UNUSED const le_option *option, const char *value,
                               le_error *error)
{
    bool chosen[LE_METRIC_COUNT];
    return le_metrics_parse(value, chosen, error);
}

static le_status check_tune_metric(G_GNUC_UNUSED const le_option *option, const char *value,
                                   le_error *error)
{
    le_protocol protocol;
    return le_tune_metric_parse(value, &protocol, error);
}

enum {
    ONCE = LE_IN_RUN | LE_IN_EXPERIMENT, /* holds for a whole experiment */
    MEASURING = ONCE | LE_IN_DATASET,
    SPLITTING = MEASURING | LE_IN_SPLIT,
    QUERYING = LE_IN_SCORE | LE_IN_RECOMMEND,
    READING = SPLITTING | QUERYING | LE_IN_STATS,
    SECTIONS = LE_IN_EXPERIMENT | LE_IN_DATASET,
    BILLION = 1000000000,
};

#define COUNT(low, high) .check = check_count, .least = (low), .most = (high)

const le_option le_options[] = {
    {"Reading", "directed", NULL, READING,
     .help = "links have a direction (default: what the file declares, else undirected)"},
    {"Reading", "undirected", NULL, READING, .help = "links have no direction"},
    {"Reading", "columns", "LIST", READING,
     .help = "what the columns hold; - skips one (default: what a header says, else "
             "source,target,value,time)"},
    {"Reading", "values", "ignore|weight|distance|sign", READING,
     .help = "what a link's value means (default: ignore, but a negative value is refused)"},
    {"Reading", "node-list", "FILE", READING, .help = "further node names, one to a line"},
    {"Reading", "encoding", "NAME", READING, .help = "convert the input from this encoding"},

    {"Splitting", "split", "edges|per-user|temporal", SPLITTING, "edges",
     .help = "how the probe links are chosen"},
    {"Splitting", "probe", "SHARES", SPLITTING, .check = check_probes,
     .help = "the share of links to hide; a list sweeps (default: 0.5 for edges, else 0.2)"},
    {"Splitting", "runs", "N", MEASURING, COUNT(1, 100000),
     .help = "how many splits to evaluate (default: 30 for edges, 10 for per-user, else 1)"},
    {"Splitting", "seed", "N", SPLITTING, "1", COUNT(0, UINT64_MAX),
     .help = "seeds every split and sample"},
    {"Splitting", "batches", "N", SPLITTING, "50", COUNT(1, 1000000),
     .help = "per-user: how many batches of users, each with its own training graph"},
    {"Splitting", "connected", NULL, SPLITTING,
     .help = "edges: never hide a link of a random spanning forest"},
    {"Splitting", "reciprocal", "apart|together", SPLITTING,
     .help = "whether u>v and v>u are split independently (default: apart, if directed)"},
    {"Splitting", "test", "FILE", SPLITTING, .help = "take the probe links from this file"},
    {"Splitting", "negatives", "FILE", SPLITTING,
     .help = "the pairs among which pair-mrr and pair-hits rank each link of --test"},

    {"Scoring", "predictor", "SPEC", ONCE,
     .help = "add a predictor, name:key=value,... or baselines; may be repeated (default: "
             "friendtns, rwr, shortest-path, adamic-adar, common-neighbors, random)"},
    {"Scoring", "predictor", "SPEC", QUERYING, .help = "the predictor, name:key=value,..."},
    {"Scoring", "seed", "N", QUERYING, "1", COUNT(0, UINT64_MAX),
     .help = "seeds a predictor that draws random numbers"},
    {"Scoring", "tune-metric", "METRIC", MEASURING, "precision@10", .check = check_tune_metric,
     .help = "what tune: values are chosen by"},
    {"Scoring", "pairs", "FILE", LE_IN_SCORE, .help = "the pairs to score, as rows \"u v\""},
    {"Scoring", "user", "NAME", LE_IN_RECOMMEND,
     .help = "whom to recommend to; may be repeated (default: every node)"},
    {"Scoring", "k", "N", LE_IN_RECOMMEND, "10", COUNT(1, BILLION),
     .help = "how many nodes to recommend to each user"},
    {"Scoring", "explain", NULL, LE_IN_RECOMMEND, .help = "say why each node is recommended"},
    {"Scoring", "stream", NULL, LE_IN_RECOMMEND,
     .help = "read lines \"+ u v\", \"- u v\" and \"? u\", and answer each ? at once"},

    {"Measuring", "metrics", "LIST", MEASURING, "precision,recall,f1,f0.5,g,auc",
     .check = check_metrics, .help = "what to measure; see linkeval list metrics"},
    {"Measuring", "k", "LIST", MEASURING, "1-10", .check = check_cutoffs,
     .help = "cut-offs: counts, ranges, or shares of a user's known links, as in 1-5,10,25%"},
    {"Measuring", "groups", "LIST", MEASURING, .check = check_groups,
     .help = "also report the users in these ranges of out-degree, as in 2-30,30-100"},
    {"Measuring", "average", "users|by-degree", MEASURING, "users",
     .help = "weigh users equally, or out-degrees"},
    {"Measuring", "sample-users", "N", MEASURING, COUNT(1, UINT32_MAX),
     .help = "evaluate a sample of this many nodes in each run (default: all)"},
    {"Measuring", "min-known", "N", MEASURING, "0", COUNT(0, UINT32_MAX),
     .help = "evaluate only users with this many training links"},
    {"Measuring", "rank-self", NULL, MEASURING,
     .help = "leave each user among its own candidates, as a miss"},
    {"Measuring", "auc-samples", "N", MEASURING, "1000000", COUNT(1, BILLION),
     .help = "how many comparisons auc and auc-degree draw"},
    {"Measuring", "ties", "expected|mid-rank", MEASURING, "expected",
     .help = "pair-mrr under ties: its expected value, or OGB's convention"},
    {"Measuring", "time-rows", "N", MEASURING, "0", COUNT(0, 1000000),
     .help = "time this many users' whole rows of scores, each predictor alone"},
    {"Measuring", "stats", NULL, MEASURING, .help = "also store what linkeval stats prints"},
    {"Measuring", "drawing", NULL, MEASURING,
     .help = "also draw the neighbourhood of the node of highest degree"},

    {"Reporting", "predictors", "LIST", LE_IN_REPORT, .help = "show only these, in this order"},
    {"Reporting", "labels", "LIST", LE_IN_REPORT,
     .help = "the names to show: one for each predictor, or OLD=NEW pairs"},
    {"Reporting", "metrics", "LIST", LE_IN_REPORT, .help = "show only these metrics"},
    {"Reporting", "k", "LIST", LE_IN_REPORT, .help = "show only these cut-offs"},
    {"Reporting", "size", "SIZE", LE_IN_REPORT, .help = "the figures' width: column or full"},
    {"Reporting", "reference", "LABEL", ONCE | LE_IN_REPORT,
     .help = "the predictor that significance marks compare with (default: the best)"},
    {"Reporting", "published", "FILE", ONCE, .help = "a table of values to show beside ours"},
    {"Reporting", "published-source", "TEXT", ONCE, .help = "where those values come from"},
    {"Reporting", "title", "TEXT", ONCE, .help = "the report's title"},
    {"Reporting", "note", "TEXT", MEASURING, .help = "a remark for the report's readers"},
    {"Reporting", "table", "NAME", LE_IN_EXPORT,
     .help = "what to print: values (the default), means, tests, ranks, wilcoxon, degrees, curves, "
             "timings, tuning, audit, published, datasets, facts or notes"},
    {"Reporting", "only", "LIST", LE_IN_STATS, .help = "compute only these keys"},

    {"Generating", "nodes", "N", LE_IN_GENERATE, .help = "how many nodes"},
    {"Generating", "degree", "K", LE_IN_GENERATE, .help = "how many links each node has"},
    {"Generating", "randomness", "PR", LE_IN_GENERATE,
     .help = "the chance that a link goes to a random node instead of the most similar one"},
    {"Generating", "model", "NAME", LE_IN_GENERATE,
     .help = "similarity (the default) or power-law"},
    {"Generating", "exponent", "X", LE_IN_GENERATE, .help = "of the power law of the degrees"},
    {"Generating", "seed", "N", LE_IN_GENERATE, "1", COUNT(0, UINT64_MAX),
     .help = "seeds the generator"},

    {"Running", "dataset", "NAMES", ONCE,
     .help = "run only these of a config's datasets; may be repeated"},
    {"Running", "run", "N", LE_IN_SPLIT, "1", COUNT(1, 100000), .help = "whose split to write"},
    {"Running", "batch", "N", LE_IN_SPLIT, COUNT(1, 1000000),
     .help = "per-user: the batch to write, from 1"},
    {"Running", "out", "DIR", ONCE, .help = "the results folder (default: results/NAME)"},
    {"Running", "out", "DIR", LE_IN_SPLIT, .help = "the folder to write into"},
    {"Running", "out", "DIR", LE_IN_REPORT,
     .help =
         "the folder to write into (default: the results folder; for several, results/comparison)"},
    {"Running", "threads", "N", (READING & ~LE_IN_DATASET) | LE_IN_GENERATE, COUNT(1, 1024),
     .help = "how many threads to use (default: one for each core)"},
    {"Running", "no-report", NULL, ONCE, .help = "draw no figures and write no report"},
    {"Running", "quiet", NULL, ONCE | LE_IN_SPLIT | LE_IN_FETCH,
     .help = "print no progress or remarks"},
    {"Running", "force", NULL, LE_IN_RUN, .help = "replace the folder's results, if it has any"},

    {"Configs", "include", "FILE", LE_IN_EXPERIMENT,
     .help = "read this config first, a file or a shipped one; may be repeated"},
    {"Configs", "graph", "GRAPH", SECTIONS, .help = "what to read (default: the section's name)"},
    {"Configs", "predictors", "NAMES", SECTIONS,
     .help = "use only these predictor sections, or none (default: all)"},
    {"Configs", "spec", "SPEC", LE_IN_PREDICTOR, .help = "the predictor (default: its label)"},
    {0},
};
