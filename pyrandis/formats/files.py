"""Getting bytes in and out of files, compressed or not."""

import codecs
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}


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


def load(path: FilePath) -> bytes:
    """The decompressed contents of a file, or of standard input for "-"."""
    from xopen import xopen

    contents = io.BytesIO()
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as raw:
        try:
            with xopen(raw, "rb", threads=0) as stream:
                shutil.copyfileobj(stream, contents, 1 << 20)
        except MemoryError:
            raise
        except Exception as error:  # Each decompressor has exception types of its own.
            raise ValueError(f"cannot be read or decompressed: {error}") from None
    data = contents.getvalue()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("the text is UTF-16; save it as UTF-8")
    return data.removeprefix(codecs.BOM_UTF8)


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
