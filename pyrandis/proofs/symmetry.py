"""Orbits, for the orbital branching of Ostrowski, Linderoth, Rossi and Smriglio, 2011.

If a symmetry maps u to v, some best set has v whenever some has u. So it is enough to take one
vertex of an orbit, or else none.
"""

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import optional

LEAST_ORBIT = 3  # A smaller one saves less than the best vertex to branch on.


def largest_orbit(graph: _core.Graph, words: NDArray[np.uint64]) -> list[int]:
    """Under the symmetries that keep the weights. It is empty if all orbits are small."""
    igraph = optional("igraph", "symmetry")
    colors = np.unique(words, axis=0, return_inverse=True)[1].ravel() if len(words) else None
    generators = igraph.Graph(graph.n, graph.edges().tolist()).automorphism_group(
        color=None if colors is None else colors.tolist()
    )
    moves = [(v, image) for images in generators for v, image in enumerate(images) if v != image]
    orbit: list[int] = max(igraph.Graph(graph.n, moves).connected_components(), key=len)
    return orbit if len(orbit) >= LEAST_ORBIT else []
