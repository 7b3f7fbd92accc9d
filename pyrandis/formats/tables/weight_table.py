"""Tables with a vertex and its weight on each row."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...graph import Graph
from ...graph.labels import Indices, Labels, number_objects, show
from ...graph.source import Source
from ..files import FilePath, Hints, load, naming
from .cells import TOTAL, VERTEX_HEADING, Row, is_word
from .columns import Vocabulary, is_filled, matches, number_names
from .layout import Kind, choose_columns, index_column, lay_out, only_reading
from .quantities import numbers
from .splitting import split
from .table import Table

_WEIGHT_HEADING = re.compile(r"(?i)((vertex|node)[ _]?)?weights?")


def with_weights(graph: Graph, path: FilePath, hints: Hints) -> tuple[Graph, str, list[Any]]:
    """Also how the table was read, and the vertices that only it names. Those join a graph whose
    own file does not say how many it has."""
    known = Vocabulary(graph._labels)
    source = Source(graph._labels, graph._adjacency, graph._origin)

    def headed(table: Table) -> bool | None:
        """Every vertex needs a weight, so a row that alone gives one is no header of pandas."""
        needed = table.top[0].at(0) == "0" and known.among(["0"])
        return False if needed and "0" not in table[1:].cells(0).to_pylist() else None

    with naming(path):
        table = split(load(path, hints), hints)
        table = lay_out(table, Kind("a weight", _names_columns, headed, known))
        if len(table) == 0:
            raise ValueError("the file has no rows")
        names, column = choose_columns(table, [2], lambda: _find_columns(table, known))
        cells, values = table.cells(names), numbers(table, column)
        table.refuse(~is_filled(cells), "names no vertex")
        places = known.find(cells)
        further = _further_vertices(source, table, names, values, places < 0)
        if further:
            source = source.on_vertices(number_objects(graph.vertices().tolist() + further)[0])
            places = Vocabulary(source.labels).find(cells)
        weights = in_vertex_order(source.labels, table, places, values)
        return Graph(source, weights=weights), table.describe(names, column), further


def _names_columns(table: Table, row: Row) -> bool:
    return any(VERTEX_HEADING.fullmatch(x) or _WEIGHT_HEADING.fullmatch(x) for x in row.cells)


def _find_columns(table: Table, known: Vocabulary) -> Sequence[int]:
    """The vertices are in the column that names all of them, and the weights in the one so headed
    or else in the only other column of numbers."""
    used, index = table.used_columns(), index_column(table.header, table)
    naming = [i for i in used if VERTEX_HEADING.fullmatch(table.heading(i))]
    figures = [i for i in used if re.search(r"\d", "".join(table.below(i))) and i != index]
    weighing = [i for i in used if _WEIGHT_HEADING.fullmatch(table.heading(i))] or figures
    pairs = itertools.product([i for i in used if not naming or i != index], weighing)
    readings = [(u, w) for u, w in pairs if u != w and w not in naming]
    unworded = len(used) == 2 and not any(is_word(table.heading(i)) for i in used)
    preferences: list[Callable[[int], object]] = [
        lambda i: known.among(table.below(i)),
        lambda i: np.isin(np.arange(len(known.labels)), known.find(table.cells(i))).all(),
        lambda i: i != index or len(used) == 2,
        lambda i: i in naming or (unworded and i == used[0]),
    ]
    for prefers in preferences:
        readings = [x for x in readings if len(readings) == 1 or prefers(x[0])] or readings
    return only_reading(table, readings, "the vertex and its weight")


def _further_vertices(
    source: Source, table: Table, names: int, values: Any, unknown: Any
) -> list[Any]:
    if not unknown.any():
        return []
    totals = unknown & matches(table.cells(names), TOTAL.pattern)
    *others, last = values.tolist()
    if len(others) > 1 and is_word(table[-1:].below(names)[0]) and str not in map(type, values):
        totals[-1] |= unknown[-1] and math.isclose(last, sum(others), rel_tol=2e-4)
    table.refuse(totals, "may be a total or a vertex; remove a total, or move or rename a vertex")
    further, _ = number_names(table[unknown].cells(names), ids=source.labels.numeric)
    if not source.origin.open or (len(source.labels) and further.numeric != source.labels.numeric):
        table.refuse(unknown, "has a weight of a name that is not a vertex")
    return list(further.all().tolist())


def in_vertex_order(labels: Labels, table: Table, places: Indices, values: Any) -> Any:
    """A row may be repeated."""
    rows = np.full(len(labels), len(table))
    np.minimum.at(rows, places, np.arange(len(table)))
    repeated = rows[places] != np.arange(len(table))
    table.refuse(repeated & (values[rows[places]] != values), "gives a second weight")
    if (rows == len(table)).any():
        raise ValueError(f"it has no weight of vertex {show(labels.values[rows.argmax()])}")
    return values[rows]
