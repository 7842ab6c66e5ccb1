"""Timing linkeval as a whole process."""
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LINKEVAL_BUILD", ROOT / "build"))
PROGRAM = BUILD / "linkeval"

# A job that would take longer than this is timed on a sample of the users, if it may be.
BUDGET_SECONDS = 2.5
SAMPLE = 2500


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    scaled: bool = False


def linkeval(*arguments: object) -> str:
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


def once(*command: object, stdin: str = "") -> Cost:
    """GNU time reports the peak, since a child's own would include this process's."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], input=stdin, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(seconds, int(done.stderr.split()[-1]) / 1000)


def process(*command: object, stdin: str = "") -> Cost:
    """The median of as many repeats, up to 15, as fit in about a second. Of a job that takes up to
    ten, the better of two, as for the peers."""
    costs = [once(*command, stdin=stdin)]
    costs += [once(*command, stdin=stdin) for _ in range(min(14, int(1 / costs[0].seconds)))]
    if 1 < costs[0].seconds < 10:
        costs.append(once(*command, stdin=stdin))
    return Cost(statistics.median_low(cost.seconds for cost in costs), costs[0].megabytes)


def after_start(*arguments: object) -> Cost:
    """A command less the start of the process, which the peers' times leave out too."""
    whole, start = process(PROGRAM, *arguments), process(PROGRAM, "--version")
    return whole._replace(seconds=max(whole.seconds - start.seconds, 1e-4))


def runs(count: int, *arguments: object, program: Path = PROGRAM) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return process(program, "run", *arguments, "--runs", count, "--out", folder, "--force",
                       "--no-report", "--quiet")


def per_run(measure: Callable[[int], Cost]) -> Cost:
    """Adds runs until they take long enough to be timed. Threads take whole runs of a small graph,
    so each gets as many."""
    count = max(2, len(os.sched_getaffinity(0)))
    base, extra = measure(count), count
    while True:
        more = measure(count + extra)
        added = more.seconds - base.seconds
        if added > 0.3:
            return Cost(added / extra, more.megabytes)
        extra *= min(8, 1 + int(0.4 / max(added, 0.01)))


def one_more_run(graph: Path, nodes: int | None, *arguments: object,
                 program: Path = PROGRAM) -> Cost:
    """Splitting, scoring, measuring and storing one run. With `nodes`, it may be on a sample."""
    reading = process(program, "stats", graph, "--only", "nodes", "--values", "ignore").seconds
    if nodes and nodes > 2 * SAMPLE:
        few = runs(1, graph, *arguments, "--sample-users", SAMPLE // 10, program=program)
        if (few.seconds - reading) * nodes / (SAMPLE // 10) > BUDGET_SECONDS:
            more = runs(1, graph, *arguments, "--sample-users", SAMPLE, program=program)
            per_sample = (more.seconds - few.seconds) / 0.9
            whole = more.seconds - reading + per_sample * (nodes / SAMPLE - 1)
            if whole > 4 * BUDGET_SECONDS:
                return Cost(whole, more.megabytes, scaled=True)
    first = runs(1, graph, *arguments, program=program)
    if first.seconds - reading > 1:
        return Cost(first.seconds - reading, first.megabytes)
    return per_run(lambda count: runs(count, graph, *arguments, program=program))
