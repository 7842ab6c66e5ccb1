"""results.h5 as a file: old, new, damaged, and read by other programs."""
import hashlib
import re
import resource
import shutil
import signal
import subprocess
import sys

import h5py
import pytest

from conftest import ROOT

RELEASED = ROOT / "tests/formats/1"
TABLES = ["values", "degrees", "curves", "timings", "tuning", "audit", "facts", "notes"]


@pytest.fixture
def store(linkeval):
    return shutil.copytree(RELEASED, linkeval.folder / "store")


def test_a_store_of_format_1_opens_whole(linkeval, store):
    digests = dict(line.split() for line in (RELEASED / "exports.txt").read_text().splitlines())
    assert list(digests) == TABLES
    for table, digest in digests.items():
        export = linkeval("export", store, "--table", table).stdout
        assert hashlib.sha256(export.encode()).hexdigest()[:16] == digest, table
    assert [row["published"] for row in linkeval.export(store, "--table", "published")] == ["0.5"]
    assert {row["n"] for row in linkeval.export(store, "--table", "tests")} == {"2", "5"}
    linkeval("report", store)
    assert all(list(store.glob(f"figures/{name}*.pdf")) for name in ("drawing", "spread"))


def test_the_tables_hold_what_export_prints(linkeval, store):
    with h5py.File(store / "results.h5") as file:
        stored = [[cell.decode() if isinstance(cell, bytes) else cell for cell in row]
                  for row in file["values"][:].tolist()]
    assert stored == [list({**row, "run": int(row["run"]), "value": float(row["value"])}.values())
                      for row in linkeval.export(store)]


@pytest.mark.parametrize("language, program", [("python", sys.executable), ("r", "Rscript")])
def test_the_manuals_examples_run(linkeval, store, language, program):
    if language == "r" and not (shutil.which(program) and subprocess.run(
            [program, "-e", "library(rhdf5)"], capture_output=True).returncode == 0):
        pytest.skip("needs R and rhdf5")
    values = [float(row["value"]) for row in linkeval.export(store)
              if (row["predictor"], row["metric"]) == ("adamic-adar", "auc")]
    examples = re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/results.md").read_text(), re.S)
    assert examples
    for example in examples:
        output = subprocess.check_output([program, "-"], input=example, cwd=store, text=True)
        numbers = [float(number) for number in re.findall(r"\d\.\d+", output)]
        assert pytest.approx(sum(values) / len(values), abs=1e-5) in numbers


def test_a_newer_format_is_refused_and_left_alone(linkeval, store):
    with h5py.File(store / "results.h5", "r+") as file:
        file.attrs["format"] = 2
    before = (store / "results.h5").read_bytes()
    graph = linkeval.write("g.txt", "1 2\n2 3\n3 4\n1 3\n")
    for command in (["export", store], ["report", store], ["run", graph, "--out", store]):
        assert re.search("format 2.*upgrade", linkeval(*command, status=1).stderr)
    assert (store / "results.h5").read_bytes() == before


def test_damage_is_an_error_and_never_another_number(linkeval, store):
    path = store / "results.h5"
    whole = path.read_bytes()
    with h5py.File(path) as file:
        chunks = [file[name].id.get_chunk_info(0)
                  for name in ("values", "roc", "settings/1/degree_means")]
    for chunk in chunks:
        at = chunk.byte_offset + chunk.size // 2
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:])
        assert "damaged" in linkeval("export", store, status=1).stderr
    for size in (0, 100, len(whole) // 2):
        path.write_bytes(whole[:size])
        assert "damaged" in linkeval("export", store, status=1).stderr
    assert "results.h5" in linkeval("export", "nowhere", status=1).stderr


def test_a_file_that_cannot_grow_loses_nothing(linkeval):
    graph = linkeval.write("g.txt", [(u, (u * u + v) % 40) for u in range(40) for v in (1, 2, 5)])
    command = ["run", graph, "-p", "jaccard", "--runs", "30", "--auc-samples", "99", "--no-report"]
    expected = linkeval.export(linkeval.run(*command[1:]))

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))

    done = subprocess.run([linkeval.program, *command, "--out", "out"], cwd=linkeval.folder,
                          env=linkeval.env, preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 1 and "Finished work is kept" in done.stderr
    kept = linkeval.export("out")
    assert 0 < len(kept) < len(expected) and all(row in expected for row in kept)
    linkeval(*command, "--out", "out")
    assert linkeval.export("out") == expected
    assert sorted(path.name for path in (linkeval.folder / "out").iterdir()) == [
        ".lock", "results.h5"]
