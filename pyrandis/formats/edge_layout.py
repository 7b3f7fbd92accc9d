"""Finding the header of an edge list, and the two columns that hold the ends."""

import itertools
import re

from .cells import NUMBER, integer, is_word
from .tables import BLANKS, COMMENT_MARKS, Row, Table, undecided_comment

# An edge with more numbers than a weight and a time is more likely a row of a matrix.
MAX_BARE_WIDTH = 4

_KIND = r"(node|vertex|id|name|label|index|idx|nodeid|nodename)"
_END_WORDS = [
    ("source|src|from|origin", "target|tgt|trg|dst|dest|destination|to"),
    ("tail", "head"),
    ("parent", "child"),
    (f"start{_KIND}", f"end{_KIND}"),
    ("u", "v"),
    ("i", "j"),
]
_VERTEX_WORD = re.compile(
    rf"{_KIND}|v|n|end|endpoint|[fi]id|"
    r"(node|vertex|user|person|gene|protein|item|event|task|job|exam|course|city|sample)(id)?"
)
_SERIAL_HEADING = re.compile(r"((v|x|col|column)?\d+)?")
_EDGE_ATTRIBUTE = re.compile(r"(edge)?(weights?|cost|length|distance|capacity|time(stamp)?)|w")


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def named_ends(row: Row) -> list[tuple[int, int]]:
    """The pairs of columns whose headings name the two ends of an edge."""
    headings = list(map(_plain, row.cells))

    def pairs(first: str, second: str) -> list[tuple[int, int]]:
        sides = ([i for i, x in enumerate(headings) if re.fullmatch(y, x)] for y in (first, second))
        return [(u, v) for u, v in itertools.product(*sides)]

    if exact := pairs("source", "target"):
        return exact
    found = []
    for words in _END_WORDS:
        found += pairs(*(f"({word}){_KIND}?|{_KIND}({word})" for word in words))
    # Two of a kind, such as node1 and node2. A third would make them a series.
    for stem in dict.fromkeys(x[:-1] for x in headings if _VERTEX_WORD.fullmatch(x[:-1])):
        for first, second, third in ("123", "abc"):
            found += [] if stem + third in headings else pairs(stem + first, stem + second)
    return found


def names_columns(row: Row) -> bool:
    return bool(named_ends(row)) or all(
        is_word(cell) and _SERIAL_HEADING.fullmatch(_plain(cell)) for cell in row.cells
    )


def is_source_target(row: Row) -> bool:
    return {"source", "target"} <= {cell.lower() for cell in row.cells}


def lay_out(table: Table, *, trusted: bool, announced: int | None) -> list[int]:
    """Leaves only edges and lone vertices in the table's rows, and returns the columns of the ends.

    Args:
        trusted: Whether the user says that it is an edge list.
        announced: The number of edges that a comment gives.
    """
    table.take_named_header()
    if table.hints.header and table.header is None:  # It may be below titles of several cells.
        marks = [i for i, row in enumerate(table.rows) if {"source", "target"} & set(row.cells)]
        if (
            len(marks) == 1
            and is_source_target(table.rows[marks[0]])
            and not named_ends(table.rows[0])
        ):
            del table.rows[: marks[0]]
    headed = table.header or (named_ends(table.rows[0]) and all(map(is_word, table.rows[0].cells)))
    if not headed and table.hints.header is not False:
        table.take_commented_header(lambda row: _is_commented_header(table, row))
    if table.header is None:
        _take_header(table, announced)
    _settle_marked_rows(table)
    columns = table.given_columns(2) or _find_columns(table, trusted, announced is not None)
    if not _counts_a_graph(table.header) and table.hints.columns is None:
        table.require_within_header()
    _settle_further_headers(table, columns, announced)
    if table.titles and not table.header and not _holds_ids(table, columns):
        raise table.titles[-1].fault(
            "may be a title or a vertex; put # before a title, and for a vertex with its "
            f"neighbours give {table.hints.option('format', 'adjacency')}"
        )
    return columns


def _holds_ids(table: Table, columns: list[int]) -> bool:
    return not any(is_word(row.at(column)) for row in table.rows for column in columns)


def _counts_a_graph(row: Row | None) -> bool:
    """Whether it has the form of "n m"."""
    return row is not None and len(row.cells) == 2 and all(map(str.isdecimal, row.cells))


def _is_commented_header(table: Table, row: Row) -> bool:
    """#v1 v2 could be an edge, where # v1 v2 and #from to cannot."""
    apart = re.match(r"\s*[#%]+\s", table.text(row)) or len(row.cells) > 2
    return bool(named_ends(row) and (apart or not re.search(r"\d", "".join(row.cells))))


def shape_of(name: str) -> str:
    return "a" if len(name) == 1 and name.isalpha() else re.sub(r"\d+", "0", name)


def _take_header(table: Table, announced: int | None) -> None:
    first = table.rows[0]
    if is_source_target(first) and not any(map(NUMBER.fullmatch, first.cells)):
        table.take_header("an edge", heads=True, belongs=False)
        return
    rest = [row for row in table.rows[1:] if row.cells != first.cells]
    given = [column for column in table.hints.columns or () if isinstance(column, int)]
    columns = given or table.used_columns()[:2]
    ends = [first.at(column) for column in columns]
    names = {row.at(column) for row in rest + table.marked_rows() for column in columns} - {""}
    named = bool(named_ends(first))

    heads = named or table.has_words_over_numbers()
    # Its names recur, or are formed like the others, or it has a number that no heading would be.
    belongs = not names.isdisjoint(ends)
    shapes = set(map(shape_of, names))
    belongs |= any(shape_of(x) in shapes and (named or re.search(r"\d", x)) for x in ends)
    belongs |= any(NUMBER.fullmatch(cell) and not cell.isdecimal() for cell in first.cells)

    indexed = len(first.filled()) > 1 and table.has_row_names()
    wider = bool(rest) and all(len(row.filled()) > 2 for row in rest)
    counts_weighted_rows = wider and _counts_a_graph(first)
    if is_source_target(first):
        heads = not belongs
    elif indexed or counts_weighted_rows:
        heads, belongs = True, False
    elif not rest:
        belongs = True
    elif announced is not None and not heads:
        belongs |= announced == sum(len(row.filled()) > 1 for row in table.rows)
    elif table.numbers_its_columns(first) and any(map(is_word, names)):
        heads, belongs = True, table.delimiter == BLANKS or not names.isdisjoint(ends)
    if not heads and not belongs and len(first.filled()) > 2 and not given:
        return  # With either reading, nothing shows which two columns are the ends.
    table.take_header("an edge", heads=heads, belongs=belongs)


def _settle_marked_rows(table: Table) -> None:
    """A line such as #4,Bob is a row if #4 is a vertex elsewhere, or in a CSV file with a header,
    unless it looks like prose or an edge that was commented out."""
    if not table.comments or not (table.header or table.rows):
        return
    marked = table.marked_rows()
    names = {cell for row in table.rows for cell in row.cells}
    names |= {cell for row in marked for cell in row.cells[1:]}
    known = [row for row in table.comments if row.cells[0] in names and len(row.cells) > 1]
    has_names = not table.rows or not _holds_ids(table, table.used_columns()[:2])
    doubtful = [row for row in marked if has_names and row.cells[0] not in names]

    def is_prose(row: Row) -> bool:
        return bool(re.search(rf'{re.escape(table.delimiter)} [^"]*$', table.text(row)))

    if has_names and table.header and table.delimiter != BLANKS:  # As in "% fat,age".
        known += [
            row
            for row in table.comments
            if row.line > table.header.line and row not in marked + known and not is_prose(row)
            if row.at(1)
            and row.at(1) in names
            and row.cells[0].lstrip(f"{COMMENT_MARKS} ") not in names
        ]
    for row in doubtful:
        unmarked = row.cells[0].lstrip(COMMENT_MARKS)
        like_comment = is_prose(row) or (unmarked in names and is_word(unmarked))
        if like_comment or table.header is None or table.delimiter == BLANKS:
            raise undecided_comment(row)
    table.admit(known + doubtful)


def _find_columns(table: Table, trusted: bool, counted: bool) -> list[int]:
    header = table.header
    if header and len(pairs := named_ends(header)) == 1:
        # After a column of names, numbers headed from and to are more likely times.
        earlier = list(range(min(pairs[0])))
        if (
            is_source_target(header)
            or _holds_ids(table, earlier)
            or not _holds_ids(table, [*pairs[0]])
        ):
            return list(pairs[0])
    used = table.used_columns()
    if header and len(used) > 2 and table.has_row_names():
        used = used[1:] if used[0] == 0 else used
    if len(used) < 2:
        return [0, 1]
    if trusted:
        return used[:2]
    headings = [_plain(header.at(column)) for column in used] if header else []
    if all(map(_SERIAL_HEADING.fullmatch, headings)):
        _require_bare_edges(table, used, counted)
        return used[:2]
    attributes = [bool(_EDGE_ATTRIBUTE.fullmatch(heading)) for heading in headings]
    lists_vertices = len(used) > 2 and any(re.fullmatch(_KIND, x) for x in headings[:2])
    if header and (any(attributes[:2]) or not all(attributes[2:]) or lists_vertices):
        raise _unclear(table, header, "does not show which two columns are the ends of an edge")
    return used[:2]


def _require_bare_edges(table: Table, used: list[int], counted: bool) -> None:
    """Without headings, further columns must plainly be something other than vertices."""
    rows = [row for row in table.rows if len(row.filled()) > 1 or not counted]
    if len(used) == 2 or not rows:
        return
    for row in rows:
        if row.filled() != rows[0].filled():
            raise _unclear(table, row, f"has other cells filled than line {rows[0].line}")
    first, second, *further = ([row.at(column) for row in rows] for column in used)
    numbered = [all(integer(cell) is not None for cell in cells) for cells in (first, second)]
    # Ids are spelled alike: 1.0 beside 1 is a weight.
    third_is_id = all(
        integer(x) is not None and ("." in x) == ("." in y)
        for x, y in zip(further[0], second, strict=True)
    )
    has_words = any(is_word(cell) for cells in further for cell in cells)
    counts_named_rows = has_words and first[-1] in {str(len(rows) - 1), str(len(rows))}
    if len(used) > MAX_BARE_WIDTH or (len(rows) == len(used) and numbered[0] and third_is_id):
        fault = f"has {len(used)} cells, like a row of a matrix"
    elif len(rows) > 2 and {integer(cell) for cell in first + second} <= {0, 1}:
        fault = "and the rows below begin with only 0 and 1, like a matrix"
    elif numbered[0] and len(set(first)) == len(first) and (third_is_id or counts_named_rows):
        fault = "has a first column without repeats, which may count the rows"
    elif numbered[0] != numbered[1] or (has_words and not numbered[0]):
        fault = "has more than two cells that may be vertices"
    else:
        return
    raise _unclear(table, rows[0], fault)


def _unclear(table: Table, row: Row, fault: str) -> ValueError:
    option, header = table.hints.option, table.header
    pairs = named_ends(header) if header else []
    choices: list[tuple[object, ...]]
    if header and len(set(header.cells)) == len(header.cells):
        choices = [tuple(header.cells[i] for i in pair) for pair in pairs]
    else:
        choices = list(pairs)
    if len(choices) < 2:
        choices += list(itertools.pairwise(table.used_columns()[:4]))
    readings = [
        "For an edge in each row, give its two columns by name or by position from 0, as in "
        + " or ".join(option("columns", choice) for choice in choices),
        f"for a vertex and its neighbours, {option('format', 'adjacency')}",
        f"for a matrix, {option('format', 'matrix')}",
        f"for groups whose members all conflict, {option('format', 'groups')}",
    ]
    if not header and all(map(str.isdecimal, table.rows[0].cells)):
        readings.append(f"for METIS, {option('format', 'metis')}")
    return row.fault(f"{fault}. {'; '.join(readings)}")


def _settle_further_headers(table: Table, columns: list[int], announced: int | None) -> None:
    """Files that were joined repeat their header, and a title may have pushed it down."""
    header = table.header
    if header and not any(map(is_word, header.cells)):
        return
    if header:
        suspects = [row for row in table.rows if row.cells == header.cells]
    else:
        suspects = [row for row in table.rows[1:] if row.cells[0].isalpha() and _names_roles(row)]
    if not suspects or announced == sum(len(row.filled()) > 1 for row in table.rows):
        return
    others = [row for row in table.rows if row.cells != suspects[0].cells]
    names = {row.at(column) for row in others for column in columns}
    if not others or not names.isdisjoint(suspects[0].at(column) for column in columns):
        return
    if header is None:
        if table.hints.header is None:
            raise table.rows[0].fault(
                f"may be a title or an edge, above the header in line {suspects[0].line}; put # "
                "before a title, or if all rows are edges give "
                + table.hints.option("header", False)
            )
        return
    numeric = [not any(is_word(row.at(i)) for row in others) for i in header.filled()]
    if not any(numeric):
        raise suspects[0].fault(
            "may be the header again or an edge; remove it, or give the header other names"
        )
    table.rows = others


def _names_roles(row: Row) -> bool:
    cells = {cell.lower() for cell in row.cells}
    return is_source_target(row) or {"from", "to"} <= cells
