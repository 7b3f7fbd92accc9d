"""Formats that another library reads for us."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np

from .._arguments import optional
from ..graph.conversions import from_networkx
from ..graph.labels import Labels
from ..graph.source import Source
from .cells import integer, weight
from .files import naming_damage


def read_graphml(data: bytes) -> Source:
    networkx = optional("networkx", "formats")
    if len(re.findall(rb"<graph[\s>]", data)) > 1:
        raise ValueError("it holds several graphs, or nested ones; save each in a file of its own")
    with naming_damage("GraphML"):
        graph = networkx.read_graphml(io.BytesIO(data))
    # igraph numbers the nodes n0, n1 and so on, and keeps their names as an attribute.
    numbered = all(node == f"n{i}" for i, node in enumerate(graph))
    return _named(graph, ["name"] * numbered, graph.graph["node_default"])


def read_gml(text: str) -> Source:
    networkx = optional("networkx", "formats")
    # Published files repeat edges without saying so.
    text = re.sub(r"(?m)^(\s*graph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    # NetworkX takes a number with an exponent and no point for an integer, a key and a value.
    exponents = r'"[^"]*"|(?<![\w.])\d+(?=[eE][+-]?\d)'
    text = re.sub(exponents, lambda x: x[0] if x[0][0] == '"' else f"{x[0]}.0", text)
    with naming_damage("GML"):
        graph = networkx.parse_gml(text, label=None)
    return _named(graph, ["label", "name"], {})


def _named(graph: Any, id_keys: list[str], defaults: dict[str, Any]) -> Source:
    """The ids, which are the first of `id_keys` that tells all nodes apart or else the file's own,
    fix the vertex order. A label or name that does so too becomes the vertex's name."""
    nodes = [{**defaults, **data} for _, data in graph.nodes(data=True)]
    columns = ([node.get(key) for node in nodes] for key in id_keys)
    ids = next(filter(None, map(_as_labels, [*columns, list(graph)])), Labels(range(0)))
    order = np.argsort(ids.all()) if ids.numeric else np.arange(len(ids))
    nodes = [{key.lower(): x for key, x in sorted(nodes[i].items())} for i in order.tolist()]
    labels = ids = Labels(ids.at(order))
    id_places = {str(x): i for i, x in enumerate(ids.values)}
    for key in ("label", "name"):
        names = _as_labels([node.get(key) for node in nodes])
        if names and all(id_places.get(str(x), i) == i for i, x in enumerate(names.values)):
            labels = Labels(names.values, ids)
            break
    source = from_networkx(graph)
    source = source.on_vertices(Labels(source.labels.at(order)))
    weights = [node.get("weight") for node in nodes]
    weights = [weight(x) if isinstance(x, str) else x for x in weights]
    return replace(source, labels=labels, attribute=lambda _: weights)


def _as_labels(values: list[Any]) -> Labels | None:
    """If they tell all nodes apart. As in a table, names that are all whole are integers."""
    names = list(map(str, values))
    if None in values or "" in names or len(set(names)) < len(names):
        return None
    ids = list(map(integer, names))
    return Labels.of(names if None in ids or len(set(ids)) < len(ids) else ids)
