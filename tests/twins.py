"""Slow, obvious versions of the predictors, in exact arithmetic where they have a closed form."""
import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np


class Graph:
    """`arcs` maps (u, v) to a value; an undirected graph holds both directions."""

    def __init__(self, nodes, arcs, directed, values="ignore"):
        self.nodes, self.arcs, self.directed, self.values = list(nodes), arcs, directed, values
        self.out = {u: set() for u in self.nodes}
        self.into = {u: set() for u in self.nodes}
        for u, v in arcs:
            self.out[u].add(v)
            self.into[v].add(u)
        self.degree = {u: len(self.out[u] | self.into[u]) for u in self.nodes}

    def rows(self):
        return [(u, v) + ((value,) if self.values != "ignore" else ())
                for (u, v), value in self.arcs.items() if self.directed or u < v]

    def arguments(self, linkeval, name="graph.txt"):
        return [linkeval.write(name, self.rows()), "--values", self.values,
                "--directed" if self.directed else "--undirected",
                "--node-list", linkeval.write("nodes.txt", [[u] for u in self.nodes])]

    def subgraph(self, keeps):
        return Graph(self.nodes, {arc: value for arc, value in self.arcs.items() if keeps(arc)},
                     self.directed, self.values)

    def positive(self):
        if self.values != "sign":
            return self
        return Graph(self.nodes, {arc: 1 for arc, sign in self.arcs.items() if sign > 0},
                     self.directed)

    def both_ways(self):
        if not self.directed:
            return self
        merge = sum if self.values == "weight" else min
        arcs = {pair: merge(self.arcs[arc] for arc in (pair, pair[::-1]) if arc in self.arcs)
                for link in self.arcs for pair in (link, link[::-1])}
        return Graph(self.nodes, arcs, False, self.values)

    def strength(self, u, v):
        value = Fraction(self.arcs[u, v])
        return {"weight": value, "distance": 1 / value}.get(self.values, Fraction(1))

    def sign(self, u, v):
        return self.arcs[u, v] if self.values == "sign" else 1


def random_graph(seed, directed, values="ignore", size=24, degree=3):
    """Two parts and two isolated nodes; a few hubs and few distinct values make many ties."""
    rng = random.Random(seed)
    nodes = [f"n{i}" for i in range(size)]
    cut = size * 3 // 4
    arcs = {}
    for part in (nodes[:cut], nodes[cut:-2]):
        for _ in range(len(part) * degree // (1 if directed else 2)):
            u, v = rng.choice(part), part[int(len(part) * rng.random() ** 2)]
            if u != v:
                arcs[u, v] = {"ignore": 1, "sign": rng.choice([1, 1, -1])}.get(
                    values, rng.randint(1, 3))
                if not directed:
                    arcs[v, u] = arcs[u, v]
    return Graph(nodes, arcs, directed, values)


def over(dividend, divisor):
    return dividend / divisor if divisor else 0


LOCAL = {
    "common-neighbors": lambda z, du, dv: len(z),
    "adamic-adar": lambda z, du, dv: math.fsum(over(1, math.log(d)) for d in z),
    "resource-allocation": lambda z, du, dv: sum(Fraction(1, d) for d in z),
    "jaccard": lambda z, du, dv: over(len(z), du + dv - len(z)),
    "salton": lambda z, du, dv: over(len(z), math.sqrt(du * dv)),
    "sorensen": lambda z, du, dv: over(2 * len(z), du + dv),
    "hub-promoted": lambda z, du, dv: over(len(z), min(du, dv)),
    "hub-depressed": lambda z, du, dv: over(len(z), max(du, dv)),
    "leicht-holme-newman": lambda z, du, dv: over(len(z), du * dv),
    "preferential-attachment": lambda z, du, dv: du * dv,
    "popularity": lambda z, du, dv: dv,
    "constant": lambda z, du, dv: 0,
}


def local(formula):
    return lambda g, u: {v: formula([g.degree[z] for z in g.out[u] & g.into[v]],
                                    len(g.out[u]), len(g.into[v])) for v in g.nodes}


def three_hop_walks(g, u, v):
    return [(a, b) for a in g.out[u] for b in g.out[a] & g.into[v]]


def l3(g, u):
    return {v: math.fsum(1 / math.sqrt(g.degree[a] * g.degree[b])
                         for a, b in three_hop_walks(g, u, v)) for v in g.nodes}


def local_path(g, u, epsilon="0.001"):
    return {v: len(g.out[u] & g.into[v]) + Fraction(epsilon) * len(three_hop_walks(g, u, v))
            for v in g.nodes}


def follow_back(g, u):
    return {v: int(u in g.out[v]) for v in g.nodes}


def shortest_products(g, u, similarity, p):
    """Each reached node's distance, and the set of products over all its shortest paths."""
    distance, products, settled = {u: 0}, {u: {Fraction(1)}}, set()
    while len(settled) < len(distance):
        x = min(distance.keys() - settled, key=distance.get)
        settled.add(x)
        if max(map(abs, products[x])) < p:
            continue
        for y in g.out[x]:
            length = distance[x] + 1 / g.strength(x, y)
            if length < distance.get(y, math.inf):
                distance[y], products[y] = length, set()
            if length == distance[y]:
                products[y] |= {product * similarity(x, y) for product in products[x]}
    return distance, products


def shortest_path(g, u):
    distance, _ = shortest_products(g, u, lambda x, y: 1, 0)
    return {v: over(1, distance.get(v, 0)) for v in g.nodes}


def friendtns(g, u, p="1e-6", similarity="inverse-sum", theory=None):
    def status(x):
        return sum(g.sign(y, x) for y in g.into[x]) - sum(g.sign(x, y) for y in g.out[x])

    d = g.degree
    link = {
        "inverse-sum": lambda x, y: Fraction(1, d[x] + d[y] - 1),
        "sum": lambda x, y: d[x] + d[y],
        "product": lambda x, y: d[x] * d[y],
        "status": lambda x, y: over(Fraction(1), status(x) + status(y) - 1),
        "balance": lambda x, y: Fraction(g.sign(x, y), d[x] + d[y] - 1),
    }[theory or similarity]
    _, products = shortest_products(g, u, link, Fraction(p))
    return {v: max(products.get(v, {0})) for v in g.nodes}


def authority(g, followees, hub_nodes):
    hubs = dict.fromkeys(hub_nodes, 1.0)
    for _ in range(20):
        scores = {i: math.fsum(hubs[h] for h in g.into[i] & hub_nodes) for i in followees}
        most = max(scores.values())
        scores = {i: x / most for i, x in scores.items()}
        hubs = {h: math.fsum(scores[i] for i in g.out[h] & followees) for h in hubs}
    least = min(scores.values())
    return {i: (x - least + 0.001) / (1 - least + 0.001) for i, x in scores.items()}


def hits_tversky(g, u, a="1", b="1", c="0", alpha="0.85"):
    followees, alpha, worth = g.out[u], float(alpha), {}
    if followees:
        near = authority(g, followees, followees | {u})
        far = authority(g, followees, set().union(*(g.into[i] for i in followees)))
    for i in followees:
        s = len(followees & g.out[i])
        psi = over(s, s + alpha * (len(followees) - s) + (1 - alpha) * (len(g.out[i]) - s))
        worth[i] = float(a) * near[i] + float(b) * psi + float(c) * far[i]
    return {v: math.fsum(worth[i] for i in followees & g.into[v]) for v in g.nodes}


def matrix(g, value):
    place = {u: i for i, u in enumerate(g.nodes)}
    result = np.zeros((len(place), len(place)))
    for u, v in g.arcs:
        result[place[u], place[v]] = value(u, v)
    return result


def series(start, step):
    """start (I + step + step² + ...), by squaring: only positive terms are ever added."""
    total = start
    for _ in range(12):
        total, step = total + total @ step, step @ step
    return total


def rows_to_one(weights):
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)


def rwr_matrix(g, damping="0.85", symmetric="false"):
    moves = rows_to_one(matrix(g, g.strength))
    shares = rows_to_one(series(np.eye(len(moves)), float(damping) * moves))
    return shares + shares.T if symmetric == "true" else shares


def katz_matrix(g, beta="0.001"):
    step = float(beta) * matrix(g, g.strength)
    return series(step, step)


def salsa_matrix(g, damping="0.8"):
    links = matrix(g, lambda u, v: 1)
    forth, back = rows_to_one(links), rows_to_one(links.T)
    return series((1 - float(damping)) * np.eye(len(links)), float(damping) * forth @ back) @ forth


def signed_rwr_matrix(g, damping="0.85", beta="0.5", gamma="0.5"):
    beta, gamma, size = float(beta), float(gamma), len(g.nodes)
    moves = rows_to_one(matrix(g, lambda u, v: 1))
    good = moves * matrix(g, lambda u, v: g.sign(u, v) > 0)
    bad = moves - good
    step = np.block([[good, bad],
                     [beta * bad + (1 - gamma) * good, (1 - beta) * bad + gamma * good]])
    shares = rows_to_one(series(np.eye(2 * size), float(damping) * step))
    plus, minus = shares[:size, :size], shares[:size, size:]
    return np.where(abs(plus - minus) > 1e-12 * minus, plus - minus, 0)


BY_ROW = {**{name: local(formula) for name, formula in LOCAL.items()}, "l3": l3,
          "local-path": local_path, "follow-back": follow_back, "shortest-path": shortest_path,
          "friendtns": friendtns, "friendtns-signed": friendtns, "hits-tversky": hits_tversky}
BY_MATRIX = {"rwr": rwr_matrix, "katz": katz_matrix, "salsa": salsa_matrix,
             "signed-rwr": signed_rwr_matrix}


def scores(graph, spec):
    """The score of every ordered pair, as scores[u][v]."""
    name, _, keys = spec.partition(":")
    options = dict(key.split("=") for key in keys.split(",") if key)
    if "signed" not in name:
        graph = graph.positive()
    if options.pop("direction", "out") == "both":
        graph = graph.both_ways()
    if name in BY_ROW:
        return {u: BY_ROW[name](graph, u, **options) for u in graph.nodes}
    rows = BY_MATRIX[name](graph, **options)
    return {u: dict(zip(graph.nodes, row)) for u, row in zip(graph.nodes, rows.tolist())}


def linkeval_scores(linkeval, arguments, spec, pairs):
    """What `linkeval score` prints, as decimals, which have no limit on their range."""
    rows = linkeval("score", *arguments, "-p", spec,
                    "--pairs", linkeval.write("pairs.txt", pairs)).stdout.splitlines()
    assert [tuple(row.split("\t")[:2]) for row in rows] == [tuple(map(str, p)) for p in pairs]
    return [Decimal(row.split("\t")[2]) for row in rows]


def levels(values):
    """Each value's rank among the distinct ones, where rounding errors make no difference."""
    values = np.array(values, dtype=float)
    order = np.argsort(values)
    steps = np.diff(values[order]) > 1e-12 * abs(values[order][1:])
    result = np.empty(len(values), dtype=int)
    result[order] = np.concatenate([[0], np.cumsum(steps)])
    return result


def metrics(train, probe, table, ks):
    """Mean precision at each k and the exact AUC, under ties, of a table of scores."""
    hits = probe.positive().out
    wins, misses, precision = [], [], {k: [] for k in ks}
    for u in train.nodes:
        candidates = [v for v in train.nodes if v != u and v not in train.out[u]]
        wins += [table[u][v] for v in hits[u]]
        misses += [table[u][v] for v in candidates if v not in probe.out[u]]
        if not hits[u]:
            continue
        level = levels([table[u][v] for v in candidates])
        groups = [((level > own).sum(), (level == own).sum())
                  for v, own in zip(candidates, level) if v in hits[u]]
        for k in ks:
            found = sum(np.clip(k - above, 0, tied) / tied for above, tied in groups)
            precision[k].append(found / k)
    level = levels(list(itertools.chain(wins, misses)))
    ranked, own = np.sort(level[len(wins):]), level[:len(wins)]
    halves = np.searchsorted(ranked, own, "left") + np.searchsorted(ranked, own, "right")
    return {k: np.mean(values) for k, values in precision.items()}, halves.mean() / 2 / len(ranked)


def holdout(graph, seed, share=0.3):
    rng = random.Random(seed)
    hidden = {row[:2] for row in graph.rows() if rng.random() < share}
    if not graph.directed:
        hidden |= {arc[::-1] for arc in hidden}
    return graph.subgraph(lambda arc: arc not in hidden), graph.subgraph(hidden.__contains__)


def given_split(linkeval, train, probe):
    return [*train.arguments(linkeval), "--test", linkeval.write("probe.txt", probe.rows())]
