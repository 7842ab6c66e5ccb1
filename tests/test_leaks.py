"""A scorer that tries to see its own hidden links cannot, under any split.

The spy is told the whole graph, and logs what it is shown. What it lacks of the whole graph must
be what `linkeval split` calls hidden. It also ranks first every link that it has ever been shown,
in this fit or in one that it remembers; were one of them a hit, its AUC would exceed a half.
"""
import json

import pytest

from scorers import python_spec, random_links

SPY = """
    import json
    def fit(adjacency, names, choice=0):
        seen = sys.__dict__.setdefault("seen", set())  # would survive a reload of this file
        seen.update(zip(*adjacency.nonzero()))
        with open("log", "a") as log:
            print(json.dumps([(names[u], names[v]) for u, v in seen]), file=log)
        return sp.csr_matrix(([1] * len(seen), tuple(zip(*seen))), shape=adjacency.shape)
    def score(seen, users):
        return seen[users] + seen.T.tocsr()[users]
"""
LINKS = [(u, v, time) for time, (u, v) in enumerate(random_links(5, 24, 130))]


def arcs_of(path, directed):
    arcs = {tuple(line.split()[:2]) for line in path.read_text().splitlines()}
    return frozenset(arcs if directed else arcs | {(v, u) for u, v in arcs})


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("split, runs, batches, directed", [
    ([], 2, 1, False), (["--reciprocal", "together"], 2, 1, True),
    (["--split", "per-user", "--batches", 3], 2, 3, False),
    (["--split", "temporal", "--columns", "source,target,time"], 1, 1, False),
    (["--test", "test.txt"], 1, 1, False)], ids=["edges", "arcs", "per-user", "temporal", "given"])
def test_spy_learns_nothing(linkeval, split, runs, batches, directed, tuned):
    held = [(u, v) for u, v, _ in LINKS if "--test" in split and (u + v) % 4 == 0]
    linkeval.write("test.txt", held)
    graph = [linkeval.write("graph.txt", [row for row in LINKS if row[:2] not in held]),
             "--directed" if directed else "--undirected", *split]
    spy = python_spec(linkeval, SPY) + (",choice=tune:1:2" if tuned else "")
    out = linkeval.run(*graph, *(["--runs", runs] if runs > 1 else []), "--metrics", "auc-exact",
                       "-p", spy)
    values = [float(row["value"]) for row in linkeval.export(out)]
    assert len(values) == runs and max(values) <= 0.5

    shown = [frozenset(map(tuple, json.loads(line)))
             for line in (linkeval.folder / "log").read_text().splitlines()]
    for run in range(1, runs + 1):
        trains, hidden = set(), set()
        for batch in range(1, batches + 1):
            folder = linkeval.folder / f"split-{run}-{batch}"
            linkeval("split", *graph, "--run", run, "--out", folder,
                     *(["--batch", batch] if batches > 1 else []))
            trains.add(arcs_of(folder / "train.tsv", directed))
            hidden |= arcs_of(folder / "probe.tsv", directed)
        assert hidden
        while shown[0] not in trains:
            assert tuned and not shown.pop(0) & hidden
        assert set(shown[:batches]) == trains
        del shown[:batches]
    assert not shown
