"""Checks that a command's outputs can be written, and overwrite nothing that it needs."""

import os
import stat
import sys
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from ..formats.files import format_suffix


def require_writable(
    inputs: Mapping[str, str | None], outputs: Mapping[str, str | None], *, workbook: bool = False
) -> None:
    """Refuses a hopeless or harmful output before the work, not after it."""
    for path in filter(None, outputs.values()):
        if Path(path).is_dir() or not Path(path).parent.is_dir():
            fault = "is a folder" if Path(path).is_dir() else "its folder does not exist"
            raise ValueError(f"{path}: {fault}")
        if format_suffix(path) == ".xlsx" and not workbook:
            raise ValueError(f"{path}: a workbook cannot be written without items; write .csv")
    report = {} if "-" in outputs.values() else {"the report": "-"}
    _require_distinct(inputs, {**report, **outputs})


def _require_distinct(inputs: Mapping[str, str | None], outputs: Mapping[str, str | None]) -> None:
    """Refuses an output that is, under any name, an input or another output. The keys say what
    each file is for, and "-" is the standard stream."""
    seen = {_identity(path, sys.stdin): role for role, path in inputs.items() if path}
    for role, path in outputs.items():
        identity = path and _identity(path, sys.stdout)
        if identity and identity in seen:
            name = "standard output" if path == "-" else path
            raise ValueError(f"{name}: {role} would overwrite {seen[identity]}; give another file")
        seen[identity] = role


def _identity(path: str, stream: IO[str]) -> Hashable:
    """None for a device, to which any number of outputs may go."""
    with suppress(OSError):
        status = os.fstat(stream.fileno()) if path == "-" else Path(path).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
        if path != "-":
            return None
    return stream if path == "-" else os.path.normcase(os.path.realpath(path))
