"""Edge lists: a row for each edge, as programs, people and spreadsheets write them."""

import re
from dataclasses import dataclass

import numpy as np

from .. import _core
from ..graph import Graph
from ..labels import Indices, Labels, number_ids
from .tables import NUMBER, Row, find_body, integer, refuse_tagged_rows, split_rows

# The comment in a file of ours in which every name has an apostrophe before it.
ESCAPED = "# Names follow an apostrophe"

_SNAP_COUNTS = re.compile(rb"(?mi)^[#%]\s*Nodes:\s*(\d+)\s+Edges:\s*(\d+)")
_ERROR_CELL = re.compile(
    rb"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)(?=[,;\t]|\s*$)", re.MULTILINE
)
_REMEDY = "if it is an edge list, give the format edgelist"


@dataclass
class Counts:
    """The vertices and edges that a header announces."""

    n: int
    m: int


def read_edge_list(data: bytes, header: bool | None, *, trusted: bool = False) -> Graph:
    """Unless `trusted` to be an edge list, a file that looks like something else is refused."""
    # At the start of a row, a spreadsheet's error would pass for a comment.
    for cell in _ERROR_CELL.finditer(data):
        if data[cell.start() - 1 : cell.start()] in b"\r\n":
            line = len(data[: cell.end()].splitlines())
            raise ValueError(
                f"line {line}: {cell[0].decode()} is a spreadsheet's error, not a vertex"
            )
    snap = _SNAP_COUNTS.search(data, 0, 1 << 16)
    counts = Counts(int(snap[1]), int(snap[2])) if snap else None
    plain = None if header else _core.read_id_pairs(data)
    if plain is None:
        ends, lone = _read_table(data, header, trusted, allow_lone=counts is not None)
    else:
        ends, lone = plain[0], []

    if not trusted and not isinstance(ends, list):
        _refuse_other_tables(data, ends, *(plain[1:] if plain else (2, 2)))
    if isinstance(ends, list):
        if ESCAPED.encode() in data[:200]:
            ends, lone = ([name.removeprefix("'") for name in names] for names in (ends, lone))
        labels, _ = Labels.of(list(dict.fromkeys(ends + lone)))
        indices = labels.indices(ends)
    else:
        if counts is None and header is None and _begins_with_counts(ends):
            counts, ends = Counts(*ends[:2].tolist()), ends[2:]
        labels, indices = number_ids(np.append(ends, np.array(lone, dtype=np.int64)))
        indices = indices[: len(ends)]
    if counts is None and len(indices) == 0:
        raise ValueError("the file has no edges and no header")
    if counts is not None:
        if len(indices) // 2 < counts.m and len(indices) != counts.m:
            raise ValueError(
                f"the header announces {counts.m} edges but the file has {len(indices) // 2}; "
                "it may be cut short"
            )
        if counts.n > len(labels):
            labels, indices = _add_isolated(labels, indices, counts.n)
    pairs = indices.reshape(-1, 2)
    loops = len(np.unique(pairs[pairs[:, 0] == pairs[:, 1], 0]))
    return Graph._of(_core.Graph(len(labels), pairs), labels, loops_dropped=loops)


def _refuse_other_tables(
    data: bytes, ends: Indices, fewest_numbers: int, most_numbers: int
) -> None:
    if most_numbers > max(3, fewest_numbers) or (
        len(ends) > 2 and fewest_numbers < most_numbers and not _begins_with_counts(ends)
    ):
        raise ValueError(
            f"rows have from {fewest_numbers} to {most_numbers} numbers, like adjacency lists or a "
            f"damaged METIS file (format metis); {_REMEDY}"
        )
    if len(ends) >= 6 and ends.max() <= 1:
        raise ValueError(f"the rows hold only 0 and 1, like an adjacency matrix; {_REMEDY}")
    fields = re.findall(r"[^\s,;]+", first_row(data).decode(errors="replace"))
    if len(fields) > (3 if len(ends) == 4 else 4) and all(map(NUMBER.fullmatch, fields)):
        raise ValueError(f"the first row has {len(fields)} numbers, like a matrix; {_REMEDY}")


def first_row(data: bytes) -> bytes:
    match = re.search(rb"(?:^|[\r\n])[ \t]*([^\s%#][^\r\n]*)", data)
    return match[1] if match else b""


def _begins_with_counts(ends: Indices) -> bool:
    """Whether the first row is "n m": both numbers must fit the rows that follow."""
    if len(ends) < 4 or ends[1] not in {len(ends) // 2 - 1, (len(ends) // 2 - 1) / 2}:
        return False
    n, rest = ends[0], ends[2:]
    if rest.min() >= 0 and rest.max() < n + (rest.min() > 0):
        return True
    return bool(len(np.unique(rest)) == n)


def _add_isolated(labels: Labels, indices: Indices, n: int) -> tuple[Labels, Indices]:
    """Vertices known only from the header: ids run from 0 if 0 occurs, and from 1 if not."""
    _core.require_within_limits(n, 0)
    ids = labels.all()
    first = 0 if labels.numeric and 0 in ids[:1] else 1
    if not labels.numeric or np.any((ids < first) | (ids >= first + n)):
        raise ValueError(
            f"the header announces {n} vertices but the file names {len(labels)}, "
            "and the names of the others are unknown"
        )
    return Labels(range(first, first + n)), ids[indices] - first


def _read_table(
    data: bytes, header: bool | None, trusted: bool, *, allow_lone: bool
) -> tuple[Indices | list[str], list[str]]:
    """The ends of all edges, and the vertices that stand alone on a row."""
    rows, delimited = split_rows(data)
    body, columns = find_body(rows, header, delimited)
    ends: list[str] = []
    lone: list[str] = []
    for line, fields in body:
        pair = [fields[column] for column in columns if column < len(fields) and fields[column]]
        if len(pair) < 2 and not (allow_lone and len(fields) == 1):
            raise ValueError(f"line {line}: expected two vertices, found {' '.join(fields)[:60]!r}")
        (ends if len(pair) == 2 else lone).extend(pair)

    numbers = {name: integer(name) for name in dict.fromkeys(ends + lone)}
    names = [name for name, number in numbers.items() if number is None]
    if not names:
        return np.array([numbers[x] for x in ends], dtype=np.int64), [str(numbers[x]) for x in lone]
    tagged = next((name for name in names if name.startswith(("#", "%"))), None)
    if tagged and re.search(rb"(?m)^[ \t]*%c\S" % ord(tagged[0]), data):
        raise ValueError(
            f"{tagged!r} is a name, so rows that begin with {tagged[0]} may be edges or comments; "
            "quote such names"
        )
    if delimited:
        refuse_tagged_rows(data, rows[0])
    if not trusted:
        _refuse_doubtful_names(body, delimited, names, len(numbers))
    return ends, lone


def _refuse_doubtful_names(body: list[Row], delimited: bool, names: list[str], count: int) -> None:
    """`names` are those of the `count` ids that are not integers."""
    words = [name for name in names if not name.isdigit()]
    if words and (2 * len(names) <= count or all(map(NUMBER.fullmatch, words))):
        line = next(row.line for row in body if words[0] in row.fields)
        raise ValueError(
            f"line {line}: {words[0][:60]!r} is not a whole number; to read all ids as names, give "
            "the format edgelist"
        )
    for row in body:
        first, second, third = (*row.fields, "0", "0")[:3]
        spills_over = not delimited and not (NUMBER.fullmatch(third) or third.startswith("{"))
        cut = first.endswith(":") or (first.startswith("(") and ")" not in first)
        if spills_over or cut or second in {"-", "--", "->", "<->"}:
            raise row.fault(f"does not seem to begin with two vertices; {_REMEDY}")
