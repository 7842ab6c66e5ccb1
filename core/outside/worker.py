"""Runs a user's Python scorer for linkeval; python.c is the other end.

This process imports SciPy once, and forks for each training graph. The user's file is loaded in
the fork alone, so nothing that it learnt from one graph can reach the next.

Messages on the channel are 64-bit integers; arrays lie in the shared file, each at a multiple of
64 bytes.
"""
from __future__ import annotations

import atexit
import gc
import importlib.machinery
import importlib.util
import inspect
import mmap
import os
import random
import re
import signal
import socket
import struct
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable

try:
    import numpy as np
    import scipy.sparse
except ImportError as missing:
    sys.exit(f"{sys.executable} lacks {missing.name}; install NumPy and SciPy, "
             "or set LINKEVAL_PYTHON to a Python that has them")

CHANNEL = socket.socket(fileno=3)
SHARED = 4
READY, FAILED, FITTED, DOUBLES, FLOATS, SPARSE = range(6)


class Misfit(Exception):
    """The scorer does not keep to the interface."""


def receive(count: int) -> tuple[int, ...]:
    data = CHANNEL.recv(8 * count, socket.MSG_WAITALL)
    if len(data) < 8 * count:
        os._exit(1)
    return struct.unpack(f"{count}q", data)


def reply(kind: int, size: int = 0, text: bytes = b"") -> None:
    CHANNEL.sendall(struct.pack("2q", kind, size) + text)


class Arrays:
    """Hands out consecutive arrays of the shared file."""

    def __init__(self, memory: mmap.mmap, offset: int) -> None:
        self.memory, self.offset = memory, offset

    def take(self, kind: Any, count: int) -> Any:
        array = np.frombuffer(self.memory, kind, count, self.offset)
        self.offset += -(-array.nbytes // 64) * 64
        return array

    def texts(self, size: int) -> list[str]:
        return str(self.take(np.uint8, size).data, "utf-8", "surrogateescape").split("\0")[:-1]


def typed(text: str) -> object:
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]*)", text):
        return int(text)
    if re.fullmatch(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def taken_by(function: Callable[..., Any], skipped: int, keys: list[str]) -> list[str]:
    """The keys that the function takes after its first parameters."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # compiled, without a signature
        return []
    if any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        return [key for key in keys if key not in [p.name for p in parameters[:skipped]]]
    return [parameter.name for parameter in parameters[skipped:] if parameter.name in keys]


def load(path: str) -> Any:
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    loader = importlib.machinery.SourceFileLoader("linkeval_scorer", path)
    spec = importlib.util.spec_from_file_location(loader.name, path, loader=loader)
    assert spec
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    # Not through the bytecode cache, which misses an edit made within a second.
    exec(compile(loader.get_data(path), path, "exec", dont_inherit=True), vars(module))
    if not callable(getattr(module, "score", None)):
        raise Misfit(f"{path} defines no function score(model, users)")
    return module


def fit(arrays: Arrays, nodes: int, arcs: int, spec_size: int, names_size: int,
        seed: int) -> Callable[[Any], Any]:
    """Returns the function from users to their scores."""
    starts, targets = arrays.take(np.int64, nodes + 1), arrays.take(np.int32, arcs)
    adjacency = scipy.sparse.csr_matrix((arrays.take(np.float64, arcs), targets, starts),
                                        shape=(nodes, nodes), copy=True)
    path, *fields = arrays.texts(spec_size)
    given = {key.replace("-", "_"): typed(value) for key, value in zip(fields[::2], fields[1::2])}
    np.random.seed(seed)
    random.seed(seed)

    module = load(path)
    keys = ["names", "seed", *given]
    fit_keys = taken_by(module.fit, 1, keys) if hasattr(module, "fit") else []
    score_keys = taken_by(module.score, 2, keys)
    for key in given:
        if key not in fit_keys + score_keys:
            raise Misfit(f"neither fit() nor score() of {path} takes the keyword '{key}'")
    names = arrays.texts(names_size) if "names" in fit_keys + score_keys else None
    values: dict[str, object] = {"names": names, "seed": seed, **given}

    model = adjacency
    if hasattr(module, "fit"):
        model = module.fit(adjacency, **{key: values[key] for key in fit_keys})
        model = adjacency if model is None else model
    return lambda users: module.score(model, users, **{key: values[key] for key in score_keys})


def checked(result: Any, shape: tuple[int, int]) -> Any:
    if result is None or isinstance(result, np.ma.MaskedArray):
        raise Misfit(f"score() returned {'None' if result is None else 'a masked array'}, "
                     f"where a matrix of shape {shape} is needed")
    matrix = result if scipy.sparse.issparse(result) else np.asarray(result)
    if matrix.shape != shape:
        raise Misfit(f"score() returned shape {matrix.shape}, not len(users) x nodes = {shape}")
    if matrix.dtype.kind not in "biuf":
        raise Misfit(f"score() returned entries of type {matrix.dtype}, not real numbers")
    return matrix


def deliver(matrix: Any, arrays: Arrays) -> None:
    rows, nodes = matrix.shape
    if not scipy.sparse.issparse(matrix):
        single = matrix.dtype == np.float32
        scores = arrays.take(np.float32 if single else np.float64, rows * nodes)
        scores.reshape(rows, nodes)[:] = matrix
        return reply(FLOATS if single else DOUBLES)
    matrix = matrix.tocsr()
    if matrix.nnz > rows * nodes:
        matrix = matrix.astype(np.float64)
        matrix.sum_duplicates()
    count = matrix.nnz
    arrays.take(np.int64, rows + 1)[:] = matrix.indptr
    arrays.take(np.int32, count)[:] = matrix.indices[:count]
    arrays.take(np.float64, count)[:] = matrix.data[:count]
    reply(SPARSE, count)


def is_ours_alone(matrix: Any) -> bool:
    """Whether the next call cannot change it, so that it can be copied meanwhile."""
    return type(matrix) is np.ndarray and matrix.flags.owndata and sys.getrefcount(matrix) <= 3


def serve(size: int, nodes: int, *rest: int) -> None:
    """Fits, then scores blocks of users until an empty one comes."""
    memory = mmap.mmap(SHARED, size)
    score = fit(Arrays(memory, 0), nodes, *rest)
    reply(FITTED)
    courier, delivery = ThreadPoolExecutor(1), None
    while True:
        offset, rows = receive(2)
        if rows == 0:
            return
        arrays = Arrays(memory, offset)
        users = arrays.take(np.uint32, rows).astype(np.intp)
        matrix = checked(score(users), (rows, nodes))
        if delivery:
            delivery.result()
        if is_ours_alone(matrix):
            delivery = courier.submit(deliver, matrix, arrays)
        else:
            deliver(matrix, arrays)
        del matrix


def describe(problem: BaseException) -> str:
    if isinstance(problem, Misfit):
        return str(problem)
    frames = problem.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    summary = "".join(traceback.format_exception_only(type(problem), problem)).strip()
    return (summary[:800] + "\n" + "".join(traceback.format_tb(frames, -4))).strip()


def work() -> None:
    reply(READY)
    try:
        serve(*receive(6))
    except BaseException as problem:
        text = describe(problem).encode(errors="replace")[:1800]
        reply(FAILED, len(text), text)
    atexit._run_exitfuncs()  # ends the scorer's own workers


def main() -> None:
    os.set_inheritable(CHANNEL.fileno(), False)
    os.set_inheritable(SHARED, False)
    gc.freeze()  # else each fork would copy every page that a collection visits
    while True:
        if os.fork() == 0:
            work()
            os._exit(0)
        status = os.wait()[1]
        # Ends as the fork did, which is how linkeval learns of it.
        if os.WIFSIGNALED(status):
            if os.WTERMSIG(status) != signal.SIGKILL:
                signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
            os.kill(os.getpid(), os.WTERMSIG(status))
        if status:
            sys.exit(os.WEXITSTATUS(status))


main()
