"""Files that hold a set of vertices."""

import csv
import json
import re

import numpy as np

from ..graph import Graph
from ..labels import Indices, Vertices
from .files import FilePath, format_suffix, load, naming, replacing
from .tables import integer

_HEADER = re.compile(r"# pyrandis set 1: (\d+) of (\d+) vertices(?:, numbered from (-?\d+))?")


_ZERO_DECIMALS = re.compile(r"\.0*(e\+00)?(?![\de])")
# Runs too long to be ids, or three single digits, of which one would be a repeat.
_BITS = re.compile(r"(?:[01]{19,}+\s*+)++|[01](?:[\s,;]++[01]){2,}+")
_TABLES = {".csv", ".tsv"}
_COLUMN = "vertex"
_HEADINGS = {_COLUMN, "vertices", "name", "id", "node", "label"}
_PACE_HEADER = re.compile(r"s\s+vc\s+(\d+)\s+(\d+)")

SOLUTION_FORMATS = ("list", "pace", "kamis")


def write_solution(
    graph: Graph, vertices: Vertices, path: FilePath, format: str = "list", *, cover: bool = False
) -> None:
    """Write a set, which is a vertex cover if `cover`.

    A list has a vertex a line, after a comment that says how the graph numbers its vertices. KaMIS
    has a 0 or 1 for each vertex. PACE always holds the cover, numbered from 1. In a file named as a
    table, the list is a column with a header.
    """
    labels = graph._labels
    chosen = np.bincount(labels.indices(vertices), minlength=graph.n)
    if format == "kamis":
        lines = chosen.tolist()
    elif format == "pace":
        covering = np.flatnonzero(chosen == cover) + 1
        lines = [f"s vc {graph.n} {len(covering)}", *covering.tolist()]
    elif format_suffix(path) in _TABLES:
        lines = [_COLUMN, *(vertices.tolist() if labels.numeric else map(_cell, vertices))]
    else:
        numbering = "" if labels.first is None else f", numbered from {labels.first}"
        lines = [
            f"# pyrandis set 1: {len(vertices)} of {graph.n} vertices{numbering}",
            *vertices.tolist(),
        ]
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())


def _cell(name: str) -> str:
    """Quoted, and after an apostrophe if a spreadsheet would take it for a number or a formula."""
    text = name if name[0].isalpha() else f"'{name}"
    return '"{}"'.format(text.replace('"', '""'))


def read_solution(graph: Graph, path: FilePath, *, cover: bool = False) -> Vertices:
    """The set in a file of any written form, JSON or a bit string, in the graph's labels."""
    with naming(path):
        text = load(path).decode().strip()
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        uncommented = [
            line for line in lines if not line.startswith(("c ", "#", "%")) and line != "c"
        ]
        bits = re.sub(r"[\s,;\[\]]", "", _ZERO_DECIMALS.sub("", " ".join(uncommented)))
        if uncommented and (header := _PACE_HEADER.fullmatch(uncommented[0])):
            _check_counts(graph, int(header[1]), int(header[2]), len(uncommented) - 1)
            indices = _find(Graph._of(graph._adjacency), uncommented[1:], 1)
            indices = indices if cover else np.setdiff1d(np.arange(graph.n), indices)
        elif len(bits) == graph.n and set(bits) <= {"0", "1"} and _is_mask(graph, lines):
            indices = np.flatnonzero(np.frombuffer(bits.encode(), np.uint8) == ord("1"))
        elif text.startswith(("{", "[")):
            indices = _from_json(graph, text)
        elif _BITS.fullmatch(text):
            raise ValueError(f"it holds {len(bits)} bits, but the graph has {graph.n} vertices")
        elif format_suffix(path) in _TABLES:
            indices = _from_column(graph, lines)
        else:
            indices = _from_list(graph, text)
        return graph._labels.at(graph._set(graph._labels.at(indices), "the set"))


def _is_mask(graph: Graph, lines: list[str]) -> bool:
    """For n digits, each 0 or 1: whether they stand one for each vertex, rather than being ids."""
    fields = re.findall(
        r"\d+", _ZERO_DECIMALS.sub("", " ".join(x for x in lines if x[0] not in "c#%"))
    )
    if not lines or _HEADER.fullmatch(lines[0]) or len(fields) not in {1, graph.n}:
        return False
    if len(set(fields)) == len(fields) and set(fields) <= set(map(str, graph._labels.values[:3])):
        raise ValueError(
            "the numbers may be vertices, or a 0 or 1 for each vertex; "
            "write JSON with a list named vertices"
        )
    return True


def _from_json(graph: Graph, text: str) -> Indices:
    content = json.loads(text)
    fields = content if isinstance(content, dict) else {"vertices": content}
    if not isinstance(fields.get("vertices"), list):
        raise ValueError("the JSON has no list named vertices")
    return _find(graph, [str(v) for v in fields["vertices"]], fields.get("first_vertex"))


def _from_column(graph: Graph, lines: list[str]) -> Indices:
    """One column, perhaps under a header, or one row."""
    rows = [
        list(filter(None, map(str.strip, row))) for row in csv.reader(lines, skipinitialspace=True)
    ]
    if len(rows) > 1 and max(map(len, rows)) > 1:
        raise ValueError("the table must have one column, the vertices")
    names = [field for row in rows for field in row]
    if names[:1] == [_COLUMN]:
        names = [name.removeprefix("'") for name in names[1:]]
    elif names and names[0].lower() in _HEADINGS and names[0] not in graph.vertices().tolist():
        del names[0]
    return _find(graph, names, None)


def _from_list(graph: Graph, text: str) -> Indices:
    lines = [line.strip() for line in text.splitlines()]
    header = _HEADER.fullmatch(lines[0]) if lines else None
    if header:
        names = list(filter(None, lines[1:]))
        _check_counts(graph, int(header[2]), int(header[1]), len(names))
        return _find(graph, names, None if header[3] is None else int(header[3]))
    names = [line for line in lines if line and not line.startswith(("#", "%"))]
    if graph._labels.numeric:
        if sum(len(line.replace(",", " ").split()) > 1 for line in names) > 1:
            raise ValueError("several lines hold several vertices; a file must hold one set")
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
        [x if (whole := integer(x)) is None else whole + shift for x in names], "the set"
    )
