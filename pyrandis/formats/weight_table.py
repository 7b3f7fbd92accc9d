"""Tables with a vertex and its weight on each row."""

import itertools
import math
import re
import unicodedata
from collections.abc import Hashable
from typing import Any, NamedTuple

from ..graph import Graph
from .cells import TOTAL, integer, is_word, unescape, weight
from .files import FilePath, decode, load, naming
from .tables import COMMENT_MARKS, Hints, Table, undecided_comment

VERTEX_HEADING = re.compile(r"(?i)(vertex|vertices|nodes?|names?|ids?|labels?)([ _]?(id|name))?")
_WEIGHT_HEADING = re.compile(r"(?i)((vertex|node)[ _]?)?weights?")

DECIMAL_MARKS = {"point": ".", "comma": ","}


class Weighted(NamedTuple):
    graph: Graph
    reading: str
    further: list[Any]
    """The vertices that only the table of weights names."""


class Vocabulary:
    """Finds the vertex that a cell names."""

    def __init__(self, graph: Graph) -> None:
        self.vertices, self.numeric = set(graph.vertices().tolist()), graph._labels.numeric

    def label(self, cell: str) -> Hashable:
        if self.numeric:
            return cell if (number := integer(cell)) is None else number
        # Systems differ in whether a letter and its accent are one character.
        forms = (unicodedata.normalize(form, unescape(cell)) for form in ("NFC", "NFD"))
        spellings = itertools.chain([unescape(cell), cell], forms)
        return next((name for name in spellings if name in self.vertices), unescape(cell))

    def __contains__(self, cell: str) -> bool:
        return self.label(cell) in self.vertices


def with_weights(graph: Graph, path: FilePath, hints: Hints, decimal: str | None) -> Weighted:
    """Further vertices in the table join a graph whose own file does not say how many it has."""
    known = Vocabulary(graph)
    with naming(path):
        table = Table(decode(load(path, hints), hints), hints)
        if not table.rows:
            raise ValueError("the file has no rows")
        table.drop_titles(lambda row: any(map(VERTEX_HEADING.fullmatch, row.cells)))
        table.take_named_header()
        if (
            table.header is None
            and hints.header is not False
            and not all(map(is_word, table.rows[0].cells))
        ):
            table.take_commented_header(lambda row: any(map(_WEIGHT_HEADING.fullmatch, row.cells)))
        if table.header is None:
            _take_header(table, known)
        _settle_marked_rows(table, known)
        table.rows = [
            row for row in table.rows if not table.header or row.cells != table.header.cells
        ]
        table.require_within_header()
        names, values = table.given_columns(2) or _find_columns(table, known)

        weights: dict[Hashable, Any] = {}
        for row, value in zip(table.rows, _numbers(table, values, decimal), strict=True):
            vertex = known.label(row.at(names))
            if (
                not row.at(names)
                or weights.setdefault(vertex, value) is not value != weights[vertex]
            ):
                raise row.fault("gives a second weight" if row.at(names) else "names no vertex")
        _refuse_totals(table, names, weights, known)

        further = [vertex for vertex in weights if vertex not in known.vertices]
        alike = not known.numeric or graph.n == 0 or all(isinstance(x, int) for x in further)
        if further and alike and graph._origin.get("open"):
            graph = graph._with_vertices(further)
        return Weighted(Graph(graph, weights=weights), table.describe([names, values]), further)


def _take_header(table: Table, known: Vocabulary) -> None:
    first = table.rows[0]
    later = [
        {known.label(cell) for cell in table.column(i, skip=1)} for i in range(len(first.cells))
    ]
    # Every vertex needs a weight, so the row belongs if it alone gives one.
    needed = any(
        cell in known and len(known.vertices - cells) == 1 and known.label(cell) not in cells
        for cell, cells in zip(first.cells, later, strict=True)
    )
    complete = any(known.vertices <= cells for cells in later)
    heads = table.has_words_over_numbers() or table.has_row_names()
    heads = heads or any(map(_WEIGHT_HEADING.fullmatch, first.cells))
    heads = heads or (complete and table.numbers_its_columns(first))
    named = first.cells[first.filled()[0]]
    if complete:
        belongs = not heads and (named in known or known.numeric)
    else:
        belongs = named in known or (needed and not heads) or not heads
    table.take_header("a weight", heads=heads and not (needed and named in known), belongs=belongs)


def _settle_marked_rows(table: Table, known: Vocabulary) -> None:
    if table.header or table.rows:
        for row in table.marked_rows():
            commented_out = row.cells[0].lstrip(COMMENT_MARKS) in known
            has_number = not all(map(is_word, row.cells[1:]))
            if row.cells[0] not in known and has_number and not (known.numeric or commented_out):
                raise undecided_comment(row)
    table.admit([row for row in table.comments if row.cells[0] in known])


def _find_columns(table: Table, known: Vocabulary) -> tuple[int, int]:
    """The vertices are in the column that names all of them, and the weights in the one so headed
    or else in the only other column of numbers."""
    used, header = table.used_columns(), table.header
    indexed = header and table.has_row_names() and not any(map(is_word, table.column(0)))
    counter = [0] if indexed else []

    def headed(pattern: re.Pattern[str], columns: list[int]) -> list[int]:
        return [i for i in columns if header and pattern.fullmatch(header.at(i))]

    weighing = headed(_WEIGHT_HEADING, used)
    others = [i for i in used if i not in weighing]
    full = [i for i in others if known.vertices <= set(map(known.label, table.column(i)))]
    if len(used) > 2:
        full = [i for i in full if i not in counter] or full
    names = headed(VERTEX_HEADING, full) or [i for i in full if i not in counter]
    names = names or headed(VERTEX_HEADING, others) or full
    worded = header and not table.numbers_its_columns(header) and not indexed
    if len(used) == 2 and not (worded and len(names) == 2):
        names = (names or others)[:1]
    rest = [i for i in used if i not in names + counter]
    figures = [i for i in rest if any(re.search(r"\d", cell) for cell in table.column(i))]
    values = weighing or (rest if len(rest) == 1 else figures)
    if len(names) != 1 or len(values) != 1:
        raise (header or table.rows[0]).fault(
            "does not show which columns hold the vertex and its weight; give them by name or by "
            f"position from 0, as in {table.hints.option('columns', (0, 1))}"
        )
    return names[0], values[0]


def _numbers(table: Table, column: int, decimal: str | None) -> list[object]:
    """All of a column have one decimal mark, and the other mark may group the thousands."""
    cells = [re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", cell) for cell in table.column(column)]
    marked = [cell for cell in cells if re.search(r"[.,]", cell) and not is_word(cell)]
    marks = [DECIMAL_MARKS[decimal]] if decimal else [".", ","]
    readings = [mark for mark in marks if all(map(_written_with(mark).fullmatch, marked))]
    if len(readings) == 2 and table.delimiter == "," and not _drops_decimals(cells, marked):
        readings = ["."] if not any("," in cell for cell in marked) else readings
    if marked and len(readings) != 1:
        odd = [cell for cell in marked if not _written_with(marks[0]).fullmatch(cell)]
        row = table.rows[cells.index((odd or marked)[0])]
        options = " or ".join(table.hints.option("decimal", name) for name in DECIMAL_MARKS)
        raise row.fault(
            f"may have a decimal mark or a thousands separator; give {options}"
            if readings
            else "does not write its number as the other rows do"
        )
    grouping = "," if readings[0] == "." else "."
    return [
        weight(cell if is_word(cell) else cell.replace(grouping, "").replace(",", "."))
        for cell in cells
    ]


def _written_with(mark: str) -> re.Pattern[str]:
    grouping = "," if mark == "." else r"\."
    return re.compile(
        rf"[+-]?([1-9]\d{{0,2}}({grouping}\d{{3}})+|\d*)([{mark}]\d*)?([eE][+-]?\d+)?"
    )


def _drops_decimals(cells: list[str], marked: list[str]) -> bool:
    """Whatever writes 1.200 for 1.2 would write 900.000 for 900."""
    return len(marked) < len(cells) and any(cell.endswith("0") for cell in marked)


def _refuse_totals(
    table: Table, names: int, weights: dict[Hashable, Any], known: Vocabulary
) -> None:
    numbers = [value for value in weights.values() if not isinstance(value, str)]
    for row in table.rows:
        if row.at(names) in known:
            continue
        value = weights[known.label(row.at(names))]
        adds_up = (
            row is table.rows[-1]
            and len(weights) == len(numbers) > 2
            and is_word(row.at(names))
            and math.isclose(2 * value, sum(numbers), rel_tol=1e-4)
        )
        if adds_up or TOTAL.fullmatch(row.at(names)):
            remedy = "move a vertex to an earlier row" if adds_up else "rename a vertex"
            raise row.fault(f"may be a total or an isolated vertex; remove a total, or {remedy}")
