"""Edge lists: a row for each edge, as programs, people and spreadsheets write them."""

import csv
import io
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from .. import _core
from ..graph import Graph
from ..labels import Indices, Labels, number_ids

# The comment in a file of ours in which every name has an apostrophe before it.
ESCAPED = "# Names follow an apostrophe"

_SNAP_COUNTS = re.compile(rb"(?mi)^[#%]\s*Nodes:\s*(\d+)\s+Edges:\s*(\d+)")
_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?([eE][+-]?\d{1,2})?")
_ERROR_CELL = re.compile(rb"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)(?=[,;\t]|\s*$)", re.MULTILINE)
_END = r"(node|vertex|id|v|n|user|end|endpoint)[ _.-]?(id)?[ _.-]?"
_SUFFIX = r"[ _.-]?(node|vertex)?[ _.-]?(id)?"
_SOURCE = re.compile(rf"(source|src|from|start|tail|origin){_SUFFIX}|{_END}[1a]", re.IGNORECASE)
_TARGET = re.compile(
    rf"(target|dst|dest|destination|to|end|head){_SUFFIX}|{_END}[2b]", re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    fields: list[str]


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
            raise ValueError(f"line {line}: {cell[0].decode()} is a spreadsheet's error, not a vertex")
    snap = _SNAP_COUNTS.search(data, 0, 1 << 16)
    counts = Counts(int(snap[1]), int(snap[2])) if snap else None
    plain = None if header else _core.read_id_pairs(data)
    if plain is None:
        ends, lone = _read_table(data, header, trusted, allow_lone=counts is not None)
    else:
        ends, lone = plain[0], []
        if not trusted:
            _refuse_other_tables(ends, *plain[1:])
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


def _refuse_other_tables(ends: Indices, fewest_numbers: int, most_numbers: int) -> None:
    remedy = "if it is an edge list, give the format edgelist"
    if most_numbers > max(3, fewest_numbers) or (
        len(ends) > 2 and fewest_numbers < most_numbers and not _begins_with_counts(ends)
    ):
        raise ValueError(
            f"rows have from {fewest_numbers} to {most_numbers} numbers, like adjacency lists or a "
            f"damaged METIS file (format metis); {remedy}"
        )
    if len(ends) >= 6 and ends.max() <= 1:
        raise ValueError(f"the rows hold only 0 and 1, like an adjacency matrix; {remedy}")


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
    rows, delimited = _split_rows(data)
    start, columns = _find_header(rows, header, delimited)
    ends: list[str] = []
    lone: list[str] = []
    for line, fields in rows[start:]:
        pair = [fields[column] for column in columns if column < len(fields) and fields[column]]
        if len(pair) < 2 and not (allow_lone and len(fields) == 1):
            raise ValueError(f"line {line}: expected two vertices, found {' '.join(fields)[:60]!r}")
        (ends if len(pair) == 2 else lone).extend(pair)

    numbers = {name: _integer(name) for name in dict.fromkeys(ends + lone)}
    names = [name for name, number in numbers.items() if number is None]
    if not names:
        return np.array([numbers[name] for name in ends], dtype=np.int64), [
            str(numbers[name]) for name in lone
        ]
    tagged = next((name for name in names if name.startswith(("#", "%"))), None)
    if tagged and re.search(rb"(?m)^[ \t]*%c\S" % ord(tagged[0]), data):
        raise ValueError(f"{tagged!r} is a name, so rows that begin with {tagged[0]} may be edges or comments; quote such names")
    words = [name for name in names if not name.isdigit()]
    if (
        words
        and not trusted
        and (2 * len(names) <= len(numbers) or all(map(_NUMBER.fullmatch, words)))
    ):
        line = next(row.line for row in rows[start:] if words[0] in row.fields)
        raise ValueError(
            f"line {line}: {words[0][:60]!r} is not a whole number; "
            "to read all ids as names, give the format edgelist"
        )
    return ends, lone


def _integer(field: str) -> int | None:
    """The value of 12, 12.0 or 1.2e+01. With a leading zero, as in 007, it is a name."""
    if len(field) > 40 or not _NUMBER.fullmatch(field) or re.match(r"0\d", field):
        return None
    value = Decimal(field)
    return int(value) if abs(value) < 2**63 and value == int(value) else None


def _split_rows(data: bytes) -> tuple[list[Row], bool]:
    """The rows that are neither blank nor comments, and whether a delimiter separates fields."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        raise ValueError(f"line {line}: the text is not UTF-8; save it as UTF-8") from None
    lines = [
        "" if line.lstrip().startswith(("#", "%", "sep=")) else line.rstrip() + "\n"
        for line in io.StringIO(text, newline=None)
    ]
    sample = [line.strip() for line in lines[:200] if line.strip()]

    def splits(delimiter: str) -> int:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        return sum(len(fields) > 1 and "{" not in fields[0] for fields in rows)

    try:
        delimiter = next((x for x in "\t;,|" if 2 * splits(x) > len(sample)), " ")
        if delimiter == " ":
            lines = [line.replace("\t", " ").lstrip(" ") for line in lines]
        reader = csv.reader(
            lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != " "
        )
        rows = [Row(reader.line_num, [field.strip() for field in fields]) for fields in reader]
    except csv.Error as error:
        raise ValueError(f"the quoting is damaged: {error}") from None
    used = {column for row in rows for column, field in enumerate(row.fields) if field}
    for row in rows:
        if len(row.fields) > len(used) or "" in row.fields:
            row.fields[:] = [field for column, field in enumerate(row.fields) if column in used]
        while row.fields and not row.fields[-1]:
            row.fields.pop()
    return [row for row in rows if row.fields], delimiter != " "


def _find_header(
    rows: list[Row], header: bool | None, delimited: bool
) -> tuple[int, tuple[int, int]]:
    """Where the edges start, after any titles and header, and the columns of their ends."""
    if header is False or not rows:
        return 0, (0, 1)
    for position, row in enumerate(rows[:10]):
        named = [
            [i for i, field in enumerate(row.fields) if end.fullmatch(field)]
            for end in (_SOURCE, _TARGET)
        ]
        if (
            all(named)
            and named[0][0] != named[1][0]
            and (header or _stands_apart(rows, position, row.fields))
        ):
            return position + 1, (named[0][0], named[1][0])

    # A title fills one cell. pandas leaves the header of its index column empty.
    start = next(
        (i for i, row in enumerate(rows[:10]) if not delimited or sum(map(bool, row.fields)) > 1), 0
    )
    left = next(i for i, field in enumerate(rows[start].fields) if field)
    columns = (left, left + 1)
    if header:
        return start + 1, columns
    numeric = [
        [_integer(field) is not None for field in row.fields[left : left + 2]] for row in rows[:50]
    ]
    body = next((i for i, flags in enumerate(numeric[:10]) if flags == [True, True]), None)
    if body is not None and all(map(all, numeric[body:])):
        if body == 0 or not any(numeric[body - 1]):
            return body, columns
        start = body - 1
    elif start == 0 and not (delimited and _stands_apart(rows, 0, rows[0].fields[left : left + 2])):
        return 0, columns
    raise ValueError(
        f"line {rows[start].line}: {' '.join(rows[start].fields)[:60]!r} may be a header "
        "or an edge; say which with the option header"
    )


def _stands_apart(rows: list[Row], position: int, fields: list[str]) -> bool:
    """Whether none of the fields occurs in a later row, as a vertex would."""
    wanted = set(filter(None, fields))
    return all(wanted.isdisjoint(row.fields) for row in rows[position + 1 :])
