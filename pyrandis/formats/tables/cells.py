"""What one cell of a table holds: a number, an id or a name."""

import contextlib
import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?")

# Any way of writing a quantity or a date, with separators: 1.234,5, 3/4, 2024-05-01 12:00.
FIGURES = re.compile("[+\N{MINUS SIGN}-]?" r"[.,]?\d[\d.,'/:T\s-]*([eE][+-]?\d{1,3})?[%Z]?")

# Of those, a number, a date or a time: not a name such as 10.0.0.1 or 555-0101.
AMOUNT = re.compile(
    "[+\N{MINUS SIGN}-]?"
    r"(\d*[.,]?\d*([eE][+-]?\d+)?%?|\d+([.,]\d{3})+[.,]\d+)|"
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d+:\d\d).*"
)

# What pandas reads as a missing value, quoted or not.
MISSING = re.compile(r"-?(nan|NaN|1\.#IND|1\.#QNAN)|#N/A( N/A)?|#?NA|<NA>|N/A|n/a|NULL|null|None")

TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|average|mean)\b.*")

ERROR = r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)"

VERTEX_HEADING = re.compile(r"(?i)(vertex|vertices|nodes?|names?|ids?|labels?)([ _]?(id|name))?")

# A leading zero makes a name. A spreadsheet may have rounded an id to 1.23457E+11, or grouped it.
_NO_ID = re.compile(r"0\d.*|\d\.\d{1,8}[eE]\+(1[1-9]|[2-9]\d)|[1-9]\d{0,2}\.000")
_PLAIN_INTEGER = re.compile(r"0|[1-9][0-9]{0,14}")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+(e[+-][0-9]{2})?)?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    def fault(self, message: str) -> ValueError:
        between = ", " if any(" " in cell for cell in self.cells) else " "
        return ValueError(f"line {self.line}: {between.join(self.cells).strip()[:60]!r} {message}")


def integer(cell: str) -> int | None:
    """The value of 12, 12.0 or 1.2e+01."""
    if _PLAIN_INTEGER.fullmatch(cell):
        return int(cell)
    if len(cell) > 40 or not NUMBER.fullmatch(cell) or _NO_ID.fullmatch(cell):
        return None
    value = Decimal(cell)
    return int(value) if abs(value) < 2**63 and value == int(value) else None


def is_word(cell: str) -> bool:
    return bool(cell) and not FIGURES.fullmatch(cell)


def shape_of(name: str) -> str:
    return "a" if len(name) == 1 and name.isalpha() else re.sub(r"\d+", "0", name)


def are_figures(cells: list[str]) -> bool:
    """Whether there are numbers or dates, and nothing else but gaps."""
    present = [cell for cell in cells if cell and not MISSING.fullmatch(cell)]
    return bool(present) and not any(map(is_word, present))


def weight(cell: str) -> object:
    """Text that is no number is left for Graph to refuse by vertex."""
    for kind in (int, Fraction if "/" in cell else float):
        with contextlib.suppress(ValueError, ZeroDivisionError):
            return kind(cell)
    return cell


def _needs_escape(name: str) -> bool:
    altered = NUMBER.fullmatch(name) and not _PLAIN_INTEGER.fullmatch(name)
    return bool(altered or MISSING.fullmatch(name) or name.startswith(tuple("=+-@'")))


def escape(name: str) -> str:
    """After an apostrophe, if a spreadsheet or pandas would take the name for a formula, a missing
    value, or a number that is spelled otherwise."""
    return f"'{name}" if _needs_escape(name) else name


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_escape(cell[1:]) else cell


def as_number(cell: object) -> object:
    """For a workbook. An id such as 007, or one with more digits than it keeps, stays text."""
    return float(cell) if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell) else cell
