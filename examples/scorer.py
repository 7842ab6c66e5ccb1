"""Common neighbours, each weighed by its degree to the power -alpha.

    linkeval run GRAPH -p python:file=examples/scorer.py,alpha=0.5
"""
from typing import Any

import numpy as np
import scipy.sparse


def fit(adjacency: Any, alpha: float = 0) -> tuple[Any, Any]:
    """Called once per training graph."""
    links = adjacency.sign()
    degrees = np.maximum((links + links.T).getnnz(axis=1), 1)
    return links, scipy.sparse.diags(degrees ** -float(alpha)) @ links


def score(model: tuple[Any, Any], users: Any) -> Any:
    """Returns a row of scores, dense or sparse, for each user."""
    links, weighed = model
    return links[users] @ weighed
