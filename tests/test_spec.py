"""Predictor specs: labels, sweeps, mistakes, and what stored results depend on."""
import pytest

from conftest import links
from scorers import PYTHON, command_spec

GRAPH = links("1-2 1-3 2-3 2-4 3-4 3-5 4-6 5-6 2-7 4-5 7-8 8-1 6-8")


def arguments(linkeval, *specs):
    return [linkeval.write("graph.txt", GRAPH), "--runs", 2, "--metrics", "mrr",
            *[word for spec in specs for word in ("-p", spec)]]


@pytest.mark.parametrize("spec, labels", [
    ("bm25:b=.50, k=2", ["bm25:b=.50, k=2"]),
    ("bm25:label=Okapi, tuned by hand,k=2", ["Okapi, tuned by hand"]),
    ("bm25:k=sweep:1:2,b=1", ["bm25:k=1,b=1", "bm25:k=2,b=1"]),
    ("bm25:k=sweep:1:2,label=X,b=sweep:0:1", ["X k=1,b=0", "X k=1,b=1", "X k=2,b=0", "X k=2,b=1"]),
    ("bm25:k=tune:1:2", ["bm25:k=tune:1:2"]),
    ("bm25:k=tune:1:2,b=sweep:0:1", ["bm25:k=tune:1:2,b=0", "bm25:k=tune:1:2,b=1"]),
    ("bm25:label=sweep:1:2", ["sweep:1:2"]),
])
def test_labels(linkeval, spec, labels):
    rows = linkeval.export(linkeval.run(*arguments(linkeval, spec)))
    assert {row["predictor"] for row in rows} == set(labels)


@pytest.mark.parametrize("spec, message", [
    ("bm52", "did you mean 'bm25'"),
    ("simrank:decy=0.5", "did you mean 'decay'"),
    ("simrank:decay=1", "in (0,1), not '1'"),
    ("simrank:decay=nan", "not 'nan'"),
    ("simrank:decay=0.1,0.2", "sweep:"),
    ("simrank:0.5", "expected key=value"),
    ("bm25:k=1,k=2", "k is given twice"),
    ("bm25:b=sweep:0.5:2", "not '2'"),
    ("bm25:b=tune:0.5:2", "not '2'"),
    ("bm25:b=sweep:", "needs values"),
    ("bm25:b=sweep:0::1", "empty value"),
    ("bm25:b=sweep:1:1.0", "twice"),
    ("bm25:direction=bth", "did you mean 'both'"),
    ("friendtns-signed:direction=both", "not signed"),
    ("bm25:label=", "label"),
    ("python", "file= must be given"),
    pytest.param("bm25:k=sweep:" + ":".join(map(str, range(1001))), "at most 1000", id="many"),
    pytest.param("bm25:label=" + "x" * 20000, "at most 16384", id="long"),
])
def test_mistakes(linkeval, spec, message):
    assert message in linkeval("run", *arguments(linkeval, spec), status=2).stderr


def rerun(linkeval, out, spec, *more, changed=False):
    before = linkeval.export(out)
    done = linkeval("run", *arguments(linkeval, spec), *more, "--out", out, "--no-report",
                    status=1 if changed else 0)
    assert ("--force" in done.stderr) == changed
    return before, linkeval.export(out)


def test_spelling_does_not_matter_to_stored_results(linkeval):
    out = linkeval.run(*arguments(linkeval, "bm25:label=X"))
    before, after = rerun(linkeval, out, "bm25:b=5e-1,direction=OUT,label=X,k=1.0")
    assert before == after
    rerun(linkeval, out, "bm25:label=X,b=0.6", changed=True)


@pytest.mark.parametrize("name", ["code/my.py", "code/helper.py", "code/deep/inner.py", "data"])
def test_changed_file_is_never_mixed_in(linkeval, name):
    files = {"code/my.py": "import helper\ndef score(a, users, extra): return a[users] @ a\n",
             "code/helper.py": "from deep import inner\n", "code/deep/inner.py": "", "data": ""}
    for path, text in files.items():
        linkeval.write(path, text)
    linkeval.env.update(PYTHON)
    spec = "python:file=code/my.py,extra=data,label=X"
    out = linkeval.run(*arguments(linkeval, spec))
    rerun(linkeval, out, spec + ",timeout=99")
    linkeval.write(name, files[name] + "# changed\n")
    before, after = rerun(linkeval, out, spec, changed=True)
    assert before == after


def test_scorer_that_is_edited_between_runs_fails(linkeval):
    spec = command_spec(linkeval, 'echo 1 4 1 >"$2"; echo "# edited" >>"$0"') + ",unlisted=last"
    done = linkeval("run", *arguments(linkeval, spec), "--out", "out", "--no-report", status=1)
    assert "scorer.sh has changed" in done.stderr
    assert [row["run"] for row in linkeval.export("out")] == ["1"]


def test_file_after_a_gap_is_not_used(linkeval):
    for run in (1, 3):
        linkeval.write(f"s{run}.txt", "1 4 1\n")
    done = linkeval("run", *arguments(linkeval, "scores:file=s{run}.txt,unlisted=last"),
                    "--runs", 3, "--out", "out", "--no-report", status=1)
    assert "s2.txt" in done.stderr
    assert [row["run"] for row in linkeval.export("out")] == ["1"]


def test_files_of_further_runs_may_be_added(linkeval):
    spec = "scores:file=s{run}.txt,unlisted=last"
    for run in (1, 2):
        linkeval.write(f"s{run}.txt", "1 4 1\n")
    out = linkeval.run(*arguments(linkeval, spec))
    linkeval.write("s3.txt", "1 4 1\n")
    before, after = rerun(linkeval, out, spec, "--runs", 3)
    assert after[:2] == before and len(after) == 3
    linkeval.write("s3.txt", "1 5 1\n")
    rerun(linkeval, out, spec, "--runs", 3, changed=True)


@pytest.mark.parametrize("spec, more, message", [
    ("scores:file=s1.txt", [], "{run}"),
    ("embedding:file=s1.txt", [], "{run}"),
    ("scores:file=s{run}.txt", ["--split", "per-user"], "several batches"),
    ("scores:file=s{run}.txt", ["--probe", "0.2,0.5"], "probe shares"),
    ("embedding:file=s{run}.txt,similarity=tune:dot:cosine", [], "cannot be tuned"),
])
def test_one_file_cannot_serve_several_training_graphs(linkeval, spec, more, message):
    linkeval.write("s1.txt", "1 4 1\n")
    assert message in linkeval("run", *arguments(linkeval, spec), *more, status=2).stderr


@pytest.mark.parametrize("kind", [[], ["--directed"], ["--values", "weight"], ["--values", "sign"],
                                  ["--directed", "--values", "sign"]])
def test_baselines_suit_every_kind_of_graph(linkeval, kind):
    signed = "sign" in kind
    rows = [(u, v, -1 if signed and i % 4 == 0 else 1000 * (i + 1))
            for i, (u, v) in enumerate(GRAPH)]
    labels = {label for label, _, _ in linkeval.measure(
        linkeval.write("graph.txt", rows), *kind, "--runs", 1, "-p", "baselines")}
    assert {"adamic-adar", "rwr"} <= labels
    assert ("signed-rwr" in labels) == signed
    assert ("follow-back" in labels) == ("--directed" in kind)
