"""The audit's facts about a split, against plain counting."""
import numpy as np
import pytest

import twins


def counted(train, probe):
    hits = [arc for arc, value in probe.arcs.items() if value > 0]
    non_links = [(u, v) for u in train.nodes for v in train.nodes
                 if u != v and (u, v) not in train.arcs and (u, v) not in probe.arcs]
    of_hits, of_others = (np.array([len(train.out[u]) * len(train.into[v]) for u, v in pairs])
                          for pairs in (hits, non_links))
    cold = sum(0 in (train.degree[u], train.degree[v]) for u, v in hits)
    facts = {"degree-auc": np.mean([np.sign(hit - of_others).mean() for hit in of_hits]) / 2 + 0.5,
             "cold-users": len({u for u, _ in hits if not train.out[u]}),
             "cold-links": cold if train.directed else cold / 2}
    if train.directed:
        facts["reverse-share"] = np.mean([arc[::-1] in train.arcs for arc in hits])
    return facts


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("values", ["ignore", "sign"])
@pytest.mark.parametrize("size, degree, is_sampled", [(40, 2, False), (260, 16, True)])
def test_facts_of_a_split(linkeval, seed, directed, values, size, degree, is_sampled):
    graph = twins.random_graph(seed, directed, values, size, degree)
    assert (max(graph.degree.values()) >= 64) == is_sampled
    train, probe = twins.holdout(graph, seed, 0.6)
    expected = counted(train, probe)
    found = [{row["item"]: float(row["value"]) for row in linkeval.export(out, "--table", "audit")
              if row["item"] in expected}
             for metrics in ("precision", "auc")
             for out in [linkeval.run(*twins.given_split(linkeval, train, probe), "-p", "constant",
                                      "--metrics", metrics)]]
    assert found[0] == found[1]
    assert found[0].pop("degree-auc") == pytest.approx(expected.pop("degree-auc"),
                                                       abs=0.015 if is_sampled else 1e-12)
    assert found[0] == pytest.approx(expected)
