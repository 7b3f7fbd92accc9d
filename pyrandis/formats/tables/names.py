"""Names that suggest a damaged table, or one of another form."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from ...graph.labels import Indices, Labels
from .cells import AMOUNT, ERROR, MISSING, Row
from .columns import Cells, matches, to_cells, to_numpy
from .table import Table

# A missing value, a total, a rule under a header, an id before a comment, or a rounded one.
_NO_NAME = (
    rf"{MISSING.pattern}|{ERROR}|(?i:(grand )?total|-?inf)|[-=+:]{{3,}}"
    r"|\d+\s+#.*|\d\.\d+E\+\d+|(?s:.*\n.*)"
)
# A part of "a -> b", "a: b" or "[a, b]".
_FRAGMENT = r"[^\pL\pN]+|.*:|[\[({][^\])}]*|[^\[({]*[\])}]"


def odd_names(names: Cells, *, vouched: bool) -> dict[str, str]:
    """A pattern for each fault. Unless a header or the user has `vouched` for the ends of an edge
    list, they must be of one kind."""
    faults = {"does not seem to be a name": _NO_NAME if vouched else f"{_NO_NAME}|{_FRAGMENT}"}
    mostly_ids = 2 * to_numpy(pc.ascii_is_decimal(names)).sum() >= len(names)
    if mostly_ids or (not vouched and matches(names, AMOUNT.pattern).all()):
        stray = r"[^\pL]*[^\d\pL][^\pL]*" if vouched else r".*\D.*"
        return {"is not a whole number, as ids are": stray, **faults}
    return faults


def refuse_names(
    table: Table,
    labels: Labels,
    places: Indices,
    odd: Callable[[Cells], dict[str, str]],
    remedy: str,
    rows: Indices | None = None,
) -> None:
    """Those that are `odd`, and those that join other names. The `places` of the labels are in the
    given `rows`, or else two in each. Only in rows of any length can a blank join names."""
    if labels.numeric:
        return
    texts = labels.texts()
    names, marks = to_cells(texts), ";|," if rows is None else ";|, \xa0"
    joined = np.zeros(len(names), dtype=bool)
    for index in np.flatnonzero(matches(names, f".*[{marks}].*")):
        name = texts[index]
        known = labels.find(re.split(f" *[{marks}][{marks} ]*", name)) >= 0
        # A comma or a blank is often part of a name.
        joined[index] = known.any() if re.search("[;|]", name) else known.all()
    faults = {fault: matches(names, pattern) for fault, pattern in odd(names).items()}
    for fault, faulty in {**faults, "joins names of the table": joined}.items():
        if faulty.any():
            place = int(faulty[places].argmax())
            line = table.spans[place // 2 if rows is None else rows[place], 0]
            raise Row(line, [texts[places[place]]]).fault(f"{fault}; {remedy}")
