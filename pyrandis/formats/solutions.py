"""Files that hold a set of vertices."""

import json
import re

from ..graph import Graph
from ..labels import Indices, Vertices
from .files import FilePath, load, naming, replacing

_HEADER = re.compile(r"# pyrandis set 1: (\d+) of (\d+) vertices(?:, numbered from (-?\d+))?")


def write_solution(graph: Graph, vertices: Vertices, path: FilePath) -> None:
    """A vertex a line, after a comment that says how the graph numbers its vertices."""
    first = graph._labels.first
    numbering = "" if first is None else f", numbered from {first}"
    lines = [
        f"# pyrandis set 1: {len(vertices)} of {graph.n} vertices{numbering}",
        *map(str, vertices.tolist()),
    ]
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())


def read_solution(graph: Graph, path: FilePath) -> Vertices:
    """The set in a file, in the graph's labels."""
    with naming(path):
        text = load(path).decode().strip()
        if text.startswith(("{", "[")):
            indices = _from_json(graph, text)
        else:
            indices = _from_list(graph, text)
        return graph._labels.at(graph._set(graph._labels.at(indices), "the set"))


def _from_json(graph: Graph, text: str) -> Indices:
    content = json.loads(text)
    fields = content if isinstance(content, dict) else {"vertices": content}
    if not isinstance(fields.get("vertices"), list):
        raise ValueError("the JSON has no list named vertices")
    return _find(graph, [str(v) for v in fields["vertices"]], fields.get("first_vertex"))


def _from_list(graph: Graph, text: str) -> Indices:
    lines = [line.strip() for line in text.splitlines()]
    header = _HEADER.fullmatch(lines[0]) if lines else None
    if header:
        names = list(filter(None, lines[1:]))
        _check_counts(graph, int(header[2]), int(header[1]), len(names))
        return _find(graph, names, None if header[3] is None else int(header[3]))
    names = [line for line in lines if line and not line.startswith(("#", "%"))]
    if graph._labels.numeric:
        names = re.findall(r"[^\s,;]+", " ".join(names))
    return _find(graph, names, None)


def _check_counts(graph: Graph, n: int, announced: int, found: int) -> None:
    if n != graph.n:
        raise ValueError(f"the set is for a graph of {n} vertices, not of {graph.n}")
    if announced != found:
        raise ValueError(f"the header announces {announced} vertices but the file has {found}")


def _find(graph: Graph, names: list[str], first: int | None) -> Indices:
    """`first` is the writer's first id: a graph is numbered from 0 as a model and 1 in DIMACS."""
    labels = graph._labels
    if not labels.numeric:
        return labels.indices(names, "the set")
    shift = 0 if first is None or labels.first is None else labels.first - first
    return labels.indices(
        [int(x) + shift if re.fullmatch(r"-?\d+", x) else x for x in names], "the set"
    )
