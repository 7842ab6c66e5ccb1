"""Each predictor against its slow twin, through every kind of query, and against known values."""
import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csgraph

import twins
from conftest import links

UNSIGNED = [*twins.LOCAL, "l3", "local-path", "local-path:epsilon=0.5", "follow-back",
            "shortest-path", "friendtns", "friendtns:p=0", "friendtns:p=0.01",
            "friendtns:similarity=sum", "friendtns:similarity=product", "hits-tversky",
            "hits-tversky:a=0,b=5,c=2,alpha=0.65", "rwr", "rwr:damping=0.005", "rwr:symmetric=true",
            "katz:beta=0.02", "salsa", "adamic-adar:direction=both", "friendtns:direction=both",
            "shortest-path:direction=both"]
VALUED = ["shortest-path", "friendtns", "friendtns:p=0.01", "friendtns:similarity=sum", "rwr",
          "katz:beta=0.02", "rwr:direction=both", "friendtns:direction=both", "jaccard"]
SIGNED = ["friendtns-signed:theory=balance", "friendtns-signed:theory=balance,p=0.01", "signed-rwr",
          "signed-rwr:beta=0.2,gamma=1", "friendtns", "common-neighbors", "shortest-path", "rwr"]
STATUS = ["friendtns-signed:theory=status", "friendtns-signed:theory=status,p=0",
          "friendtns-signed:theory=status,p=0.1"]
CASES = [(False, "ignore", UNSIGNED), (True, "ignore", UNSIGNED), (False, "weight", VALUED),
         (True, "weight", VALUED), (True, "distance", VALUED), (False, "sign", SIGNED),
         (True, "sign", SIGNED + STATUS)]
each_kind_of_graph = pytest.mark.parametrize(
    "directed, values, specs", CASES, ids=[f"{values}-{directed}" for directed, values, _ in CASES])

EXAMPLE = links("1-2 1-3 1-5 1-6 1-8 2-4 3-4 4-9 5-7 6-7 8-9")


def options(specs):
    return [word for spec in specs for word in ("-p", spec)]


def score(linkeval, text, spec, pairs, *arguments):
    direction = ["--directed"] if ">" in text else []
    graph = [linkeval.write("graph.txt", links(text)), *direction, *arguments]
    return [float(value) for value in twins.linkeval_scores(linkeval, graph, spec, links(pairs))]


@each_kind_of_graph
def test_scores_of_all_pairs(linkeval, directed, values, specs):
    graph = twins.random_graph(1, directed, values)
    pairs = list(itertools.product(graph.nodes, repeat=2))
    random.Random(1).shuffle(pairs)
    for spec in specs:
        table = twins.scores(graph, spec)
        found = twins.linkeval_scores(linkeval, graph.arguments(linkeval), spec, pairs)
        assert [float(value) for value in found] == pytest.approx(
            [float(table[u][v]) for u, v in pairs], rel=1e-9, abs=0), spec


def check_rankings(linkeval, train, probe, specs, tolerance=1e-12):
    """A top alone, a top with sampled pairs, and whole rows each take a path of their own."""
    ks = [1, 3, 10]
    common = [*twins.given_split(linkeval, train, probe), *options(specs), "--k", "1,3,10"]
    runs = [linkeval.measure(*common, "--metrics", metrics, "--auc-samples", 200000)
            for metrics in ("precision", "precision,auc", "precision,auc-exact,coverage")]
    for spec in specs:
        precision, auc = twins.metrics(train, probe, twins.scores(train, spec), ks)
        for found in runs:
            assert [found[spec, "precision", str(k)] for k in ks] == pytest.approx(
                [precision[k] for k in ks], abs=tolerance), spec
        assert runs[1][spec, "auc", ""] == pytest.approx(auc, abs=0.005), spec
        assert runs[2][spec, "auc-exact", ""] == pytest.approx(auc, abs=tolerance), spec


@each_kind_of_graph
def test_rankings(linkeval, directed, values, specs):
    graph = twins.random_graph(2, directed, values, size=40, degree=4)
    check_rankings(linkeval, *twins.holdout(graph, 2), specs)


@pytest.mark.parametrize("directed", [False, True])
def test_searches_that_stop_early_or_prune(linkeval, directed):
    graph = twins.random_graph(3, directed, size=130, degree=3 if directed else 5)
    specs = ["friendtns", "friendtns:p=1e-4", "friendtns:p=0.01", "shortest-path", "adamic-adar",
             "friendtns:p=0", "friendtns:similarity=sum", "friendtns:similarity=product"]
    check_rankings(linkeval, *twins.holdout(graph, 3), specs)


@pytest.mark.parametrize("directed", [False, True])
def test_searches_on_a_dense_graph(linkeval, directed):
    graph = twins.random_graph(6, directed, "weight", size=60, degree=14)
    check_rankings(linkeval, *twins.holdout(graph, 6), ["shortest-path"])
    graph = twins.random_graph(6, directed, size=60, degree=24)
    check_rankings(linkeval, *twins.holdout(graph, 6), ["friendtns", "friendtns:similarity=sum"])


def test_lengths_on_a_ring_too_long_for_sweeps(linkeval):
    size = 20000
    ring = linkeval.write("ring.txt", [((u + 1) % size, u, 2) for u in range(size)])
    pairs = [(u, (u + 9000) % size) for u in range(10000, 10032)]
    found = twins.linkeval_scores(linkeval, [ring, "--values", "distance"], "shortest-path", pairs)
    assert {float(value) for value in found} == {1 / (2 * 9000)}


@pytest.mark.parametrize("directed", [False, True])
def test_lengths_where_the_top_is_a_small_part_of_the_graph(linkeval, directed):
    train, probe = twins.holdout(twins.random_graph(7, directed, "distance", 1500, 4), 7, 0.1)
    lengths = np.array([[train.arcs.get((u, v), 0) for v in train.nodes] for u in train.nodes])
    distances = csgraph.dijkstra(lengths) + np.diag([math.inf] * len(lengths))
    table = {u: dict(zip(train.nodes, row)) for u, row in zip(train.nodes, 1 / distances)}
    precision, auc = twins.metrics(train, probe, table, [3])
    found = linkeval.measure(*twins.given_split(linkeval, train, probe), "-p", "shortest-path",
                             "--metrics", "precision,auc", "--k", 3)
    assert found["shortest-path", "precision", "3"] == pytest.approx(precision[3], abs=1e-12)
    assert found["shortest-path", "auc", ""] == pytest.approx(auc, abs=0.002)


@pytest.mark.parametrize("directed", [False, True])
def test_pruned_and_shared_searches_score_exactly(linkeval, directed):
    graph = twins.random_graph(4, directed, size=120, degree=3 if directed else 5)
    pairs = list(itertools.product(graph.nodes, repeat=2))
    for spec in ("friendtns:p=1e-5", "friendtns:p=1e-4", "friendtns:p=1e-3"):
        table = twins.scores(graph, spec)
        found = twins.linkeval_scores(linkeval, graph.arguments(linkeval), spec, pairs)
        assert [float(value) for value in found] == [float(table[u][v]) for u, v in pairs]


@pytest.mark.parametrize("directed", [False, True])
def test_walks_on_a_graph_too_dense_to_factor(linkeval, directed):
    graph = twins.random_graph(5, directed, size=420, degree=12)
    pairs = list(itertools.product(graph.nodes[:40:4], graph.nodes))
    for spec in ("rwr", "rwr:damping=0.005", "rwr:symmetric=true", "katz:beta=0.02"):
        table = twins.scores(graph, spec)
        found = twins.linkeval_scores(linkeval, graph.arguments(linkeval), spec, pairs)
        assert [float(value) for value in found] == pytest.approx(
            [table[u][v] for u, v in pairs], rel=1e-9, abs=0), spec


def test_figure_5_of_the_friendtns_paper(linkeval):
    """Symeonidis and Tiakas print 0.028 for (2,3) and (5,6), against their own definition."""
    published = """167 167 42 167 167 56 167 56 | 28 250 28 28 9 28 62 | 250 28 28 9 28 62 |
                   7 7 2 83 250 | 28 333 28 9 | 333 28 9 | 9 3 | 333"""
    expected = {(str(u), str(v)): int(value) / 1000
                for u, row in enumerate(published.split("|"), 1)
                for v, value in enumerate(row.split(), u + 1)}
    expected["2", "3"], expected["5", "6"] = 1 / 16, 1 / 9
    expected.update({pair[::-1]: value for pair, value in expected.items()})
    graph = [linkeval.write("example.txt", EXAMPLE)]
    found = twins.linkeval_scores(linkeval, graph, "friendtns", list(expected))
    assert [float(value) for value in found] == pytest.approx(list(expected.values()), abs=0.00051)


B = "1-2 1-3 2-3 2-4 3-4 3-5 4-6 5-6 2-7 4-5"


@pytest.mark.parametrize("graph, spec, pairs, expected", [
    ("1-2 1-2 2-3 2-3 2-3 3-4", "adamic-adar", "1-3", [1.442695]),
    ("1>2 2>3", "adamic-adar", "1>3", [1 / math.log(2)]),
    ("1-2 1-3 1-4 2-3 2-4 3-4 4-5", "katz:beta=0.1", "1-5", [0.01312336]),
    ("1>2 2>3 1>3 4>1", "rwr", "1>2 1>3 1>4", [0.192199, 0.355568, 0]),
    (B, "l3", "1-4 1-6", [0.788675, 0.788675]),
    ("1>3 1>4 2>3 2>5 6>5 6>4", "salsa", "1>3 1>5", [0.375, 0.25]),
    ("1>2 2>3 3>4", "katz:beta=10", "1>4 4>1", [1000, 0]),
])
def test_known_values(linkeval, graph, spec, pairs, expected):
    assert score(linkeval, graph, spec, pairs) == pytest.approx(expected, abs=6e-7)


def test_known_values_of_signed_rwr(linkeval):
    rows = [(1, 2, 1), (1, 3, -1), (2, 4, 1), (3, 4, -1), (3, 2, 1)]
    graph = [linkeval.write("signed.txt", rows), "--directed", "--values", "sign"]
    found = twins.linkeval_scores(linkeval, graph, "signed-rwr", links("1>2 1>3 1>4"))
    assert [float(value) for value in found] == pytest.approx([0.155904, -0.155904, 0.160679],
                                                              abs=6e-7)


@pytest.mark.parametrize("graph, spec, words", [
    ("1-2 1-3 1-4 2-3 2-4 3-4 4-5", "katz:beta=0.5", "0.324"),
    ("1-2 2-3 3-4 4-1", "katz:beta=0.5", "limit 0.5"),
    ("1-2 2-3", "friendtns-signed", "theory=balance"),
])
def test_refusals(linkeval, graph, spec, words):
    done = linkeval("score", linkeval.write("graph.txt", links(graph)), "-p", spec,
                    "--pairs", linkeval.write("pairs.txt", "1 3\n"), status=1)
    assert words in done.stderr and done.stdout == ""


def test_friendtns_beyond_the_range_of_a_double(linkeval):
    graph = [linkeval.write("path.txt", [(i, i + 1) for i in range(1000)])]
    pairs = [(1, 900), (1, 901)]
    for spec, factor in (("friendtns:p=0", Fraction(1, 3)), ("friendtns:similarity=product", 4)):
        found = twins.linkeval_scores(linkeval, graph, spec, pairs)
        assert [float(Fraction(value) / factor ** (v - 1))
                for value, (_, v) in zip(found, pairs)] == pytest.approx([1, 1], rel=1e-9)


def test_a_score_that_equals_p_is_expanded(linkeval):
    star = " ".join(f"b-x{i}" for i in range(7))
    assert score(linkeval, f"a-b b-c c-d {star}", "friendtns:p=0.1", "c-a c-x0") == [1 / 90] * 2


@pytest.mark.parametrize("closed", [False, True])
def test_rwr_beyond_the_range_of_a_double(linkeval, closed):
    """Far along a chain, each step multiplies the score by the root of x = c (1 + x²) / 2."""
    rows = [(i, i + 1) for i in range(400)] + [(400, 0)] * closed
    found = twins.linkeval_scores(linkeval, [linkeval.write("chain.txt", rows)],
                                  "rwr:damping=0.005", [(0, 20), (0, 190), (0, 191), (400, 209)])
    root = (1 - math.sqrt(1 - 0.005 ** 2)) / 0.005
    assert float(found[2] / found[1]) == pytest.approx(root, rel=1e-9)
    assert float(found[1] / found[0] / Decimal(root) ** 170) == pytest.approx(1, rel=1e-6)
    assert float(found[3] / found[2]) == pytest.approx(1, rel=1e-9)


def test_sums_that_are_equal_in_exact_arithmetic_tie(linkeval):
    """1/3 + 1/6 against 1/2, and 1/ln 4 twice against 1/ln 2."""
    def middle(name, target, degree):
        return [("u", name), (name, target)] + [(name, f"{name}{i}") for i in range(degree - 2)]

    for spec, degrees in (("resource-allocation", (3, 6)), ("adamic-adar", (4, 4))):
        train = middle("a", "hit", degrees[0]) + middle("b", "hit", degrees[1])
        train += middle("c", "z", 2)
        arguments = [linkeval.write("train.txt", train), "--directed"]
        found = linkeval.measure(*arguments, "--test", linkeval.write("test.txt", "u hit\n"),
                                 "-p", spec, "--k", 1)
        assert found[spec, "precision", "1"] == 0.5
        first, second = twins.linkeval_scores(linkeval, arguments, spec, links("u>hit u>z"))
        assert first == second


def test_random_is_uniform_and_follows_the_seed(linkeval):
    graph = twins.random_graph(6, False, size=60)
    pairs = list(itertools.product(graph.nodes, repeat=2))
    first, again, other = ([float(value) for value in twins.linkeval_scores(
        linkeval, [*graph.arguments(linkeval), "--seed", seed], "random", pairs)]
        for seed in (1, 1, 2))
    assert first == again and len(set(first + other)) == 2 * len(pairs)
    assert max(abs(value - i / len(pairs)) for i, value in enumerate(sorted(first))) < 0.03
