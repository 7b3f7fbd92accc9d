"""Which two columns of a table hold the ends of its edges."""

import itertools
import re
from collections.abc import Sequence

from .cells import AMOUNT, MISSING, Row, are_figures, integer, is_word, shape_of
from .joining import parts_of
from .layout import index_column, options
from .table import BLANKS, Table

# Without headings, a row with more numbers than a weight and a time may be that of a matrix.
_MOST_BARE_COLUMNS = 4
# Two headings may differ in so many letters. More finds more pairs, and takes more names for them.
_SHORT = 2
# Each two of so many headings are compared. More finds ends further right, and slows wide tables.
_MOST_HEADINGS = 30

_ROLES = {
    "source|src|from|origin": "target|tgt|trg|dst|destination|dest|to",
    "query|sender": "subject|reference|ref|target|receiver|recipient",
    "tail|parent|first|home|^u|^i": "head|child|second|away|^v|^j",
    "(start|left)(?=.)|(?<=.)(start|left)": "end|right",
}
_SERIAL = re.compile(r"((v|x|col|column)?\d+)?")
_VERTEX = re.compile(r".?(node|vertex|id|seq|name|label|user|person|gene|protein|item|sample)+.?")
_QUANTITY = re.compile(
    r"[wxy]|t\d|(edge)?(weights?|cost|length|distance|capacity|count|score|value)|end|"
    r"(end|from|to)?(time|timestamp|date|day|year|hour|pos|position)(end|from|to)?|"
    r"(?!.*(node|vertex|id)).*(start|begin).*"
)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _outline(name: str) -> str:
    """Its runs of capitals, small letters and digits. Codes such as TP53 and EGFR are alike."""
    return re.sub(r"[A-Z][A-Z0]*", "A", re.sub(r"[^\W\d_A-Z]+", "a", shape_of(name)))


def _have_roles(a: str, b: str) -> bool:
    """Whether they differ only in words such as from and to."""
    return a != b and any(
        re.sub(tail, "*", a, count=1) == re.sub(head, "*", b, count=1)
        for tail, head in _ROLES.items()
    )


def _are_twins(a: str, b: str, *, least_stem: int) -> bool:
    """Whether they differ only in a short beginning or ending."""
    agreements = (map(str.__eq__, x, y) for x, y in ((a, b), (a[::-1], b[::-1])))
    stem = max([*agrees, False].index(False) for agrees in agreements)
    differing = max(len(a), len(b)) - stem
    return stem >= least_stem and 0 < differing <= min(max(stem, 1), _SHORT)


def named_ends(table: Table, row: Row) -> list[tuple[int, int]]:
    """The pairs of columns that a row names as the ends of an edge. Until it is known to be the
    header, twins count only if the names below are formed otherwise."""
    headings = {
        i: _plain(str(parts_of(cell)[-1]) or cell)
        for i, cell in enumerate(row.cells[:_MOST_HEADINGS])
        if is_word(cell)
    }
    is_header, pairs = row is table.header, []
    first_two = tuple(headings)[:2] if is_header else None
    for (u, a), (v, b) in itertools.permutations(headings.items(), 2):
        if _have_roles(a, b):
            pairs.append((u, v))
        elif u < v and _are_twins(a, b, least_stem=0 if (u, v) == first_two else 1):
            form = shape_of if _VERTEX.fullmatch(a) else _outline
            below = {form(other.at(i)) for other in table.top if other != row for i in (u, v)}
            if is_header or below.isdisjoint({form(row.cells[u]), form(row.cells[v])}):
                pairs.append((u, v))
    return [(u, v) for u, v in pairs if (headings[u], headings[v]) == ("source", "target")] or pairs


def find_ends(table: Table, *, trusted: bool) -> list[int]:
    """Those that the header names, or else the first two. Unless `trusted` to be an edge list,
    the table must then fit no other reading."""
    used = table.used_columns()
    index = index_column(table.header, table) if len(used) > 2 else None
    holds = {column: _holds(table, column) for column in used if column != index}
    named = named_ends(table, table.header) if table.header else []
    if len(named) == 1 and (table.heading(named[0][0]).lower() == "source" or not table.top):
        return list(named[0])
    if len(holds) < 2:
        return [0, 1]
    named = [(u, v) for u, v in named if holds.get(u) and holds.get(v)]
    first, second = list(holds)[:2]
    if len(named) == 1:
        # After two other ends they may describe those, and after a name numbers may be times.
        earlier = [held for column, held in holds.items() if column < min(named[0]) and held]
        if len(set(earlier)) == len(earlier) and (holds[named[0][0]], holds[first]) != (int, str):
            return list(named[0])
        named.append((first, second))
    if not trusted and table.top and (doubt := _doubt(table, holds, bool(named))):
        raise unclear(table, table.header or table.top[0], doubt, named)
    return [first, second]


def _holds(table: Table, column: int) -> type | None:
    """Names, integers or, as None, what cannot be a vertex."""
    cells = [cell for cell in table.below(column) if cell and not MISSING.fullmatch(cell)]
    if not all(map(AMOUNT.fullmatch, cells)):
        return str
    whole = all(cell.isdecimal() or integer(cell) is not None for cell in cells)
    quantity = _QUANTITY.fullmatch(_plain(table.heading(column)))
    return int if cells and whole and not quantity else None


def _doubt(table: Table, holds: dict[int, type | None], named: bool) -> str | None:
    """Why the first two columns may not be the ends."""
    (first, kind), (second, other), *further = holds.items()
    pairs = [(row.at(first), row.at(second)) for row in table.top if row.at(second)]
    tails, heads = {u for u, _ in pairs}, {v for _, v in pairs}
    headed = not all(_SERIAL.fullmatch(_plain(table.heading(column))) for column in holds)
    rivals = [column for column, held in further if held is kind]
    if not (headed or further or (all(map(is_word, tails)) and other is not str)):
        return None
    if headed and kind is None:
        return "heads numbers that may be intervals, points or amounts, and not vertices"
    contested = (named or rivals) if headed else (rivals and kind is str)
    if kind is None or kind is not other or contested:
        return "does not show which two columns are the ends of an edge"
    if not headed:
        return _doubt_of_numbers(table, holds, rivals) if kind is int else None
    increasing = kind is int and all((integer(u) or 0) <= (integer(v) or 0) for u, v in pairs)
    if increasing and table.delimiter != BLANKS:
        return "heads pairs of increasing numbers, which may be intervals"
    if tails.isdisjoint(heads) and (further or len(tails | heads) < 2 * len(pairs)):
        return "heads columns with no name in common, which may hold different kinds of thing"
    return None


def _doubt_of_numbers(table: Table, holds: dict[int, type | None], rivals: list[int]) -> str | None:
    """For more than two columns without headings. The `rivals` hold integers too."""
    first, width = min(holds), len(holds)
    tails = table.below(first)
    binary = len(tails) > 2 and set(map(integer, tails + table.below(first + 1))) <= {0, 1}
    # Ids are spelled alike: 1.0 beside 1 is a weight.
    spelled_alike = any(("." in table.below(i)[0]) == ("." in tails[0]) for i in rivals)
    if binary or width > _MOST_BARE_COLUMNS or (spelled_alike and len(table) == width):
        return f"has {width} cells, like a row of a matrix"
    counted = str in holds.values() and integer(tails[-1]) in {len(tails) - 1, len(tails)}
    if (spelled_alike or counted) and _has_no_repeats(table, first):
        return "has a first column without repeats, which may count the rows"
    return None


def _has_no_repeats(table: Table, column: int) -> bool:
    return len(table.cells(column).unique()) == len(table)


def unclear(
    table: Table, row: Row, fault: str, named: Sequence[tuple[int, int]] = ()
) -> ValueError:
    """The general refusal, with the option for each reading that fits the table."""
    top, used = table.top, table.used_columns()
    if len(top[0].cells) == 1 and top[0].cells[0].isdecimal() and not table.header:
        if (table.lengths[1:] == 2).all():
            return top[0].fault("may count the vertices or the edges; if so, put # before it")
        if top[0].cells == [str(len(table) - 1)]:
            return top[0].fault("counts the rows below, as in LAD or PHYLIP, which cannot be read")

    def fits(u: int, v: int) -> bool:
        """Where the header names several pairs, one that merges rows is only a part of the ids."""
        edges = {(row.at(u), row.at(v)) for row in top}
        merges = len(edges) < len(top) or any(a == b for a, b in edges)
        # The first two columns are offered even if their headings speak against them.
        alike = _holds(table, u) is _holds(table, v) and (_holds(table, u) or u == used[0])
        filled = all(a and b for a, b in edges) and bool(alike)
        return filled and not (named[1:] and merges)

    pairs = [pair for pair in (named if named[1:] else itertools.pairwise(used[:4])) if fits(*pair)]
    readings = [f"for an edge in each row, {options(table, pairs)}"] if pairs else []
    uniform = len({_holds(table, column) for column in used} - {None}) == 1
    uniform = uniform and not named and not table.hints.threshold
    square = len(used) - len(table) in {0, 1} and are_figures(top[-1].cells[1:])
    mirrored = top[0].at(1) == top[1 % len(top)].at(0) or not is_word(table.heading(0))
    counted = not table.header and all(map(str.isdecimal, top[0].cells[:4]))
    for use, format, fitting in [
        ("a vertex and its neighbours", "adjacency", uniform and _has_no_repeats(table, used[0])),
        ("groups whose members all conflict", "groups", uniform),
        ("a matrix", "matrix", square and mirrored),
        ("METIS", "metis", counted and int(top[0].cells[0]) >= len(table) - 1),
    ]:
        readings += [f"for {use}, {table.hints.option('format', format)}"] if fitting else []
    if readings and table.header and len(used) > 2:
        readings.append("for an item in each row, the command's --intervals or --points")
    return row.fault(f"{fault}. Give {'; '.join(readings) or 'each end as one id, in one column'}")
