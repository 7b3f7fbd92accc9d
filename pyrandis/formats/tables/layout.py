"""The one rule by which every kind of table finds its header and its columns.

A first row is a header if something shows that it is and nothing shows that it is data, and data in
the opposite case. The columns are those of the only reading that fits. Anything else is refused,
with the option for each reading.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .cells import ERROR, MISSING, Row, are_figures, integer, is_word, shape_of
from .columns import Vocabulary, matches
from .joining import parts_of
from .table import BLANKS, Table

# A header is looked for in so many rows. More allows longer titles, and doubts more rows of data.
_MOST_TITLES = 8


@dataclass(frozen=True)
class Kind:
    entry: str
    """What a row holds, such as "an edge"."""
    names_columns: Callable[[Table, Row], object]
    headed: Callable[[Table], bool | None] = lambda table: None
    """Whether the first row is a header, where the form of this kind leaves no doubt."""
    known: Vocabulary | None = None
    """The vertices, if the table is about a graph that has been read."""
    ragged: bool = False
    """Whether an entry may have any length, so that its length shows no title."""

    def vertices(self, rows: Table, cells: Iterable[str]) -> set[str]:
        """Those that the graph, or else the rows, show to be vertices."""
        return (self.known or rows).among(set(cells))


def lay_out(whole: Table, kind: Kind) -> Table:
    """Only the entries, under any header."""
    given = [parts_of(column) for column in whole.hints.columns or ()]
    if names := {part for parts in given for part in parts if isinstance(part, str)}:
        kind = replace(kind, names_columns=lambda _, row: names <= _headings(row))
    table, comments = _without_comments(whole)
    if len(table):
        table = _under_header(table, comments, kind, named=bool(names))
    if lines := [row.line for row in _entries_among(comments, table, kind)]:
        kept = np.isin(whole.spans[:, 0], np.append(table.spans[:, 0], lines))
        return replace(whole[kept], header=table.header)
    return table


def _headings(row: Row) -> set[str | int]:
    return {part for cell in row.cells for part in parts_of(cell)}


def _without_comments(table: Table) -> tuple[Table, list[Row]]:
    if b"#" not in table.text and b"%" not in table.text:
        return table, []
    marked = matches(table.cells(0), "[#%].*").copy()
    marked[marked] = [line.lstrip()[0] != '"' for line in table.lines(table[marked].rows())]
    return table[~marked], table[marked].rows()


def _under_header(table: Table, comments: list[Row], kind: Kind, *, named: bool) -> Table:
    """If the columns were `named` by the user, there must be a header."""
    rows = _below_titles(table, kind, named=named)
    first = rows.top[0]
    opening = [row for row in comments if row.line < first.line]
    if not kind.names_columns(rows, first):
        if opening and (header := _commented_header(rows, opening[-1], kind)):
            return replace(rows, header=header)
        if named:
            raise first.fault(f"is not a header with the columns {rows.hints.columns}")
    if named or _is_header(rows, kind, commented=bool(opening)):
        corner = [""] if _lacks_corner(rows) else []
        return _without_repeats(
            replace(rows[1:], header=Row(first.line, corner + first.cells)), first
        )
    if len(rows) < len(table) and not kind.known and any(map(is_word, rows.below(0))):
        raise table.top[0].fault("may be a title or a vertex; put # before a title")
    return rows


def _without_repeats(table: Table, header: Row) -> Table:
    """Files that were joined repeat their header. Above no numbers, that may be an entry."""
    line = table.lines([header])[0].encode()
    if not any(map(is_word, header.cells)) or table.text.count(b"\n" + line) <= (header.line > 1):
        return table
    again = np.array([text == line for text in table.text.split(b"\n")])[table.spans[:, 0] - 1]
    others = table[~again]
    if any(are_figures(others.below(column)) for column in others.used_columns()):
        return others
    table.refuse(
        again & (not others.among(set(header.cells))), "may be the header again; remove it"
    )
    return table


def _below_titles(table: Table, kind: Kind, *, named: bool) -> Table:
    """Titles are words that are not shaped like the header below them, or like the rows."""
    top, told = table.top[:_MOST_TITLES], table.hints.header
    place = next((i for i, row in enumerate(top) if kind.names_columns(table, row)), 0)
    titles, header = top[:place], top[place]
    if named or (told and titles and kind.headed(table[place:])):
        return table[place:]
    worded = not any(cell and not is_word(cell) for cell in header.cells[:-1])
    if titles and worded and not kind.vertices(table[np.arange(len(table)) != place], header.cells):
        alike = any(len(row.filled()) == len(header.filled()) > 1 for row in titles)
        cells = (cell for row in titles for cell in row.cells)
        if not (told is False or alike or kind.vertices(table[place:], cells)):
            return table[place:]
        if told is None:
            raise _doubt(table, kind.entry, f", or a title above line {header.line} that needs a #")
    for _ in range(0 if kind.ragged else len(top) - 1):
        if _begins_with_title(table, kind):
            table = table[1:]
    return table


def _begins_with_title(table: Table, kind: Kind) -> bool:
    first, last = table.top[0], table.top[-1]
    if not is_word(first.cells[first.filled()[0]]) or index_column(first, table[1:]) is not None:
        return False
    if table.delimiter != BLANKS or len(first.cells) == 1:
        return len(first.filled()) == 1
    heads = kind.names_columns(table, first) or _lacks_corner(table)
    return len(first.cells) != len(last.cells) and not heads


def _commented_header(table: Table, comment: Row, kind: Kind) -> Row | None:
    first, *others = comment.cells
    bare = first.lstrip("#% \t")
    header = Row(comment.line, [bare, *others] if bare else others)
    may_be_entry = len(others) == 1 and first[-1].isdigit()  # As in #v1 v2.
    fits = len(header.cells) == len(table.top[0].cells) and kind.names_columns(table, header)
    return header if fits and not may_be_entry and table.hints.header is not False else None


def _is_header(table: Table, kind: Kind, *, commented: bool) -> bool:
    settled = kind.headed(table) if table.hints.header is None else table.hints.header
    if settled is not None:
        return settled
    first, rest = table.top[0], table[1:]
    words = {cell for cell in first.cells if is_word(cell) and not MISSING.fullmatch(cell)}
    numbers = {cell for cell in first.cells if cell and not is_word(cell)}
    named = bool(kind.names_columns(table, first))
    over_numbers = any(are_figures(rest.below(i)) for i in first.filled() if first.at(i) in words)
    if (named and over_numbers) or index_column(first, rest) is not None or _lacks_corner(table):
        return True

    # pandas heads columns that have no names 0, 1 and so on. It writes no comments, and seldom
    # blanks.
    over_names = all(map(is_word, rest.below(0)))
    by_pandas = (table.delimiter != BLANKS or over_names) and not commented and len(rest) > 0
    headings = first.cells if first.at(0) else first.cells[1:]
    numbered = all(x == str(i) or (i > 1 and x in words) for i, x in enumerate(headings))
    if by_pandas and numbered and rest.lengths.max() <= len(first.cells):
        return decide(table, kind.entry, heads=True, belongs=_may_begin_with_zero(rest, kind))

    heads = named or over_numbers or (by_pandas and bool(words) and first.cells[-1] == "0")
    has_number = any(not named or integer(cell) is None for cell in numbers)
    shapes = {shape_of(cell) for row in rest.top for cell in row.cells}
    alike = any(shape_of(x) in shapes for x in words if named or re.search(r"\d", x))
    # A header spans the rows, and a title has blanks.
    short = len(first.cells) < rest.lengths.max(initial=0) and " " not in first.cells[0]
    recurs = kind.vertices(rest, set(first.cells) - numbers)
    belongs = has_number or alike or recurs or (short and not heads) or not (rest or kind.known)
    return decide(table, kind.entry, heads=heads, belongs=bool(belongs))


def _may_begin_with_zero(rest: Table, kind: Kind) -> bool:
    if kind.known:
        return bool(kind.known.among(["0"])) and "0" not in rest.cells(0).to_pylist()
    return not all(map(is_word, rest.below(0))) or bool(rest.among({"0"}))


def decide(table: Table, entry: str, *, heads: bool, belongs: bool) -> bool:
    """Whether the first row is a header, from the evidence that it is and that it is an entry."""
    if heads == belongs:
        raise _doubt(table, entry)
    return heads


def _doubt(table: Table, entry: str, otherwise: str = "") -> ValueError:
    yes, no = (table.hints.option("header", value) for value in (True, False))
    advice = f"for a header give {yes}, and for {entry} {no}"
    return table.top[0].fault(f"may be a header or {entry}{otherwise}; {advice}")


def index_column(header: Row | None, rows: Table) -> int | None:
    """A first column with no heading and no repeats, like a data frame's index."""
    column = min((row.filled()[0] for row in rows.top if row.filled()), default=0)
    cells = rows.below(column)
    unheaded = header is not None and header.at(column) in {"", "Unnamed: 0"}
    unheaded = unheaded and not (header and header.cells[:2] == ["", ""] and column == 0)
    return column if unheaded and cells and all(cells) and len(set(cells)) == len(cells) else None


def _lacks_corner(table: Table) -> bool:
    """Whether the first row leaves out the cell above the index, as R and pandas print it."""
    first, names = table.top[0], table[1:].below(0)
    lines = table.lines(table.top[:2])
    width = table.lengths[1:].max(initial=0) + lines[-1].endswith('""')
    if width <= len(first.cells) or len(set(names)) < len(names):
        return False
    printed = lines[0].startswith(('"', " ")) and all(map(is_word, first.cells))
    counted = len(first.cells) > 1 and all(map(str.isdecimal, names))
    return (printed and counted) or first.cells[: len(names)] == names


def _entries_among(comments: list[Row], table: Table, kind: Kind) -> Iterator[Row]:
    """A line such as #4,Bob is an entry if #4 is a vertex, or under the header of a CSV file."""
    start = table.header.line if table.header else 0
    rows = [row for row in comments if row.line > start and row.cells[0].strip("#%")]
    if not rows:
        return
    seconds, unmarked = {row.at(1) for row in rows}, [row.cells[0].lstrip("#% ") for row in rows]
    vertices = kind.vertices(table, {*seconds, *unmarked, *(row.cells[0] for row in rows)})
    width = len((table.header or [*rows, *table.top][-1]).cells)
    has_ids = are_figures(table.below(0) + ([] if kind.known else table.below(1)))
    for row, name, line in zip(rows, unmarked, table.lines(rows), strict=True):
        fits = not has_ids and (
            row.at(1) in vertices if kind.ragged else len(row.cells) == width > 1
        )
        prose = table.delimiter == BLANKS or f"{table.delimiter} " in line or name in vertices
        if re.fullmatch(ERROR, row.cells[0]) and row.cells[0] not in vertices:
            raise row.fault("begins with a spreadsheet's error, not a vertex")
        if row.cells[0] in vertices or row.cells[0] in seconds or (fits and start and not prose):
            yield row
        elif fits and re.match(r"[#%]+[^\s#%]", row.cells[0]):
            raise row.fault(
                "may be a row or a comment; quote the name, or put a blank after the mark"
            )


def choose_columns(table: Table, counts: list[int], find: Callable[[], Sequence[int]]) -> list[int]:
    """Those that the user gave, of which there must be one of `counts`, or else those found."""
    columns, headings = table.hints.columns, table.header.cells if table.header else []
    by_position = columns and isinstance(columns[0], int)
    if any(map(is_word, headings)) and not by_position:
        longer = table.lengths > len(headings)
        positions = (table.hints.option("columns", x[: counts[0]]) for x in ((0, 1), (1, 2)))
        remedy = f", or give {' or '.join(positions)}" if longer.all() else ""
        table.refuse(
            longer, f"has more cells than the header; quote any with the delimiter{remedy}"
        )
    if columns is None:
        return list(find())
    if any(isinstance(column, str) and headings.count(column) != 1 for column in columns):
        raise ValueError(f"columns: each of {columns!r} must head exactly one column")
    places = [headings.index(x) if isinstance(x, str) else x for x in columns]
    width = max(len(headings), table.lengths.max(initial=0))
    if len(set(places)) != len(places) or len(places) not in counts or max(places) >= width:
        raise ValueError(
            f"columns must be {counts[0]} different ones, not {columns!r}; the table has {width}, "
            "counted from 0"
        )
    return places


def only_reading(table: Table, readings: Sequence[Sequence[int]], wanted: str) -> Sequence[int]:
    if len(readings) == 1:
        return readings[0]
    advice = f"; give {options(table, readings[:4])}" if readings else ""
    first = table.header or [*table.top, Row(1, [])][0]
    raise first.fault(f"does not show which columns hold {wanted}{advice}")


def options(table: Table, readings: Iterable[Sequence[int]]) -> str:
    """That for each reading of the columns: by their headings, where those can be typed."""
    headings = table.header.cells if table.header else []
    unique = {i for i, heading in enumerate(headings) if headings.count(heading) == 1}
    typed = {i for i in unique if is_word(headings[i]) and "," not in headings[i]}
    values = (tuple(map(table.heading, x) if typed >= set(x) else x) for x in readings)
    return " or ".join(table.hints.option("columns", value) for value in values)
