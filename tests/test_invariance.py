"""What must not change a result: names, line order, repeats, threads and other predictors."""
import random

import pytest

import twins

CLOSED_FORM = [*twins.LOCAL, "l3", "local-path", "shortest-path", "friendtns", "hits-tversky",
               "friendtns:similarity=product", "ch2-l2", "ch2-l3", "bm25"]
EXACT = "precision,recall,f1,f0.5,g,lift,lift-pairs,hit-rate,ndcg,map,mrr,auc-exact,aupr,coverage"
EVERY = EXACT + ",auc,auc-degree"


def options(specs):
    return [word for spec in specs for word in ("-p", spec)]


def exported(linkeval, *arguments):
    out = linkeval.run(*arguments)
    return [linkeval("export", out, "--table", table).stdout for table in ("degrees", "audit")] + [
        linkeval("export", out).stdout]


@pytest.mark.parametrize("directed", [False, True])
def test_renaming_nodes(linkeval, directed):
    parts = twins.holdout(twins.random_graph(1, directed, size=200, degree=8), 1)
    names = dict(zip(parts[0].nodes, random.Random(1).sample(parts[0].nodes, 200)))
    renamed = [twins.Graph(part.nodes, {(names[u], names[v]): 1 for u, v in part.arcs}, directed)
               for part in parts]
    first, second = (linkeval.measure(*twins.given_split(linkeval, *split), *options(CLOSED_FORM),
                                      "--metrics", EXACT) for split in (parts, renamed))
    assert first == second and len(first) == len(CLOSED_FORM) * 104


@pytest.mark.parametrize("split", [["edges"], ["per-user", "--batches", 3]], ids=lambda s: s[0])
def test_line_order_and_repeats(linkeval, split):
    rows = twins.random_graph(2, False, size=100, degree=6).rows()
    messy = rows + [row[::-1] for row in rows[::3]]
    random.Random(2).shuffle(messy)
    results = [exported(linkeval, linkeval.write("graph.txt", content), "--split", *split, "--runs",
                        2, "--metrics", EVERY, "--auc-samples", 5000)[-1]
               for content in (rows, messy)]
    assert results[0] == results[1] and len(results[0].splitlines()) > 1000


@pytest.mark.parametrize("more", [[], ["--directed"], ["--split", "per-user", "--batches", 2]],
                         ids=["undirected", "directed", "per-user"])
def test_threads(linkeval, more):
    graph = linkeval.write("graph.txt", twins.random_graph(3, True, size=1300, degree=2).rows())
    results = [exported(linkeval, graph, *more, "--runs", 1, "--metrics", EVERY, "--k", "1,10",
                        "--auc-samples", 70000, "--threads", threads) for threads in (1, 7)]
    assert results[0] == results[1] and len(results[0][-1].splitlines()) > 100


def test_other_predictors_and_metrics(linkeval):
    graph = linkeval.write("graph.txt", twins.random_graph(4, False, size=150, degree=6).rows())
    together = linkeval.measure(graph, "--runs", 1, *options(CLOSED_FORM), "--metrics", EVERY,
                                "--auc-samples", 5000)
    for spec in ("adamic-adar", "jaccard", "friendtns", "shortest-path", "hits-tversky"):
        for metrics in ("precision", "auc", "mrr,aupr"):
            alone = linkeval.measure(graph, "--runs", 1, "-p", spec, "--metrics", metrics,
                                     "--auc-samples", 5000)
            assert alone and alone.items() <= together.items()
