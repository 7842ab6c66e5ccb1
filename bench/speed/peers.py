"""Times other libraries on linkeval's jobs: peers.py LIBRARY GRAPH JOB

Prints "job<TAB>seconds" if the library can do the job, for all users of a 50% holdout, or with
"all-" before the job of the whole graph, on every core.

Reading, splitting and measuring are left out. So is ranking, for walks and distances, which are
timed on a sample of the users. Each figure thus favours the peer.
"""
import sys
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np

from holdout import CORES, TOP, Holdout, blocks, forked, hold_out, seconds, threaded
from peer_readers import READERS

Jobs = dict[str, Callable[[], float]]

SAMPLE = 256
WALK_STEPS = 85  # 0.85 ** 85 < 1e-6
KATZ_STEPS = 6  # reaches nearly every node of a social graph


def best_of_rows(scores: Any, data: Holdout, users: Any) -> list[Any]:
    """The top of each row of a CSR matrix, less the user and its known links."""
    is_candidate = np.ones(scores.shape[1])
    starts, known_starts, tops = scores.indptr, data.matrix.indptr, []
    for row, user in enumerate(users):
        known = data.matrix.indices[known_starts[user]:known_starts[user + 1]]
        nodes = scores.indices[starts[row]:starts[row + 1]]
        if len(nodes) > TOP:
            is_candidate[known] = is_candidate[user] = 0
            values = scores.data[starts[row]:starts[row + 1]] * is_candidate[nodes]
            is_candidate[known] = is_candidate[user] = 1
            nodes = nodes[values.argpartition(-TOP)[-TOP:]]
        tops.append(nodes)
    return tops


def products(data: Holdout) -> dict[str, list[Any]]:
    """The matrices by which each sparse predictor multiplies a user's row."""
    degrees = np.maximum(data.degrees, 1)
    rooted = data.scaled(degrees ** -0.5)
    return {"adamic-adar": [data.scaled(1 / np.log(np.maximum(degrees, 2)))],
            "common-neighbors": [data.matrix], "l3": [rooted, rooted]}


def sample_for(factors: list[Any]) -> int | None:
    return None if len(factors) == 1 else 4 * SAMPLE


def scipy_jobs(data: Holdout) -> Jobs:
    from scipy.sparse import csgraph
    matrix = data.matrix
    step = data.scaled(0.85 / np.maximum(data.degrees, 1)).T.tocsr().astype(np.float32)

    def multiply(factors: list[Any]) -> float:
        def work(users: Any) -> None:
            for block in blocks(users, 512):
                scores = matrix[block]
                for factor in factors:
                    scores = scores @ factor
                best_of_rows(scores, data, block)
        return forked(data, work, sample_for(factors))

    lengths = matrix.copy()
    lengths.data = data.lengths(*matrix.nonzero())

    def local_path(users: Any) -> None:
        for block in blocks(users, 128):
            two = matrix[block] @ matrix
            best_of_rows(two + 0.001 * (two @ matrix), data, block)

    def walk(weights: Any, steps: int) -> float:
        def work(users: Any) -> None:
            for block in blocks(users, 32):
                scores = np.zeros((matrix.shape[0], len(block)), weights.dtype)
                for _ in range(steps):
                    scores[block, range(len(block))] += 1
                    scores = weights @ scores
        return forked(data, work, SAMPLE)

    return {
        **{job: lambda job=job: multiply(products(data)[job])  # type: ignore[misc]
           for job in products(data)},
        "local-path": lambda: forked(data, local_path, 4 * SAMPLE),
        "rwr": lambda: walk(step, WALK_STEPS),
        "katz": lambda: walk(0.001 * matrix, KATZ_STEPS),
        "distances": lambda: forked(
            data, lambda users: csgraph.dijkstra(matrix, indices=users, unweighted=True), SAMPLE),
        "lengths": lambda: forked(
            data, lambda users: csgraph.dijkstra(lengths, indices=users), SAMPLE),
    }


def igraph_jobs(data: Holdout) -> Jobs:
    import igraph
    graph = igraph.Graph(data.matrix.shape[0], data.links.tolist())
    lengths = data.lengths(*data.links.T).tolist()
    return {
        "rwr": lambda: forked(data, lambda users: [
            graph.personalized_pagerank(reset_vertices=[int(u)]) for u in users], SAMPLE // 4),
        "distances": lambda: forked(data, lambda users: graph.distances(users.tolist()), SAMPLE),
        "lengths": lambda: forked(
            data, lambda users: graph.distances(users.tolist(), weights=lengths), SAMPLE),
    }


def networkit_jobs(data: Holdout) -> Jobs:
    import networkit
    networkit.setNumberOfThreads(CORES)
    ends = tuple(np.ascontiguousarray(data.links.T))
    graph = networkit.GraphFromCoo(ends, n=data.matrix.shape[0])
    weighted = networkit.GraphFromCoo((data.lengths(*ends), ends), n=data.matrix.shape[0],
                                      weighted=True)
    return {
        "distances": lambda: threaded(
            data, lambda users: networkit.distance.SPSP(graph, users.tolist()).run(), SAMPLE),
        "lengths": lambda: threaded(
            data, lambda users: networkit.distance.SPSP(weighted, users.tolist()).run(), SAMPLE),
    }


def graphblas_jobs(data: Holdout) -> Jobs:
    import graphblas as gb
    gb.ss.config["nthreads"] = CORES
    convert = gb.io.from_scipy_sparse
    matrix = convert(data.matrix)
    pattern = matrix.dup(bool)

    def multiply(factors: list[Any]) -> float:
        converted = [convert(factor) for factor in factors]

        def work(users: Any) -> None:
            for block in blocks(users, 4096):
                scores = matrix[block, :].new()
                for factor in converted:
                    scores = gb.semiring.plus_times(scores @ factor).new()
                # Unsorted rows spare GraphBLAS its sort, which costs more than the product.
                rows = scores.ss.export("csr", give_ownership=True, sort=False)
                best_of_rows(SimpleNamespace(indptr=rows["indptr"].view(np.int64),
                                             indices=rows["col_indices"].view(np.int64),
                                             data=rows["values"], shape=data.matrix.shape),
                             data, block)
        return threaded(data, work, sample_for(factors))

    def sources(users: Any, value: Any) -> Any:
        return gb.Matrix.from_coo(users, range(len(users)), value, nrows=matrix.nrows)

    step = convert(data.scaled(0.85 / np.maximum(data.degrees, 1)).T.tocsr().astype(np.float32))

    def walk(users: Any) -> None:
        for block in blocks(users, 32):
            start = gb.Matrix.from_dense(sources(block, 1).to_dense(0).astype(np.float32))
            scores = start
            for _ in range(WALK_STEPS):
                previous, scores = scores, start.dup()
                scores(gb.binary.plus) << step @ previous

    def search(users: Any) -> None:
        frontier = sources(users, True).T.new()
        levels = frontier.dup(gb.dtypes.UINT16)
        levels.ss.config["sparsity_control"] = "bitmap"
        level = 1
        while frontier.nvals:
            level += 1
            frontier(~levels.S, replace=True) << gb.semiring.any_pair[bool](frontier @ pattern)
            levels(frontier.S) << level

    return {**{job: lambda job=job: multiply(products(data)[job])  # type: ignore[misc]
               for job in products(data)},
            "rwr": lambda: threaded(data, walk, SAMPLE // 4),
            "distances": lambda: threaded(data, search, SAMPLE)}


LIBRARIES = {"scipy": scipy_jobs, "igraph": igraph_jobs, "networkit": networkit_jobs,
             "graphblas": graphblas_jobs}


def time_job(library: str, path: str, job: str) -> float | None:
    if job in ("read", "first-read"):
        read = READERS[library](path) if library in READERS else None
        return min(seconds(read) for _ in range(3 if job == "read" else 1)) if read else None
    jobs = LIBRARIES[library](hold_out(path, hides=not job.startswith("all-")))
    work = jobs.get(job.removeprefix("all-"))
    # The better of two, since the first may have to compile or to fill caches.
    return min(work(), work()) if work else None


def main() -> None:
    library, path, job = sys.argv[1:]
    if time := time_job(library, path, job):
        print(f"{job}\t{time}")


if __name__ == "__main__":
    main()
