"""graph6 and sparse6, which have a graph on each line, and so are read as a stream."""

import itertools
import re
from collections.abc import Iterable, Iterator

from .. import _core
from ..graph import Graph
from .files import FilePath, naming, require_loadable
from .listings import build

PREFIX = re.compile(rb">>(?:graph|sparse)6<<")


class Lines:
    """Those that are not blank. They can be gone through once."""

    def __init__(self, path: FilePath, blocks: Iterable[bytes]) -> None:
        self.path, self._blocks = path, iter(blocks)
        self._lines: list[bytes] = []
        self._numbers: list[int] = []
        self._taken = self._passed = 0
        self._unfinished = b""

    def has(self, count: int) -> bool:
        while len(self._lines) - self._taken < count:
            with naming(self.path):
                block = next(self._blocks, None)
            if block is None and not self._unfinished:
                return False
            self._add(b"\n" if block is None else block)
        return True

    def _add(self, block: bytes) -> None:
        text = self._unfinished + block
        require_loadable(len(text), len(text))
        end = text.rfind(b"\n") + 1
        self._unfinished = text[end:]
        lines = list(map(bytes.strip, PREFIX.sub(b"", text[:end]).splitlines()))
        numbers = itertools.compress(itertools.count(self._passed + 1), lines)
        self._numbers = [*self._numbers[self._taken :], *numbers]
        self._lines = [*self._lines[self._taken :], *filter(None, lines)]
        self._taken, self._passed = 0, self._passed + len(lines)

    def take(self, most: int) -> tuple[list[bytes], list[int]]:
        """At least one unless none is left, and the number of each in the file."""
        self.has(1)
        part = slice(self._taken, min(self._taken + most, len(self._lines)))
        self._taken = part.stop
        return self._lines[part], self._numbers[part]

    def graph(self, line: bytes, number: int) -> Graph:
        try:
            return build(_core.read_graph6(line))
        except ValueError as error:
            with naming(self.path):
                raise ValueError(f"line {number}: {error}") from None

    def __iter__(self) -> Iterator[tuple[bytes, int]]:
        while self.has(1):
            yield from zip(*self.take(len(self._lines)), strict=True)

    def at(self, index: int) -> Graph:
        passed = 0
        while passed < index and self.has(1):
            passed += len(self.take(index - passed)[0])
        if not self.has(1):
            raise ValueError(f"index must be at most {passed - 1}, not {index}")
        (line,), (number,) = self.take(1)
        return self.graph(line, number)


class SeveralGraphs(ValueError):
    """Where one was expected. A caller that can use them all goes on from `lines`."""

    def __init__(self, lines: Lines) -> None:
        super().__init__(f"{lines.path}: holds several graphs; use read_all, or --index")
        self.lines = lines

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return ValueError, (str(self),)
