"""The shipped configs run, and those of published tables give their numbers."""
import csv

import pytest

from conftest import DATA, ROOT, needs_data

CONFIGS = sorted(path.stem for path in (ROOT / "configs").glob("*.ini"))


def published(name):
    with open(ROOT / "configs" / "published" / name) as file:
        return list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t"))


@pytest.mark.parametrize("name", [name for name in CONFIGS if name != "demo"])
def test_a_config_is_valid_up_to_its_missing_dataset(linkeval, name):
    message = linkeval("run", name, status=1).stderr
    assert "LINKEVAL_DATA" in message and not (linkeval.folder / "results").exists()


@needs_data
def test_heart_to_the_last_digit(linkeval):
    rows = linkeval.export(linkeval.run("heart", env={"LINKEVAL_DATA": str(DATA)}))
    assert {(row["dataset"], row["predictor"]): f"{float(row['value']):.4f}"
            for row in rows if row["metric"] == "pair-mrr"} == {
        (row["dataset"], row["predictor"]): row["value"] for row in published("heart.tsv")}


@needs_data
def test_carullo_table_2(linkeval):
    out = linkeval.run("twitter", "--split", "per-user", "--runs", 1, "--rank-self", "--average",
                       "by-degree", "--k", "1%,10%,25%,50%,75%,100%",
                       "--groups", "2-30,30-100,100-200,200-400", "-p", "hits-tversky:label=Normal",
                       "-p", "hits-tversky:b=5,label=Boosted", env={"LINKEVAL_DATA": str(DATA)})
    found = {(row["predictor"], row["group"], row["metric"], row["k"]): float(row["value"])
             for row in linkeval.export(out)}
    errors = [abs(found[row["predictor"].split()[0], row["group"], row["metric"], row["k"]] -
                  float(row["value"]))
              for row in published("carullo.tsv") if row["metric"] in ("precision", "recall")]
    assert len(errors) == 96 and sum(errors) / 96 <= 0.01


@needs_data
def test_a_stand_in_is_named_as_one(linkeval):
    done = linkeval("run", "friendtns-strict", "--dataset", "Router", "--runs", 1, "--no-report",
                    "--sample-users", 50, "--auc-samples", 100, env={"LINKEVAL_DATA": str(DATA)})
    assert "Router (stand-in for Hi5 63K)" in done.stdout


@needs_data
def test_the_leak_of_reverse_links_shows(linkeval):
    out = linkeval.run("friendtns-reverse", "--dataset", "Undirected with the reverse", "--runs", 1,
                       "--sample-users", 300, env={"LINKEVAL_DATA": str(DATA)})
    found = {row["predictor"]: float(row["value"]) for row in linkeval.export(out)
             if (row["metric"], row["k"]) == ("precision", "1")}
    assert found["Shortest path both"] > 0.7 and found["FOAF both"] < 0.3
