"""Figures, tables and the page."""
import csv
import html
import json
import os
import random
import re
import shutil
import subprocess
import xml.etree.ElementTree as xml

import numpy as np
import pytest

from conftest import Linkeval
from store_writer import write_store

HOSTILE = ['=1+1', 'a"5 `touch hacked` \'b\'', "x_1 50% & <script>alert(1)</script> &#x41;",
           r"\input{x} $y^2$ @m ~[*]", "Жук α é"]


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def graph(linkeval, mutual=0.0):
    rng = random.Random(1)
    links = [(u, (u + rng.randint(1, 9)) % 150) for u in range(150) for _ in range(2 + u % 7)]
    return linkeval.write("g.txt", links + [(v, u) for u, v in links if rng.random() < mutual])


def texts(svg):
    return ["".join(node.itertext()).strip().replace("\u200b", "")
            for node in xml.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def lines(path):
    """The blocks of a figure's data, by label."""
    return {block.split("\n")[0][2:]: np.loadtxt(block.split("\n"), ndmin=2)
            for block in path.read_text().strip().split("\n\n\n")}


def table(path):
    return list(csv.DictReader(path.open()))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A whole report in which every name is hostile."""
    linkeval = Linkeval(tmp_path_factory.mktemp("hostile"))
    specs = ["adamic-adar", "jaccard", "friendtns", "shortest-path", "random"]
    linkeval("run", graph(linkeval, 0.3), "--directed", "--runs", 3, "--auc-samples", 2000,
             "--groups", "2-4,5-99", "--out", "out",
             *(word for spec, label in zip(specs, HOSTILE)
               for word in ("-p", f"{spec}:label={label}")))
    return linkeval.folder / "out"


def test_a_run_picks_the_figures_that_its_data_supports(hostile):
    names = {"precision-recall", "precision-predictor", "roc", "precision-group",
             "precision-degree", "precision-seconds", "audit-reverse-links", "audit-ties"}
    assert {path.name for path in (hostile / "figures").iterdir()} == {
        f"{name}.{form}" for name in names for form in ("gp", "dat", "pdf", "svg", "png")}


def test_names_stay_text(hostile):
    assert not list(hostile.parent.rglob("hacked"))
    legend = " ".join(texts(hostile / "figures/precision-recall.svg"))
    page = (hostile / "report.html").read_text()
    assert "<script" not in page and "<script" not in (hostile / "tables/results.md").read_text()
    for label in HOSTILE:
        assert label in legend and label in html.unescape(page)
    assert [row["Predictor"] for row in table(hostile / "tables/results.csv")] == [
        "'=1+1", *HOSTILE[1:]]
    assert Linkeval(hostile.parent).export(hostile)[0]["predictor"] == "'=1+1"


def test_figures_and_tables_hold_the_stored_means(hostile):
    means = {(row["metric"], row["k"]): row
             for row in Linkeval(hostile.parent).export(hostile, "--table", "means")
             if row["predictor"] == HOSTILE[4] and row["group"] == "all"}
    expected = [[float(means["recall", str(k)]["mean"])] +
                [float(means["precision", str(k)][key]) for key in ("mean", "ci_low", "ci_high")]
                for k in range(1, 11)]
    assert lines(hostile / "figures/precision-recall.dat")[HOSTILE[4]] == pytest.approx(
        np.array(expected))
    assert table(hostile / "tables/results.csv")[4]["AUC"] == means["auc", ""]["mean"]


def test_a_script_redraws_its_figure(hostile, tmp_path):
    for form in ("gp", "dat"):
        shutil.copy(hostile / f"figures/roc.{form}", tmp_path)
    done = subprocess.run(["gnuplot", "roc.gp"], cwd=tmp_path, capture_output=True, check=True)
    assert done.stderr == b""
    assert (tmp_path / "roc.png").read_bytes() == (hostile / "figures/roc.png").read_bytes()


@needs("pdffonts", "pdfinfo")
def test_pdfs_have_their_size_and_embed_their_fonts(hostile):
    for pdf in (hostile / "figures").glob("*.pdf"):
        fonts = subprocess.check_output(["pdffonts", pdf], text=True).splitlines()[2:]
        assert fonts and all("Type 3" not in font and font.split()[-5] == "yes" for font in fonts)
        assert re.search(r"Page size: +240 x", subprocess.check_output(["pdfinfo", pdf], text=True))


@needs("pdflatex", "pdftotext")
def test_latex_tables_compile_and_fit_the_page(hostile, tmp_path):
    tables = "".join(path.read_text() for path in sorted((hostile / "tables").glob("*.tex")))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}" + "\n" + tables +
        r"\end{document}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"],
                          cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout and "too large" not in done.stdout
    text = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], text=True)
    assert "50% &" in text and "<script>alert(1)" in text and r"\input{x}" in text


@needs("chromium")
def test_the_page_fits_a_phone_and_a_desktop(hostile, tmp_path):
    (tmp_path / "probe.html").write_text("""<body onload="
      const frames = [...document.querySelectorAll('iframe')];
      document.querySelector('pre').textContent = JSON.stringify(frames.map(frame => {
        const page = frame.contentDocument, root = page.documentElement;
        page.querySelectorAll('details').forEach(fold => fold.open = true);
        return {overflow: root.scrollWidth - root.clientWidth, first: page.querySelector('h2').id,
                drawn: [...page.images].map(image => image.naturalWidth > 0)};
      }))"><pre></pre>""" + "".join(
        f'<iframe width="{width}" src="{(hostile / "report.html").as_uri()}"></iframe>'
        for width in (360, 1280)))
    done = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         f"--user-data-dir={tmp_path / 'profile'}", "--allow-file-access-from-files",
         "--enable-logging=stderr", *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom",
         (tmp_path / "probe.html").as_uri()], capture_output=True, text=True, timeout=120)
    assert "CONSOLE" not in done.stderr
    found = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout)[1]))
    assert found == [{"overflow": 0, "first": "verdict", "drawn": [True] * 8}] * 2


@pytest.fixture
def without_gnuplot(linkeval):
    """Reports without drawing, which is quick, and returns the messages."""
    return lambda *words: linkeval("report", *words, env={"PATH": "/nowhere"}, status=1).stderr


def three(linkeval):
    return write_store(linkeval.folder / "s", {"g": {
        "low": [.10, .12, .11, .13], "top,1": [.50, .53, .51, .552],
        "near": [.512, .50, .52, .52]}})


def test_marks_digits_and_the_verdict(linkeval, without_gnuplot):
    store = three(linkeval)
    assert "linkeval report" in without_gnuplot(store)
    assert (store / "tables/results.md").read_text().splitlines()[2:5] == [
        r"| low | 0.115 ± 0.021\* |", "| top,1 | **0.523 ± 0.037** |", "| near | 0.513 ± 0.015 |"]
    page = (store / "report.html").read_text()
    assert "top,1 has the highest MAP, 0.523 ± 0.037, ahead of near by 0.010" in page
    assert "not significant" in page and "Not drawn" in page


def test_choices(linkeval, without_gnuplot):
    store = three(linkeval)
    without_gnuplot(store, "--predictors", "top,1,low", "--labels", "Ours,Theirs",
                    "--reference", "low", "--size", "full")
    assert [(row["Predictor"], row["MAP mark"]) for row in table(store / "tables/results.csv")] == [
        ("Ours", "*"), ("Theirs", "")]
    assert "W = 504" in (store / "figures/map-predictor.gp").read_text()
    without_gnuplot(store, "--labels", "near=Close")
    assert table(store / "tables/results.csv")[2]["Predictor"] == "Close"
    for option, value, message in [("--predictors", "nera", "'near'"),
                                   ("--metrics", "auc", "'map'"),
                                   ("--k", "3", "cut-off"), ("--size", "ful", "'full'"),
                                   ("--labels", "A,B", "2 names for 3"),
                                   ("--reference", "lo", "'low'")]:
        assert message in linkeval("report", store, option, value, status=2).stderr


def test_a_new_report_removes_only_its_own_files(linkeval, without_gnuplot):
    out = linkeval.folder / linkeval.run(graph(linkeval), "-p", "jaccard", "--runs", 2,
                                         "--auc-samples", 99)
    without_gnuplot(out)
    assert (out / "figures/roc.gp").exists()
    (out / "figures/mine.gp").write_text("mine")
    without_gnuplot(out, "--metrics", "recall", "--k", "3")
    assert {path.name for path in (out / "figures").glob("*.gp")} == {
        "mine.gp", "recall-predictor.gp", "recall-degree.gp", "audit-ties.gp"}


def test_folders_are_paired_only_on_identical_splits(linkeval, without_gnuplot):
    common = [graph(linkeval), "--runs", 3, "--metrics", "recall"]
    first = linkeval.run(*common, "-p", "jaccard", "--k", "10")
    second = linkeval.run(*common, "-p", "random", "--k", "5,10")
    together = linkeval.run(*common, "-p", "jaccard", "-p", "random", "--k", "10")
    assert "refused" not in without_gnuplot(first, second, "--out", "both")
    [row] = table(linkeval.folder / "both/tables/tests.csv")
    assert row["p"] == linkeval.export(together, "--table", "tests")[0]["p"]

    other = linkeval.run(*common, "-p", "random", "--k", "10", "--seed", 2)
    assert re.search("refused.*'seed'", without_gnuplot(first, other, "--out", "both"))
    assert not list(linkeval.folder.glob("both/tables/tests*"))
    assert len(table(linkeval.folder / "both/tables/overview-recall.csv")) == 2


def test_critical_difference_joins_what_no_test_parts(linkeval, without_gnuplot):
    store = write_store(linkeval.folder / "s", {
        f"g{i}": {"best": [.9 + i / 999], "b": [.5 + (-1) ** i * i / 99], "c": [.5],
                  "worst": [.1 - i / 999]}
        for i in range(1, 11)})
    without_gnuplot(store)
    ranks = lines(store / "figures/critical-difference.dat")
    assert [(label, rows[0, 0]) for label, rows in ranks.items()] == [
        ("best", 1), ("b", 2.5), ("c", 2.5), ("worst", 4)]
    assert (store / "figures/critical-difference.gp").read_text().count("linewidth 2.2") == 1
    assert "Over 10 datasets, best has the best mean rank" in (store / "report.html").read_text()


def test_the_audit_exposes_reverse_links(linkeval):
    done = linkeval("run", graph(linkeval, 0.9), "--directed", "--runs", 2, "--no-report",
                    "--metrics", "precision", "--sample-users", 100,
                    "-p", "shortest-path:direction=both,label=Path", "-p", "adamic-adar")
    assert re.search(r"audit! \d+\.\d% of the hits have their reverse.*falls most for Path",
                     done.stderr)
    assert "a sample of 100 users" in " ".join(done.stdout.split())


def test_leaks_and_undefined_values_are_labelled(linkeval, without_gnuplot):
    done = linkeval("run", graph(linkeval), "--reciprocal", "apart", "--runs", 1, "-p", "jaccard",
                    "--groups", "500-600", "--metrics", "recall", "--no-report", "--out", "out")
    assert "leaking" in done.stdout and "paired over users" in " ".join(done.stdout.split())
    assert re.search("undefined: group 500-600", done.stderr)
    without_gnuplot("out")
    assert "leaking" in (linkeval.folder / "out/tables/results.tex").read_text()
    assert all("leaking" in path.read_text() for path in linkeval.folder.glob("out/figures/*.gp"))


CONFIG = """[experiment]
runs = 2
probe = 0.2,0.5
metrics = precision,recall,f1
k = 1,5
published = paper.tsv
[dataset G]
graph = g.txt
note = stand-in for H
drawing = true
[predictor Walk]
spec = rwr:damping=sweep:0.005:0.5
[predictor AA]
spec = adamic-adar
"""


def test_declared_figures_and_published_values(linkeval):
    graph(linkeval)
    linkeval.write("paper.tsv", "# A paper\r\nPredictor\tprobe\tmetric\tk\tvalue\r\n"
                   "AA\t0.50\trecall\t5\t0.25\r\nAA\t0.2\trecall\t5\t0.5\r\n\t\tnodes\t\t140\r\n"
                   "AAA\t\trecall\t5\t0.5\r\n")
    config = linkeval.write("c.ini", CONFIG + """
[figure c]\nx = damping\ny = recall\nseries = k
[figure seen]\nx = observed\ny = precision\nk = 1, 5\npredictor = Walk*0.5, AA
[figure smooth]\nx = degree\ny = f1\npredictor = AA\nk = 5\nsmooth = bezier\nx-range = 5:11
[figure spread]\nx = degree\ny = nodes
[figure net]\nkind = network
[figure absent]\nx = k\ny = ndcg
""")
    done = linkeval("run", config, "--out", "out")
    assert "'absent' is left out" in done.stderr and "stand-in for H" in done.stdout
    means = {(row["probe"], row["predictor"], row["metric"], row["k"]): float(row["mean"])
             for row in linkeval.export("out", "--table", "means")}
    figures = linkeval.folder / "out/figures"
    assert [path.name for path in figures.glob("net*.pdf")] == ["net-g.pdf"]
    assert lines(figures / "c.dat")["k = 5"][:, :2] == pytest.approx(np.array(
        [[c, means["0.5", f"Walk damping={c}", "recall", "5"]] for c in (0.005, 0.5)]))
    seen = lines(figures / "seen-k-1.dat")
    assert list(seen) == ["Walk damping=0.5", "AA"] and (figures / "seen-k-5.pdf").exists()
    assert seen["AA"][:, :2] == pytest.approx(np.array(
        [[1 - probe, means[str(probe), "AA", "precision", "1"]] for probe in (0.5, 0.2)]))
    assert sum(rows[:, 1].sum() for rows in lines(figures / "spread.dat").values()) == 150

    by_degree = [float(row["value"]) for row in linkeval.export("out", "--table", "degrees")
                 if (row["probe"], row["predictor"], row["degree"], row["k"]) ==
                 ("0.5", "AA", "5", "5")]
    f1 = np.mean([2 * p * r / (p + r) for p, r in zip(by_degree[::2], by_degree[1::2])])
    assert lines(figures / "smooth.dat")["AA"][0, :2] == pytest.approx([5, f1])
    curve = subprocess.run(["gnuplot", "smooth.gp", "-e", "set print '-'; print $smooth0"],
                           cwd=figures, capture_output=True, text=True).stdout
    assert np.loadtxt(curve.splitlines(), usecols=(0, 1))[0] == pytest.approx([5, f1], rel=1e-5)

    differences = [means["0.5", "AA", "recall", "5"] - .25,
                   means["0.2", "AA", "recall", "5"] - .5, 10]
    published = linkeval.export("out", "--table", "published")
    assert [float(row["difference"]) for row in published] == pytest.approx(differences)
    errors = table(linkeval.folder / "out/tables/published-errors.csv")
    assert float(errors[0]["Mean absolute error"]) == pytest.approx(np.abs(differences[:2]).mean())
    assert re.search("Source: A paper.* 1 were not measured; the first is recall@5 of AAA",
                     " ".join(done.stdout.split()))


def test_a_sweep_of_the_generator_is_an_axis(linkeval, without_gnuplot):
    out = linkeval.run("synthetic:nodes=60,degree=sweep:4:8,randomness=0.2", "-p", "jaccard",
                       "--runs", 2, "--metrics", "mrr")
    without_gnuplot(out)
    means = [float(row["mean"]) for row in linkeval.export(out, "--table", "means")]
    [line] = lines(linkeval.folder / out / "figures/mrr-sweep-degree.dat").values()
    assert line[:, :2] == pytest.approx(np.array([[4, means[0]], [8, means[1]]]))


@pytest.mark.parametrize("keys, message", [
    ("x = k\ny = precison", "c.ini:17: .*'precision'"), ("x = k\ny = auc", "c.ini:17: .*cut-offs"),
    ("x = k\ny = recall\nx-range = 9:2", "c.ini:18: .*LOW:HIGH"), ("y = recall", "needs x and y"),
    ("x = k\ny = recall\nserie = k", "c.ini:18: .*'series'"),
    ("kind = net", "c.ini:16: .*'network'")])
def test_a_bad_figure_is_refused_before_any_work(linkeval, keys, message):
    graph(linkeval)
    linkeval.write("paper.tsv", "metric\tvalue\nauc\t1\n")
    config = linkeval.write("c.ini", f"{CONFIG}[figure f]\n{keys}\n")
    assert re.search(message, linkeval("run", config, "--out", "out", status=2).stderr)
    assert not (linkeval.folder / "out").exists()


@pytest.mark.parametrize("text, message", [
    ("metric\tvalue\nauc\t93,8\n", "paper.tsv:2: .*not a number"),
    ("metric\tvalu\n", "paper.tsv:1: .*'value'"),
    ("metric\tvalue\nrecall\t1\n", "paper.tsv:2: recall needs a k"),
    ("# nothing\n", "no published values")])
def test_a_bad_table_of_published_values_is_refused(linkeval, text, message):
    graph(linkeval)
    linkeval.write("paper.tsv", text)
    assert re.search(message, linkeval("run", linkeval.write("c.ini", CONFIG), status=1).stderr)
