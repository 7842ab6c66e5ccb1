"""A run is never lost, and never mixed with another. LINKEVAL_KILLS=200 lengthens the campaign."""
import os
import pty
import random
import re
import resource
import signal
import subprocess
import time

import pytest

GRAPH = "synthetic:nodes=300,degree=8,randomness=0.3"
QUICK = ["--metrics", "precision,auc-exact", "--k", "1,5", "--no-report"]
TWO = ["-p", "adamic-adar", "-p", "friendtns"]
SANITIZED = "sanitize" in os.environ.get("CFLAGS", "")
RING = [(i, (i + step) % 20) for i in range(20) for step in (1, 2)]

# Scores by degree, logs each training graph that it is given, and waits while `hold` exists.
SCORER = """#!/bin/sh
echo >> calls
[ -e broken ] && echo 'no licence' >&2 && exit 3
while [ -e hold ] && [ "$(wc -l < calls)" -gt 2 ]; do sleep 0.02; done
awk '{ d[$1]++; d[$2]++ } END { print length(d), 1; for (v in d) print v, d[v] }' "$1" > "$2"
"""
COMMAND = ["-p", "command:run=./scorer.sh,output=embedding,label=mine"]


@pytest.fixture(autouse=True)
def files(linkeval):
    linkeval.write("g.txt", RING)
    (linkeval.folder / linkeval.write("scorer.sh", SCORER)).chmod(0o755)


def run(linkeval, *arguments, graph="g.txt", out="d", status=0):
    return linkeval("run", graph, *QUICK, "--out", out, *arguments, status=status)


def start(linkeval, *arguments, graph="g.txt", **keywords):
    return subprocess.Popen([linkeval.program, "run", graph, *QUICK, "--out", "d", *arguments],
                            **{"cwd": linkeval.folder, "env": linkeval.env, "text": True,
                               "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **keywords})


def export(linkeval, out="d", *arguments):
    return linkeval("export", out, *arguments).stdout


def calls(linkeval):
    path = linkeval.folder / "calls"
    return len(path.read_text()) if path.exists() else 0


def start_held(linkeval):
    """A process that has finished two runs, and waits in the third."""
    linkeval.write("hold", "")
    process = start(linkeval, *COMMAND, "--runs=4")
    while calls(linkeval) < 3:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    return process


def test_only_what_is_new_is_computed(linkeval):
    run(linkeval, *COMMAND, "--runs=2")
    run(linkeval, *COMMAND, "--runs=2", "--probe=0.50")
    assert calls(linkeval) == 2
    whole = [*COMMAND, *TWO, "--runs=3", "--probe=0.5,0.2"]
    assert "2 of 18 results are stored" in run(linkeval, *whole).stderr
    assert calls(linkeval) == 6
    run(linkeval, *whole, out="fresh")
    assert export(linkeval) == export(linkeval, "fresh")


def test_the_order_of_adding_predictors_does_not_show(linkeval):
    for predictors in ["-prandom"], ["-pconstant", "-prandom"], ["-prandom"]:
        run(linkeval, *predictors, "--runs=1")
    run(linkeval, "-pconstant", "-prandom", "--runs=1", out="fresh")
    assert export(linkeval) == export(linkeval, "fresh")


@pytest.mark.parametrize("change, message", [
    ("--seed=2", "seed was 1, and is now 2"), ("--k=1", "k was 1,5, and is now 1"),
    ("--directed", "directed was false"), ("--split=per-user", "split was edges"),
    ("--sample-users=5", "sample-users was not set, and is now 5"), ("--metrics=mrr", "metrics"),
    ("--min-known=1", "min-known"), ("--rank-self", "rank-self"), ("--connected", "connected"),
    ("--groups=1-4", "groups"), ("--average=by-degree", "average"), ("--auc-samples=9", "auc-s"),
    ("--reciprocal=apart", "reciprocal"), ("--tune-metric=mrr", "tune-metric"),
    ("--probe=0.3 --seed=2", "seed"), ("-prwr:damping=0.1,label=A", "damping=0.1"),
])
def test_a_change_is_refused(linkeval, change, message):
    run(linkeval, "-prwr:label=A", "--runs=1")
    before = (linkeval.folder / "d/results.h5").read_bytes()
    refusal = run(linkeval, "-pconstant", "--runs=1", *change.split(), status=1).stderr
    assert message in refusal and "--force" in refusal
    assert (linkeval.folder / "d/results.h5").read_bytes() == before


def test_a_changed_graph_or_scorer_needs_force(linkeval):
    arguments = [*COMMAND, "--runs=1"]
    run(linkeval, *arguments)
    linkeval.write("g.txt", RING[::-1] + RING[:3])
    run(linkeval, *arguments)
    assert calls(linkeval) == 1
    linkeval.write("scorer.sh", SCORER + "# mended\n")
    assert "scorer file" in run(linkeval, *arguments, status=1).stderr
    linkeval.write("g.txt", RING[1:])
    assert "graph's fingerprint" in run(linkeval, *arguments, "--probe=0.1", status=1).stderr
    run(linkeval, *arguments, "--force")
    run(linkeval, *arguments, out="fresh")
    assert export(linkeval) == export(linkeval, "fresh")


@pytest.mark.parametrize("source, arguments", [
    ("bad.txt", []), ("late.ini", []), ("g.txt", ["--connected", "--probe=0.9"]),
    ("g.txt", COMMAND), ("g.txt", ["--test", "g.txt"]),
])
def test_bad_input_costs_nothing_even_with_force(linkeval, source, arguments):
    linkeval.write("bad.txt", "1 2\n3\n2 4\n")
    linkeval.write("late.ini", "[dataset a]\ngraph = g.txt\n[dataset b]\ngraph = bad.txt")
    linkeval.write("broken", "")
    run(linkeval, *TWO, "--runs=1")
    before = export(linkeval)
    for out in "d", "new":
        run(linkeval, *arguments, "--force", graph=source, out=out, status=1)
    assert export(linkeval) == before and not (linkeval.folder / "new").exists()


def test_a_failed_predictor_leaves_the_others_and_may_come_back(linkeval):
    linkeval.write("broken", "")
    done = run(linkeval, *COMMAND, "-prandom", "--runs=3", "--no-report=false", status=1)
    assert done.stderr.count("'mine' failed") == 1 and "no licence" in done.stderr
    assert calls(linkeval) == 1 and (linkeval.folder / "d/report.html").exists()
    assert {(row["predictor"], row["run"]) for row in linkeval.export("d")} == {
        ("random", run) for run in "123"}
    linkeval.write("scorer.sh", SCORER.replace("broken", "mended"))
    run(linkeval, *COMMAND, "-prandom", "--runs=3")
    run(linkeval, *COMMAND, "-prandom", "--runs=3", out="fresh")
    assert export(linkeval) == export(linkeval, "fresh")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_finished_work(linkeval, number):
    process = start_held(linkeval)
    process.send_signal(number)
    assert "repeat the command" in process.communicate(timeout=30)[1]
    assert process.returncode == -number
    assert {row["run"] for row in linkeval.export("d")} == {"1", "2"}


def test_a_second_process_is_turned_away(linkeval):
    process = start_held(linkeval)
    assert "in use" in run(linkeval, *TWO, "--force", status=1).stderr
    (linkeval.folder / "hold").unlink()
    process.communicate(timeout=30)
    assert process.returncode == 0
    assert {(row["predictor"], row["run"]) for row in linkeval.export("d")} == {
        ("mine", run) for run in "1234"}


def test_kills_at_random_moments_lose_nothing(linkeval):
    # The local indices share a pass, so they finish before the predictor between them.
    arguments = [*TWO, "-pjaccard", "--runs=20", "--probe=0.2,0.5"]
    began = time.monotonic()
    run(linkeval, *arguments, graph=GRAPH, out="whole")
    duration = time.monotonic() - began
    whole = export(linkeval, "whole")
    chance = random.Random(7)
    store = linkeval.folder / "d"
    kills, partial, kept = 0, 0, set()
    while kills < int(os.environ.get("LINKEVAL_KILLS", 8)):
        process = start(linkeval, *arguments, graph=GRAPH)
        time.sleep(chance.uniform(0, duration * 0.7))
        process.kill()
        message = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), message
        kills += process.returncode != 0
        text = export(linkeval) if (store / "results.h5").exists() else ""
        assert kept <= set(text.splitlines()) <= set(whole.splitlines())
        kept = set(text.splitlines())
        partial += 1 < len(kept) < whole.count("\n")
        if process.returncode == 0:
            assert text == whole
            store.rename(linkeval.folder / f"done-{chance.random()}")
            kept = set()
    print(f"{kills} kills, {partial} of them with part of the results stored")
    run(linkeval, *arguments, graph=GRAPH)
    assert export(linkeval) == whole


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def test_a_full_disk_keeps_finished_work(linkeval):
    run(linkeval, *TWO, "--runs=2")
    before = set(export(linkeval).splitlines())
    room = (linkeval.folder / "d/results.h5").stat().st_size + 2000
    process = start(linkeval, *TWO, "--runs=400", preexec_fn=limit(resource.RLIMIT_FSIZE, room))
    assert "cannot write" in process.communicate()[1] and process.returncode == 1
    assert before < set(export(linkeval).splitlines())
    run(linkeval, *TWO, "--runs=400")
    run(linkeval, *TWO, "--runs=400", out="fresh")
    assert export(linkeval) == export(linkeval, "fresh")


@pytest.mark.skipif(SANITIZED, reason="AddressSanitizer needs terabytes of address space")
def test_a_job_that_cannot_fit_is_refused(linkeval):
    little = limit(resource.RLIMIT_AS, 250 << 20)
    small = start(linkeval, *TWO, "--runs=1", "--threads=2", preexec_fn=little)
    assert small.communicate(timeout=30) and small.returncode == 0
    before = export(linkeval)
    large = start(linkeval, *TWO, "--force", "--threads=2", preexec_fn=little,
                  graph="synthetic:nodes=5000000,degree=40,randomness=1")
    assert "memory" in large.communicate(timeout=30)[1] and large.returncode == 1
    assert export(linkeval) == before


@pytest.mark.parametrize("threads", [2, 7])
def test_threads_over_runs_change_nothing(linkeval, threads):
    arguments = [*TWO, "-prandom", "--runs=15", "--metrics=ndcg,auc", "--auc-samples=500"]
    run(linkeval, *arguments, "--threads=1", graph=GRAPH, out="one")
    run(linkeval, *arguments, "--threads", threads, graph=GRAPH)
    assert export(linkeval) == export(linkeval, "one")


def test_a_terminal_gets_a_bar_with_the_time_left(linkeval):
    linkeval.write("scorer.sh", SCORER + "sleep 0.12\n")
    ours, theirs = pty.openpty()
    process = start(linkeval, *COMMAND, "--runs=3", stderr=theirs)
    assert process.wait(timeout=30) == 0
    screen = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert re.search(r"\r\[#+ *\] 2/3, \d+ s left: g, mine", screen)
