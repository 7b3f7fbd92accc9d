"""Files that hold a set of vertices."""

import csv
import io
import json
import re
from collections.abc import Iterable

import numpy as np

from ..graph import Graph
from ..labels import Indices, Vertices
from .cells import integer, is_word
from .files import FilePath, decode, format_suffix, load, naming, replacing
from .tables import BLANKS, WHOLE_LINES, Hints, Row, Table
from .weight_table import VERTEX_HEADING, Vocabulary
from .writing import DELIMITERS, as_cells, join_rows

_HEADER = re.compile(r"# pyrandis set 1: (\d+) of (\d+) vertices(?:, numbered from (-?\d+))?")


_ZERO_DECIMALS = re.compile(r"\.0*(e\+00)?(?![\de])")
# Runs too long to be ids, or three single digits, of which one would be a repeat.
_BITS = re.compile(r"(?:[01]{19,}+\s*+)++|[01](?:[\s,;]++[01]){2,}+")
_COLUMNS = ["vertex", "first_vertex"]
_PACE_HEADER = re.compile(r"s\s+vc\s+(\d+)\s+(\d+)")

SOLUTION_FORMATS = ("list", "pace", "kamis", "sat")


def write_solution(
    graph: Graph, vertices: Vertices, path: FilePath, format: str = "list", *, cover: bool = False
) -> None:
    """Write a set, which is a vertex cover if `cover`.

    A list has a vertex a line, after a comment that says how the graph numbers its vertices. KaMIS
    has a 0 or 1 for each vertex. PACE always holds the cover, numbered from 1. SAT is the
    assignment of a formula. In a file named as a table,
    the list is a column with a header, and a second column says how the graph is numbered.
    """
    labels = graph._labels
    chosen = np.bincount(labels.indices(vertices), minlength=graph.n)
    if format == "kamis":
        lines = chosen.tolist()
    elif format == "sat":
        lines = ["s SATISFIABLE", " ".join(map(str, ["v", *graph.assignment(vertices), 0]))]
    elif format == "pace":
        covering = np.flatnonzero(chosen == cover) + 1
        lines = [f"s vc {graph.n} {len(covering)}", *covering.tolist()]
    elif delimiter := DELIMITERS.get(format_suffix(path)):
        cells = as_cells(labels).at(labels.indices(vertices)).tolist()
        if labels.first is None:
            lines = [_COLUMNS[0], *cells]
        else:
            lines = [delimiter.join(_COLUMNS), *(f"{v}{delimiter}{labels.first}" for v in cells)]
    else:
        numbering = "" if labels.first is None else f", numbered from {labels.first}"
        lines = [
            f"# pyrandis set 1: {len(vertices)} of {graph.n} vertices{numbering}",
            *vertices.tolist(),
        ]
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())


def write_sets(graph: Graph, sets: Iterable[Vertices], path: FilePath) -> int:
    """Write a set on each row as they come, and return how many."""
    labels, delimiter = graph._labels, DELIMITERS.get(format_suffix(path))
    cells, written = as_cells(labels) if delimiter else labels, 0
    with replacing(path) as stream:
        for members in sets:
            if delimiter:
                text = join_rows([cells.at(labels.indices(members)).tolist()], delimiter)
            else:
                line = io.StringIO()
                csv.writer(line, delimiter=" ", lineterminator="\n").writerow(members.tolist())
                text = line.getvalue()
            stream.write(text.encode())
            written += 1
    return written


def read_solution(graph: Graph, path: FilePath, hints: Hints, *, cover: bool = False) -> Vertices:
    """The set in a file of any written form, JSON or a bit string, in the graph's labels."""
    with naming(path):
        return parse_solution(graph, load(path, hints), format_suffix(path), hints, cover=cover)


def parse_solution(
    graph: Graph, data: bytes, suffix: str, hints: Hints, *, cover: bool
) -> Vertices:
    contents = decode(data, hints)
    text = contents.strip()
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    uncommented = [line for line in lines if not line.startswith(("c ", "#", "%")) and line != "c"]
    bits = re.sub(r"[\s,;\[\]]", "", _ZERO_DECIMALS.sub("", " ".join(uncommented)))
    in_table = suffix in {*DELIMITERS, ".xlsx"}
    if hints.header is not None or hints.columns:
        indices = _from_table(graph, contents, hints, in_table)
    elif lines and (header := _HEADER.fullmatch(lines[0])):
        _check_counts(graph, int(header[2]), int(header[1]), len(lines) - 1)
        indices = _find(graph, lines[1:], None if header[3] is None else int(header[3]))
    elif uncommented and (header := _PACE_HEADER.fullmatch(uncommented[0])):
        _check_counts(graph, int(header[1]), int(header[2]), len(uncommented) - 1)
        indices = _find(Graph._of(graph._adjacency), uncommented[1:], 1)
        indices = indices if cover else np.setdiff1d(np.arange(graph.n), indices)
    elif len(bits) == graph.n and set(bits) <= {"0", "1"} and _is_mask(graph, lines):
        indices = np.flatnonzero(np.frombuffer(bits.encode(), np.uint8) == ord("1"))
    elif text.startswith(("{", "[")):
        indices = _from_json(graph, text)
    elif _BITS.fullmatch(text):
        raise ValueError(f"it holds {len(bits)} bits, but the graph has {graph.n} vertices")
    else:
        indices = _from_table(graph, contents, hints, in_table)
    return graph._labels.at(graph._set(graph._labels.at(indices), "the set"))


def _is_mask(graph: Graph, lines: list[str]) -> bool:
    """For n digits, each 0 or 1: whether they stand one for each vertex, rather than being ids."""
    fields = re.findall(
        r"\d+", _ZERO_DECIMALS.sub("", " ".join(x for x in lines if x[0] not in "c#%"))
    )
    if not lines or len(fields) not in {1, graph.n}:
        return False
    if len(set(fields)) == len(fields) and set(fields) <= set(map(str, graph._labels.values[:3])):
        raise ValueError(
            "the numbers may be vertices, or a 0 or 1 for each vertex; "
            "write JSON with a list named vertices"
        )
    return True


def _from_json(graph: Graph, text: str) -> Indices:
    if re.fullmatch(r"[\[{][\d\s,]*[\]}]", text):  # As NumPy and Python print a set.
        return _find(graph, re.findall(r"\d+", text), None)
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error}); write one vertex on each line") from None
    fields = content if isinstance(content, dict) else {"vertices": content}
    if not isinstance(fields.get("vertices"), list):
        raise ValueError("the JSON has no list named vertices")
    if not isinstance(fields.get("first_vertex"), int | None):
        raise ValueError("first_vertex must be a whole number")
    return _find(graph, [str(v) for v in fields["vertices"]], fields.get("first_vertex"))


def _from_table(graph: Graph, text: str, hints: Hints, in_table: bool) -> Indices:
    """One column, perhaps under a header and beside an index, or one row.

    Args:
        in_table: Whether the file is named as a table, as one that pandas wrote would be.
    """
    known, table = Vocabulary(graph), Table(text, hints)
    split = [row for row in table.rows if len(row.cells) > 1]
    is_name = (table.text(row).strip() in known for row in split)
    if any(is_name) or (table.delimiter == BLANKS and 2 * len(split) < len(table.rows)):
        table = Table(text, hints, WHOLE_LINES)
    table.admit([row for row in table.comments if row.cells[0] in known])
    if not table.rows:
        return np.empty(0, np.int64)

    ours = hints.header is not False and table.rows[0].cells in (_COLUMNS, _COLUMNS[:1])
    table.take_named_header()
    if table.header is None:
        _take_header(table, known, ours, in_table)
    header = table.header.cells if table.header else []
    first = None
    if _COLUMNS[1] in header and table.rows:
        numbering = set(map(integer, table.column(header.index(_COLUMNS[1]))))
        if len(numbering) > 1 or (first := numbering.pop()) is None:
            raise ValueError(f"{_COLUMNS[1]} must be one whole number throughout")

    used = [i for i in table.used_columns() if header[i : i + 1] != _COLUMNS[1:]]
    if table.header and len(used) == 2 and table.has_row_names():
        counts_rows = table.column(0) == list(map(str, range(len(table.rows))))
        if VERTEX_HEADING.fullmatch(header[-1]) or (counts_rows and header[-1] == "0"):
            used = used[1:]
    columns = table.given_columns(1) or used
    if len(columns) > 1 and (table.header or len(table.rows) > 1):
        raise (table.header or table.rows[0]).fault(
            "has several columns, and a file must hold one set; give the column of its vertices, "
            f"as in {hints.option('columns', (0,))}"
        )
    cells = [row.at(column) for row in table.rows for column in columns if row.at(column)]
    if ours:
        return _find(graph, [cell.removeprefix("'") for cell in cells], first)
    return _find(graph, [str(known.label(cell)) for cell in cells], first)


def _take_header(table: Table, known: Vocabulary, ours: bool, in_table: bool) -> None:
    def names_vertices(row: Row) -> bool:
        return any(map(VERTEX_HEADING.fullmatch, row.cells))

    # Above a heading, words that are no vertex are titles.
    place = next((i for i, row in enumerate(table.rows) if names_vertices(row)), 0)
    if all(is_word(x) and x not in known for row in table.rows[:place] for x in row.cells if x):
        del table.rows[:place]
    first = table.rows[0]
    name = first.cells[first.filled()[0]]
    below = {known.label(cell) for row in table.rows[1:] for cell in row.cells}
    belongs = name in known and not (ours and in_table) and first.at(0) != ""
    heads = names_vertices(first) or table.has_row_names() or (known.numeric and is_word(name))
    if in_table and len(table.rows) > 1 and table.numbers_its_columns(first):
        heads, belongs = True, belongs and known.label(name) not in below
    elif not heads and not is_word(name):
        belongs = True  # An id that is no vertex is reported as such.
    table.take_header("a vertex", heads=heads, belongs=belongs)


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
