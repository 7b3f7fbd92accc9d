"""Formats that another library reads for us."""

import io
import re
from typing import Any

from .._arguments import optional
from ..conversions import from_library
from ..graph import Graph
from .cells import integer
from .files import decode, naming_damage
from .tables import Hints


def read_graphml(data: bytes, hints: Hints) -> Graph:
    networkx = optional("networkx", "formats")
    if len(re.findall(rb"<graph[\s>]", data)) > 1:
        raise ValueError("it holds several graphs, or nested ones; save each in a file of its own")
    with naming_damage("GraphML"):
        graph = networkx.read_graphml(io.BytesIO(data))
    if "weight" in (defaults := graph.graph["node_default"]):
        for node in graph:
            graph.nodes[node].setdefault("weight", defaults["weight"])
    # igraph numbers the nodes n0, n1 and so on, and keeps their names as an attribute.
    numbered = all(node == f"n{i}" for i, node in enumerate(graph))
    return _named(graph, ["name"] * numbered)


def read_gml(data: bytes, hints: Hints) -> Graph:
    networkx, text = optional("networkx", "formats"), decode(data, hints)
    # Published files repeat edges without saying so.
    text = re.sub(r"(?m)^(\s*graph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    with naming_damage("GML"):
        graph = networkx.parse_gml(text, label=None)
    return _named(graph, ["label", "name"])


def _named(graph: Any, attributes: list[str]) -> Graph:
    """By the first attribute that tells all nodes apart, or else by their ids. As in a table, names
    that are all whole numbers are integers."""
    columns = [[name for _, name in graph.nodes(data=key)] for key in attributes] + [list(graph)]
    names = next(
        list(map(str, x)) for x in columns if None not in x and len(set(map(str, x))) == len(x)
    )
    ids = list(map(integer, names))
    source = from_library(graph)
    assert source is not None
    return Graph(source._replace(nodes=names if None in ids or len(set(ids)) < len(ids) else ids))
