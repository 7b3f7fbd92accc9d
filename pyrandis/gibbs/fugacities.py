"""A fugacity for each vertex."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import real
from ..graph import Graph
from ..labels import show


def in_vertex_order(graph: Graph, fugacity: Any) -> list[Any] | NDArray[Any]:
    """The values of a sequence in vertex order, or of a mapping from vertices."""
    if hasattr(fugacity, "items"):
        pairs = list(fugacity.items())
        indices = graph._labels.indices([vertex for vertex, _ in pairs], "fugacity")
        if len(missing := np.setdiff1d(np.arange(graph.n), indices)):
            raise ValueError(
                f"fugacity has no entry for vertex {show(graph._labels.values[missing[0]])}"
            )
        fugacity = [pairs[i][1] for i in np.argsort(indices)]
    values = fugacity if isinstance(fugacity, np.ndarray) else list(fugacity)
    if len(values) != graph.n:
        raise ValueError(f"fugacity must have {graph.n} entries, one a vertex, not {len(values)}")
    return values


def is_common(fugacity: Any) -> bool:
    """Whether it is meant as one value for all vertices."""
    return isinstance(fugacity, str) or not isinstance(fugacity, Iterable)


def as_floats(graph: Graph, fugacity: Any) -> NDArray[np.float64]:
    """One for each vertex. A common one must be positive; one of many may be 0."""
    if is_common(fugacity):
        return np.full(graph.n, real("fugacity", fugacity, positive=True))
    values = in_vertex_order(graph, fugacity)
    plain = isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "iuf"
    if not (plain and (np.isfinite(values) & np.greater_equal(values, 0)).all()):
        values = [
            real(f"the fugacity of vertex {show(vertex)}", value)
            for vertex, value in zip(graph._labels.values, values, strict=True)
        ]
    return np.ascontiguousarray(values, dtype=np.float64)
