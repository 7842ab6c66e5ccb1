"""Python scorers, plug-ins, commands and files of scores."""
import itertools
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import ROOT, links
from scorers import command_spec, plugin_spec, python_spec, random_links, rows_by_label

METRICS = "precision,recall,ndcg,hit-rate,map,mrr,auc,auc-exact,aupr,coverage"
FOAF = "def score(a, users): return a[users] @ a"


def given(linkeval, train="1-2 2-3 2-4 4-5", probe="1-3"):
    return [linkeval.write("train.txt", links(train)), "--test",
            linkeval.write("test.txt", links(probe))]


def predictors(specs):
    return [word for spec in specs for word in ("-p", spec)]


def write_common_neighbors(linkeval, arguments, run, directed):
    linkeval("split", *arguments, "--run", run, "--out", f"split{run}")
    folder = linkeval.folder / f"split{run}"
    arcs = {tuple(line.split()[:2]) for line in (folder / "train.tsv").read_text().splitlines()}
    arcs |= set() if directed else {(v, u) for u, v in arcs}
    nodes = (folder / "nodes.txt").read_text().split()
    pairs = (itertools.permutations if directed else itertools.combinations)(nodes, 2)
    linkeval.write(f"scores{run}.txt", [
        (u, v, sum((u, z) in arcs and (z, v) in arcs for z in nodes)) for u, v in pairs])


@pytest.mark.parametrize("directed", [False, True])
def test_common_neighbors_from_outside_equal_the_built_in(linkeval, directed):
    graph = [linkeval.write("graph.txt", random_links(1, 30, 150)),
             "--directed" if directed else "--undirected"]
    for run in (1, 2):
        write_common_neighbors(linkeval, graph, run, directed)
    specs = [
        "common-neighbors", f"python:file={ROOT}/examples/scorer.py",
        python_spec(linkeval, "def score(a, users): return (a[users] @ a).toarray().astype('f')"),
        python_spec(linkeval, """
            def score(a, users):  # an entry per path, so with repeats
                rows = [a[a[u].indices].indices for u in users]
                ends = np.cumsum([0] + [len(row) for row in rows])
                return sp.csr_matrix((np.ones(ends[-1]), np.concatenate(rows), ends),
                                     shape=(len(users), a.shape[0]))""", "repeats.py"),
        plugin_spec(linkeval, ROOT / "examples/plugin.c"),
        f"command:run={ROOT}/examples/command.sh,unlisted=last", "scores:file=scores{run}.txt"]
    values = rows_by_label(linkeval, linkeval.run(
        *graph, "--runs", 2, "--metrics", METRICS, "--k", "1,3,50%", "--auc-samples", 5000,
        *predictors(specs)))
    assert len(values["common-neighbors"]) == 40
    for spec in specs:
        assert values[spec] == values["common-neighbors"], spec


def test_many_blocks_and_batches(linkeval):
    reusing = """
        rows = np.zeros((1024, 3000))
        def score(a, users):
            if users[0] % 2:
                return (a[users] @ a).toarray()
            return (a[users] @ a).toarray(out=rows[:len(users)])"""
    specs = ["common-neighbors", python_spec(linkeval, FOAF),
             python_spec(linkeval, reusing, "reusing.py"),
             plugin_spec(linkeval, ROOT / "examples/plugin.c")]
    values = rows_by_label(linkeval, linkeval.run(
        linkeval.write("graph.txt", random_links(2, 3000, 20000)), "--split", "per-user",
        "--batches", 2, "--runs", 2, "--auc-samples", 20000, "--threads", 3, *predictors(specs)))
    assert values[specs[1]] == values[specs[2]] == values[specs[3]] == values[specs[0]]


def test_python_is_given_strengths_names_seed_and_keywords(linkeval):
    spec = python_spec(linkeval, """
        def fit(a, names, seed, rate, deep_net):
            print("FIT", a.format, a.toarray().tolist(), names, 0 <= seed < 2**31, rate, deep_net)
            return "model"
        def score(model, users, names, tag, steps=0):
            print("SCORE", model, repr(tag), repr(steps), file=sys.stderr)
            return [[0] * len(names)] * len(users)""")
    done = linkeval("score", linkeval.write("g.txt", "9 é 2\n10 9 4\n"), "--directed", "--values",
                    "distance", "--pairs", linkeval.write("pairs", "9 10\n"),
                    "-p", spec + ",rate=1e-2,tag=007,steps=3,deep-net=true")
    assert done.stdout == "9\t10\t0\n"
    assert ("FIT csr [[0.0, 0.25, 0.0], [0.0, 0.0, 0.5], [0.0, 0.0, 0.0]] ['10', '9', 'é'] "
            "True 0.01 True") in done.stderr
    assert "SCORE model '007' 3" in done.stderr


@pytest.mark.parametrize("option, score", [("", "0"), (",signed=true", "-1")])
def test_negative_links_are_seen_on_request(linkeval, option, score):
    done = linkeval("score", linkeval.write("g.txt", "a b 3\nb c -2\n"), "--values", "sign",
                    "--pairs", linkeval.write("pairs", "a c\n"),
                    "-p", python_spec(linkeval, FOAF) + option)
    assert done.stdout == f"a\tc\t{score}\n"


def test_plugin_serves_run_after_run_until_it_crashes(linkeval):
    source = linkeval.write("late.c", """
        #include <linkeval.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        static le_status fit(const le_plugin_input *input, void **model, le_error *error) {
            FILE *file = fopen("fits", "a");
            if (ftell(file) == 30) abort();
            fprintf(file, "%9d\\n", getpid());
            return fclose(file);
        }
        static size_t score(const void *model, le_node user, double *row, le_node *touched) {
            return 0;
        }
        const le_plugin linkeval_plugin = {LE_PLUGIN_ABI, fit, score};""")
    spec = plugin_spec(linkeval, linkeval.folder / source)
    done = linkeval("run", "example", "-p", spec, "-p", "constant", "--runs", 5, "--out", "out",
                    "--no-report", "--metrics", "recall", "--k", 1, status=1)
    assert "run 4" in done.stderr and "crashed" in done.stderr
    assert len(set((linkeval.folder / "fits").read_text().split())) == 1
    values = [row["value"] for row in linkeval.export("out")]
    assert len(values) == 8 and values[:3] == values[3:6]


def test_plugin_is_given_names_and_options(linkeval):
    source = linkeval.folder / linkeval.write("full.c", """
        #include <linkeval.h>
        #include <stdlib.h>
        #include <string.h>
        static le_status fit(const le_plugin_input *input, void **model, le_error *error) {
            if (input->option_count != 1) return strcpy(error->message, "give scale="), LE_FAILED;
            double *scale = *model = malloc(sizeof *scale);
            *scale = atof(input->values[0]) * atof(input->names[4]);
            return LE_OK;
        }
        static size_t score(const void *model, le_node user, double *row, le_node *touched) {
            row[touched[0] = touched[1] = 2] = *(const double *)model;
            return user == 0 ? 2 : LE_DENSE_ROW;
        }
        const le_plugin linkeval_plugin = {LE_PLUGIN_ABI, fit, score, free};""")
    command = ["score", given(linkeval)[0], "--pairs", linkeval.write("p", "1 3\n2 3\n2 4\n"), "-p"]
    spec = plugin_spec(linkeval, source)
    assert linkeval(*command, spec + ",scale=-2").stdout == "1\t3\t-10\n2\t3\t-10\n2\t4\t0\n"
    assert "give scale=" in linkeval(*command, spec, status=1).stderr


def score_returning(expression):
    return f"def score(a, users):\n n = a.shape[0]\n return {expression}"


FAILURES = [
    (python_spec, score_returning("1 / 0"), "", "ZeroDivisionError: division by zero"),
    (python_spec, score_returning("np.zeros((n, n + 1))"), "", "shape (5, 6)"),
    (python_spec, score_returning("None"), "", "returned None"),
    (python_spec, score_returning("a[users] * 1j"), "", "complex"),
    (python_spec, score_returning("np.outer(users + 1, [0, 0, 0, np.nan, 0])"), "", ", 4) is NaN"),
    (python_spec, score_returning("a[users] * np.nan"), "", ") is NaN"),
    (python_spec, score_returning("print('last words') or os.abort()"), "", "last words"),
    (python_spec, score_returning("os._exit(0)"), "", "exited before"),
    (python_spec, score_returning("time.sleep(99)"), ",timeout=0.5", "timed out after 0.5 s"),
    (python_spec, "def score(:", "", "SyntaxError"),
    (python_spec, FOAF, ",alpah=1", "takes the keyword 'alpah'"),
    (plugin_spec, 'fputs("last words", stderr); abort();', "", "crashed (Aborted)"),
    (plugin_spec, "exit(0);", "", "before it had answered"),
    (plugin_spec, "for (;;) pause();", ",timeout=0.2", "timed out"),
    (plugin_spec, "row[touched[0] = 3] = 0.0 / 0.0; return 1;", "", ", 4) is NaN"),
    (plugin_spec, "touched[0] = 5; return 1;", "", "listed node 5"),
    (plugin_spec, "row[3] = 1; return 0;", "", "did not list"),
    (command_spec, "echo last words; exit 3", "", "3; the last that it printed:\nlast words"),
    (command_spec, "sleep 99", ",timeout=0.1", "timed out"),
    (command_spec, "true", "", "did not write"),
    (command_spec, 'echo 1 3 nan >"$2"', "", "1 3 is 'nan'"),
    (command_spec, 'echo 1 3 1 >"$2"', "", "unlisted=last"),
]


@pytest.mark.parametrize("make, code, option, message", FAILURES, ids=[f[3] for f in FAILURES])
def test_failure_is_named_and_the_others_are_kept(linkeval, make, code, option, message):
    done = linkeval("run", *given(linkeval), "--out", "out", "--no-report", "--auc-samples", 100,
                    "-p", make(linkeval, code) + option + ",label=Mine", "-p", "jaccard", status=1)
    assert message in done.stderr[done.stderr.index("Mine"):]
    assert set(rows_by_label(linkeval, "out")) == {"jaccard"}


def test_missing_python_says_what_to_do(linkeval):
    done = linkeval("run", *given(linkeval), "-p", python_spec(linkeval, FOAF), "--no-report",
                    env={"LINKEVAL_PYTHON": "no-such-python"}, status=1)
    assert "no-such-python" in done.stderr and "LINKEVAL_PYTHON" in done.stderr


def test_odd_paths_stay_paths(linkeval):
    odd = "it's a $(touch made) `touch made`; x"
    linkeval.write("random.py", "raise SystemExit('shadowed')")
    linkeval.write(f"{odd}/keep", "")
    specs = [python_spec(linkeval, FOAF, f"{odd}/a b.py"),
             command_spec(linkeval, 'echo "1 3 $LINKEVAL_OPTIONS" >"$2"', f"{odd}.sh")
             + ",unlisted=last,options=7"]
    linkeval.run(*given(linkeval), *predictors(specs), env={"TMPDIR": str(linkeval.folder / odd)})
    assert not (linkeval.folder / "made").exists()
    assert sorted(os.listdir(linkeval.folder / odd)) == ["a b.py", "keep"]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


LINGERING = 'touch "$2"; sleep 99 & echo $$ $! >new; mv new pids; wait'


@pytest.mark.parametrize("make, code, stop", [
    (command_spec, LINGERING, signal.SIGINT), (command_spec, LINGERING, signal.SIGKILL),
    (python_spec, "print(os.getpid(), os.getppid(), file=open('new', 'w'), flush=True)\n"
                  "os.rename('new', 'pids'); time.sleep(99)", signal.SIGKILL),
    (plugin_spec, 'FILE *f = fopen("new", "w"); fprintf(f, "%d", getpid()); fclose(f);'
                  'rename("new", "pids"); for (;;) pause();', signal.SIGKILL)],
    ids=["ctrl-c", "command", "python", "plugin"])
def test_nothing_outlives_an_interrupted_run(linkeval, make, code, stop):
    temporary, pids = linkeval.folder / "tmp", linkeval.folder / "pids"
    temporary.mkdir()
    command = [linkeval.program, "run", *given(linkeval), "--threads", "1",
               "-p", make(linkeval, code)]
    with subprocess.Popen(command, cwd=linkeval.folder, stderr=subprocess.DEVNULL,
                          env={**linkeval.env, "TMPDIR": str(temporary)},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        try:
            eventually(pids.exists)
            run.send_signal(stop)
            assert run.wait(30) != 0
        finally:
            run.kill()
    eventually(lambda: all(map(is_gone, pids.read_text().split())) and not os.listdir(temporary))


def measure_file(linkeval, text, option="", *more):
    values = linkeval.measure(*given(linkeval), "--metrics", "mrr", *more,
                              "-p", f"scores:file={linkeval.write('s.txt', text)},label=S{option}")
    return values["S", "mrr", ""]


def test_close_scores_stay_apart(linkeval):
    rows = "1 3 0.30000002\n1 4 0.30000001\n1 5 0.30000001\n"
    assert measure_file(linkeval, rows, "", "--directed") == 1


def test_unlisted_pairs_tie_below_every_score(linkeval):
    assert measure_file(linkeval, "1 4 -inf\n", ",unlisted=last", "--directed") == pytest.approx(
        (1 / 2 + 1 / 3) / 2)


def test_row_stands_for_its_reverse_unless_that_is_listed(linkeval):
    rows = linkeval.write("s.txt", "1 3 5\n3 1 7\n1 4 2\n1 4 2\n")
    done = linkeval("score", given(linkeval)[0], "-p", f"scores:file={rows}",
                    "--pairs", linkeval.write("pairs", "1 3\n3 1\n4 1\n"))
    assert done.stdout == "1\t3\t5\n3\t1\t7\n4\t1\t2\n"


@pytest.mark.parametrize("rows, message", [
    ("1 3 1\n", "the pair (1, 4) has no score"),
    ("1 3 1\n1 4 0\n5 1 0\n", "the pair (1, 5) has no score"),
    ("1 3 1\n1 4 0\n1 3 2\n", "(1, 3) has two scores, 1 and 2"),
    ("1 3 1\n1 77 0\n", "77"),
])
def test_faulty_file_of_scores(linkeval, rows, message):
    done = linkeval("run", *given(linkeval), "--directed", "--metrics", "mrr", "--no-report",
                    "-p", f"scores:file={linkeval.write('s.txt', rows)}", status=1)
    assert message in done.stderr


def test_pair_metrics_need_only_their_pairs(linkeval):
    values = linkeval.measure(
        *given(linkeval), "--negatives", linkeval.write("negatives.txt", "1 4\n3 5\n"),
        "--metrics", "pair-mrr", "-p",
        f"scores:file={linkeval.write('s.txt', [(1, 3, 2), (1, 4, 3), (3, 5, 1)])},label=S")
    assert values == {("S", "pair-mrr", ""): 0.5}
