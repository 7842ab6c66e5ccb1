"""Writing scorers for the tests."""
import random
import subprocess
import sys
import textwrap
from pathlib import Path

from conftest import ROOT

PYTHON = {"LINKEVAL_PYTHON": sys.executable, "OPENBLAS_NUM_THREADS": "1"}


def random_links(seed, nodes, count):
    rng = random.Random(seed)
    return sorted({tuple(rng.sample(range(nodes), 2)) for _ in range(count)})


def python_spec(linkeval, code, name="scorer.py"):
    linkeval.env.update(PYTHON)
    head = "import os, sys, time\nimport numpy as np, scipy.sparse as sp\n"
    return f"python:file={linkeval.write(name, head + textwrap.dedent(code))}"


def command_spec(linkeval, code, name="scorer.sh"):
    (linkeval.folder / linkeval.write(name, f"#!/bin/sh\n{code}\n")).chmod(0o755)
    return f"command:run={name}"


def plugin_spec(linkeval, source, name="scorer.so"):
    """`source` is a file, or the body of a score function."""
    if not isinstance(source, Path):
        source = linkeval.folder / linkeval.write("scorer.c", f"""
            #include <linkeval.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <unistd.h>
            static size_t score(const void *model, le_node user, double *row, le_node *touched)
            {{ {source} }}
            const le_plugin linkeval_plugin = {{LE_PLUGIN_ABI, NULL, score, NULL}};""")
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT / 'core'}", source, "-o",
                    linkeval.folder / name], check=True)
    return f"plugin:path={name}"


def rows_by_label(linkeval, out):
    """Each predictor's exported values, as printed."""
    values = {}
    for row in linkeval.export(out):
        values.setdefault(row["predictor"], {})[row["run"], row["metric"], row["k"]] = row["value"]
    return values
