"""GraphML and GML, whose nodes have ids and attributes."""

import html
import itertools
import re
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias
from xml.parsers import expat

import numpy as np

from ..graph.labels import Indices, Labels
from ..graph.source import Source
from .files import naming_damage
from .tables.cells import integer, weight
from .tables.columns import to_cells, to_numpy

Nodes: TypeAlias = dict[str, dict[str, Any]]
"""The attributes of each, by its id."""

_SEVERAL = "it holds several graphs, or nested ones; save each in a file of its own"
_NUMBER_TYPES = {"int": int, "long": int, "integer": int, "float": float, "double": float}
_GML_TOKEN = re.compile(r'"[^"]*"|#.*|[][]|[^\s\][]+')


class _Ends(NamedTuple):
    """The two ends of each edge in turn, as places among their distinct ids."""

    ids: list[str]
    places: Indices

    @classmethod
    def of(cls, ends: list[str]) -> "_Ends":
        encoded = to_cells(ends).dictionary_encode()
        return cls(encoded.dictionary.to_pylist(), to_numpy(encoded.indices))


class _GraphML:
    """It follows the parser's events. Ends of elements and text are followed only inside a value,
    since most elements are edges and need neither."""

    def __init__(self, data: bytes) -> None:
        self.nodes: Nodes = {}
        self.ends: list[str] = []
        self.defaults: dict[str, Any] = {}
        self.graphs = 0
        self._keys: dict[str, dict[str, str]] = {}
        self._key: dict[str, str] = {}
        self._owner: dict[str, Any] | None = None
        """The attributes of the node or the key that was opened last, unless an edge has been."""
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._open
        self._parser.Parse(data, True)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "edge":
            self.ends += attributes["source"], attributes["target"]
            self._owner = None
        elif tag == "node":
            self._owner = self.nodes.setdefault(attributes["id"], {})
        elif tag == "key":
            self._key = self._keys[attributes["id"]] = attributes
            self._owner = self.defaults if attributes.get("for") == "node" else None
        elif tag in {"data", "default", "y:NodeLabel"} and self._owner is not None:
            self._read_value(self._owner, tag, attributes)
        elif tag == "graph":
            self.graphs += 1
            self._owner = None
        elif tag == "hyperedge":
            raise ValueError("it has a hyperedge")
        elif tag.endswith((":edge", ":node", ":key", ":data", ":default", ":graph")):
            self._open(tag.rpartition(":")[2], attributes)

    def _read_value(self, owner: dict[str, Any], tag: str, attributes: dict[str, str]) -> None:
        key = self._keys[attributes["key"]] if tag == "data" else self._key
        if tag == "y:NodeLabel":  # yEd's.
            key = {"attr.name": "label"}
        if "attr.name" not in key or key.get("for", "all") not in {"node", "all"}:
            return
        parts: list[str] = []

        def close(_: str) -> None:
            self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
            if text := "".join(parts):
                kind = _NUMBER_TYPES.get(key.get("attr.type", ""), str)
                owner.setdefault(key["attr.name"], kind(text))

        self._parser.CharacterDataHandler, self._parser.EndElementHandler = parts.append, close


def read_graphml(data: bytes) -> Source:
    with naming_damage("GraphML"):
        found = _GraphML(data)
    if found.graphs != 1:
        raise ValueError(_SEVERAL if found.graphs else "it holds no graph")
    # igraph numbers the nodes n0, n1 and so on, and keeps their names as an attribute.
    numbered = all(node == f"n{i}" for i, node in enumerate(found.nodes))
    ends = _Ends.of(found.ends)
    nodes: Nodes = found.nodes | {end: {} for end in ends.ids if end not in found.nodes}
    return _named(nodes, ends, ["name"] if numbered else [], found.defaults)


def read_gml(text: str) -> Source:
    with naming_damage("GML"):
        nodes, ends, graphs = _parse_gml(text)
    if graphs != 1:
        raise ValueError(_SEVERAL if graphs else "it cannot be read as GML: there is no graph")
    if undeclared := set(ends.ids) - nodes.keys():
        raise ValueError(f"it cannot be read as GML: no node has the id {min(undeclared)}")
    return _named(nodes, ends, ["label", "name"], {})


def _parse_gml(text: str) -> tuple[Nodes, _Ends, int]:
    """A key is followed by a value, or by more keys in brackets. Also the number of graphs."""
    nodes: Nodes = {}
    ends: list[str] = []
    graphs, entries = 0, dict[str, str]()
    enclosing: list[tuple[str, dict[str, str]]] = []
    found = _GML_TOKEN.findall(text)
    tokens = iter([token for token in found if token[0] != "#"] if "#" in text else found)
    for key in tokens:
        if key != "]":
            value = next(tokens, "]")
            if value == "[":
                enclosing.append((key, entries))
                entries = {}
            elif value == "]" or not key[0].isalpha():
                raise ValueError(f"{key[:30]!r} is not a key with a value")
            else:
                entries[key] = value
            continue
        (name, outer), depth = enclosing.pop(), len(enclosing)
        if name == "edge" and depth == 1:
            ends += entries["source"].strip('"'), entries["target"].strip('"')
        elif name == "node" and depth == 1:
            attributes = {key: _gml_value(value) for key, value in entries.items()}
            if nodes.setdefault(entries["id"].strip('"'), attributes) is not attributes:
                raise ValueError(f"two nodes have the id {entries['id']}")
        graphs += name == "graph" and depth == 0
        entries = outer
    if enclosing:
        raise ValueError("a bracket is not closed; it may be cut short")
    return nodes, _Ends.of(ends), graphs


def _gml_value(token: str) -> object:
    return html.unescape(token[1:-1]) if token[0] == '"' else weight(token)


def _named(by_id: Nodes, ends: _Ends, id_keys: list[str], defaults: dict[str, Any]) -> Source:
    """The ids, which are the first of `id_keys` that tells all nodes apart or else the file's own,
    fix the vertex order. A label or name that does so too becomes the vertex's name."""
    own_ids, nodes = list(by_id), [{**defaults, **node} for node in by_id.values()]
    columns: list[list[Any]] = [[node.get(key) for node in nodes] for key in id_keys]
    ids = next(filter(None, map(_as_labels, [*columns, own_ids])), Labels(range(0)))
    if len(ids) != len(nodes):
        raise ValueError("a node has an empty id")
    order = (np.argsort(ids.all()) if ids.numeric else np.arange(len(ids))).tolist()
    nodes = [nodes[i] and {key.lower(): x for key, x in sorted(nodes[i].items())} for i in order]
    labels = ids = Labels(ids.at(np.array(order, np.int64)))
    id_places = {str(x): i for i, x in enumerate(ids.values)}
    for key in ("label", "name"):
        names = _as_labels([node.get(key) for node in nodes])
        if names and all(id_places.get(str(x), i) == i for i, x in enumerate(names.values)):
            labels = Labels(names.values, ids)
            break
    places = {own_ids[i]: place for place, i in enumerate(order)}
    pairs = np.array([places[end] for end in ends.ids], np.int64)[ends.places].reshape(-1, 2)
    weights = [node.get("weight") for node in nodes]
    weights = [weight(x) if isinstance(x, str) else x for x in weights]
    return replace(Source.of_pairs(labels, pairs), attribute=lambda _: weights)


def _as_labels(values: list[Any]) -> Labels | None:
    """If they tell all nodes apart. As in a table, names that are all whole are integers."""
    if None in values:
        return None
    names = list(map(str, values))
    if "" in names or len(set(names)) < len(names):
        return None
    ids = list(itertools.takewhile(lambda x: x is not None, map(integer, names)))
    if len(set(ids)) < len(names):
        return Labels(np.array(names, dtype=object))
    return Labels(np.array(ids, np.int64))
