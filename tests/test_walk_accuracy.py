"""Walks keep every metric within 0.001 of an exact solve."""
import numpy as np
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

import twins
from conftest import DATA, needs_data


def exact_metrics(links, hidden, size, damping, directed):
    """Precision at 1 and 10, and the AUC, from a sparse LU factorisation without pivoting."""
    def adjacency(rows):
        matrix = scipy.sparse.csr_matrix((np.ones(len(rows)), tuple(rows.T)), shape=(size, size))
        return matrix if directed else matrix + matrix.T

    train, hits = adjacency(links), adjacency(hidden).toarray() > 0
    moves = scipy.sparse.diags(damping / np.maximum(train.getnnz(axis=1), 1)) @ train
    system = (scipy.sparse.identity(size) - moves).T.tocsc()
    scores = scipy.sparse.linalg.splu(system, "MMD_AT_PLUS_A", 0).solve(np.eye(size)).T
    scores /= scores.sum(axis=1, keepdims=True)
    scores[(train + scipy.sparse.identity(size)).nonzero()] = -1

    def above_and_tied(ranked, own):
        low = np.searchsorted(ranked, own * (1 - 1e-12), "left")
        high = np.searchsorted(ranked, own * (1 + 1e-12), "right")
        return len(ranked) - high, high - low

    precision = []
    for user in np.flatnonzero(hits.any(axis=1)):
        row = scores[user]
        own = row[hits[user]]
        above, tied = above_and_tied(np.sort(row[row >= own.min() / 2]), own)
        precision.append([(np.clip(k - above, 0, tied) / tied).sum() / k for k in (1, 10)])
    others = scores[~hits & (scores >= 0)]
    above, tied = above_and_tied(np.sort(others[others > 0]), scores[hits])
    tied = tied + (scores[hits] == 0) * (others == 0).sum()
    return [*np.mean(precision, axis=0), 1 - np.mean(above + tied / 2) / len(others)]


def check(linkeval, links, size, probe, damping, directed=False):
    links = np.random.default_rng(1).permutation(links)
    hidden, kept = np.split(links, [int(len(links) * probe)])
    spec = f"rwr:damping={damping}"
    arguments = [linkeval.write("train.txt", kept), "--test", linkeval.write("probe.txt", hidden),
                 "--node-list", linkeval.write("nodes.txt", [[u] for u in range(size)]), "-p", spec,
                 "--directed" if directed else "--undirected", "--k", "1,10", "--metrics"]
    expected = exact_metrics(kept, hidden, size, damping, directed)
    top, both = (linkeval.measure(*arguments, metrics)
                 for metrics in ("precision", "precision,auc-exact"))
    assert list(top.values()) == pytest.approx(expected[:2], abs=0.001)
    assert list(both.values()) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("damping", [0.85, 0.005])
def test_a_graph_of_long_diameter(linkeval, damping):
    grid = np.arange(800).reshape(80, 10)
    links = np.concatenate([np.stack([a.ravel(), b.ravel()], axis=1)
                            for a, b in ((grid[1:], grid[:-1]), (grid[:, 1:], grid[:, :-1]))])
    check(linkeval, links, grid.size, 0.3, damping)


@pytest.mark.parametrize("directed, damping", [(False, 0.85), (True, 0.85), (False, 0.005)])
def test_enough_users_for_loose_sweeps(linkeval, directed, damping):
    graph = twins.random_graph(1, directed, size=2150, degree=7 if directed else 12)
    links = np.array([(int(u[1:]), int(v[1:])) for u, v in graph.rows()])
    check(linkeval, links, len(graph.nodes), 0.5, damping, directed)


@needs_data
@pytest.mark.parametrize("name", ["Power", "Router"])
@pytest.mark.parametrize("damping", [0.85, 0.005])
def test_public_graphs(linkeval, name, damping):
    matrix = scipy.sparse.triu(scipy.io.mmread(DATA / "benchmarks" / f"{name}.mtx"), 1)
    check(linkeval, np.stack([matrix.row, matrix.col], axis=1), matrix.shape[0], 0.1, damping)


@pytest.mark.parametrize("directed", [False, True])
def test_loose_sweeps_of_signed_rwr(linkeval, directed):
    """Against the precise solves of `recommend`, which other tests hold to the twin."""
    train, probe = twins.holdout(twins.random_graph(2, directed, "sign", size=3000, degree=12), 2)
    users = sorted({u for (u, _), sign in probe.arcs.items() if sign > 0})
    assert len(users) >= 2000
    found = linkeval.measure(*twins.given_split(linkeval, train, probe), "-p", "signed-rwr",
                             "--metrics", "precision", "--k", 1)
    rows = linkeval("recommend", *train.arguments(linkeval), "-p", "signed-rwr", "--k", 30).stdout
    tops = {}
    for user, _, node, score in map(str.split, rows.splitlines()):
        tops.setdefault(user, {}).setdefault(score, []).append(probe.arcs.get((user, node), 0) > 0)
    expected = np.mean([np.mean(next(iter(tops[user].values()))) for user in users])
    assert expected > 0.003
    assert found["signed-rwr", "precision", "1"] == pytest.approx(expected, abs=0.0005)


@pytest.mark.parametrize("directed, values",
                         [(False, "ignore"), (True, "ignore"), (False, "weight")])
def test_stopping_at_a_certain_top_changes_no_place(linkeval, directed, values):
    """Asking for the AUC too makes the walk find all digits. Coverage shows any swap, and the
    audit any tie. Copies of nodes, linked to each other or not, make ties."""
    graph = twins.random_graph(3, directed, values, size=1500, degree=12 if directed else 24)
    train, probe = twins.holdout(graph, 3, 0.2)
    rows = train.rows()
    for copy, node in enumerate(graph.nodes[300:1100:4]):
        rows += [tuple(copy if end == node else end for end in row) for row in rows if node in row]
        rows += [(copy, node, 1)[:len(rows[0])], (node, copy, 1)[:len(rows[0])]] * (copy % 2)
    arguments = [*twins.given_split(linkeval, train, probe), "-p", "rwr", "-p", "rwr:damping=0.97",
                 "--k", ",".join(map(str, range(1, 13))), "--auc-samples", 10, "--metrics"]
    linkeval.write("graph.txt", rows)
    early, whole = ([row for table in ("values", "audit")
                     for row in linkeval.export(out, "--table", table) if row["k"]]
                    for metrics in ("ndcg,coverage", "ndcg,coverage,auc")
                    for out in [linkeval.run(*arguments, metrics)])
    assert any(row.get("item") == "tied-share" and float(row["value"]) > 0 for row in whole)
    assert early == whole
