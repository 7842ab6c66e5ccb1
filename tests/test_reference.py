"""Every metric against a slow, obvious implementation in exact fractions, which tries each order
of tied candidates. It takes its splits from `linkeval split`. LINKEVAL_SEEDS asks for more graphs.
"""
import itertools
import math
import os
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from conftest import links
from scorers import plugin_spec

CUTOFFS = ["1", "2", "5", "20", "50%", "150%"]
GROUPS = {"all": (0, math.inf), "1-3": (1, 3), "3-6": (3, 6)}
AT_K = ["precision", "recall", "hit-rate", "ndcg", "f1", "f0.5", "g", "lift", "lift-pairs",
        "coverage"]
WHOLE = ["map", "mrr", "auc-exact", "aupr"]
SAMPLED = ["auc", "auc-degree"]
SAMPLES = 40000
FIVE_SIGMA = 2.5 / SAMPLES ** 0.5

# Scores on both sides of zero. It also logs whom each fold asks about, which no command prints.
PLUGIN = """
    #include <linkeval.h>
    #include <stdio.h>
    static FILE *log_file;
    static le_status fit(const le_plugin_input *input, void **model, le_error *error) {
        *model = (void *)input->graph;
        setbuf(log_file = fopen("asked", "a"), NULL);
        fputs("\\n", log_file);
        return LE_OK;
    }
    static size_t score(const void *model, le_node user, double *row, le_node *touched) {
        fprintf(log_file, "%u ", user);
        size_t count = ((const le_graph *)model)->node_count;
        for (le_node v = 0; v < count; v++) row[touched[v] = v] = (user * 3 + v * v) % 5 - 2.0;
        return user % 2 ? count : LE_DENSE_ROW;
    }
    static void release(void *model) { fclose(log_file); }
    const le_plugin linkeval_plugin = {LE_PLUGIN_ABI, fit, score, release};
"""


def mean(values):
    values = list(values)
    return sum(values) / Fraction(len(values))


class Fold:
    """A training graph, its hidden links and its users. Links map (u, v) to their sign."""

    def __init__(self, nodes, train, probe, users, rank_self):
        self.nodes, self.train, self.probe, self.users = nodes, train, probe, users
        self.rank_self = rank_self
        self.out = {u: {v for v in nodes if (u, v) in train} for u in nodes}
        self.friends = {u: {v for v in self.out[u] if train[u, v] > 0} for u in nodes}
        self.fans = {v: {u for u in nodes if v in self.friends[u]} for v in nodes}

    def whole_degree(self, u):
        return sum((u, v) in self.train or (u, v) in self.probe for v in self.nodes)

    def degree(self, u):
        return sum((u, v) in self.train or (v, u) in self.train for v in self.nodes)

    def hits(self, u):
        return {v for v in self.nodes if self.probe.get((u, v), 0) > 0}

    def candidates(self, u):
        return [v for v in self.nodes if v not in self.out[u] and (v != u or self.rank_self)]

    def hit_pairs(self):
        return [(u, v) for u in self.users for v in self.hits(u)]

    def non_links(self):
        return [(u, v) for u in self.users for v in self.nodes
                if u != v and (u, v) not in self.train and (u, v) not in self.probe]

    def places(self, u, k):
        if not k.endswith("%"):
            return int(k)
        return max(1, math.ceil(Fraction(k[:-1]) * len(self.out[u]) / 100))


PREDICTORS = {
    "constant": lambda fold, u, v: 0,
    "common-neighbors": lambda fold, u, v: len(fold.friends[u] & fold.fans[v]),
    "jaccard": lambda fold, u, v: Fraction(len(fold.friends[u] & fold.fans[v]),
                                           len(fold.friends[u] | fold.fans[v]) or 1),
    "preferential-attachment": lambda fold, u, v: len(fold.friends[u]) * len(fold.fans[v]),
    "plugin:path=scorer.so": lambda fold, u, v: (3 * u + v * v) % 5 - 2,
}


def tie_groups(hits, misses):
    """(candidates above, size, hits) of each group of equal scores, best first."""
    above, hits, every = 0, Counter(hits), Counter(hits + misses)
    for score in sorted(every, reverse=True):
        yield above, every[score], hits[score]
        above += every[score]


def rankings(hits, misses):
    """The hits' ranks in each order of the ties; all are equally likely."""
    placings = [itertools.combinations(range(above + 1, above + size + 1), count)
                for above, size, count in tie_groups(hits, misses)]
    return [sum(choice, ()) for choice in itertools.product(*placings)]


def average_precision(ranks):
    return mean(Fraction(i + 1, rank) for i, rank in enumerate(ranks))


def expected_average_precision(hits, misses):
    """For long lists: sums over the place of one hit, and the number of hits tied before it."""
    total = earlier = 0
    for above, size, count in tie_groups(hits, misses):
        for place, before in itertools.product(range(size), range(count)):
            ways = math.comb(place, before) * math.comb(size - place - 1, count - before - 1)
            total += Fraction(ways * (earlier + before + 1),
                              math.comb(size, count) * (above + place + 1))
        earlier += count
    return total / len(hits)


def discounted(ranks):
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def user_values(fold, u, score):
    hits = fold.hits(u)
    scores = ([score(fold, u, v) for v in hits],
              [score(fold, u, v) for v in fold.candidates(u) if v not in hits])
    orders = rankings(*scores)
    values = {("map", ""): mean(map(average_precision, orders)),
              ("mrr", ""): mean(Fraction(1, ranks[0]) for ranks in orders)}
    assert values["map", ""] == expected_average_precision(*scores)
    for cutoff in CUTOFFS:
        k = fold.places(u, cutoff)
        tops = [[rank for rank in ranks if rank <= k] for ranks in orders]
        values["precision", cutoff] = mean(map(len, tops)) / k
        values["recall", cutoff] = mean(map(len, tops)) / len(hits)
        values["hit-rate", cutoff] = mean(map(bool, tops))
        values["ndcg", cutoff] = (mean(map(discounted, tops))
                                  / discounted(range(1, min(k, len(hits)) + 1)))
    return values


def averaged(users, group, by_degree):
    classes = defaultdict(list)
    for degree, values in users:
        if GROUPS[group][0] <= degree <= GROUPS[group][1]:
            classes[degree if by_degree else None].append(values)
    return {key: mean(mean(values[key] for values in members) for members in classes.values())
            for key in (users[0][1] if classes else [])}


def derived(means, chance, pair_chance):
    values = {}
    for k in CUTOFFS:
        p, r = means["precision", k], means["recall", k]
        values.update({("f1", k): p and 2 * p * r / (p + r),
                       ("f0.5", k): p and 5 * p * r / (p + 4 * r),
                       ("g", k): math.sqrt(p * r),
                       ("lift", k): p / chance["precision", k],
                       ("lift-pairs", k): p / pair_chance})
    return values


def auc(folds, score, weight):
    """A hit meets the non-links of its own fold, and a fold counts by its hits x non-links."""
    wins = comparisons = 0
    for fold in folds:
        others = Counter()
        for u, v in fold.non_links():
            others[score(fold, u, v)] += weight(fold, u, v)
        total, size = sum(others.values()), len(fold.non_links())
        for hit in (score(fold, *pair) for pair in fold.hit_pairs() if total):
            wins += size * sum(Fraction(count * ((hit > other) + (hit >= other)), 2 * total)
                               for other, count in others.items())
            comparisons += size
    return wins / comparisons if comparisons else None


def coverage(folds, score, cutoff):
    unseen = dict.fromkeys(folds[0].nodes, 1)
    for fold in folds:
        for u in filter(fold.hits, fold.users):
            scores = {v: score(fold, u, v) for v in fold.candidates(u)}
            for v in scores:
                orders = rankings([scores[v]], [s for w, s in scores.items() if w != v])
                unseen[v] *= mean(ranks[0] > fold.places(u, cutoff) for ranks in orders)
    return 1 - mean(unseen.values())


def reference(folds, by_degree, hidden_links):
    """The values of one run, by (predictor, group, metric, k)."""
    users = {name: [(fold.whole_degree(u), user_values(fold, u, score))
                    for fold in folds for u in fold.users if fold.hits(u)]
             for name, score in PREDICTORS.items()}
    pair_chance = Fraction(hidden_links, math.comb(len(folds[0].nodes), 2))
    result = {}
    for (name, score), group in itertools.product(PREDICTORS.items(), GROUPS):
        values = averaged(users[name], group, by_degree)
        if not values:
            continue
        values.update(derived(values, averaged(users["constant"], group, by_degree), pair_chance))
        if group == "all":
            values.update({("coverage", k): coverage(folds, score, k) for k in CUTOFFS})
            values["auc", ""] = values["auc-exact", ""] = auc(folds, score, lambda *_: 1)
            values["auc-degree", ""] = auc(folds, score,
                                           lambda fold, u, v: fold.degree(u) * fold.degree(v))
            values["aupr", ""] = expected_average_precision(
                [score(fold, *pair) for fold in folds for pair in fold.hit_pairs()],
                [score(fold, *pair) for fold in folds for pair in fold.non_links()])
        result.update({(name, group, *key): value for key, value in values.items()
                       if value is not None})
    return result


def read_links(path, directed):
    rows = [line.split() for line in path.read_text().splitlines()]
    arcs = {(int(u), int(v)): float(sign[0]) if sign else 1 for u, v, *sign in rows}
    return arcs if directed else {**arcs, **{(v, u): sign for (u, v), sign in arcs.items()}}


def write_graph(linkeval, rng, nodes, split, directed, signed):
    """Two parts with few links between them, and a node without any."""
    pairs = (itertools.permutations if directed else itertools.combinations)(nodes[:-1], 2)
    rows = [(f"{u:02}", f"{v:02}", -1 if signed and rng.random() < 0.25 else 1, rng.randrange(9))
            for u, v in pairs if rng.random() < (0.6 if (u < 4) == (v < 4) else 0.1)]
    held = rows[::3] if split == "given" else []
    return [linkeval.write("graph.txt", [row for row in rows if row not in held]),
            "--node-list", linkeval.write("nodes.txt", [[f"{u:02}"] for u in nodes]),
            "--directed" if directed else "--undirected", *["--values", "sign"] * signed,
            *(["--test", linkeval.write("test.txt", held)] if held else
              ["--split", split, "--probe", 0.4, "--seed", rng.randrange(99)]),
            *["--batches", 2] * (split == "per-user")]


def chosen_users(linkeval, arguments):
    """By fold. The exact AUC asks about every one."""
    linkeval.run(*arguments, "--metrics", "auc-exact", "--threads", 1,
                 "-p", "plugin:path=scorer.so")
    lines = (linkeval.folder / "asked").read_text().split("\n")[1:]
    return list(dict.fromkeys(frozenset(map(int, line.split())) for line in lines))


@pytest.mark.parametrize("seed", range(int(os.environ.get("LINKEVAL_SEEDS", 4))))
@pytest.mark.parametrize("split", ["edges", "per-user", "temporal", "given"])
def test_every_metric(linkeval, split, seed):
    rng = random.Random(f"{split} {seed}")
    directed, signed, nodes = seed % 2 == 1, seed % 4 > 1, list(range(11))
    rank_self, by_degree, sampled = (rng.random() < 0.35 for _ in range(3))
    min_known = rng.choice([0, 0, 1, 2])
    graph = write_graph(linkeval, rng, nodes, split, directed, signed)
    chosen = [*graph, "--runs", 1, *["--sample-users", 8] * sampled]
    plugin_spec(linkeval, linkeval.folder / linkeval.write("scorer.c", PLUGIN))
    members = chosen_users(linkeval, chosen) if sampled or split == "per-user" else [nodes]
    assert len(set().union(*members)) == sum(map(len, members)) == (8 if sampled else len(nodes))

    folds, hidden = [], set()
    for batch, users in enumerate(members, 1):
        linkeval("split", *graph, "--out", "split", *["--batch", batch] * (split == "per-user"))
        train, probe = (read_links(linkeval.folder / "split" / name, directed)
                        for name in ("train.tsv", "probe.tsv"))
        users = [u for u in users if sum((u, v) in train for v in nodes) >= min_known]
        folds.append(Fold(nodes, train, probe, users, rank_self))
        hidden |= {pair for pair in probe if directed or pair[0] < pair[1]}
    expected = reference(folds, by_degree, len(hidden))

    # A top list alone, and pairs alone, take other paths than whole rows do.
    for metrics in (AT_K + WHOLE + SAMPLED, AT_K, SAMPLED):
        out = linkeval.run(
            *chosen, "--metrics", ",".join(metrics), "--k", ",".join(CUTOFFS), "--groups",
            "1-3,3-6", "--min-known", min_known, *["--rank-self"] * rank_self, "--average",
            "by-degree" if by_degree else "users", "--auc-samples", SAMPLES,
            *[word for name in PREDICTORS for word in ("-p", name)])
        found = {(row["predictor"], row["group"], row["metric"], row["k"]): float(row["value"])
                 for row in linkeval.export(out)}
        assert found == {
            key: pytest.approx(float(value), abs=FIVE_SIGMA if key[2] in SAMPLED else 1e-9)
            for key, value in expected.items() if key[2] in metrics}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("mid_rank", [False, True])
def test_listed_pairs(linkeval, directed, mid_rank):
    rng, nodes = random.Random(directed), list(range(11))
    graph = write_graph(linkeval, rng, nodes, "given", directed, False)
    train, listed = (dict.fromkeys(
        [tuple(map(int, line.split()[:2]))
         for line in (linkeval.folder / name).read_text().splitlines()], 1)
        for name in ("graph.txt", "test.txt"))
    if not directed:
        train.update({(v, u): 1 for u, v in train})
    fold = Fold(nodes, train, listed, nodes, False)
    negatives = rng.sample([(u, v) for u, v in fold.non_links() if (v, u) not in listed], 25)
    plugin_spec(linkeval, linkeval.folder / linkeval.write("scorer.c", PLUGIN))
    found = linkeval.measure(
        *graph, "--negatives", linkeval.write("no.txt", [f"{u:02} {v:02}".split()
                                                         for u, v in negatives]),
        "--metrics", "pair-mrr,pair-hits", "--k", "1,3,10", *["--ties", "mid-rank"] * mid_rank,
        *[word for name in PREDICTORS for word in ("-p", name)])
    expected = {}
    for name, score in PREDICTORS.items():
        others = [score(fold, *pair) for pair in negatives]
        ranks = [[order[0] for order in rankings([score(fold, *pair)], others)] for pair in listed]
        expected[name, "pair-mrr", ""] = float(mean(
            1 / mean(own) if mid_rank else mean(Fraction(1, rank) for rank in own)
            for own in ranks))
        for k in (1, 3, 10):
            expected[name, "pair-hits", str(k)] = float(
                mean(mean(rank <= k for rank in own) for own in ranks))
    assert found == pytest.approx(expected, abs=1e-9)


def test_large_groups_of_ties(linkeval):
    """Too large to try every order, and large enough for the series that the evaluator uses."""
    nodes = list(range(400))
    train = [(0, v) for v in range(1, 150)] + [(150, v) for v in range(100, 140)]
    probe = [(1, 2), (1, 399), (2, 300), (2, 301), (2, 302), (101, 102), (101, 7), (101, 8),
             *[(3, v) for v in range(200, 290)], *[(4, v) for v in range(5, 80)]]
    found = linkeval.measure(
        linkeval.write("train.txt", train), "--test", linkeval.write("probe.txt", probe),
        "--node-list", linkeval.write("nodes.txt", [[u] for u in nodes]),
        "--metrics", "mrr,map,hit-rate,ndcg", "--k", 200, "-p", "common-neighbors")
    fold = Fold(nodes, *({pair: 1 for link in side for pair in (link, link[::-1])}
                         for side in (train, probe)), nodes, False)
    expected = defaultdict(list)
    for u in filter(fold.hits, nodes):
        hits = fold.hits(u)
        scores = [[PREDICTORS["common-neighbors"](fold, u, v) for v in side]
                  for side in (hits, set(fold.candidates(u)) - hits)]
        groups = [group for group in tie_groups(*scores) if group[2]]
        above, size, count = groups[0]
        first = {above + place: math.comb(size - place, count - 1) / math.comb(size, count)
                 for place in range(1, size + 1)}
        expected["mrr", ""].append(sum(chance / rank for rank, chance in first.items()))
        expected["hit-rate", "200"].append(sum(first[rank] for rank in first if rank <= 200))
        expected["map", ""].append(float(expected_average_precision(*scores)))
        expected["ndcg", "200"].append(
            sum(count / size * discounted(range(above + 1, min(above + size, 200) + 1))
                for above, size, count in groups) / discounted(range(1, len(hits) + 1)))
    assert found == pytest.approx({("common-neighbors", *key): mean(values)
                                   for key, values in expected.items()}, abs=1e-12)


def given(linkeval, train, probe):
    return [linkeval.write("train.txt", links(train)), "--test",
            linkeval.write("probe.txt", links(probe))]


@pytest.mark.parametrize("train, probe, metric, k, expected", [
    ("0-1 0-2 0-3 0-4 0-5", "1-2", "mrr", "", 25 / 48),
    ("0-1 0-2 0-3 0-4 0-5", "1-2", "precision", "1", 1 / 4),
    ("1-2 2-3 2-4 2-5", "1-3", "mrr", "", 11 / 18),
    ("1-2 2-3 2-4 2-5", "1-5", "mrr", "", 11 / 18),
    ("1-2 2-3 3-4", "1-3 4-5", "auc-exact", "", 0.65),
    ("1-2 2-3 2-4", "1-3", "precision", "10", 0.1),
    ("1-2 2-3 2-4", "1-3", "recall", "10", 1),
])
def test_small_cases(linkeval, train, probe, metric, k, expected):
    values = linkeval.measure(*given(linkeval, train, probe), "--metrics", metric,
                              "-p", "common-neighbors")
    assert values["common-neighbors", metric, k] == pytest.approx(expected, abs=1e-9)


def share_drawn(linkeval, graph, pair, metric):
    """How often the pair is the non-link: it alone outscores the hit."""
    hit = (linkeval.folder / "probe.txt").read_text().strip()
    scores = linkeval.write("scores.txt", f"{hit} 1\n{pair} 2\n")
    return 1 - linkeval.measure(*graph, "--metrics", metric, "--auc-samples", 200000, "-p",
                                f"scores:file={scores},unlisted=last,label=S")["S", metric, ""]


def test_hidden_link_is_not_a_non_link(linkeval):
    graph = given(linkeval, "2-1 3-1 4-2 4-3", "3-2")
    assert share_drawn(linkeval, graph, "1 4", "auc") == 1


@pytest.mark.parametrize("pair, by_degree", [("3 4", 1 / 7), ("1 3", 2 / 7), ("2 4", 2 / 7)])
def test_non_links_are_drawn_fairly(linkeval, pair, by_degree):
    graph = given(linkeval, "0-1 0-2 0-3 0-4 1-2", "1-4")
    assert share_drawn(linkeval, graph, pair, "auc") == pytest.approx(1 / 4, abs=0.005)
    assert share_drawn(linkeval, graph, pair, "auc-degree") == pytest.approx(by_degree, abs=0.005)


def test_a_sample_smaller_than_the_users_is_fair(linkeval):
    """Scorer S lets the non-links from node S, and no others, beat the hit."""
    known = {0: range(1, 9), 5: [], 11: [0, 1, 2]}
    train = [(u, v) for u, ends in known.items() for v in ends]
    arguments = [linkeval.write("train.txt", train), "--test", linkeval.write("probe.txt", "9 10"),
                 "--directed", "--metrics", "auc", "--auc-samples", 11, "--runs", 1000]
    for u in known:
        rows = [(9, 10, 1), *((u, v, 2) for v in range(12) if v != u)]
        arguments += ["-p", f"scores:file={linkeval.write(f's{u}', rows)},unlisted=last,label={u}"]
    rows = linkeval.export(linkeval.run(*arguments), "--table", "means")
    assert {int(row["predictor"]): 1 - float(row["mean"]) for row in rows} == pytest.approx(
        {u: (11 - len(ends)) / (12 * 11 - 12) for u, ends in known.items()}, abs=0.008)


def test_complete_graph_has_no_auc(linkeval):
    done = linkeval("run", linkeval.write("graph.txt", itertools.combinations(range(5), 2)),
                    "--metrics", "auc,auc-exact,auc-degree,recall", "--k", 1, "--runs", 2,
                    "-p", "common-neighbors", "--out", "out", "--no-report")
    assert "undefined" in done.stderr
    assert {row["metric"] for row in linkeval.export("out")} == {"recall"}
