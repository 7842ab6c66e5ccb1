"""Builds each instruction set's kernels on their own, and compares their times and results."""
import platform
import subprocess
import tempfile
from pathlib import Path

from graphs import Graph
from holdout import CORES
from timing import BUILD, PROGRAM, ROOT, linkeval, one_more_run

# By name: the compiler's level, and a CPU flag that shows it can run here.
LEVELS = {"baseline": ("x86-64", "sse2"), "AVX2": ("x86-64-v3", "avx2"),
          "AVX-512": ("x86-64-v4", "avx512vl")}
JOBS: dict[str, list[str]] = {"adamic-adar": [], "shortest-path": [], "friendtns": [], "random": [],
                              "rwr": ["--sample-users", "8000"]}


def build(level: str) -> Path:
    folder = BUILD / level
    subprocess.run(["make", "-s", f"-j{CORES}", "-C", ROOT, f"BUILD={folder}", folder / "linkeval",
                    f"CFLAGS=-O3 -march={level} -DLE_ONE_TARGET"], check=True,
                   stdout=subprocess.DEVNULL)
    return folder / "linkeval"


def export(program: Path, graph: Graph) -> str:
    specs = [*JOBS, "katz", "salton", "hits-tversky", "local-path"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "run", graph.path, *(f"-p{spec}" for spec in specs), "--runs", "1",
                        "--sample-users", "4000", "--metrics", "precision,ndcg,map,auc", "--out",
                        folder, "--no-report"], check=True, capture_output=True)
        return linkeval("export", folder)


def report(graph: Graph) -> None:
    if platform.machine() != "x86_64":
        return
    flags, expected = Path("/proc/cpuinfo").read_text().split(), export(PROGRAM, graph)
    for name, (level, flag) in LEVELS.items():
        if flag not in flags:
            continue
        program = build(level)
        if export(program, graph) != expected:
            raise SystemExit(f"the {name} kernels give other results")
        costs = {spec: one_more_run(graph.path, None, "-p", spec, *more, program=program)
                 for spec, more in JOBS.items()}
        print(f"{graph.name:16} {name:9} same results;",
              ", ".join(f"{spec} {cost.seconds:.3f} s" for spec, cost in costs.items()), flush=True)
