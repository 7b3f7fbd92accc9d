"""The starts and ends of intervals, which may be numbers, dates or times, or text for those."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import BadRow

_MISSING = "lacks its start or its end"
_CLOCK = r"\d{1,6}:[0-5]\d(:[0-5]\d(\.\d+)?)?"  # More hours could overflow pandas' nanoseconds.
_HALF_DAY = r"(?i)\d\d?(:\d\d){0,2} ?[ap]m"
_ZONE = r".*:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)"


def as_comparable(starts: NDArray[Any], ends: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Two arrays of one type, in the order of the values."""
    kinds = {starts.dtype.kind, ends.dtype.kind}
    if kinds <= set("iuf") or kinds in ({"M"}, {"m"}):
        BadRow.refuse(np.isnan(starts) | np.isnan(ends), _MISSING)
        both = np.concatenate([starts, ends])
        both = both.view(np.int64) if both.dtype.kind in "Mm" else both
        return both[: len(starts)], both[len(starts) :]
    import pandas

    values = np.column_stack([starts.astype(object), ends.astype(object)]).ravel()
    BadRow.refuse(pandas.isna(values).reshape(-1, 2), _MISSING)
    if pandas.api.types.infer_dtype(values) == "string":
        values = _parse(values)
        return as_comparable(values[::2], values[1::2])
    try:
        ranks = np.unique(values, return_inverse=True)[1]
    except TypeError as error:
        raise ValueError(f"starts and ends must be of one kind: {error}") from None
    return ranks[::2], ranks[1::2]


def _parse(texts: NDArray[Any]) -> NDArray[Any]:
    """Each start is followed by its end. All must be written as the first is."""
    import pandas

    cells = pandas.Series(texts, dtype=str).str.strip()
    BadRow.refuse((cells == "").to_numpy().reshape(-1, 2), _MISSING)
    zoned = cells.str.fullmatch(_ZONE).to_numpy()
    BadRow.refuse(
        (zoned != zoned[:1]).reshape(-1, 2), "differs from the first in having a time zone"
    )
    readings = _readings(cells)
    whole = [reading.to_numpy() for reading in readings if reading.notna().all()]
    if not whole:
        gaps = max((reading.isna().to_numpy() for reading in readings), key=np.argmax)
        fault = "has a start or an end that is no number, date or time like the first"
        BadRow.refuse(gaps.reshape(-1, 2), fault)
    fault = "may have the day or the month first; write dates as in 2027-01-31"
    BadRow.refuse((whole[0] != whole[-1]).reshape(-1, 2), fault)
    return np.asarray(whole[0])


def _readings(cells: Any) -> list[Any]:
    """Those that the first cell allows, with gaps where another does not fit."""
    import pandas
    from pandas.tseries.api import guess_datetime_format

    def as_times(texts: Any, format: str) -> Any:
        return pandas.to_datetime(texts, format=format, errors="coerce", utc=True).dt.tz_convert(
            None
        )

    first = cells[:1]
    if pandas.to_numeric(first, errors="coerce").notna().all():
        return [pandas.to_numeric(cells, errors="coerce")]
    if first.str.fullmatch(_CLOCK).all():  # As spans of time, since timetables go on past 24:00.
        seconds = np.where(cells.str.count(":") == 1, ":00", "")
        spans = (cells + seconds).where(cells.str.fullmatch(_CLOCK))
        return [pandas.to_timedelta(spans, errors="coerce")]
    if first.str.fullmatch(_HALF_DAY).all():
        return [as_times("2000-01-01 " + cells.where(cells.str.fullmatch(_HALF_DAY)), "mixed")]
    if first.str.match(r"\d{4}\D").all():
        return [as_times(cells, "ISO8601")]
    with warnings.catch_warnings(action="ignore"):  # Of a day that is not where it was asked for.
        formats = {guess_datetime_format(cells[0], dayfirst=x) for x in (True, False)}
    # Nobody writes the month first between points.
    formats = {x for x in formats if x and not x.startswith("%m.")}
    return [as_times(cells, format) for format in sorted(formats) or ["ISO8601"]]
