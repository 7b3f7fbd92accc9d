"""What a folder's records prove. Only what their splits reach from the root counts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..sweep.grid import digest
from ..sweep.store import Record, encode, whole_lines
from .kernel import Kernel
from .parts import Branches, Part


class Leaf(NamedTuple):
    part: Part
    bound: int
    lot: str
    """The id of the part of the first split in which it lies. Shards share those out."""


class Tree:
    def __init__(self, kernel: Kernel, folder: Path) -> None:
        self._kernel, self._folder = kernel, folder
        self.sets: list[list[int]] = [[] for _ in kernel.components]
        self.values = [0] * len(kernel.components)
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._bounds: dict[str, int] = {}
        self._branches: dict[str, Branches] = {}
        self._first: set[str] = set()

    def read(self) -> None:
        for _, record in whole_lines(self._folder, "proof"):
            del record["format"]  # The kernel's is that of the folder.
            if record.pop("check", None) == digest(self._kernel.digest, record):
                self.add(record)

    def sealed(self, record: Record) -> Record:
        """As it is stored. The check ties it to this kernel, and fails after any damage."""
        stored = {**record, "check": digest(self._kernel.digest, record)}
        return stored | ({"bound": encode(record["bound"])} if "bound" in record else {})

    def add(self, record: Record) -> None:
        i = record["component"]
        name = Part(i, tuple(record["taken"]), tuple(record["dropped"])).id
        if "bound" in record:
            bound: int = record["bound"]
            self._bounds[name] = min(bound, self._bounds.get(name, bound))
            self.seconds[name] = max(self.seconds[name], record["seconds"])
        if "branches" in record and name not in self._branches:
            self._branches[name] = record["branches"]
            if record.get("first"):
                self._first.add(name)
        value = self._kernel.components[i].value(record.get("set", ()))
        if value > self.values[i]:
            self.sets[i], self.values[i] = record["set"], value

    def root(self, i: int) -> Leaf:
        component, part = self._kernel.components[i], Part(i)
        total = component.value(range(component.graph.n))
        return Leaf(part, self._bounds.get(part.id, total), part.id)

    def is_split(self, part: Part) -> bool:
        return part.id in self._branches

    def leaves(self, top: Leaf) -> Iterator[Leaf]:
        """The parts in it that are not split. Between them they have a best set of it."""
        waiting = [top]
        while waiting:
            part, bound, lot = waiting.pop()
            bound = min(bound, self._bounds.get(part.id, bound))
            if not self.is_split(part):
                yield Leaf(part, bound, lot)
                continue
            for child in part.children(self._branches[part.id]):
                waiting.append(Leaf(child, bound, child.id if part.id in self._first else lot))

    def bounds(self) -> list[int]:
        """For each component."""
        return [
            max(value, *(leaf.bound for leaf in self.leaves(self.root(i))))
            for i, value in enumerate(self.values)
        ]
