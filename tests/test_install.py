"""An installed copy: the program away from the checkout, and the libraries through pkg-config."""
import os
import re
import shlex
import subprocess

import pytest

from conftest import BUILD, ROOT

GRAPH = "synthetic:nodes=100,degree=6,randomness=0.2"


def make(*arguments):
    subprocess.run(["make", "-s", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", "-o", "all",
                    *arguments], env={**os.environ, "MAKEFLAGS": ""}, check=True)


def output(*command, **keywords):
    return subprocess.check_output(command, text=True, **keywords)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def test_the_installed_program_needs_no_checkout(linkeval, prefix):
    linkeval.program = str(prefix / "bin/linkeval")
    linkeval("run", "demo", "--runs=2", "--auc-samples=100")
    assert list(linkeval.folder.glob("results/demo/figures/precision-recall*.png"))
    for name in ("man/man1/linkeval.1", "bash-completion/completions/linkeval",
                 "zsh/site-functions/_linkeval"):
        assert "auc-samples" in (prefix / "share" / name).read_text().replace("\\", "")


@pytest.mark.parametrize("library, flag", [("liblinkeval.so", "-D"), ("liblinkeval.a", "-g")])
def test_the_libraries_export_the_header_and_no_more(prefix, library, flag):
    listing = output("nm", flag, "--defined-only", prefix / "lib" / library)
    header = (prefix / "include/linkeval.h").read_text()
    declared = re.findall(r"^LE_PUBLIC [^;(]*?(\w+)\(", header, re.M)
    assert set(re.findall(r"^\w+ \w (\S+)", listing, re.M)) == set(declared)


@pytest.mark.parametrize("static", [False, True])
def test_the_api_example_equals_the_program(linkeval, prefix, static):
    flags = output("pkg-config", "--cflags", "--libs", *["--static"] * static, "linkeval",
                   env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    if static:
        flags = flags.replace("-llinkeval", "-l:liblinkeval.a")
    example = linkeval.folder / "api"
    output("cc", *shlex.split(os.environ.get("CFLAGS", "")), "-Wall", "-Wextra", "-Wconversion",
           "-Werror", prefix / "share/doc/linkeval/examples/api.c", *flags.split(),
           f"-Wl,-rpath,{prefix}/lib", "-o", example)
    printed = output(example, GRAPH, cwd=linkeval.folder, env=linkeval.env)
    assert os.listdir(linkeval.folder) == ["api"]

    rows = linkeval.export(linkeval.run(
        GRAPH, "--runs=5", "--metrics=precision,auc-exact", "--k=3", "-pcommon-neighbors",
        "-prwr:damping=0.5", "-pcommon-neighbors:label=paths"))
    first, *lines = printed.splitlines()
    assert first.startswith("100 nodes")
    assert [(*line.split("\t")[:3], float(line.split("\t")[3])) for line in lines] == [
        (row["predictor"], row["run"], row["metric"], float(row["value"])) for row in rows]
    for _ in "stored", "resumed":
        assert output(example, GRAPH, "d", cwd=linkeval.folder, env=linkeval.env) == printed
    assert linkeval.export("d") == rows


def test_uninstall_leaves_no_file(tmp_path):
    where = f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/le"
    make("install", *where)
    assert "libdir=/opt/le/lib\n" in (tmp_path / "a stage/opt/le/lib/pkgconfig/linkeval.pc"
                                      ).read_text()
    make("uninstall", *where)
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


def test_the_debian_package_and_bootstrap_name_the_same_libraries():
    build = re.search(r"^build='(.*?)'", (ROOT / "bootstrap").read_text(), re.S | re.M).group(1)
    control = (ROOT / "debian/control").read_text()
    assert set(re.findall(r"[\w.-]+-dev", build)) == set(re.findall(r"[\w.-]+-dev", control))
