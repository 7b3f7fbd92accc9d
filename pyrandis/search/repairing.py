"""Turning another solver's scores into sets."""

from typing import Any

import numpy as np

from .. import _core
from ..graph import as_weighted_graph
from ..graph.batches import as_batch
from .problems import Mask


def repair(graph: Any, scores: Any) -> Mask:
    """Masks of maximal independent sets, from a batch of another solver's scores or bits.

    Vertices are taken by falling score, unless a neighbour was. Of equal scores, the greater
    weight / (1 + degree) comes first. So a valid set of bits loses nothing.

    Args:
        scores: An array of shape (B, n) or (n,) in vertex order, anything that NumPy converts to
            one, or strings of n bits. The result has the same shape.
    """
    graph = as_weighted_graph(graph)
    array = as_batch(scores, graph._labels, "scores")
    weights = 1.0 if graph.weights is None else graph.weights.astype(float)
    ties = np.argsort(-weights / (1 + graph.degrees()), kind="stable")
    return _core.repair(graph._adjacency, np.atleast_2d(array), ties).reshape(array.shape)
