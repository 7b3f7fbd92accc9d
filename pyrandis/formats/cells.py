"""What one cell of a table holds: a number, an id or a name."""

import contextlib
import re
from decimal import Decimal
from fractions import Fraction

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?")

# Any way of writing a quantity or a date, with separators: 1.234,5, 3/4, 2024-05-01 12:00.
FIGURES = re.compile(r"[+-]?[.,]?\d[\d.,'/:T\s-]*([eE][+-]?\d{1,3})?[%Z]?")

# What pandas reads as a missing value, quoted or not.
MISSING = re.compile(r"-?(nan|NaN|1\.#IND|1\.#QNAN)|#N/A( N/A)?|#?NA|<NA>|N/A|n/a|NULL|null|None")

TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|average|mean)\b.*")

_PLAIN_INTEGER = re.compile(r"0|[1-9][0-9]{0,14}")


def integer(cell: str) -> int | None:
    """The value of 12, 12.0 or 1.2e+01. With a leading zero, as in 007, it is a name."""
    if len(cell) > 40 or not NUMBER.fullmatch(cell) or re.match(r"0\d", cell):
        return None
    value = Decimal(cell)
    return int(value) if abs(value) < 2**63 and value == int(value) else None


def is_word(cell: str) -> bool:
    return bool(cell) and not FIGURES.fullmatch(cell)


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
