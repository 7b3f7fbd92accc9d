"""Sheets of xlsx workbooks. One is read as text, so that the rules for tables apply."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import IO, Any
from xml.etree import ElementTree

from ..._arguments import optional
from ..files import Hints, naming_damage, require_loadable

MOST_ROWS = 1 << 20

_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_ERROR = rb'<(?:\w+:)?c ([^>]*\bt="e"[^>]*)>'
_FORMULA = (
    rb"<(?:\w+:)?c ([^>]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?"
)


def read_sheet(data: bytes, hints: Hints) -> list[list[Any]]:
    calamine = optional("python_calamine", "formats")
    with naming_damage("a workbook"):
        archive = zipfile.ZipFile(io.BytesIO(data))
    require_loadable(sum(member.file_size for member in archive.infolist()), len(data))
    with naming_damage("a workbook"):
        book, parts = calamine.load_workbook(io.BytesIO(data)), _parts(archive)
        filled = [name for name, part in parts.items() if re.search(rb"<(\w+:)?(v|is|f)\b", part)]
    if hints.sheet not in parts and (hints.sheet is not None or len(filled) > 1):
        raise ValueError(
            f"it has the sheets {', '.join(map(repr, filled))}; choose one, as in "
            + hints.option("sheet", [*filled, *parts][0])
        )
    name = hints.sheet or [*filled, *parts][0]
    _require_values(parts[name], stale=b"fullCalcOnLoad" in archive.read("xl/workbook.xml"))
    with naming_damage("a workbook"):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return list(sheet.to_python(skip_empty_area=False))


def sheet_as_text(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_as_text, x) for x in rows)
    return text.getvalue().encode()


def write_sheet(rows: Iterable[Sequence[Any]], stream: IO[bytes]) -> None:
    """Text is written as text, whatever it looks like."""
    book = optional("xlsxwriter", "formats").Workbook(stream, {"constant_memory": True})
    styles = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
    sheet = book.add_worksheet()
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if cell != "":
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(row, column, cell, styles.get(type(cell))) != 0:
                    raise ValueError(f"row {row + 1} does not fit a workbook; write .csv")
    book.close()


def _parts(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """The XML of each sheet, by name."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {x.get("Id"): "xl/" + x.get("Target", "").removeprefix("/xl/") for x in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = {
        x.get("name", ""): next(x.get(key) for key in x.attrib if key.endswith("}id"))
        for x in sheets
    }
    return {name: archive.read(paths[link]) for name, link in ids.items()}


def _require_values(sheet: bytes, *, stale: bool) -> None:
    """Calamine gives a blank for an error, or for a formula that was never computed. A library that
    writes a formula leaves no value or 0, and marks the workbook as `stale`."""
    if b't="e"' in sheet and (error := re.search(_ERROR, sheet)):
        raise ValueError(f"{_place(error[1])}: a cell holds a spreadsheet's error, such as #N/A")
    if not re.search(rb"[<:]f[ >]", sheet):
        return
    for cell in re.finditer(_FORMULA, sheet):
        if (stale and cell[2] == b"0") or not (cell[2] or b't="str"' in cell[1]):
            raise ValueError(
                f"{_place(cell[1])}: a formula has no computed value; open the workbook in a "
                "spreadsheet, let it recalculate, and save it"
            )


def _place(attributes: bytes) -> str:
    place = re.search(r'\br="([A-Z]+)(\d+)"', attributes.decode())
    return f"line {place[2]}, column {place[1]}" if place else "the sheet"


def _as_text(value: Any) -> Any:
    """An exponent shows that the point in a true number such as 1.125 does not group thousands."""
    if not isinstance(value, float):
        return value
    if value.is_integer() and abs(value) < 1e15:
        return int(value)
    return (
        f"{value}e0" if abs(value) >= 1 and round(value, 3) == value != round(value, 2) else value
    )
