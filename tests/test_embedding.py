"""Embeddings: their scores, their ties and their files."""
import numpy as np
import pytest

from conftest import links
from scorers import command_spec, python_spec, random_links, rows_by_label

SLOW = """
    def score(a, users, names, kind):
        vectors = np.load("vectors.npy")[list(map(int, names))]
        if kind == "cosine":
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        rows = np.zeros((len(users), len(names)))
        for x in vectors.T:
            rows += -(x[users, None] - x) ** 2 if kind == "euclidean" else x[users, None] * x
        return np.nan_to_num(rows, nan=-np.inf)
"""


def write_vectors(linkeval, vectors):
    np.save(linkeval.folder / "vectors.npy", vectors)
    rows = [(node, *map(repr, vector.tolist())) for node, vector in enumerate(vectors)
            if not np.isnan(vector[0])]
    return linkeval.write("vectors1.txt", [(len(rows), vectors.shape[1]), *rows])


@pytest.mark.parametrize("nodes, metrics, spread", [
    (60, "precision,map,auc-exact,aupr,coverage", 1),
    (2100, "precision,ndcg,auc,coverage", 1),
    (2100, "precision,ndcg", 1e-4)])
def test_twin(linkeval, nodes, metrics, spread):
    """Many vectors are equal, some are missing, and some differ by less than a float shows."""
    rng = np.random.default_rng(nodes)
    vectors = (1 + spread * rng.normal(size=(nodes // 3, 11)))[rng.integers(nodes // 3, size=nodes)]
    distances = np.abs(vectors[:, :1] - vectors[:, 0])
    graph = [(u, v) for u in range(nodes) for v in np.argsort(distances[u])[:6]]
    vectors[::17] = np.nan
    write_vectors(linkeval, vectors)
    arguments = [linkeval.write("graph.txt", graph + random_links(1, nodes, nodes)), "--runs", 1,
                 "--metrics", metrics, "--k", "1,10,300%", "--auc-samples", 5000,
                 "--sample-users", min(nodes, 400)]
    kinds = ["dot", "euclidean", "cosine"] if spread == 1 else ["dot", "euclidean"]
    for kind in kinds:
        arguments += ["-p", f"embedding:file=vectors{{run}}.txt,similarity={kind},label={kind}",
                      "-p", python_spec(linkeval, SLOW) + f",kind={kind},label=slow {kind}"]
    values = rows_by_label(linkeval, linkeval.run(*arguments, "--threads", 3))
    assert float(values["euclidean"]["1", "precision", "10"]) > 0.01
    for kind in kinds:
        assert values[kind] == values[f"slow {kind}"]


def scores(linkeval, text, option="", status=0):
    return linkeval("score", linkeval.write("graph.txt", links("a-b b-c c-d")), "--pairs",
                    linkeval.write("pairs", "a b\na c\na d\n"), "-p",
                    f"embedding:file={linkeval.write('v.txt', text)}{option}", status=status)


CLEAN = "3 2\na 3 4\nb 0 -2\nc 0 0\n"


@pytest.mark.parametrize("similarity, expected", [
    ("dot", [-8, 0]), ("cosine", [-0.8, 0]), ("euclidean", [-45 ** 0.5, -5])])
def test_similarities(linkeval, similarity, expected):
    printed = scores(linkeval, CLEAN, f",similarity={similarity}").stdout.split()[2::3]
    assert list(map(float, printed)) == pytest.approx([*expected, -np.inf])


@pytest.mark.parametrize("text", [
    "a 3 4\nb 0 -2\nc 0 0",
    "\ufeff3 2\r\n\r\na 3.0 4e0 \r\nb 0 -2 \r\nc 0 0 \r\n",
    "4 2\n</s> 1 1\na\t3\t4\nb\t0\t-2\nc\t0\t0\n",
    "a,3,4\nb,0,-2\nc,0,0\na,3,4\n",
    "node,x,y\n\"a\",3,4\nb,0,-2\nc,0,0\n",
])
def test_files_as_tools_write_them(linkeval, text):
    assert scores(linkeval, text).stdout == scores(linkeval, CLEAN).stdout


@pytest.mark.parametrize("text, message", [
    ("3 2\na 3 4\nb 0 -2\n", "announces 3 vectors"),
    ("2 2\na 3 4\nb 0\n", "v.txt, line 3"),
    ("a 3 4\nb 0 1 2\n", "v.txt, line 2"),
    ("a 3 4\nb nan 1\n", "v.txt, line 2"),
    ("a 3 4\nb 1e200 1\n", "v.txt, line 2"),
    ("a 3 4\nz 0 1\n", "'z'"),
    ("a 3 4\na 3 5\n", "two different vectors"),
    ("1 2000000000\na 1\n", "dimensions"),
    ("", "no vector"),
])
def test_faulty_files(linkeval, text, message):
    assert message in scores(linkeval, text, status=1).stderr


def test_command_may_write_vectors(linkeval):
    spec = command_spec(linkeval, """awk '{ print $1, NR, 1 }' "$LINKEVAL_NODES" >"$2" """)
    done = linkeval("score", linkeval.write("graph.txt", links("a-b b-c")), "--pairs",
                    linkeval.write("pairs", "a c\n"),
                    "-p", spec + ",output=embedding,similarity=euclidean")
    assert done.stdout == "a\tc\t-2\n"
