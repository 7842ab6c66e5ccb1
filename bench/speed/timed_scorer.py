"""Common neighbours, which notes the seconds of each call in the file $SCORER_LOG."""
import os
import time
from typing import Any


def score(adjacency: Any, users: Any) -> Any:
    start = time.perf_counter()
    scores = adjacency[users] @ adjacency
    with open(os.environ["SCORER_LOG"], "a") as log:
        print(time.perf_counter() - start, file=log)
    return scores
