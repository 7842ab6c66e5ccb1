"""recommend, with its explanations and its stream, and stats."""
import math
import random
import subprocess
from fractions import Fraction

import networkx
import pytest

import twins
from conftest import links


def rows(done):
    return [line.split("\t") for line in done.stdout.splitlines()]


@pytest.mark.parametrize("directed, values, spec", [
    (False, "ignore", "friendtns"), (True, "ignore", "friendtns:p=0.001"),
    (True, "weight", "friendtns"), (True, "sign", "friendtns-signed:theory=status"),
    (False, "ignore", "adamic-adar"), (True, "ignore", "shortest-path:direction=both"),
    (False, "distance", "shortest-path"), (True, "ignore", "popularity"),
    (True, "ignore", "hits-tversky"), (False, "ignore", "rwr"), (False, "ignore", "constant")])
def test_lists_are_the_best_with_ties_by_name(linkeval, directed, values, spec):
    graph = twins.random_graph(1, directed, values, size=60, degree=4)
    table, expected = twins.scores(graph, spec), []
    for user in sorted(graph.nodes):
        candidates = sorted(set(graph.nodes) - graph.out[user] - {user})
        order = sorted(zip(-twins.levels([table[user][v] for v in candidates]), candidates))
        expected += [[user, str(rank), node] for rank, (_, node) in enumerate(order[:5], 1)]
    found = rows(linkeval("recommend", *graph.arguments(linkeval), "-p", spec, "--k", 5))
    assert [row[:3] for row in found] == expected
    assert [float(row[3]) for row in found] == pytest.approx(
        [float(table[user][node]) for user, _, node in expected], rel=1e-9)


@pytest.mark.parametrize("spec, node, why", [
    ("friendtns", "4", "8 > 9 > 4: 1/3 * 1/4"), ("common-neighbors", "2", "via 1"),
    ("hits-tversky", "2", "via 1 (1)")])
def test_explanations_on_the_example(linkeval, spec, node, why):
    [row] = rows(linkeval("recommend", "example", "-p", spec, "--user", 8, "--k", 1, "--explain"))
    assert (row[2], row[4]) == (node, why)


@pytest.mark.parametrize("values, spec", [("weight", "friendtns"), ("sign", "friendtns-signed"),
                                          ("ignore", "friendtns:similarity=sum")])
def test_an_explained_path_exists_and_gives_the_score(linkeval, values, spec):
    graph = twins.random_graph(2, True, values)
    found = rows(linkeval("recommend", *graph.arguments(linkeval), "-p", spec, "--k", 30,
                          "--explain"))
    paths = [row for row in found if row[4] != "no path"]
    assert len(paths) > 100 and all(row[3] == "0" for row in found if row not in paths)
    for user, _, node, score, why in paths:
        path, factors = why.split(": ")
        path = path.split(" > ")
        assert (path[0], path[-1]) == (user, node) and set(zip(path, path[1:])) <= set(graph.arcs)
        assert math.prod(map(Fraction, factors.split(" * "))) == pytest.approx(float(score))


@pytest.mark.parametrize("directed, values, spec", [
    (False, "ignore", "friendtns"), (True, "ignore", "adamic-adar"),
    (True, "weight", "friendtns:direction=both"), (True, "sign", "friendtns-signed"),
    (False, "sign", "jaccard"), (False, "ignore", "rwr"), (True, "ignore", "random")])
def test_a_stream_equals_a_fresh_start(linkeval, directed, values, spec):
    rng = random.Random(3)
    graph = twins.random_graph(3, directed, values, size=12)
    nodes, arcs, lines, expected = list(graph.nodes), dict(graph.arcs), [], []
    for step in range(1, 241):
        u, v = rng.sample(nodes, 2)
        if step % 20 == 1:
            nodes.append(u := f"{rng.choice('az')}{step}")
        both = [(u, v)] if directed else [(u, v), (v, u)]
        if (u, v) in arcs:
            lines.append(f"- {u} {v}")
            for arc in both:
                del arcs[arc]
        else:
            value = rng.choice([1, -1] if values == "sign" else [1, 2])
            lines.append(f"+ {u} {v} {value}")
            arcs.update(dict.fromkeys(both, value))
        if step % 40 == 0:
            lines += [f"? {u}", f"? {nodes[-1]}"]
            now = twins.Graph(nodes, dict(arcs), directed, values).arguments(linkeval)
            expected += [linkeval("recommend", *now, "-p", spec, "--user", user).stdout + "\n"
                         for user in (u, nodes[-1])]
    done = linkeval("recommend", *graph.arguments(linkeval), "-p", spec, "--stream",
                    stdin="\n".join(lines) + "\n")
    assert done.stdout == "".join(expected)


def test_a_stream_outgrows_its_spare_nodes(linkeval):
    added = [(f"x{i}", f"x{i // 3}") for i in range(1, 2500)]
    lines = "".join(f"+ {u} {v}\n" for u, v in added) + "? x5\n"
    done = linkeval("recommend", linkeval.write("start.txt", "x0 y\n"), "-p", "friendtns",
                    "--stream", stdin=lines)
    whole = linkeval.write("whole.txt", added + [("x0", "y")])
    fresh = linkeval("recommend", whole, "-p", "friendtns", "--user", "x5")
    assert done.stdout == fresh.stdout + "\n"


def test_a_stream_answers_at_once_and_survives_bad_lines(linkeval):
    command = [linkeval.program, "recommend", "example", "-p", "friendtns", "--k", "1", "--stream"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.PIPE, env=linkeval.env) as process:
        process.stdin.write("- 1 9\n? nobody\n? 8\n")
        process.stdin.flush()
        answers = [process.stdout.readline() for _ in range(3)]
        _, messages = process.communicate()
    assert answers == ["\n", f"8\t1\t4\t{1 / 12}\n", "\n"] and process.returncode == 1
    assert ":1: there is no link" in messages and ":2: there is no node 'nobody'" in messages


@pytest.mark.parametrize("directed, size", [(False, 30), (True, 30), (False, 600)])
def test_stats_agree_with_networkx(linkeval, directed, size):
    graph = twins.random_graph(4, directed, size=size)
    twin = networkx.Graph(graph.rows())
    twin.add_nodes_from(graph.nodes)
    distances = [hops for _, row in networkx.all_pairs_shortest_path_length(twin)
                 for hops in row.values() if hops]
    found = dict(rows(linkeval("stats", *graph.arguments(linkeval))))
    assert found.pop("directed") == str(directed).lower()
    assert {key: float(value) for key, value in found.items()} == pytest.approx({
        "nodes": size, "links": len(graph.rows()), "self-loops": 0, "repeats": 0,
        "reciprocity": sum(arc[::-1] in graph.arcs for arc in graph.arcs) / len(graph.arcs),
        "mean-degree": 2 * twin.number_of_edges() / size,
        "clustering": networkx.average_clustering(twin),
        "mean-distance": sum(distances) / len(distances), "diameter": max(distances),
        "components": networkx.number_connected_components(twin)}, rel=1e-12)


def test_stats_computes_only_what_is_asked(linkeval):
    graph = linkeval.write("graph.txt", links("1-2 2-3"))
    assert linkeval("stats", graph, "--only", "links,nodes").stdout == "links\t2\nnodes\t3\n"
    assert "'diameter'" in linkeval("stats", graph, "--only", "diamter", status=2).stderr


def test_hundreds_of_ties_are_listed_by_name(linkeval):
    star = linkeval.write("star.txt", [("hub", f"n{i}") for i in range(300)])
    joining = ["n00", "a", "n10x", "z"]
    lines = "? n5\n" + "".join(f"+ hub {name}\n" for name in joining) + "? n5\n"
    done = linkeval("recommend", star, "-p", "adamic-adar", "--k", 4, "--stream", stdin=lines)
    assert [row.split("\t")[2] for row in done.stdout.splitlines() if row] == [
        "n0", "n1", "n10", "n100", "a", "n0", "n00", "n1"]
