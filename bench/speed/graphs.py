"""The benchmark's graphs, as plain edge lists: real ones where they are found, else generated."""
import gzip
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from holdout import Holdout, hold_out
from timing import ROOT, linkeval

# By name: the file of the real graph, and the nodes and mean degree of a generated one.
KNOWN = {
    "epinions": ("trust_data.txt.gz", 49288, 16),
    "twitter": ("twitter_combined.txt.gz", 81306, 32),
    "power-grid": ("Power.mtx", 4941, 4),
    "wiki-vote": ("Wiki-Vote.txt.gz", 7115, 28),
    "enron": ("Email-Enron.txt.gz", 36692, 10),
    "signed-epinions": ("soc-sign-epinions.txt.gz", 131828, 10),
    "hubs": ("", 200000, 10),
}


@dataclass
class Graph:
    name: str
    path: Path

    @cached_property
    def holdout(self) -> Holdout:
        return hold_out(str(self.path))

    @property
    def nodes(self) -> int:
        return int(self.holdout.matrix.shape[0])

    @cached_property
    def steps(self) -> dict[str, float]:
        """How much a plain method must visit, for all users of a 50% holdout."""
        degrees, users = self.holdout.degrees.astype(float), len(self.holdout.users)
        arcs, paths = degrees.sum(), (degrees ** 2).sum()
        return {"links": 2 * arcs, "paths": 2 * arcs + paths, "pairs": users * self.nodes,
                "walks": 2 * arcs + degrees @ (self.holdout.matrix @ degrees),
                "searches": users * arcs}

    def with_columns(self, name: str, low: int, high: int) -> Path:
        """A copy whose links have a random non-zero value, and a time."""
        rows = [line.split()[:2] for line in self.path.read_text().splitlines()]
        values = np.random.default_rng(0).integers(low, high, len(rows))
        path = self.path.with_suffix(f".{name}")
        path.write_text("".join(f"{u} {v} {value or high} {time}\n"
                                for time, ((u, v), value) in enumerate(zip(rows, values))))
        return path


def find(file: str) -> Path | None:
    folders = os.environ.get("LINKEVAL_DATA", str(ROOT.parent / "shared" / "data")).split(":")
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "linkeval"
    return next((path for folder in [*map(Path, filter(None, folders)), cache] if file
                 for path in [*folder.glob(file), *folder.glob(f"*/{file}")]), None)


def load(name: str, folder: Path) -> Graph:
    file, nodes, degree = KNOWN[name]
    source, path = find(file), folder / f"{name}.txt"
    if source is None:
        text = linkeval("generate", "--model", "power-law", "--nodes", nodes, "--degree", degree)
        name += " (generated)"
    elif source.suffix == ".gz":
        text = gzip.decompress(source.read_bytes()).decode()
    else:
        text = source.read_text().split("\n", 2)[2]
    path.write_text("".join("\t".join(line.split()[:2]) + "\n"
                            for line in text.splitlines() if line[0] != "#"))
    return Graph(name, path)
