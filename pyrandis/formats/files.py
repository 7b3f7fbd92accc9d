"""Getting bytes in and out of files, compressed or not."""

import codecs
import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, TypeAlias

from .. import _core
from .tables import Hints

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}

# A compressed file may grow to the larger of these. Real graphs shrink by less than a hundred.
MAX_GROWTH = 200
ALWAYS_ALLOWED = 128 << 20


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


def load(path: FilePath, hints: Hints) -> bytes:
    """The decompressed contents of a file, or of standard input for "-", with text in UTF-8."""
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

    try:
        with xopen(source, "rb", threads=0) as stream:
            while block := stream.read(1 << 20):
                yield block
    except MemoryError:
        raise
    except Exception as error:  # Each decompressor has exception types of its own.
        raise ValueError(f"cannot be read or decompressed: {error}") from None


def decode(data: bytes, hints: Hints) -> str:
    """The text of what `load` returned."""
    try:
        text = data.decode()
        place = data.find(b"\0")
    except UnicodeDecodeError as error:
        text, place = "", error.start
    if place >= 0:
        raise ValueError(f"line {len((data[:place] + b'.').splitlines())}: {not_text(hints)}")
    return text


def not_text(hints: Hints) -> str:
    return (
        "the text is not UTF-8; give its encoding, such as "
        f"{hints.option('encoding', 'cp1252')} or utf-16"
    )


def require_distinct(inputs: Mapping[str, str | None], outputs: Mapping[str, str | None]) -> None:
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
