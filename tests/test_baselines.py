"""ch2-l2, ch2-l3, bm25 and simrank against their formulas, written the slow way."""
import itertools
import math
import random
from decimal import Decimal

import numpy as np
import pytest

from conftest import links

B = links("1-2 1-3 2-3 2-4 3-4 3-5 4-6 5-6 2-7 4-5")


class Graph:
    def __init__(self, nodes, rows, directed):
        self.nodes, self.rows, self.directed = nodes, rows, directed
        self.out = {u: {} for u in nodes}
        self.either = {u: set() for u in nodes}
        for u, v, weight in rows:
            self.out[u][v] = weight
            if not directed:
                self.out[v][u] = weight
            self.either[u].add(v)
            self.either[v].add(u)

    def arguments(self, linkeval):
        return [linkeval.write("graph.txt", self.rows), "--values", "weight",
                "--directed" if self.directed else "--undirected",
                "--node-list", linkeval.write("nodes.txt", [[u] for u in self.nodes])]

    def scores(self, linkeval, spec, users=None):
        pairs = list(itertools.product(users or self.nodes, self.nodes))
        printed = linkeval("score", *self.arguments(linkeval), "-p", spec,
                           "--pairs", linkeval.write("pairs.txt", pairs)).stdout
        return {(int(u), int(v)): float(score)
                for u, v, score in map(str.split, printed.splitlines())}


def random_graph(seed, size=14, density=None, hub=False):
    rng = random.Random(seed)
    directed, density = seed % 2 == 1, density or rng.choice([0.12, 0.25, 0.5])
    pairs = (itertools.permutations if directed else itertools.combinations)(range(size - 1), 2)
    return Graph(list(range(size)),
                 [(u, v, rng.choice([1, 2, 0.5]) if seed % 4 > 1 else 1) for u, v in pairs
                  if rng.random() < (0.8 if hub and u < 2 else density)], directed)


def ch2(graph, u, v, length):
    near = graph.either
    if length == 2:
        paths = [(z,) for z in near[u] & near[v]]
    else:
        paths = [(a, b) for a in near[u] - {v} for b in near[a] & near[v] - {u}]
    inner = set(itertools.chain(*paths))
    q = {z: (1 + len(near[z] & inner)) / (1 + len(near[z] - inner - {u, v})) for z in inner}
    return 0 if u == v else sum(math.prod(q[z] for z in path) ** (1 / len(path)) for path in paths)


def bm25(graph, u, v, k=Decimal(1), b=Decimal("0.5")):
    n, half = len(graph.nodes), Decimal("0.5")
    length = {x: sum(map(Decimal, graph.out[x].values())) for x in graph.nodes}
    total = Decimal(0)
    for t in graph.either[u]:
        if v in graph.out[t]:
            w, f = Decimal(graph.out[t][v]), len(graph.out[t])
            total += ((k + 1) * w * ((n - f + half) / (f + half)).ln()
                      / (k * (1 - b + b * length[v] * n / sum(length.values())) + w))
    return float(round(total, 22))


def simrank(graph, decay, rounds):
    into = np.array([[v in graph.out[u] for u in graph.nodes] for v in graph.nodes], dtype=float)
    into /= np.maximum(into.sum(axis=1, keepdims=True), 1)
    scores = np.eye(len(into))
    for _ in range(rounds):
        scores = decay * into @ scores @ into.T
        np.fill_diagonal(scores, 1)
    return scores


TWINS = {
    "ch2-l2": lambda graph, u, v: ch2(graph, u, v, 2),
    "ch2-l3": lambda graph, u, v: ch2(graph, u, v, 3),
    "bm25": bm25,
    "bm25:k=2.5,b=1": lambda graph, u, v: bm25(graph, u, v, Decimal("2.5"), 1),
}


@pytest.mark.parametrize("spec, node, expected", [
    ("ch2-l2", 4, 2), ("ch2-l2", 6, 0), ("ch2-l3", 4, 5.196152), ("ch2-l3", 6, 9.913591),
    ("bm25", 4, -0.456935)])
def test_check_values(linkeval, spec, node, expected):
    graph = Graph(list(range(1, 8)), [(int(u), int(v), 1) for u, v in B], False)
    assert graph.scores(linkeval, spec)[1, node] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("spec", TWINS)
@pytest.mark.parametrize("seed", range(4))
def test_twin(linkeval, spec, seed):
    graph = random_graph(seed, hub=seed in (0, 3))
    expected = {(u, v): TWINS[spec](graph, u, v) for u in graph.nodes for v in graph.nodes}
    assert graph.scores(linkeval, spec) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("spec", ["ch2-l2", "ch2-l3"])
def test_neighbors_beyond_one_word(linkeval, spec):
    graph, users = random_graph(0, 170, 0.03, hub=True), [0, 1, 50]
    expected = {(u, v): TWINS[spec](graph, u, v) for u in users for v in graph.nodes}
    assert graph.scores(linkeval, spec, users) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("seed, decay", [(0, 0.8), (1, 0.8), (4, 0.005), (5, 0.3), (8, 0.95)])
def test_simrank_twin(linkeval, seed, decay):
    graph = random_graph(seed, 20, 0.12)
    expected = dict(np.ndenumerate(simrank(graph, decay, 700)))
    assert graph.scores(linkeval, f"simrank:decay={decay}") == pytest.approx(
        expected, rel=1e-9, abs=0)


def test_simrank_keeps_tiny_scores_on_a_long_path(linkeval):
    graph = Graph(list(range(140)), [(u, u + 1, 1) for u in range(139)], False)
    expected = {(0, v): score for v, score in enumerate(simrank(graph, 0.8, 300)[0])}
    assert 0 < expected[0, 138] < 1e-25
    assert graph.scores(linkeval, "simrank", [0]) == pytest.approx(expected, rel=1e-6, abs=0)


def test_simrank_states_its_limit(linkeval):
    graph = linkeval.write("graph.txt", [(u, u + 1) for u in range(20000)])
    done = linkeval("score", graph, "-p", "simrank", "--pairs", linkeval.write("pairs", "0 2\n"),
                    status=1)
    assert "20001 nodes" in done.stderr and "limit is 20000" in done.stderr


@pytest.mark.parametrize("spec, size, seed", [
    ("ch2-l2", 16, 0), ("ch2-l3", 16, 1), ("ch2-l3", 70, 4), ("bm25", 10, 0), ("bm25", 12, 4),
    ("bm25", 10, 5), ("simrank", 16, 0), ("simrank", 16, 1)])
@pytest.mark.parametrize("metrics", ["precision,ndcg", "map,auc-exact"])
def test_ranks_and_ties_are_those_of_exact_scores(linkeval, spec, size, seed, metrics):
    graph = random_graph(seed, size, 0.5 if spec == "bm25" else 3.5 / size)
    pairs = list(itertools.permutations(graph.nodes, 2))
    matrix = simrank(graph, 0.8, 200) if spec == "simrank" else None
    exact = [(*pair, f"{TWINS[spec](graph, *pair) if matrix is None else matrix[pair]:.10g}")
             for pair in pairs]
    hidden = [(u, v, 1) for u, v in pairs if u < v and v not in graph.either[u]][::2]
    values = linkeval.measure(
        *graph.arguments(linkeval), "--test", linkeval.write("test.txt", hidden), "--k", "1,2",
        "--metrics", metrics, "-p", spec,
        "-p", f"scores:file={linkeval.write('exact.txt', exact)},label=exact")
    assert values
    for (_, metric, k), value in values.items():
        assert value == pytest.approx(values["exact", metric, k], abs=1e-12)
