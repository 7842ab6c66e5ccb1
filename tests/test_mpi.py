"""linkeval-mpi gives the results of one process. These need `make MPI=1 test`."""
import subprocess

import pytest

from conftest import BUILD

PROGRAM = BUILD / "linkeval-mpi"
pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason="built without MPI=1")

CONFIG = """[experiment]
graph = synthetic:nodes=700,degree=8,randomness=0.3
metrics = precision,recall,map,auc,auc-exact,aupr,coverage
k = 1,5
auc-samples = 2000
no-report = true
[dataset edges]
[dataset batches]
split = per-user
batches = 3
predictors = friendtns, random
[predictor friendtns]
[predictor random]
[predictor walk]
spec = rwr:damping=tune:0.1:0.5
[predictor outside]
spec = command:run=./scorer.sh,output=embedding
"""
SCORER = """#!/bin/sh
echo >> calls
[ -e broken ] && echo 'no licence' >&2 && exit 3
awk '{ d[$1]++; d[$2]++ } END { print length(d), 1; for (v in d) print v, d[v] }' "$1" > "$2"
"""


@pytest.fixture
def mpirun(linkeval):
    linkeval.write("c.ini", CONFIG)
    (linkeval.folder / linkeval.write("scorer.sh", SCORER)).chmod(0o755)

    def launch(ranks, *arguments, status=0):
        done = subprocess.run(["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to",
                               "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
                               "--mca", "odls_base_sigkill_timeout", "0",
                               "-n", str(ranks), PROGRAM, "run", *arguments],
                              cwd=linkeval.folder, env=linkeval.env, capture_output=True,
                              text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done
    return launch


def tables(linkeval, out):
    return [linkeval("export", out, "--table", table).stdout
            for table in ("tests", "degrees", "curves", "tuning", "audit")
            ] + [linkeval("export", out).stdout]


@pytest.mark.parametrize("ranks, runs", [(1, 2), (2, 3), (3, 1), (3, 4)])
def test_ranks_change_nothing(linkeval, mpirun, ranks, runs):
    done = mpirun(ranks, "c.ini", f"--runs={runs}", "--out=many")
    assert done.stdout.count("Results: ") == 1 and "\x1b" not in done.stdout
    assert (linkeval.folder / "calls").read_text() == "\n" * runs
    assert tables(linkeval, "many") == tables(linkeval, linkeval.run("c.ini", f"--runs={runs}"))


def test_resuming_with_other_ranks_and_threads(linkeval, mpirun):
    mpirun(3, "c.ini", "--runs=2", "--out=many", "--dataset=edges")
    assert "8 of 30" in mpirun(2, "c.ini", "--runs=5", "--out=many", "--threads=2").stderr
    assert (linkeval.folder / "calls").read_text() == "\n" * 5
    assert tables(linkeval, "many") == tables(linkeval, linkeval.run("c.ini", "--runs=5"))


def test_failures_reach_every_rank(linkeval, mpirun):
    linkeval.write("broken", "")
    done = mpirun(2, "c.ini", "--runs=3", "--out=many", "--dataset=edges", status=1)
    assert "no licence" in done.stderr
    assert {(row["predictor"], row["run"]) for row in linkeval.export("many")} == {
        (label, run) for label in ("friendtns", "random", "walk") for run in "123"}
    assert mpirun(2, "c.ini", "--out=many", "--seed=2", status=1).stderr.count("seed was 1") == 1
