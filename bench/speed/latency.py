"""How long one user waits for FriendTNS's top 10, through `recommend --stream`."""
import random
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from graphs import Graph
from timing import PROGRAM, linkeval, process

QUERIES = 3000


def waits(graph: Path, names: list[str], changes: bool) -> list[float]:
    """Milliseconds from writing each query, after a change if asked, to the end of its answer."""
    chosen, times = random.Random(0).choices(names, k=QUERIES + 2), []
    with subprocess.Popen([PROGRAM, "recommend", graph, "-p", "friendtns", "--stream"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        for user, other in zip(chosen, chosen[1:]):
            start = time.perf_counter()
            server.stdin.write((f"+ {user} {other}\n" * changes + f"? {user}\n").encode())
            server.stdin.flush()
            while server.stdout.readline().strip():
                pass
            times.append(1000 * (time.perf_counter() - start))
    return times[1:]


def back_to_back(graph: Path, names: list[str]) -> float:
    """Milliseconds for each of many queries that are sent at once, so without a round trip."""
    lines = "".join(f"? {user}\n" for user in random.Random(0).choices(names, k=5 * QUERIES))
    idle, busy = (process(PROGRAM, "recommend", graph, "-p", "friendtns", "--stream", stdin=text)
                  for text in ("", lines))
    return 1000 * (busy.seconds - idle.seconds) / (5 * QUERIES)


def whole_row(graph: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        linkeval("run", graph, "-p", "friendtns", "--probe", 0.001, "--runs", 1, "--sample-users",
                 300, "--time-rows", 300, "--metrics", "precision", "--out", folder, "--no-report")
        return 1000 * float(linkeval("export", folder, "--table", "timings").split(",")[-1])


def report(real: Graph) -> None:
    synthetic = real.path.with_name("synthetic.txt")
    synthetic.write_text(linkeval("generate", "--nodes", 100000, "--degree", 100,
                                  "--randomness", 0.2))
    for name, path in (("synthetic 100K", synthetic), (real.name, real.path)):
        names = sorted(set(path.read_text().split()))
        print(f"{name:16} friendtns, whole row: {whole_row(path):.3f} ms; "
              f"top 10, back to back: {back_to_back(path, names):.3f} ms")
        for changes in (False, True):
            times = waits(path, names, changes)
            print(f"{name:16} friendtns, top 10{' after a change' * changes}: "
                  f"median {np.median(times):.3f} ms, mean {np.mean(times):.3f} ms, "
                  f"99th percentile {np.percentile(times, 99):.3f} ms", flush=True)
