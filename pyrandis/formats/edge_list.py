"""Edge lists: a row for each edge, as programs, people and spreadsheets write them."""

import contextlib
import re
from typing import NamedTuple

import numpy as np

from .. import _core
from .._arguments import natural
from ..graph import Graph
from ..labels import Indices, Labels, number_ids
from .cells import MISSING, NUMBER, TOTAL, integer, unescape
from .edge_layout import lay_out, named_ends, names_columns
from .files import decode
from .matrices import is_named_matrix, matrix_graph
from .tables import BLANKS, COMMENT_MARKS, Hints, Row, Table, split_lines

# The comment in a file of ours whose rows are names between blanks, whatever else they look like.
VERBATIM = "# Names, separated by blanks"
# The comment in a file of version 0.1 in which every name has an apostrophe before it.
_APOSTROPHES = "# Names follow an apostrophe"

# The layout of a longer file of ids is taken from this many bytes, and the core reads its rows.
_HEAD = 1 << 15

_LEADING_COMMENTS = re.compile(rb"(?:\s*[#%][^\r\n]*)*")
_ERROR_CELL = re.compile(
    rb"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)(?=[,;\t]|\s*$)", re.MULTILINE
)
_WITH_ATTRIBUTES = re.compile(r"(.+?)([ \t,;|])\{(?:['\"\d(].*)?\}")
_TUPLE_OR_WORD = re.compile(r"\((?:[^()]|\([^()]*\))*\)(?!\S)|\S+")
_NO_IDS = (MISSING, TOTAL, re.compile(r"\W+|-?[Ii]nf"))
_DECORATION = re.compile(r"[-=+:]{3,}|\d+\s+#.*")
# A spreadsheet rounds long ids to 1.23457E+11, and may group thousands.
_ROUNDED_ID = re.compile(r"\d\.\d{1,8}[eE]\+(1[1-9]|[2-9]\d)")
_GROUPED_ID = re.compile(r"[1-9]\d{0,2}\.000")


class _Counts(NamedTuple):
    """The vertices and edges that a header announces."""

    n: int
    m: int


class _Edges(NamedTuple):
    table: Table
    columns: list[int]
    ends: Indices | list[str]
    lone: Indices | list[str]
    certain: bool
    """Whether the form of the file shows that its first row is an edge."""


def read_edge_list(data: bytes, hints: Hints, *, trusted: bool = False) -> Graph:
    """Unless `trusted` to be an edge list, it needs evidence that it is one."""
    trusted = trusted or hints.columns is not None
    _refuse_error_cells(data, hints)
    counts = _announced(data)
    edges = _read_ids(data, hints, trusted, counts) if len(data) > _HEAD else None
    if edges is None:
        table, certain = _open(decode(data, hints), hints)
        if not (certain or trusted) and is_named_matrix(table):
            return matrix_graph(table)
        edges = _read_rows(table, certain, trusted, counts)
    return _build(edges, counts)


def _refuse_error_cells(data: bytes, hints: Hints) -> None:
    """At the start of a row, a spreadsheet's error would pass for a comment."""
    for cell in _ERROR_CELL.finditer(data):
        if data[cell.start() - 1 : cell.start()] in b"\r\n":
            line = len(data[: cell.end()].splitlines())
            raise Row(line, [decode(cell[0], hints)]).fault(
                "is a spreadsheet's error, not a vertex"
            )


def _announced(data: bytes) -> _Counts | None:
    """The counts in the opening comments of SNAP and KONECT."""
    opening = _LEADING_COMMENTS.match(data, 0, _HEAD)
    comments = opening[0].replace(b"\r", b"\n") if opening else b""
    if re.match(rb"\s*%\s*bip\b", comments):
        raise ValueError(
            "line 1: KONECT numbers each side of a bipartite graph from 1, so an id names two "
            "vertices; give one side other ids, and remove this line"
        )
    if re.match(rb"\s*%\s*a?sym\s+dynamic\b", comments):
        raise ValueError(
            "line 1: in a dynamic KONECT file rows also remove edges; keep the rows of the edges "
            "that you mean, and remove this line"
        )
    if snap := re.search(rb"(?i)Nodes:\s*(\d+)\s+Edges:\s*(\d+)", comments):
        return _Counts(int(snap[1]), int(snap[2]))
    if konect := re.search(rb"(?m)^%[ \t]*(\d+)[ \t]+(\d+)[ \t]+\2[ \t]*$", comments):
        return _Counts(int(konect[2]), int(konect[1]))
    return None


def _read_ids(data: bytes, hints: Hints, trusted: bool, counts: _Counts | None) -> _Edges | None:
    """The quick way for a long file. None if its head is not enough to go by."""
    with contextlib.suppress(ValueError):
        cut = max(data.rfind(b"\n", 0, _HEAD), data.rfind(b"\r", 0, _HEAD))
        table, certain = _open(decode(data[: cut + 1], hints), hints)
        head = _read_rows(table, certain, trusted, counts)
        if isinstance(head.ends, list) or head.columns != [0, 1] or len(head.ends) == 0:
            return None
        first, blank = table.rows[0], table.delimiter in {BLANKS, "\t"}
        width = len(first.filled() if blank else first.cells)
        if found := _core.read_id_pairs(data, first.line, " " if blank else table.delimiter, width):
            allowed = len(found[1]) == 0 or _allows_lone(table, counts)
            return head._replace(ends=found[0], lone=found[1]) if allowed else None
    return None


def _open(text: str, hints: Hints) -> tuple[Table, bool]:
    """The table without its titles, and whether it is one that has neither quotes nor a header: a
    blank-separated file of ours, or NetworkX's default."""
    lines = split_lines(text)
    content = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if VERBATIM in lines[:2]:
        delimiter = BLANKS
        rows = [Row(number, line.split()) for number, line in content if line[0] != "#"]
    elif not (hints.header or hints.columns) and (found := _split_as_networkx(content)):
        delimiter, rows = found
    else:
        table = Table(text, hints)
        table.drop_titles(names_columns)
        return table, False
    table = Table("", hints, delimiter)
    table.lines, table.rows = lines, rows
    return table, True


def _split_as_networkx(lines: list[tuple[int, str]]) -> tuple[str, list[Row]] | None:
    """The delimiter and the rows, if each ends with attributes in braces."""
    delimiter, rows = BLANKS, []
    for number, line in lines:
        if match := _WITH_ATTRIBUTES.fullmatch(line):
            delimiter, names = match[2], match[1].split(match[2])
            if len(names) != 2 and delimiter == BLANKS:
                names = _TUPLE_OR_WORD.findall(match[1])
            rows.append(Row(number, names))
        elif line[0] not in COMMENT_MARKS:
            return None
    for row in rows:
        if len(row.cells) != 2:
            raise row.fault(
                "does not show where the first name ends; write the graph with another delimiter"
            )
    return (delimiter, rows) if rows else None


def _is_quoted_by_us(table: Table) -> bool:
    """Our CSV has a bare header and quotes every name, which no number would be."""
    lines = filter(None, map(str.strip, table.lines))
    headed = len(table.rows) > 1 and next(lines) == f"source{table.delimiter}target"
    return headed and all(re.fullmatch(r'".*",?', line) for line in lines)


def _read_rows(table: Table, certain: bool, trusted: bool, counts: _Counts | None) -> _Edges:
    quoted, columns = _is_quoted_by_us(table), [0, 1]
    if quoted:
        table.header = table.rows.pop(0)
    elif table.rows and not certain:
        if not trusted:
            _refuse_lgl(table)
        columns = lay_out(table, trusted=trusted, announced=counts.m if counts else None)
    ends: list[str] = []
    lone: list[Row] = []
    for row in table.rows:
        u, v = row.at(columns[0]), row.at(columns[1])
        if u and v:
            ends += u, v
        elif u and len(row.filled()) == 1 and _allows_lone(table, counts):
            lone.append(Row(row.line, [u]))
        else:
            raise _lacks_an_end(table, row)
    names = dict.fromkeys(ends + [row.cells[0] for row in lone])
    ids = {name: integer(name) for name in names}
    if not (quoted or VERBATIM in table.lines[:2]) and None not in ids.values():
        _refuse_altered_ids(table, names)
        numbers = np.array([ids[x] for x in ends + [row.cells[0] for row in lone]], dtype=np.int64)
        return _Edges(table, columns, numbers[: len(ends)], numbers[len(ends) :], certain)

    if lone and not (quoted or counts):
        raise _lacks_an_end(table, lone[0])  # It may be a footer.
    if not (quoted or certain or trusted or counts):
        _refuse_doubtful_names(table, ids)
    if _APOSTROPHES in table.lines[:2]:
        spelling = {name: name.removeprefix("'") for name in names}
    else:
        spelling = {name: name if certain else unescape(name) for name in names}
    alone = [spelling[row.cells[0]] for row in lone]
    return _Edges(table, columns, [spelling[name] for name in ends], alone, certain)


def _allows_lone(table: Table, counts: _Counts | None) -> bool:
    """Whether a row may be an isolated vertex, as in the files that we write."""
    return bool(counts or (table.header and table.header.cells == ["source", "target"]))


def _lacks_an_end(table: Table, row: Row) -> ValueError:
    if all(len(other.cells) < 2 for other in table.rows):
        return row.fault(
            "is not two vertices; separate them by blanks, tabs, commas, semicolons or bars"
        )
    return row.fault(
        "is not two vertices; if each row is a vertex and its neighbours, give "
        + table.hints.option("format", "adjacency")
    )


def _refuse_lgl(table: Table) -> None:
    """In LGL, a line "# v" comes before rows of a neighbour of v and a weight."""
    marks = [re.fullmatch(r"# (\S+)", table.text(row).strip()) for row in table.comments]
    if not marks or not marks[0] or not all(marks) or table.comments[0].line > table.rows[0].line:
        return
    alike = len(marks) > 1 or marks[0][1].isdigit() == table.rows[0].cells[0].isdigit()
    if alike and all(
        len(row.cells) <= 2 and NUMBER.fullmatch(row.at(1) or "0") for row in table.rows
    ):
        raise table.comments[0].fault(
            "may be a comment, or a vertex in igraph's LGL format, which cannot be read; for an "
            f"edge list give {table.hints.option('format', 'edgelist')}"
        )


def _find(table: Table, name: str) -> Row:
    return Row(next(row.line for row in table.rows if name in row.cells), [name])


def _refuse_altered_ids(table: Table, names: dict[str, None]) -> None:
    some_plain = any(map(str.isdecimal, names))
    for name in names:
        if _ROUNDED_ID.fullmatch(name) or (some_plain and _GROUPED_ID.fullmatch(name)):
            raise _find(table, name).fault(
                "may be an id that a spreadsheet rounded or grouped; save the ids as plain digits"
            )


def _refuse_doubtful_names(table: Table, ids: dict[str, int | None]) -> None:
    """Names that suggest a damaged file, or some other format."""
    option = table.hints.option
    words = [name for name, number in ids.items() if number is None and not name.isdigit()]
    few = 2 * len(words) <= len(ids)
    vouched = table.header is not None and bool(named_ends(table.header))
    if vouched:
        stray = few and all(any(form.fullmatch(x) for form in _NO_IDS) for x in words)
    else:
        stray = few or all(map(NUMBER.fullmatch, words))
    remedy = f"to take all as names, give {option('format', 'edgelist')}"
    if words and stray:
        raise _find(table, words[0]).fault(f"is not a whole number, as other ids are; {remedy}")
    last = table.rows[-1].cells
    one_number = len(words) == len(ids) - 1 > 2 and any(
        cell in ids and cell not in words for cell in last
    )
    if one_number and TOTAL.fullmatch(last[0]):
        raise table.rows[-1].fault(f"may be a total; remove it, or {remedy}")
    # R quotes names, and so an NA without quotes is missing.
    quotes = table.header and table.text(table.header).startswith('"')
    if "NA" in ids and quotes and not any('"NA"' in line for line in table.lines):
        raise _find(table, "NA").fault(f"is a missing name; remove the row, or {remedy}")
    for name in words:
        if _DECORATION.fullmatch(name):
            raise _find(table, name).fault(
                f"seems to be a rule or to end in a comment; remove that, or {remedy}"
            )
        if _ERROR_CELL.fullmatch(name.encode()):
            raise _find(table, name).fault("is a spreadsheet's error, not a vertex")
        if not (vouched or name.isalnum()) and _is_fragment(name):
            raise _find(table, name).fault(
                f"does not seem to be a name; for a vertex and its neighbours on each row give "
                f"{option('format', 'adjacency')}, and {remedy}"
            )


def _is_fragment(name: str) -> bool:
    unbalanced = any(name.count(a) != name.count(b) for a, b in ("()", "[]", "{}"))
    return unbalanced or name.endswith(":") or not re.search(r"\w", name)


def _build(edges: _Edges, counts: _Counts | None) -> Graph:
    table, ends, lone = edges.table, edges.ends, edges.lone
    if isinstance(ends, list):
        labels, _ = Labels.of(list(dict.fromkeys([*ends, *lone])))
        indices = labels.indices([*ends, *lone])
    else:
        if not (counts or edges.certain or table.header or len(ends) < 4):
            ends = ends[2:] if _take_numeric_header(table, ends) else ends
        labels, indices = number_ids(np.append(ends, lone))
    indices, alone = indices[: len(ends)], indices[len(ends) :]
    if not counts and len(repeated := alone[np.isin(alone, indices)]):
        name = labels.at(repeated)[0]
        raise ValueError(f"a row has only the vertex {name}, which has edges; one end is missing")
    if not (counts or table.header or len(indices)):
        raise ValueError("the file has no edges and no header")

    counts = counts or _header_counts(table, len(indices) // 2)
    if counts:
        if len(indices) // 2 < counts.m and len(indices) != counts.m:
            raise ValueError(
                f"the header announces {counts.m} edges but the file has {len(indices) // 2}; "
                "it may be cut short"
            )
        if counts.n > len(labels):
            labels, indices = _add_isolated(labels, indices, counts.n)
    reading = table.describe(edges.columns)
    return Graph._from_pairs(labels, indices.reshape(-1, 2), reading=reading, open=not counts)


def _continues_the_first_row(pairs: Indices) -> bool:
    """Whether 0,1 is followed by 0,2 and 0,3 and so on, for longer than chance explains. So begins
    a list whose vertices were numbered as they were found."""
    in_line = (pairs[:, 0] == 0) & (pairs[:, 1] == np.arange(2, len(pairs) + 2))
    run, vertices = int(np.argmin(np.append(in_line, False))), len(number_ids(pairs.ravel())[0])
    chance = min(1, np.count_nonzero(pairs == 0) / vertices)
    return run > 2 and bool(chance**run < 1e-9)


def _take_numeric_header(table: Table, ends: Indices) -> bool:
    """Whether a first row of ids is a header: "n m", or the 0,1 of pandas."""
    first, (n, m), rest = table.rows[0], ends[:2].tolist(), ends[2:]
    if table.hints.header is False:
        return False
    if table.numbers_its_columns(first):
        pairs = rest.reshape(-1, 2)
        repeated = ((pairs.min(axis=1) == 0) & (pairs.max(axis=1) == 1)).any()
        # pandas writes no comments, and blanks only on request, while most plain lists begin 0 1.
        plain = table.delimiter == BLANKS and np.isin(rest, (0, 1)).any()
        commented = any(row.line < first.line for row in table.comments)
        heads, belongs = (
            not (repeated or plain or commented or _continues_the_first_row(pairs)),
            True,
        )
    elif len(first.filled()) == 2:
        distinct, rows = len(number_ids(rest)[0]), len(rest) // 2
        within = rest.min() >= 0 and rest.max() < n + (rest.min() > 0)
        matches = m in {rows, rows / 2} and (within or distinct == n)
        beyond = m > max(n, rest.max()) + 1
        # The header of a file that was cut short would not match, but no vertex would be m.
        heads = matches or (within and beyond and 2 * distinct >= n and rows < m <= n * (n - 1))
        belongs = not (matches and beyond)
    else:
        return False
    table.take_header("an edge", heads=bool(heads), belongs=bool(belongs))
    return table.header is not None


def _header_counts(table: Table, rows: int) -> _Counts | None:
    header = table.header
    if not header or table.numbers_its_columns(header):
        return None
    cells = [header.cells[column] for column in header.filled()]
    if len(cells) != 2 or not all(map(str.isdecimal, cells)):
        return None
    counts = _Counts(*map(int, cells))
    if counts.m < rows and 2 * counts.m != rows and not table.hints.header:
        raise header.fault(
            f"may be a header or an edge, and {rows} rows follow; for a header give "
            f"{table.hints.option('header', True)}, and for an edge "
            f"{table.hints.option('header', False)} and {table.hints.option('columns', (0, 1))}"
        )
    return counts if counts.m >= rows / 2 else None


def _add_isolated(labels: Labels, indices: Indices, n: int) -> tuple[Labels, Indices]:
    """Vertices known only from the header: ids run from 0 if 0 occurs, and from 1 if not."""
    _core.require_within_limits(natural("n", n), 0)
    ids = labels.all()
    first = 0 if labels.numeric and 0 in ids[:1] else 1
    if not labels.numeric or np.any((ids < first) | (ids >= first + n)):
        raise ValueError(
            f"the header announces {n} vertices but the file names {len(labels)}, "
            "and the names of the others are unknown"
        )
    return Labels(range(first, first + n)), ids[indices] - first
