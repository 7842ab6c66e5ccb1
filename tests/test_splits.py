"""Which links a split hides."""
import collections
import math
from fractions import Fraction

import networkx
import pytest

import twins
from conftest import links


def split(linkeval, *arguments):
    """The training and the probe rows of `linkeval split`."""
    linkeval.runs += 1
    out = linkeval.folder / f"split{linkeval.runs}"
    linkeval("split", *arguments, "--out", out)
    return [[tuple(line.split("\t")) for line in (out / name).read_text().splitlines()]
            for name in ("train.tsv", "probe.tsv")]


def unordered(rows):
    return {frozenset(row[:2]) for row in rows}


@pytest.mark.parametrize("count, probe, hidden", [(5, "0.5", 3), (15, "0.1", 2), (10, "0.35", 4),
                                                  (3000, "0.2", 600), (100, "0.145", 15)])
def test_edges_hides_the_rounded_share(linkeval, count, probe, hidden):
    rows = [(str(i), str(i + 1)) for i in range(count)]
    train, test = split(linkeval, linkeval.write("graph.txt", rows), "--probe", probe)
    assert len(test) == hidden and len(train) == count - hidden
    assert unordered(train + test) == unordered(rows)


def test_a_link_listed_both_ways_is_hidden_both_ways(linkeval):
    graph = linkeval.write("graph.txt", links("1-2 2-1 2-3 3-2 3-4 4-3 4-5 5-4 1-5 5-1"))
    train, test = split(linkeval, graph, "--probe", 0.2)
    assert (len(train), len(test)) == (4, 1) and not unordered(train) & unordered(test)
    assert "--reciprocal" in linkeval("run", graph, "--directed", status=1).stderr


def test_every_link_and_pair_of_links_is_hidden_equally_often(linkeval):
    graph = linkeval.write("graph.txt", links("1-2 2-3 3-4 4-1"))
    counts = collections.Counter(frozenset(split(linkeval, graph, "--run", run)[1])
                                 for run in range(1, 91))
    assert len(counts) == 6 and sum((count - 15) ** 2 / 15 for count in counts.values()) < 20.5


def test_isolated_nodes_do_not_change_a_split(linkeval):
    graph = linkeval.write("graph.txt", twins.random_graph(1, False).rows())
    more = linkeval.write("more.txt", "a\nn1x\n")
    assert split(linkeval, graph) == split(linkeval, graph, "--node-list", more)
    assert split(linkeval, graph) != split(linkeval, graph, "--seed", 2)


def test_reciprocal(linkeval):
    graph = twins.random_graph(2, True, size=12, degree=6)
    for run in (1, 2, 3):
        arguments = [*graph.arguments(linkeval), "--run", run, "--reciprocal"]
        train, test = split(linkeval, *arguments, "together")
        assert not unordered(train) & unordered(test)
        assert len(test) - math.ceil(len(graph.arcs) / 2) in (0, 1)
        train, test = split(linkeval, *arguments, "apart")
        assert unordered(train) & unordered(test) and len(test) == math.ceil(len(graph.arcs) / 2)


def test_connected_keeps_bridges(linkeval):
    graph = linkeval.write("graph.txt", links("1-2 2-3 1-3 3-4 4-5"))
    hidden = {split(linkeval, graph, "--connected", "--probe", 0.2, "--run", run)[1][0]
              for run in range(1, 16)}
    assert unordered(hidden) == unordered(links("1-2 2-3 1-3"))
    assert "only 1 of" in linkeval("run", graph, "--connected", "--probe", 0.4, status=1).stderr


@pytest.mark.parametrize("directed", [False, True])
def test_connected_keeps_the_components(linkeval, directed):
    graph = twins.random_graph(3, directed, size=80, degree=6)
    train, _ = split(linkeval, *graph.arguments(linkeval), "--connected", "--probe", 0.5)
    assert sorted(map(sorted, networkx.connected_components(networkx.Graph(train)))) == sorted(
        map(sorted, networkx.connected_components(networkx.Graph(graph.rows()))))


def test_per_user_batches(linkeval):
    graph = twins.random_graph(4, True, size=40, degree=9)
    hidden, owners = collections.Counter(), []
    for batch in (1, 2, 3):
        train, test = split(linkeval, *graph.arguments(linkeval), "--split", "per-user",
                            "--batches", 3, "--batch", batch)
        assert sorted(train + test) == sorted(graph.arcs)
        hidden.update(u for u, _ in test)
        owners += {u for u, _ in test}
    assert len(owners) == len(set(owners))
    assert hidden == {u: math.ceil(Fraction(len(out), 5)) for u, out in graph.out.items()
                      if len(out) >= 2}


def test_per_user_ceils_the_decimal_value(linkeval):
    graph = linkeval.write("graph.txt", [("u", i) for i in range(15)])
    _, test = split(linkeval, graph, "--directed", "--split", "per-user", "--batches", 1)
    assert len(test) == 3


def test_temporal_hides_ties_and_keeps_later_rows_out(linkeval):
    rows = [("a", "b", 1, 1), ("a", "b", 2, 2), ("a", "b", 4, 9), ("b", "c", 1, 3),
            ("c", "d", 1, 4), ("d", "e", 1, 5), ("e", "a", 1, 5)]
    train, test = split(linkeval, linkeval.write("graph.txt", rows), "--split", "temporal",
                        "--values", "weight")
    assert train == [("a", "b", "3"), ("b", "c", "1"), ("c", "d", "1")]
    assert unordered(test) == unordered(links("d-e e-a"))


def test_temporal_refuses_to_hide_everything(linkeval):
    graph = linkeval.write("graph.txt", [(i, i + 1, 1, 7) for i in range(9)])
    assert "no link to train on" in linkeval("run", graph, "--split", "temporal", status=1).stderr


def test_sampled_users_are_drawn_before_min_known(linkeval):
    graph = linkeval.write("graph.txt", [(i, (i + step) % 200) for i in range(200)
                                         for step in range(1, 4 + i % 2 * 8)])

    def users(*more):
        out = linkeval.run(graph, "--directed", "--split", "per-user", "--runs", 1, "-p",
                           "constant", "--sample-users", 60, *more)
        rows = linkeval.export(out, "--table", "degrees")
        return {int(row["degree"]): int(row["users"]) for row in rows}

    sample = users()
    assert sum(sample.values()) == 60 and users("--min-known", 5) == {11: sample[11]}


def test_tuning_picks_the_best_on_validation_and_scores_with_it(linkeval):
    graph = "synthetic:nodes=300,degree=10,randomness=0"
    tuned = "friendtns:similarity=tune:product:inverse-sum:sum"
    out = linkeval.run(graph, "--runs", 2, "--probe", 0.2, "-p", tuned, "-p", "friendtns")
    assert linkeval("export", out, "--table", "tuning").stdout.count("inverse-sum") >= 4
    values = collections.defaultdict(list)
    for row in linkeval.export(out):
        values[row["predictor"]].append(row["value"])
    assert values[tuned] == values["friendtns"]
