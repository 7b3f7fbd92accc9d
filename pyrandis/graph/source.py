"""What a graph is made from, and what it remembers of that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .crowding import require_room_by_sampling
from .labels import NO_VERTICES, Indices, Labels, Vertices

_NO_PAIRS = NO_VERTICES.reshape(0, 2)


class Formula(NamedTuple):
    variables: int
    clauses: int
    literals: Indices
    """That of each vertex."""


@dataclass(frozen=True)
class Origin:
    """Vertices are given by index. A pickle holds these fields by name."""

    model: str | None = None
    seed: int | None = None
    sigma: Indices | None = None
    """The set that a model spared."""
    coordinates: Vertices | None = None
    """A row for each vertex."""
    memberships: Indices = field(default_factory=lambda: _NO_PAIRS)
    """Pairs of a vertex and the number of a group that has it. Each group is a clique."""
    looped: Indices = field(default_factory=lambda: NO_VERTICES)
    """The vertices that had a loop, increasing. A vertex cover must have them."""
    loops_dropped: int = 0
    """The loops that a model drew and discarded. They bind no cover."""
    formula: Formula | None = None
    reading: str | None = None
    """How a table was read, for the user to check."""
    unnamed: bool = False
    """Whether the labels only count the rows of a matrix."""
    open: bool = False
    """Whether there may be isolated vertices that the source had no way to name."""


PLAIN = Origin()


@dataclass
class Source:
    """A graph before it has weights."""

    labels: Labels
    adjacency: _core.Graph
    origin: Origin = PLAIN
    attribute: Callable[[str], list[Any]] | None = None
    """A named attribute of each vertex, with None where it is missing."""
    ordered: bool = True
    """Whether the user can tell the vertex order, and so give weights as a sequence."""

    @staticmethod
    def of_pairs(labels: Labels, pairs: Indices, **origin: Any) -> "Source":
        """From pairs of indices, with any repeats and loops."""
        adjacency, looped = _core.from_pairs(len(labels), pairs)
        if looped is not None:
            origin["looped"] = looped
        return Source(labels, adjacency, Origin(**origin) if origin else PLAIN)

    @staticmethod
    def of_groups(labels: Labels, members: Indices, groups: Indices, **origin: Any) -> "Source":
        """Each member is in the group beside it. Groups are numbered from 0."""
        n, count = len(labels), int(groups.max(initial=-1)) + 1
        keys = np.sort(groups * n + members)
        group, member = np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(n, 1))
        memberships = np.column_stack([member, group])

        def conflicts_among(sample: Indices) -> int:
            kept = memberships[np.isin(member, sample, kind="table")]
            kept[:, 0] = np.searchsorted(sample, kept[:, 0])
            return _core.from_groups(len(sample), count, kept).m

        if (np.bincount(group) ** 2.0).sum() / 2 > _core.most_edges(n):
            require_room_by_sampling(n, conflicts_among)
        adjacency = _core.from_groups(n, count, memberships)
        return Source(labels, adjacency, Origin(memberships=memberships, **origin))

    def on_vertices(self, labels: Labels) -> "Source":
        """In the order of these labels, among which the further ones are isolated vertices."""
        return self.moved(labels, labels.indices(self.labels.all(), "edges"))

    def moved(self, labels: Labels, places: Indices) -> "Source":
        """The same, given the place of each vertex among the labels."""
        origin, attribute = self.origin, self.attribute
        before = np.full(len(labels), -1)
        before[places] = np.arange(len(places))

        def reordered(name: str) -> list[Any]:
            values = [*attribute(name), None] if attribute else [None]
            return [values[i] for i in before.tolist()]

        members, groups = origin.memberships.T
        placed = origin.coordinates if len(labels) == len(places) else None
        kept = Origin(
            coordinates=None if placed is None else placed[before],
            memberships=np.column_stack([places[members], groups]),
            looped=np.sort(places[origin.looped]),
        )
        adjacency = _core.Graph(len(labels), places[self.adjacency.edges()])
        return Source(labels, adjacency, kept, reordered if attribute else None)
