"""Options, exit statuses, help and the manual."""
import os
import re
import subprocess

import pytest

from conftest import ROOT, links

COMMANDS = "run report export score recommend split stats generate fetch list manual".split()
RING = [(i, (i + step) % 20) for i in range(20) for step in (1, 2)]


@pytest.mark.parametrize("arguments, message", [
    ("", "linkeval --help"),
    ("rnu g.txt", "did you mean 'run'"),
    ("run", "usage: linkeval run"),
    ("run g.txt h.txt", "unexpected 'h.txt'"),
    ("run g.txt --metrcs auc", "did you mean '--metrics'"),
    ("run g.txt --run 3", "did you mean '--runs'"),
    ("run g.txt -k 3", "long options start with --"),
    ("run g.txt --runs", "needs a value"),
    ("run g.txt --out=", "empty"),
    ("run g.txt --metrics precison", "did you mean 'precision'"),
    ("run g.txt --metrics precision@10", "--k"),
    ("run g.txt --split peruser", "did you mean 'per-user'"),
    ("run g.txt -p adamic-adr", "did you mean 'adamic-adar'"),
    ("run g.txt -p random -p random", "two predictors are called 'random'"),
    ("run g.txt -p random --reference randm", "did you mean 'random'"),
    ("run g.txt --dataset h", "did you mean 'g'"),
    *[(f"run g.txt --probe {share}", "below 1")
      for share in ("1.5", "1", "0", "-0.1", "nan", "0.5x", "0,5", "1e-40", ".", "e")],
    *[(f"run g.txt --runs {runs}", "from 1 to 100000") for runs in ("0", "-1", "2.5", "100001")],
    *[(f"run g.txt --k {k}", "--k: ") for k in ("0", "5-2", "0%", "-3", "1-", "%", ",", "x")],
    ("run g.txt --k 1-1000000000", "the limit is 1000"),
    ("run g.txt --groups 30-2", "rising range"),
    ("run g.txt --threads 1025", "from 1 to 1024"),
    ("run g.txt --auc-samples 1000000001", "--auc-samples: "),
    ("run g.txt --seed 18446744073709551616", "--seed: "),
    ("run g.txt --tune-metric precision", "needs a cut-off"),
    ("run g.txt --tune-metric auc@3", "takes no cut-off"),
    ("run g.txt --directed --undirected", "both directed and undirected"),
    ("run g.txt --test t.txt --probe 0.3", "--probe: this does not go with the given split"),
    ("run g.txt --test t.txt --split edges", "--split: "),
    ("run g.txt --batches 3", "--batches: this does not go with the edges split"),
    ("run g.txt --split per-user --connected", "--connected: "),
    ("run g.txt --negatives t.txt", "--test"),
    ("run g.txt --metrics pair-mrr", "--negatives"),
    ("run g.txt --ties mid-rank", "pair-mrr"),
    ("stats g.txt --runs 3", "unknown option '--runs'"),
    ("recommend g.txt -p random --explain=no", "takes no value"),
    ("split g.txt", "--out"),
    ("split g.txt --out s --probe 0.1,0.2", "one share"),
    ("split g.txt --out s --split per-user", "--batch 1 to 50"),
    ("split g.txt --out s --split per-user --batch 51", "--batch 1 to 50"),
    ("split g.txt --out s --batch 1", "per-user"),
    ("list metric", "did you mean 'metrics'"),
])
def test_misuse_is_named_and_writes_nothing(linkeval, arguments, message):
    linkeval.write("g.txt", RING)
    linkeval.write("t.txt", links("0-7"))
    done = linkeval(*arguments.split(), status=2)
    assert message in done.stderr and not done.stdout
    assert sorted(os.listdir(linkeval.folder)) == ["g.txt", "t.txt"]


def test_lists_keep_their_spelling_and_lose_repeats(linkeval):
    out = linkeval.run(linkeval.write("g.txt", RING), "-prandom", "--runs=1", "--metrics", "Recall",
                       "--k", "3, 1-3,25%,25.0%", "--groups", "2-9,4", "--probe", "0.50,.5,1e-1")
    rows = linkeval.export(out)
    for column, texts in [("k", "3 1 2 25%"), ("group", "all 2-9 4"), ("probe", "0.50 1e-1")]:
        assert {row[column] for row in rows} == set(texts.split())


@pytest.mark.parametrize("split, probe, runs", [("edges", "0.5", 30), ("per-user", "0.2", 10),
                                                ("temporal", "0.2", 1)])
def test_each_split_has_its_defaults(linkeval, split, probe, runs):
    linkeval.write("g.txt", [(u, v, 1, time) for time, (u, v) in enumerate(RING)])
    rows = linkeval.export(linkeval.run("g.txt", "--split", split, "-p", "random", "--metrics=mrr"))
    assert [(row["split"], row["probe"], row["run"]) for row in rows] == [
        (split, probe, str(run + 1)) for run in range(runs)]


def test_a_plain_run(linkeval):
    linkeval.write("data/my.ring.TXT", RING + [(0, 0), (1, 0)])
    done = linkeval("run", "data/my.ring.TXT", "--runs", 2, "--auc-samples", 100, "--no-report")
    first = done.stderr.splitlines()[0]
    assert first.startswith("my.ring: 20 nodes, 40 links, undirected")
    assert "1 self-loops" in first and "1 repeats" in first
    rows = linkeval.export("results/my.ring")
    assert list(dict.fromkeys(row["predictor"] for row in rows)) == [
        "friendtns", "rwr", "shortest-path", "adamic-adar", "common-neighbors", "random"]
    assert {row["metric"] for row in rows} == {"precision", "recall", "f1", "f0.5", "g", "auc"}
    assert "friendtns" in done.stdout and "results/my.ring/results.h5" in done.stdout


def test_quiet_prints_only_the_table(linkeval):
    done = linkeval("run", "example", "-p", "random", "--metrics", "mrr", "--quiet", "--no-report")
    assert done.stderr == "" and "random" in done.stdout


def test_baselines_give_way_to_a_named_predictor(linkeval):
    values = linkeval.measure(linkeval.write("g.txt", RING), "-p", "baselines", "-p", "adamic-adar",
                              "-p", "adamic-adar:label=again", "--runs", 1, "--metrics", "mrr")
    assert len(values) > 5
    assert values["again", "mrr", ""] == values["adamic-adar", "mrr", ""]


def test_a_leaking_split_is_labelled(linkeval):
    linkeval.write("both.txt", RING + [(v, u) for u, v in RING])
    for direction in "--directed", "--undirected":
        out = linkeval.run("both.txt", direction, "--reciprocal", "apart", "--runs=1", "-prandom")
        assert {row["split"] for row in linkeval.export(out)} == {"edges (leaking)"}


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_lost_output_is_an_error(linkeval, redirection):
    script = f'"$0" run example -p random --runs 2 --no-report --out d {redirection}'
    done = subprocess.run(["sh", "-c", script, linkeval.program], cwd=linkeval.folder,
                          env=linkeval.env, capture_output=True, text=True)
    assert done.returncode == 1 and "standard output" in done.stderr
    assert {row["run"] for row in linkeval.export("d")} == {"1", "2"}


def test_help_man_page_and_reference_agree(linkeval):
    assert re.fullmatch(r"linkeval \d+\.\d+\.\d+\n", linkeval("--version").stdout)
    overview = linkeval("--help").stdout
    man = linkeval("manual", "man").stdout.replace("\\-", "-")
    for command in COMMANDS:
        assert f"\n  {command} " in overview
        text = linkeval(command, "--help").stdout
        assert text.startswith(f"Usage: linkeval {command}")
        assert all(option in man for option in re.findall(r"^  (--[a-z-]+)", text, re.M))
    reference = (ROOT / "docs" / "options.md").read_text()
    assert linkeval("manual", "markdown").stdout == reference, "run `make docs`"


@pytest.mark.parametrize("words, offered", [
    ("re", "report recommend"), ("run g --sp", "--split"), ("run g --split p", "per-user"),
    ("run g -p adamic", "adamic-adar"), ("list c", "configs"), ("stats a/b --on", "--only"),
])
def test_bash_completion(linkeval, words, offered):
    script = linkeval("manual", "bash").stdout + f"""
        COMP_WORDS=(linkeval {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _linkeval linkeval "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


@pytest.mark.parametrize("kind, name", [("predictors", "friendtns"), ("metrics", "auc-exact"),
                                        ("datasets", "example"), ("configs", "demo")])
def test_list(linkeval, kind, name):
    assert re.search(rf"^{name}\s+\S", linkeval("list", kind).stdout, re.M)
