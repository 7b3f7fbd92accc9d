"""The graphs of the formats that the core reads."""

from .. import _core
from ..graph import Graph
from ..graph.labels import Labels
from .tables.cells import weight


def build(listing: _core.Listing, *, loops: bool = True) -> Graph:
    """A weight that is not written is 1, as in DIMACS. A matrix has no `loops`."""
    written, first = listing.weights, listing.first_id
    adjacency, looped = listing.build()
    origin = {"looped": looped} if loops and len(looped) else {}
    graph = Graph._of(adjacency, Labels(range(first, first + adjacency.n)), **origin)
    return Graph(graph, weights=(weight(text or "1") for text in written)) if written else graph
