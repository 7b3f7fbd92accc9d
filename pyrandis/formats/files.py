"""Getting bytes in and out of files, compressed or not."""

import codecs
import io
import os
import re
import secrets
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

from .. import _core
from ..graph.measurements import Threshold

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}
_PICKLE_SUFFIXES = {".pickle", ".pkl", ".gpickle", ".pt", ".pth"}

# A compressed file may grow to the larger of these. Real graphs shrink by less than a hundred.
MAX_GROWTH = 200
ALWAYS_ALLOWED = 128 << 20

DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Hints:
    """What the user says of a file."""

    header: bool | None = None
    columns: Sequence[str | int] | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    decimal: str | None = None
    threshold: Threshold | None = None
    reverse_bits: bool = False
    subject: str | None = None
    """For a file that only the command reads, the word that begins its options."""

    def option(self, name: str, value: object) -> str:
        """An option as it is given in Python and in the command."""
        flag = f"{self.subject}-{name}" if self.subject else name
        if isinstance(value, bool):
            typed = f"--{flag}" if value else f"--no-{flag}"
        else:
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            typed = f"--{flag} {shlex.quote(text)}"
        return typed if self.subject else f"{name}={value!r} ({typed})"


def format_suffix(path: FilePath) -> str:
    """The last suffix that does not name a compression."""
    name = Path(path)
    return (name.with_suffix("") if name.suffix in COMPRESSION_SUFFIXES else name).suffix.lower()


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Puts the file's name before the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{'standard input' if path == '-' else path}: {error}") from None


@contextmanager
def naming_damage(format: str) -> Iterator[None]:
    """Around another library's reader, which has exception types of its own."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(f"cannot be read as {format}: {error}") from None


def require_loadable(size: int, stored: int) -> None:
    """Checks the size in bytes that a file has, or has reached while it is decompressed."""
    memory = _core.usable_memory()
    if size > memory // 3:
        raise ValueError(
            f"it holds more than a third of the {memory >> 20} MB that this process may use"
        )
    if size > max(ALWAYS_ALLOWED, MAX_GROWTH * stored):
        raise ValueError(
            f"it decompresses to more than {ALWAYS_ALLOWED >> 20} MB and more than {MAX_GROWTH} "
            "times its size; if that is right, decompress it first"
        )


def load_bytes(path: FilePath) -> bytes:
    """The decompressed contents of a file, or of standard input for "-"."""
    contents = io.BytesIO()
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
        source = file if file.seekable() else _spool(file)
        start = source.tell()
        stored = source.seek(0, os.SEEK_END) - source.seek(start)
        require_loadable(stored, stored)
        for block in _decompress(source):
            contents.write(block)
            require_loadable(contents.tell(), stored)
    data = contents.getvalue()
    if re.match(rb"\x80[\x02-\x05]", data) or format_suffix(path) in _PICKLE_SUFFIXES:
        raise ValueError(
            "it is a pickle, which can run any code when it is opened. If you trust it, load it "
            "in Python with pickle.load or torch.load, and pass the result to pyrandis.Graph or "
            "Graph.from_edge_index"
        )
    return data


def load(path: FilePath, hints: Hints) -> bytes:
    """As `load_bytes`, with text in UTF-8, and a workbook as text."""
    data = load_bytes(path)
    if format_suffix(path) == ".xlsx":
        from .workbooks import read_sheet, sheet_as_text

        return sheet_as_text(read_sheet(data, hints))
    if hints.sheet is not None:
        raise ValueError("only an .xlsx file has a sheet")
    try:
        if codecs.lookup(hints.encoding).name != "utf-8":
            data = data.decode(hints.encoding).encode()
    except LookupError:
        raise ValueError(f"encoding must name a text encoding, not {hints.encoding!r}") from None
    except UnicodeError as error:
        raise ValueError(f"the text is not {hints.encoding}: {error}") from None
    return data.removeprefix(codecs.BOM_UTF8)


def _spool(pipe: IO[bytes]) -> IO[bytes]:
    copy = io.BytesIO()
    while block := pipe.read(1 << 20):
        copy.write(block)
        require_loadable(copy.tell(), copy.tell())
    copy.seek(0)
    return copy


def _decompress(source: IO[bytes]) -> Iterator[bytes]:
    from xopen import xopen

    with naming_damage("a plain or compressed file"), xopen(source, "rb", threads=0) as stream:
        while block := stream.read(1 << 20):
            yield block


def decode(data: bytes, hints: Hints) -> str:
    """The text of what `load` returned."""
    try:
        text, place = data.decode(), data.find(b"\0")
    except UnicodeDecodeError as error:
        text, place = "", error.start
    if place >= 0:
        raise ValueError(
            f"line {len((data[:place] + b'.').splitlines())}: the text is not UTF-8; give its "
            f"encoding, such as {hints.option('encoding', 'cp1252')} or utf-16"
        )
    return text


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A stream whose contents replace the file only once they are all written."""
    from xopen import xopen

    if path == "-":
        yield sys.stdout.buffer
        return
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}{Path(path).suffix}")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        with xopen(draft, "wb", threads=0) as stream:
            yield stream
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
