"""The graph type, its labels and weights, and what it is made from."""

from .graph import SET_ASIDE, Graph, as_graph, as_weighted_graph

# Pickles name a class by its module, and must not depend on the files inside this package.
Graph.__module__ = __name__

__all__ = ["SET_ASIDE", "Graph", "as_graph", "as_weighted_graph"]
