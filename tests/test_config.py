"""Config files: layers, includes, sweeps, spellings and errors."""
import os

import h5py
import pytest

RING = [(i, (i + step) % 20) for i in range(20) for step in (1, 2)]
PLAIN = """[experiment]
runs = 2
metrics = precision,mrr
k = 1,3

[dataset Ring]
graph = g.txt
directed = true

[predictor Walk]
spec = rwr:damping=0.5,symmetric=true
"""


@pytest.fixture(autouse=True)
def graph(linkeval):
    linkeval.write("g.txt", RING)


def rows_of(linkeval, text, *arguments):
    return linkeval.export(linkeval.run(linkeval.write("c.ini", text), *arguments))


def distinct(rows, *columns):
    return list(dict.fromkeys(tuple(row[column] for column in columns) for row in rows))


@pytest.mark.parametrize("text", [
    PLAIN,
    b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode(),
    PLAIN.replace("\n", "\r"),
    PLAIN.encode("utf-16"),
    PLAIN.replace("\n", "\n    ").replace("    [", "["),
    PLAIN.replace("\nk =", "\n  K\t:").replace("[dataset ", "[ Dataset  ").replace("true\n\n",
                                                                                   "Yes\n\n"),
    PLAIN.replace("\n", " ; a remark\n").replace("[predictor", "# another\n[predictor"),
    PLAIN.replace("0.5,", "0.5, ; the walk\n    ").replace("precision,", "precision,\n  "),
    PLAIN.replace("g.txt", '"g.txt"').replace(" = ", "\u00a0=\u00a0").rstrip(),
    PLAIN.replace("k = 1,3", "k = " + "1," * 5000 + "3"),
], ids="plain windows mac utf-16 indented case comments continued quoted long".split())
def test_every_spelling_equals_the_command_line(linkeval, text):
    linkeval.write("Ring.txt", RING)
    out = linkeval.run("Ring.txt", "--directed", "--runs=2", "--metrics=precision,mrr", "--k=1,3",
                       "-p", "rwr:damping=0.5,symmetric=true,label=Walk")
    assert rows_of(linkeval, text) == linkeval.export(out)


@pytest.mark.parametrize("old, new, status, message", [
    ("runs = 2", "rnus = 2", 2, "c.ini:2: unknown key 'rnus'; did you mean 'runs'"),
    ("runs = 2", "runs = two", 2, "c.ini:2: runs: 'two'"),
    ("runs = 2", "runs 2", 2, "c.ini:2: expected"),
    ("runs = 2", "runs = 2\nRuns = 3", 2, "c.ini:3: 'runs' is already set at c.ini:2"),
    ("runs = 2", "batches = 2", 2, "c.ini:2: batches: this does not go"),
    ("runs = 2", "force = true", 2, "c.ini:2: unknown key"),
    ("runs = 2", "reference = Wlak", 2, "c.ini:2: reference: unknown predictor label"),
    ("runs = 2", "published = none.tsv", 1, "c.ini:2: cannot open none.tsv"),
    ("runs = 2", "include = none.ini", 1, "c.ini:2: cannot open none.ini"),
    ("runs = 2", "include = c.ini", 2, "c.ini:2: more than 64 includes"),
    ("runs = 2", "note = " + "x" * 70000, 2, "c.ini:2: the limit"),
    ("[experiment]\n", "", 2, "c.ini:1: a key before any section"),
    ("[dataset Ring]", "[datset Ring]", 2, "c.ini:6: unknown section 'datset'"),
    ("[dataset Ring]", "[dataset]", 2, "c.ini:6: the section needs a name"),
    ("[dataset Ring]", "[dataset Ring", 2, "c.ini:6: "),
    ("directed = true", "directed = maybe", 2, "c.ini:8: directed: 'maybe'"),
    ("directed = true", "threads = 1", 2, "c.ini:8: the key 'threads' belongs in [experiment]"),
    ("directed = true", "predictors = Wlak", 2, "c.ini:8: predictors: unknown predictor section"),
    ("directed = true", "[dataset Other]\ngraph = lost.txt", 1, "c.ini:9: "),
    ("directed = true", "[predictor Walk]", 2, "c.ini:10: [predictor Walk] is already at c.ini:8"),
    ("directed = true", "[predictor adamic]", 2, "c.ini:8: "),
    ("directed = true", "[figure f]\nx = recal\ny = precision", 2, "c.ini:9: "),
    ("damping=0.5", "damping=2", 2, "c.ini:11: "),
    ("runs = 2", "runs = 2\0", 2, "c.ini: this is not a text file"),
], ids=lambda value: str(value)[:20].replace("\0", ""))
def test_faults_have_a_file_and_line(linkeval, old, new, status, message):
    linkeval.write("c.ini", PLAIN.replace(old, new))
    assert message in linkeval("run", "c.ini", status=status).stderr
    assert not (linkeval.folder / "results").exists()


def test_layers_override_each_other(linkeval):
    linkeval.write("t.txt", [(0, 7)])
    text = """[experiment]
        graph = g.txt
        split = per-user
        batches = 2
        runs = 2
        metrics = mrr
        [dataset a]
        [dataset b]
        split = edges
        runs = 1
        [dataset c]
        test = t.txt
        [predictor random]"""
    assert distinct(rows_of(linkeval, text), "dataset", "split", "run") == [
        ("a", "per-user", "1"), ("a", "per-user", "2"), ("b", "edges", "1"), ("c", "given", "1")]
    rows = rows_of(linkeval, text, "--split=edges", "--runs=1", "--dataset=b", "--dataset", "a",
                   "-p", "constant")
    assert distinct(rows, "dataset", "split", "predictor") == [
        (dataset, "edges", predictor) for dataset in "ab" for predictor in ("random", "constant")]


def test_the_command_line_turns_a_flag_off(linkeval):
    undirected = rows_of(linkeval, PLAIN.replace("directed = true", ""))
    assert rows_of(linkeval, PLAIN, "--undirected") == undirected != rows_of(linkeval, PLAIN)


def test_includes_and_relative_paths(linkeval):
    linkeval.write("base/deep.txt", RING)
    linkeval.write("base/b.ini", PLAIN.replace("g.txt", "deep.txt").replace("k = 1,3", "k = 2"))
    variant = """[experiment]
        runs = 1
        include = ../base/b.ini
        k =
        [dataset Ring]
        directed = false
        [predictor Walk]
        spec = constant"""
    rows = linkeval.export(linkeval.run(linkeval.write("variant/v.ini", variant)))
    out = linkeval.run(linkeval.write("Ring.txt", RING), "--runs=1", "--metrics=precision,mrr",
                       "-p", "constant:label=Walk")
    assert rows == linkeval.export(out)


def test_a_datasets_name_is_not_taken_for_a_file_in_the_working_folder(linkeval):
    linkeval.write("example", RING)
    linkeval.write("sub/c.ini", "[experiment]\nruns = 1\n[dataset example]\n[predictor random]")
    assert "example: 9 nodes" in linkeval("run", "sub/c.ini", "--no-report").stderr


def test_long_names_and_choices_of_predictors(linkeval):
    long = "a name [well] past the fifty bytes at which a plain reader would cut it, "
    text = f"""[experiment]
        runs = 1
        metrics = mrr
        graph = g.txt
        [dataset {long}1]
        predictors = B, a, b
        [dataset {long}2]
        predictors = a
        [predictor a]
        spec = random
        [predictor a, b]
        spec = random
        [predictor B]
        spec = constant"""
    assert distinct(rows_of(linkeval, text), "dataset", "predictor") == [
        (long + "1", "B"), (long + "1", "a, b"), (long + "2", "a")]


def test_sweeps_multiply(linkeval):
    text = """[experiment]
        runs = 1
        metrics = mrr
        probe = 0.2,0.4
        [dataset S]
        graph = synthetic:nodes=40,degree=4,randomness=sweep:0:1
        [predictor W]
        spec = rwr:damping=sweep:0.1:0.5:0.9"""
    rows = rows_of(linkeval, text)
    assert distinct(rows, "dataset") == [("S randomness=0",), ("S randomness=1",)]
    assert len(distinct(rows, "dataset", "probe", "predictor")) == 12


def test_sections_share_a_graph_that_can_be_read_only_once(linkeval):
    linkeval.write("c.ini", "[experiment]\ngraph = -\nruns = 1\nprobe = 0.1,0.2\n[dataset a]\n"
                   "[dataset b]\nsplit = per-user\n[predictor random]")
    out = linkeval.run("c.ini", stdin=(linkeval.folder / "g.txt").read_text())
    assert len(distinct(linkeval.export(out), "dataset", "probe")) == 4


def test_statistics_and_drawing_are_stored_once(linkeval):
    linkeval.write("c.ini", "[dataset R]\ngraph = g.txt\npredictors = none\nstats = true\n"
                   "drawing = true\nnote = A ring; no more.")
    first, second = (linkeval("run", "c.ini", "--no-report").stderr for _ in range(2))
    assert "statistics" in first and "statistics" not in second
    assert linkeval.export("results/c") == []
    with h5py.File(linkeval.folder / "results/c/results.h5") as store:
        tables = []
        store.visititems(lambda _, item: tables.append(str(item[()].tolist()))
                         if isinstance(item, h5py.Dataset) else None)
    assert "b'diameter', b'5'" in "".join(tables) and "A ring; no more." in "".join(tables)


def test_a_shipped_config_runs_by_name_and_can_be_included(linkeval):
    quick = "--runs=1", "--auc-samples=100", "--no-report"
    linkeval("run", "demo", *quick)
    linkeval("run", linkeval.write("mine.ini", "[experiment]\ninclude = demo"), *quick)
    assert sorted(os.listdir(linkeval.folder / "results")) == ["demo", "mine"]
    assert linkeval.export("results/demo") == linkeval.export("results/mine") != []
    assert "did you mean 'demo'" in linkeval("run", "demoo", status=1).stderr
