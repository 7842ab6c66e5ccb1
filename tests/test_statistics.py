"""Intervals and tests agree with SciPy."""
import itertools
import random

import h5py
import numpy as np
import pytest
from scipy import stats

from store_writer import write_store


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-300)


def holm(p):
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.array(p)[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def column(rows, name):
    return [float(row[name]) for row in rows]


def check_t_test(row, a, b):
    expected = stats.ttest_rel(a, b)
    difference = np.subtract(a, b)
    half = stats.t.ppf(0.975, len(a) - 1) * stats.sem(difference)
    assert int(row["n"]) == len(a)
    assert float(row["difference"]) == close(difference.mean())
    assert float(row["t"]) == close(expected.statistic)
    assert float(row["p"]) == close(expected.pvalue)
    # SciPy's own quantile is only good to about 1e-8.
    assert float(row["ci_high"]) - float(row["ci_low"]) == pytest.approx(2 * half, rel=1e-7)


@pytest.mark.parametrize("runs", [2, 3, 30, 32, 400])
def test_t_tests_holm_and_the_corrected_variance(linkeval, runs):
    rng = np.random.default_rng(runs)
    samples = {f"p{i}": rng.normal(0.4 + shift, 0.02, runs)
               for i, shift in enumerate([0, 0.0005, 0.004, 0.02, 0.08])}
    rows = linkeval.export(write_store(linkeval.folder / "s", {"g": samples}), "--table", "tests")
    assert [(row["a"], row["b"]) for row in rows] == list(itertools.combinations(samples, 2))
    for row in rows:
        check_t_test(row, samples[row["a"]], samples[row["b"]])
        d = samples[row["a"]] - samples[row["b"]]
        t = d.mean() / np.sqrt((1 / runs + 20 / 80) * d.var(ddof=1))
        assert float(row["p_corrected"]) == close(2 * stats.t.sf(abs(t), runs - 1))
    assert column(rows, "p_holm") == close(holm(column(rows, "p")))


def test_no_variance_and_identical_samples(linkeval):
    store = write_store(linkeval.folder / "s", {"g": {
        "a": [.2, .3, .4], "b": [.1, .2, .3], "same": [.2, .3, .4], "c": [.1, .15, .3]}})
    rows = {(row["a"], row["b"]): row for row in linkeval.export(store, "--table", "tests")}
    assert [rows["a", "b"][key] for key in ("t", "p", "p_holm", "p_corrected")] == [""] * 4
    assert float(rows["a", "b"]["difference"]) == close(0.1)
    assert (rows["a", "same"]["p"], rows["a", "same"]["p_holm"]) == ("1", "1")
    tested = [row for row in rows.values() if row["p"]]
    assert len(tested) == 4
    assert column(tested, "p_holm") == close(holm(column(tested, "p")))
    done = linkeval("export", store, "--table", "tests")
    assert "no variance" in done.stderr and "nan" not in done.stdout.lower()


def test_pairs_use_the_runs_that_both_have(linkeval):
    a, b = [.5, .62, .57, .9, .1], [.4, .45, .52]
    [row] = linkeval.export(write_store(linkeval.folder / "s", {"g": {"a": a, "b": b}}),
                            "--table", "tests")
    check_t_test(row, a[:3], b)


def across(linkeval, scores):
    store = write_store(linkeval.folder / "s", {
        f"g{i}": {str(j): [value] for j, value in enumerate(row)} for i, row in enumerate(scores)})
    ranks = linkeval.export(store, "--table", "ranks")
    expected = stats.friedmanchisquare(*scores.T)
    assert column(ranks, "mean_rank") == close(stats.rankdata(-scores, axis=1).mean(axis=0))
    assert float(ranks[0]["friedman"]) == close(expected.statistic)
    assert float(ranks[0]["p"]) == close(expected.pvalue)
    q = stats.studentized_range.ppf(0.95, 4, np.inf)
    assert float(ranks[0]["critical_difference"]) == close(q * np.sqrt(4 * 5 / 12 / len(scores)))
    pairs = linkeval.export(store, "--table", "wilcoxon")
    assert len(pairs) == 6
    assert column(pairs, "p_holm") == close(holm(column(pairs, "p")))
    return [(row, scores[:, int(row["a"])] - scores[:, int(row["b"])]) for row in pairs]


@pytest.mark.parametrize("datasets", [3, 8, 25, 70])
def test_friedman_and_wilcoxon(linkeval, datasets):
    scores = np.random.default_rng(datasets).random((datasets, 4)) + [0, 0.05, 0.2, 0.6]
    for row, difference in across(linkeval, scores):
        expected = stats.wilcoxon(difference)
        assert (float(row["w"]), float(row["p"])) == close((expected.statistic, expected.pvalue))


def test_rank_tests_with_ties_count_every_choice_of_signs(linkeval):
    scores = np.random.default_rng(1).integers(0, 4, (10, 4)) / 8
    for row, difference in across(linkeval, scores):
        difference = difference[difference != 0]
        ranks = stats.rankdata(abs(difference))
        w = min(ranks[difference > 0].sum(), ranks[difference < 0].sum())
        sums = np.array(list(itertools.product([0, 1], repeat=len(ranks)))) @ ranks
        assert float(row["p"]) == close(min(1, 2 * np.mean(sums <= w)))


def test_many_tied_differences_are_normal(linkeval):
    scores = np.random.default_rng(2).integers(0, 8, (90, 4)) / 8
    for row, difference in across(linkeval, scores):
        assert float(row["p"]) == close(stats.wilcoxon(difference).pvalue)


@pytest.mark.parametrize("average, table, matrix, word", [
    ("users", "users", "user_values", "users"),
    ("by-degree", "degrees", "degree_means", "degrees")])
def test_one_run_is_paired_over_what_it_averages(linkeval, average, table, matrix, word):
    rng = random.Random(1)
    graph = linkeval.write("g.txt", [(u, int(u * rng.random() ** 2))
                                     for u in range(1, 300) for _ in range(5)])
    out = linkeval.run(graph, "-p", "adamic-adar", "-p", "random", "--runs", 1, "--k", 5,
                       "--metrics", "recall,f1,auc", "--groups", "6-12", "--average", average)
    with h5py.File(linkeval.folder / out / "results.h5") as file:
        setting = file["settings/1"]
        units = setting[table][:]
        recall = setting[matrix][:, list(setting["columns"]["metric"]).index(b"recall")]
    means = {(row["predictor"], row["group"]): float(row["value"])
             for row in linkeval.export(out) if row["metric"] == "recall"}
    rows = linkeval.export(out, "--table", "tests")
    assert [(row["group"], row["metric"]) for row in rows] == [
        ("all", "recall"), ("6-12", "recall")]
    for row, (low, high) in zip(rows, [(0, 999), (6, 12)]):
        chosen = (units["degree"] >= low) & (units["degree"] <= high)
        check_t_test(row, *(recall[chosen & (units["predictor"] == row[side].encode())]
                            for side in "ab"))
        assert float(row["difference"]) == pytest.approx(
            means[row["a"], row["group"]] - means[row["b"], row["group"]], abs=1e-8)
        assert row["p_corrected"] == ""
    assert f"paired over {word}" in linkeval("export", out, "--table", "tests").stderr
