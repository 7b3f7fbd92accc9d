"""Text tables as people and spreadsheets save them: their rows, titles and header."""

import contextlib
import csv
import io
import itertools
import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")

_END = r"(node|vertex|id|v|n|user|end|endpoint)[ _.-]?(id)?[ _.-]?"
_SUFFIX = r"[ _.-]?(node|vertex)?[ _.-]?(id)?"
_SOURCE = re.compile(rf"(source|src|from|start|tail|origin){_SUFFIX}|{_END}[1a]", re.IGNORECASE)
_TARGET = re.compile(
    rf"(target|dst|dest|destination|to|end|head){_SUFFIX}|{_END}[2b]", re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    fields: list[str]

    def fault(self, message: str) -> ValueError:
        return ValueError(f"line {self.line}: {' '.join(self.fields)[:60]!r} {message}")


def integer(field: str) -> int | None:
    """The value of 12, 12.0 or 1.2e+01. With a leading zero, as in 007, it is a name."""
    if len(field) > 40 or not NUMBER.fullmatch(field) or re.match(r"0\d", field):
        return None
    value = Decimal(field)
    return int(value) if abs(value) < 2**63 and value == int(value) else None


def weight(field: str) -> object:
    """Text that is no number is left for Graph to refuse by vertex."""
    for kind in (int, Fraction if "/" in field else float):
        with contextlib.suppress(ValueError, ZeroDivisionError):
            return kind(field)
    return field


def split_rows(data: bytes) -> tuple[list[Row], bool]:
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
    sample = list(
        itertools.islice(filter(re.compile(r"[ \t;,|]").search, map(str.strip, lines)), 200)
    )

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


def refuse_tagged_rows(data: bytes, first: Row) -> None:
    """For a delimited table of names, in which a name such as #4 would pass for a comment."""
    for line, text in enumerate(data.splitlines(), 1):
        if line > first.line and re.match(rb"[ \t]*[#%]+[^\s#%].*[,;\t|]", text):
            raise Row(line, [text.decode()]).fault(
                "may be a row or a comment; quote the name, or put a space after the mark"
            )


def find_body(
    rows: list[Row], header: bool | None, delimited: bool
) -> tuple[list[Row], tuple[int, int]]:
    """The rows below any titles and header, and the columns that hold the ends of an edge."""
    if header is False or not rows:
        return rows, (0, 1)
    position, columns = _find_header(rows, header, delimited)
    if position is None:
        return rows, columns
    # A title fills one cell or, with no cells, is not shaped like the rows.
    for row in rows[:position]:
        if sum(map(bool, row.fields)) > 1 if delimited else len(row.fields) == len(rows[-1].fields):
            raise row.fault(
                f"may be a title or an edge, above the header in line {rows[position].line}"
            )
    return [row for row in rows[position + 1 :] if row.fields != rows[position].fields], columns


def _find_header(
    rows: list[Row], header: bool | None, delimited: bool
) -> tuple[int | None, tuple[int, int]]:
    for position, row in enumerate(rows[:10]):
        named = [
            [i for i, field in enumerate(row.fields) if end.fullmatch(field)]
            for end in (_SOURCE, _TARGET)
        ]
        if all(named) and named[0][0] != named[1][0] and (header or _stands_apart(rows, position)):
            return position, (named[0][0], named[1][0])

    first = next(
        (i for i, row in enumerate(rows[:10]) if not delimited or sum(map(bool, row.fields)) > 1), 0
    )
    if not rows[first].fields[0] and len(rows[first].fields) > 2:
        return first, (1, 2)  # pandas leaves the header of its index column empty.
    if header:
        return first, (0, 1)
    numeric = [[integer(field) is not None for field in row.fields[:2]] for row in rows[:50]]
    body = next((i for i, flags in enumerate(numeric[:10]) if flags == [True, True]), None)
    if body is not None and all(map(all, numeric[body:])):
        if body == 0 or not any(numeric[body - 1]):
            return body - 1 if body else None, (0, 1)
        first = body - 1
    elif first == 0 and not (delimited and _stands_apart(rows, 0, 2)):
        return None, (0, 1)
    raise rows[first].fault(
        "may be a header or an edge; say which with the option header (--header or --no-header)"
    )


def _stands_apart(rows: list[Row], position: int, width: int | None = None) -> bool:
    """Whether none of a row's first fields occurs in a later row, as a vertex would."""
    fields = rows[position].fields
    wanted = set(filter(None, fields[:width]))
    return all(
        row.fields == fields or wanted.isdisjoint(row.fields) for row in rows[position + 1 :]
    )
