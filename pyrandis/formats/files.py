"""Getting bytes in and out of files, compressed or not."""

import codecs
import io
import itertools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

from .. import _core
from ..graph.measurements import Threshold

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}
PICKLE_SUFFIXES = {".pickle", ".pkl", ".gpickle", ".pt", ".pth"}

# A compressed file may grow to the larger of these. Real graphs shrink by less than a hundred.
MAX_GROWTH = 200
ALWAYS_ALLOWED = 128 << 20

BLOCK_BYTES = 1 << 20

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


class _Counted(io.RawIOBase):
    """A pipe does not say how long it is."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self.file, self.count = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.file.readinto(buffer)
        self.count += size
        return size


class Blocks:
    """The decompressed contents of a file, or of standard input for "-". Each block is full."""

    def __init__(self, path: FilePath) -> None:
        self.path, self._stored = path, 0
        self._rest = self._read()
        self.head = next(self._rest, b"")

    def _read(self) -> Iterator[bytes]:
        from xopen import xopen

        path = self.path
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            counted = _Counted(cast(io.BufferedIOBase, file))
            with (
                naming_damage("a plain or compressed file"),
                xopen(io.BufferedReader(counted), "rb", threads=0) as stream,
            ):
                while block := stream.read(BLOCK_BYTES):
                    self._stored = counted.count
                    yield block

    def __iter__(self) -> Iterator[bytes]:
        return itertools.chain([self.head], self._rest)

    def whole(self) -> bytes:
        size = 0 if self.path == "-" else Path(self.path).stat().st_size
        require_loadable(size, size)
        contents = io.BytesIO()
        for block in self:
            contents.write(block)
            require_loadable(contents.tell(), max(size, self._stored))
        return contents.getvalue()


def load_bytes(source: FilePath | Blocks) -> bytes:
    blocks = source if isinstance(source, Blocks) else Blocks(source)
    data, path = blocks.whole(), blocks.path
    if re.match(rb"\x80[\x02-\x05]", data) or format_suffix(path) in PICKLE_SUFFIXES:
        raise ValueError(
            "it is a pickle, which can run any code when it is opened. If you trust it, load it "
            "in Python with pickle.load or torch.load, and pass the result to pyrandis.Graph or "
            "Graph.from_edge_index"
        )
    return data


def load(source: FilePath | Blocks, hints: Hints) -> bytes:
    """The whole contents, with text in UTF-8, and a workbook as text."""
    data, path = load_bytes(source), source.path if isinstance(source, Blocks) else source
    if format_suffix(path) == ".xlsx":
        from .tables.workbooks import read_sheet, sheet_as_text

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
def replacing(path: FilePath, draft: Path | None = None) -> Iterator[IO[bytes]]:
    """A stream whose contents replace the file only once they are all written.

    Args:
        draft: Where they are until then. A caller that names the same each time leaves no more
            than one behind, however often it is killed.
    """
    from xopen import xopen

    if path == "-":
        yield sys.stdout.buffer
        return
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    draft = draft or target.with_name(f".{os.urandom(6).hex()}{Path(path).suffix}")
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
