"""linkeval's speed beside its peers'. docs/performance.md gives the method."""
import argparse
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Iterable, NamedTuple

import graphs
import jobs
import latency
import vectors
from holdout import CORES
from peers import LIBRARIES

PARTS = ["headline", "wide", "latency", "threads", "vectors"]
STEPS_PER_NODE = 100  # in every floor, for naming, ranking and averaging
HEADLINE_GRAPHS = ["epinions", "twitter"]


class Row(NamedTuple):
    lead: float  # the peer's or the floor's time over ours
    has_peer: bool
    text: str


@cache
def has_library(python: str, library: str) -> bool:
    if python == sys.executable:
        return importlib.util.find_spec(library) is not None
    return subprocess.run([python, "-c", f"import {library}"], capture_output=True).returncode == 0


@cache
def peer_times(path: Path, job: str, python: str) -> dict[str, float]:
    times = {}
    for library in LIBRARIES:
        if not has_library(python, library):
            continue
        rows = subprocess.run([python, Path(__file__).with_name("peers.py"), library, path, job],
                              env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}, check=True,
                              stdout=subprocess.PIPE, text=True).stdout.split()
        if rows:
            times[library] = float(rows[1])
    return times


def time_job(job: jobs.Job, graph: graphs.Graph | None, python: str) -> Row:
    cost = job.measure()
    others: dict[str, float] = {}
    if graph and job.peer:
        others = peer_times(graph.path.with_suffix(job.suffix), job.peer, python)
    elif graph and job.floor:
        steps = graph.steps[job.floor] + STEPS_PER_NODE * graph.nodes
        others = {f"floor of {job.floor}": steps * 1e-9 / CORES}
    ratios = ", ".join(f"{name} {seconds:.3g} s ({seconds / cost.seconds:.3g}x)"
                       for name, seconds in sorted(others.items(), key=lambda item: item[1]))
    text = (f"{graph.name if graph else '':16} {job.name:46} {'~' if cost.scaled else ' '}"
            f"{cost.seconds:9.4f} s {cost.megabytes:5.0f} MB  {ratios}")
    print(text, flush=True)
    return Row(min(others.values(), default=float("inf")) / cost.seconds, bool(job.peer), text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default=",".join(PARTS), help="default: %(default)s")
    parser.add_argument("--graphs", help=f"some of {','.join(graphs.KNOWN)}")
    parser.add_argument("--only", default="", help="a pattern that the job's name must match")
    parser.add_argument("--with-peer", action="store_true", help="only the jobs that have a peer")
    parser.add_argument("--peer-python", default=sys.executable,
                        help="the Python that has the peers; those that it lacks are left out")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    parts = options.parts.split(",")
    rows: list[Row] = []
    os.environ.setdefault("LINKEVAL_PYTHON", sys.executable)
    found = [name for name in LIBRARIES if has_library(options.peer_python, name)]
    print(f"{CORES} cores; peers: {', '.join(found)}; ~ marks a time scaled up from a sample")

    def time_all(chosen: Iterable[jobs.Job], graph: graphs.Graph | None) -> None:
        rows.extend(time_job(job, graph, options.peer_python) for job in chosen
                    if re.search(options.only, job.name) and (job.peer or not options.with_peer))

    with tempfile.TemporaryDirectory() as folder:
        load = cache(lambda name: graphs.load(name, Path(folder)))

        def chosen(default: list[str]) -> Iterable[graphs.Graph]:
            return map(load, options.graphs.split(",") if options.graphs else default)

        if "headline" in parts:
            time_all(jobs.standalone(Path(folder)), None)
            for graph in chosen(HEADLINE_GRAPHS):
                time_all(jobs.headline(graph), graph)
        if "threads" in parts:
            for graph in chosen(["twitter"]):
                time_all(jobs.threads(graph), graph)
        if "latency" in parts:
            latency.report(load("twitter"))
        if "vectors" in parts:
            vectors.report(load("epinions"))
        if "wide" in parts:
            for graph in chosen([name for name in graphs.KNOWN if name not in HEADLINE_GRAPHS]):
                time_all((job for part in jobs.WIDE for job in part(graph)), graph)

    for has_peer, title in ((True, "Least ahead of the best peer"),
                            (False, "Furthest from the floor, one step per nanosecond and core")):
        worst = sorted(row for row in rows if row.has_peer == has_peer and row.lead < float("inf"))
        if worst:
            print(f"\n{title}:", *(row.text for row in worst[:12]), sep="\n")


if __name__ == "__main__":
    main()
