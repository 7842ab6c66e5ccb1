"""The generators, against brute force and their own promises."""
from collections import Counter

import numpy as np
import pytest

MASK = 2 ** 64 - 1


def bits(key, *items):
    """core/random.h, through any number of sub-streams."""
    for item in items:
        key = (key + (item + 1) * 0x9e3779b97f4a7c15) & MASK
        key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9 & MASK
        key = (key ^ key >> 27) * 0x94d049bb133111eb & MASK
        key ^= key >> 31
    return key


def unit(key):
    return (key >> 11) / 2 ** 53


def brute_force(nodes, degree, randomness, seed):
    features = np.array([2 * unit(bits(seed, 0, i)) - 1 for i in range(10 * nodes)], np.float32)
    similarity = sum(np.outer(column, column) for column in features.reshape(nodes, 10).T)
    barred, degrees, links = np.eye(nodes, dtype=bool), np.zeros(nodes, int), []
    for least in range(degree):
        turns = []
        for u in np.flatnonzero(degrees == least).tolist():
            turns.append(u)
            place = bits(seed, 1, least, u) * len(turns) >> 64
            turns[-1], turns[place] = turns[place], u
        for u in (u for u in turns if degrees[u] == least):
            free, key = ~barred[u] & (degrees < degree), bits(seed, 2, u, least)
            if not free.any():
                return links
            if unit(bits(key, 0)) < randomness:
                draws = (bits(key, draw) * nodes >> 64 for draw in range(1, MASK))
                v = next(v for v in draws if free[v])
            else:
                v = int(np.where(free, similarity[u], -np.inf).argmax())
            barred[u, v] = barred[v, u] = True
            degrees[[u, v]] += 1
            links.append((u + 1, v + 1))
    return links


def generate(linkeval, threads=2, **parameters):
    done = linkeval("generate", *(f"--{key}={value}" for key, value in parameters.items()),
                    env={"OMP_NUM_THREADS": str(threads)})
    return [tuple(map(int, line.split())) for line in done.stdout.splitlines()], done.stderr


@pytest.mark.parametrize("nodes, degree, randomness", [
    (2000, 40, 0.2), (300, 100, 0), (41, 7, 1), (9, 8, 0.5), (2, 1, 0)])
def test_equals_brute_force(linkeval, nodes, degree, randomness):
    links, said = generate(linkeval, nodes=nodes, degree=degree, randomness=randomness, seed=5)
    assert links == brute_force(nodes, degree, randomness, 5)
    assert ("no partner" in said) == (2 * len(links) < nodes * degree)


@pytest.mark.parametrize("nodes, degree, exponent", [
    (5000, 7, 2.5), (30, 29, 2.1), (999, 1, 9), (2, 1, 3), (50, 40, 2.0000001)])
def test_power_law_has_exactly_its_links(linkeval, nodes, degree, exponent):
    recipe = dict(model="power-law", nodes=nodes, degree=degree, exponent=exponent)
    links, _ = generate(linkeval, **recipe)
    assert len(links) == len(set(links)) == nodes * degree // 2
    assert all(1 <= u < v <= nodes for u, v in links)
    assert generate(linkeval, threads=1, **recipe)[0] == links


def test_power_law_has_its_exponent(linkeval):
    links, _ = generate(linkeval, model="power-law", nodes=30000, degree=10, exponent=2.5)
    tail = np.array([d for d in Counter(np.ravel(links).tolist()).values() if d >= 30])
    assert 1 + 1 / np.log(tail / 29.5).mean() == pytest.approx(2.5, abs=0.15)


def test_synthetic_graph_is_the_generated_file(linkeval):
    links, _ = generate(linkeval, nodes=200, degree=6, randomness=0.3, seed=2)
    graphs = [linkeval.write("g", links), "synthetic:nodes=200,degree=6,randomness=0.3,seed=2"]
    for out, graph in enumerate(graphs):
        linkeval("split", graph, "--out", out)
    for name in "train.tsv", "probe.tsv":
        assert len({(linkeval.folder / out / name).read_text() for out in "01"}) == 1


@pytest.mark.parametrize("parameters", [
    "", "nodes=10,degree=10,randomness=0", "nodes=10,degree=2", "nodes=10,degree=2,randomness=1.5",
    "nodes=-5,degree=2,randomness=0", "nodes=10,degre=2,randomness=0", "nodes",
    "model=power-law,nodes=10,degree=2,exponent=2", "model=ring,nodes=10,degree=2"])
def test_bad_parameters(linkeval, parameters):
    assert "synthetic:" in linkeval("stats", "synthetic:" + parameters, status=2).stderr
