"""What is timed, and against what."""
import bz2
import gzip
import lzma
import os
import random
import statistics
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import igraph

from graphs import Graph
from timing import (BUILD, PROGRAM, ROOT, Cost, after_start, linkeval, once, one_more_run, per_run,
                    process, runs)

TOP_10 = ("--metrics", "precision,recall", "--k", 10)
LIBRARY = (f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-llinkeval")
LOCAL = ["common-neighbors", "adamic-adar", "resource-allocation", "jaccard", "salton", "sorensen",
         "hub-promoted", "hub-depressed", "leicht-holme-newman"]


@dataclass
class Job:
    name: str
    measure: Callable[[], Cost]
    peer: str = ""  # a job of peers.py
    floor: str = ""  # else a key of Graph.steps
    suffix: str = ".txt"  # of the peer's file


def evaluation(graph: Graph, name: str, *arguments: object, peer: str = "", floor: str = "",
               path: Callable[[], Path] | None = None, samples: bool = True) -> Job:
    # A walk is solved more tightly for a sample, which would overstate its cost.
    if {"rwr", "katz", "salsa"} & set(map(str, arguments)) and graph.steps["searches"] < 1.5e11:
        samples = False
    nodes = graph.nodes if samples else None
    return Job(name, lambda: one_more_run(path() if path else graph.path, nodes, *arguments),
               peer, floor)


def command(name: str, *arguments: object, peer: str = "", floor: str = "") -> Job:
    return Job(name, lambda: after_start(*arguments), peer, floor)


def each(specs: list[str]) -> list[str]:
    return [word for spec in specs for word in ("-p", spec)]


def compiled(graph: Graph, source: str, *flags: object) -> Path:
    output = graph.path.with_name(Path(source).stem)
    subprocess.run(["cc", "-O2", "-I", ROOT / "core", ROOT / source, "-o", output,
                    *map(str, flags)], check=True)
    return output


def reading_cost(graph: Graph, path: Path, readings: int = 3) -> Cost:
    """The best of a process's first readings, as for the peers."""
    program = compiled(graph, "bench/speed/read.c", *LIBRARY)
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    times = [min(map(float, subprocess.check_output([program, path], env=environment)
                     .split()[:readings])) for _ in range(5)]
    return once(program, path)._replace(seconds=statistics.median(times))


def reading(graph: Graph) -> Iterator[Job]:
    yield Job("read", partial(reading_cost, graph, graph.path), "read")
    yield Job("read, first in a process", partial(reading_cost, graph, graph.path, 1), "first-read")


def headline(graph: Graph) -> Iterator[Job]:
    whole = partial(evaluation, graph, samples=False)
    yield from reading(graph)
    yield whole("adamic-adar, top 10", "-p", "adamic-adar", *TOP_10, peer="adamic-adar")
    yield whole("adamic-adar, auc-exact", "-p", "adamic-adar", "--metrics", "auc-exact",
                floor="paths")
    yield whole("rwr, default metrics", "-p", "rwr", peer="rwr")
    for spec in ("shortest-path", "friendtns"):
        yield whole(f"{spec}, default metrics", "-p", spec, peer="distances")
    for spec in ("katz", "l3", "local-path"):
        yield evaluation(graph, f"{spec}, top 10", "-p", spec, *TOP_10, peer=spec)
    yield whole("nine local indices, top 10", *each(LOCAL), *TOP_10, floor="paths")
    yield command("stats", "stats", graph.path, peer="all-distances")
    for name, specs in (("2", ["hits-tversky:b=sweep:1:5"]),
                        ("8", ["hits-tversky:b=sweep:1:5,alpha=sweep:0.65:0.75:0.85:0.95"])):
        yield whole(f"hits-tversky, {name} variants, per-user", *each(specs), "--directed",
                    "--split", "per-user", "--metrics", "precision,recall", "--k",
                    "1%,10%,25%,50%,75%,100%", floor="paths")


def predictors(graph: Graph) -> Iterator[Job]:
    def top(spec: str, peer: str = "", floor: str = "") -> Job:
        return evaluation(graph, f"{spec}, top 10", "-p", spec, *TOP_10, peer=peer, floor=floor)

    for spec in ("adamic-adar", "common-neighbors", "l3", "local-path", "katz", "rwr"):
        yield top(spec, peer=spec)
    for spec in ("shortest-path", "friendtns"):
        yield evaluation(graph, f"{spec}, whole ranking", "-p", spec, "--metrics", "map",
                         peer="distances")
    for floor, specs in {
        "links": ["constant", "preferential-attachment", "popularity", "follow-back"],
        "paths": [*LOCAL[2:], "hits-tversky", "hits-tversky:c=1", "ch2-l2", "bm25", "shortest-path",
                  "friendtns"],
        "walks": ["ch2-l3"], "pairs": ["random"],
        "searches": ["salsa", "friendtns:similarity=sum"] + ["simrank"] * (graph.nodes < 8000),
    }.items():
        yield from (top(spec, floor=floor) for spec in specs)
    for kind, low, specs in (("weight", 1, ["shortest-path", "friendtns", "rwr"]),
                             ("sign", -2, ["friendtns-signed", "signed-rwr"])):
        for spec in specs:
            yield evaluation(graph, f"{spec}, --values {kind}", "-p", spec, "--values", kind,
                             *["--directed", "--reciprocal", "apart"] * (kind == "sign"),
                             peer="lengths" * (spec == "shortest-path"), floor="searches",
                             path=partial(graph.with_columns, kind, low, 9))


def protocols(graph: Graph) -> Iterator[Job]:
    local = partial(evaluation, graph, floor="paths")
    for name, options in {"per-user": ["--split", "per-user"], "--directed": ["--directed"],
                          "--connected": ["--connected", "--probe", "0.1"]}.items():
        more = ["--reciprocal", "together"] * (name == "--directed")
        yield local(f"split {name}", "-p", "adamic-adar", *TOP_10, *options, *more)
    yield local("split temporal", "-p", "adamic-adar", *TOP_10, "--split", "temporal",
                path=partial(graph.with_columns, "times", 1, 2))
    for metrics in ("ndcg,hit-rate,lift", "map,mrr", "auc", "auc-degree", "auc-exact", "aupr",
                    "coverage"):
        yield local(f"metrics {metrics}", "-p", "adamic-adar", "--metrics", metrics)


def readers(graph: Graph) -> Iterator[Job]:
    def read(suffix: str, write: Callable[[Path], object]) -> Cost:
        write(path := graph.path.with_suffix(suffix))
        return reading_cost(graph, path)

    def as_igraph() -> igraph.Graph:
        return igraph.Graph.Read_Ncol(str(graph.path), weights=False)

    def named() -> str:
        rows = (line.split() for line in graph.path.read_text().splitlines())
        return "source,target\n" + "".join(f'"user {row[0]}","user {row[1]}"\n' for row in rows)

    yield from reading(graph)
    writers: dict[str, Callable[[Path], object]] = {
        ".gz": lambda path: path.write_bytes(gzip.compress(graph.path.read_bytes(), 6)),
        ".bz2": lambda path: path.write_bytes(bz2.compress(graph.path.read_bytes())),
        ".xz": lambda path: path.write_bytes(lzma.compress(graph.path.read_bytes(), preset=1)),
        ".csv": lambda path: path.write_text(named()),
        ".gml": lambda path: as_igraph().write_gml(str(path)),
        ".graphml": lambda path: as_igraph().write_graphml(str(path)),
        ".net": lambda path: as_igraph().write_pajek(str(path)),
    }
    for suffix, write in writers.items():
        peer = "read" * (suffix in (".gz", ".bz2", ".xz", ".csv"))  # igraph reads the others for us
        yield Job(f"read {suffix}", partial(read, suffix, write), peer, "links", suffix)


def commands(graph: Graph) -> Iterator[Job]:
    path, folder = graph.path, graph.path.with_suffix(".out")

    def after_run(*arguments: object) -> Cost:
        linkeval("run", path, "-p", "adamic-adar", "-p", "jaccard", "--runs", 5, "--out", folder,
                 "--no-report")
        return after_start(*arguments, folder)

    def stream() -> Cost:
        names = random.Random(0).choices([line.split()[0] for line in path.open()], k=2001)
        lines = "".join(f"+ {u} {v}\n? {u}\n" for u, v in zip(names, names[1:]))
        return process(PROGRAM, "recommend", path, "-p", "friendtns", "--stream", stdin=lines)

    yield command("stats", "stats", path, peer="all-distances")
    yield command("split", "split", path, "--out", path.with_suffix(".split"), floor="links")
    yield command("recommend adamic-adar", "recommend", path, "-p", "adamic-adar", floor="paths")
    yield Job("recommend --stream, 2,000 changes and queries", stream, floor="links")
    pairs = path.with_suffix(".split") / "probe.tsv"
    yield Job("score adamic-adar, half the links", lambda: (
        linkeval("split", path, "--out", pairs.parent),
        after_start("score", path, "-p", "adamic-adar", "--pairs", pairs))[1], floor="paths")
    yield Job("export", partial(after_run, "export"), floor="links")
    yield Job("report", partial(after_run, "report"), floor="links")


def interfaces(graph: Graph) -> Iterator[Job]:
    """Common neighbours by each way in."""
    def config() -> Path:
        path = graph.path.with_suffix(".ini")
        path.write_text(f"[experiment]\nmetrics = precision,recall\nk = 10\n[dataset d]\n"
                        f"graph = {graph.path}\n[predictor common-neighbors]\n")
        return path

    def api() -> Cost:
        program = compiled(graph, "bench/speed/api.c", *LIBRARY)
        return per_run(lambda count: process(program, graph.path, count))

    def plugin() -> Cost:
        library = compiled(graph, "examples/plugin.c", "-shared", "-fPIC")
        return one_more_run(graph.path, None, "-p", f"plugin:path={library}", *TOP_10)

    def python() -> Cost:
        log, count = graph.path.with_suffix(".log"), 10
        os.environ["SCORER_LOG"] = str(log)
        cost = once(PROGRAM, "run", graph.path, *TOP_10, "--runs", count, "--no-report", "--force",
                    "-p", f"python:file={Path(__file__).with_name('timed_scorer.py')}",
                    "--out", log.with_suffix(".out"))
        inside = sum(map(float, log.read_text().split()))
        print(f"{graph.name:16} the whole command takes {cost.seconds / inside:.2f}x "
              "the time inside the Python function")
        return cost._replace(seconds=cost.seconds / count)

    peer = "common-neighbors"
    yield Job("by config", lambda: per_run(lambda count: runs(count, config())), peer)
    yield Job("by C API", api, peer)
    yield Job("by plug-in", plugin, peer)
    yield Job("by Python scorer", python, floor="paths")


def standalone(folder: Path) -> Iterator[Job]:
    yield Job("run example, whole process", lambda: runs(30, "example"))
    yield Job("run demo, with its report",
              lambda: process(PROGRAM, "run", "demo", "--out", folder / "demo", "--force"))
    yield Job("generate 100,000 nodes of degree 100", lambda: once(
        PROGRAM, "generate", "--nodes", 100000, "--degree", 100, "--randomness", 0.2))


def threads(graph: Graph) -> Iterator[Job]:
    for spec, more in (("adamic-adar", TOP_10), ("shortest-path", ()), ("friendtns", ()),
                       ("rwr", ("--sample-users", 8000))):
        for count in (1, 2):
            yield evaluation(graph, f"{spec}, --threads {count}", "-p", spec, *more, "--threads",
                             count, samples=False)


WIDE = [predictors, protocols, readers, commands, interfaces]
