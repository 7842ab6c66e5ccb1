"""`linkeval split` writes the very split that `run` uses."""
import random

import pytest

MEASURE = ["-p", "friendtns", "-p", "adamic-adar", "--metrics", "precision,map,auc-exact"]


@pytest.fixture(autouse=True)
def graph(linkeval):
    chance = random.Random(3)
    names = [f"n{i}" for i in range(27)] + ['"a b"', "source", "é"]
    pairs = [chance.sample(names, 2) for _ in range(170)]
    linkeval.write("g.txt", [("n0", "n1", 1, 0)] + [
        (u, v, chance.choice([0.1, 1, 2.5]), chance.randrange(50)) for u, v in pairs])
    linkeval.write("lone.txt", "lone\n")


def rows(linkeval, name):
    return {tuple(line.split("\t")) for line in (linkeval.folder / name).read_text().splitlines()}


@pytest.mark.parametrize("reading, splitting, run", [
    ("", "--probe 0.3 --seed 5", 2), ("--directed", "--reciprocal together", 2),
    ("--values weight", "--connected", 1), ("--directed", "--split per-user --batches 1", 2),
    ("", "--split per-user --batches 1", 1), ("--values weight", "--split temporal", 1),
])
def test_the_files_read_back_as_that_run(linkeval, reading, splitting, run):
    options = ["g.txt", "--node-list", "lone.txt", *reading.split(), *splitting.split()]
    linkeval("split", *options, "--run", run, "--out", "s")
    original = {(row["predictor"], row["metric"], row["k"]): float(row["value"])
                for row in linkeval.export(linkeval.run(*options, *MEASURE, "--runs", run))
                if row["run"] == str(run)}
    assert original == linkeval.measure("s/train.tsv", "--test", "s/probe.tsv", "--node-list",
                                        "s/nodes.txt", *reading.split(), *MEASURE)


@pytest.mark.parametrize("options", ["", "--directed", "--directed --reciprocal together"])
def test_each_batch_divides_all_the_links(linkeval, options):
    common = ["split", "g.txt", *options.split(), "--split", "per-user"]
    linkeval(*common, "--batches", 1, "--out", "all")
    hidden = set()
    for batch in 1, 2, 3:
        linkeval(*common, "--batches", 3, "--batch", batch, "--out", "s")
        train, probe = rows(linkeval, "s/train.tsv"), rows(linkeval, "s/probe.tsv")
        assert train | probe == rows(linkeval, "all/train.tsv") | rows(linkeval, "all/probe.tsv")
        assert probe and not train & probe and probe < rows(linkeval, "all/probe.tsv")
        hidden |= probe
    assert hidden == rows(linkeval, "all/probe.tsv")


def test_an_input_is_never_overwritten(linkeval):
    linkeval("split", "g.txt", "--out", "s")
    before = rows(linkeval, "s/train.tsv")
    assert "is an input" in linkeval("split", "s/train.tsv", "--out", "s", status=1).stderr
    assert rows(linkeval, "s/train.tsv") == before
