"""Fixtures that drive the built program as a user would."""
import csv
import io
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LINKEVAL_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("LINKEVAL_TEST_DATA", ROOT.parent / "shared" / "data"))
needs_data = pytest.mark.skipif(not DATA.exists(), reason="needs the public graphs")


class Linkeval:
    """Runs linkeval in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder
        self.program = str(BUILD / "linkeval")
        self.env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache"), "LINKEVAL_DATA": "",
                    "OMP_WAIT_POLICY": "passive"}
        self.runs = 0

    def __call__(self, *arguments, status=0, stdin=None, env=None, timeout=120):
        done = subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, input=stdin,
                              env={**self.env, **(env or {})}, capture_output=True,
                              encoding="utf-8", errors="surrogateescape", timeout=timeout)
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def write(self, name, content):
        """Writes text, bytes or rows of fields, and returns the name."""
        if not isinstance(content, (str, bytes)):
            content = "".join(" ".join(map(str, row)) + "\n" for row in content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def export(self, out, *arguments):
        return list(csv.DictReader(io.StringIO(self("export", out, *arguments).stdout)))

    def run(self, *arguments, **keywords):
        """Evaluates into a new folder, without the report, and returns the folder's name."""
        self.runs += 1
        out = f"out{self.runs}"
        self("run", *arguments, "--out", out, "--no-report", **keywords)
        return out

    def measure(self, *arguments):
        """The values of run 1 and group `all`, by (predictor, metric, k)."""
        return {(row["predictor"], row["metric"], row["k"]): float(row["value"])
                for row in self.export(self.run(*arguments))
                if row["run"] == "1" and row["group"] == "all"}


@pytest.fixture
def linkeval(tmp_path):
    return Linkeval(tmp_path)


def links(text):
    """'1-2 2>3' as pairs of names."""
    return [tuple(link.replace(">", "-").split("-")) for link in text.split()]
