"""The half of a graph that the peers train on, and how their work is timed."""
import multiprocessing
import os
import time
from dataclasses import dataclass
from typing import Any, Callable, Iterator

import numpy as np
import pandas as pd
import scipy.sparse

CORES = len(os.sched_getaffinity(0))
TOP = 10

Work = Callable[[Any], object]


@dataclass
class Holdout:
    links: Any  # training links, each once
    matrix: Any  # the same as a symmetric CSR matrix
    users: Any  # the nodes with a hidden link, shuffled

    @property
    def degrees(self) -> Any:
        return np.diff(self.matrix.indptr)

    @staticmethod
    def lengths(sources: Any, targets: Any) -> Any:
        """Of links whose weights are spread from 1 to 8."""
        return 1 / (1 + (sources + targets) % 8)

    def scaled(self, factors: Any) -> Any:
        """The matrix with each row times its factor."""
        return (scipy.sparse.diags(factors) @ self.matrix).tocsr()


def read_links(path: str) -> Any:
    """Distinct undirected links between nodes numbered from 0."""
    table = pd.read_csv(path) if path.endswith(".csv") else pd.read_csv(
        path, sep=r"\s+", comment="#", header=None, usecols=(0, 1))
    codes, names = pd.factorize(table.to_numpy().ravel())
    first, second = codes[0::2], codes[1::2]
    packed = np.minimum(first, second) * len(names) + np.maximum(first, second)
    return np.stack(np.divmod(pd.unique(packed[first != second]), len(names)), axis=1)


def hold_out(path: str, hides: bool = True) -> Holdout:
    """Unless it hides links, every node is a user."""
    links = read_links(path)
    size = links.max() + 1
    random = np.random.default_rng(0)
    kept, hidden = np.array_split(random.permutation(links), 2) if hides else (links, links)
    half = scipy.sparse.csr_matrix((np.ones(len(kept)), tuple(kept.T)), shape=(size, size))
    return Holdout(kept, half + half.T, random.permutation(np.unique(hidden)))


def blocks(users: Any, size: int) -> Iterator[Any]:
    return (users[start:start + size] for start in range(0, len(users), size))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def threaded(data: Holdout, work: Work, sample: int | None = None) -> float:
    """For a library with threads of its own: the time of a sample, scaled to all users."""
    users = np.sort(data.users[:sample])
    return seconds(lambda: work(users)) * len(data.users) / len(users)


def forked(data: Holdout, work: Work, sample: int | None = None) -> float:
    """For a library without: a process per core, each timed once it has started."""
    context = multiprocessing.get_context("fork")
    times = context.SimpleQueue()
    users = np.sort(data.users[:sample])

    def share(core: int) -> None:
        times.put(seconds(lambda: work(users[core::CORES])))

    processes = [context.Process(target=share, args=(core,)) for core in range(CORES)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        if process.exitcode:
            raise RuntimeError("a peer's process failed")
    return float(max(times.get() for _ in processes)) * len(data.users) / len(users)
