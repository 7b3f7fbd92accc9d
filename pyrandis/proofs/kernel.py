"""What the reductions leave of a graph. It is stored, since other versions reduce otherwise."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core
from ..formats.archives import DAMAGE
from ..formats.files import replacing
from ..graph.labels import Indices
from ..search.problems import Posed
from .parts import Component

FORMAT = 1


class Kernel:
    """The hard components, and the way from their sets back to one of the graph."""

    def __init__(self, posed: Posed, folder: Path) -> None:
        """The folder's own, which is made if it has none. The caller holds the folder's lock."""
        path, identity = folder / "proof.npz", _identity(posed)
        if not path.exists():
            archive = io.BytesIO()
            np.savez_compressed(archive, format=FORMAT, **identity, **_reduced(posed))
            with replacing(path) as stream:
                stream.write(archive.getvalue())
        data = path.read_bytes()
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as archive_read:
                arrays = dict(archive_read)
            version = arrays["format"]
        except (*DAMAGE, OSError):
            raise ValueError(
                f"{path}: is damaged; the proof must start again in a new folder"
            ) from None
        if version != FORMAT:
            raise ValueError(f"{path}: format {version} needs a later pyrandis")
        for name, value in identity.items():
            if arrays[name] != value:
                other = "other weights" if name == "weights" else f"another {name}"
                raise ValueError(f"{folder}: holds a proof for {other}; give a new folder")
        self.digest = hashlib.sha256(data).hexdigest()
        self.gained = int(str(arrays["gained"]))
        self._kept, self._lifting = arrays["kept"], arrays["lifting"]
        self._slots = [arrays[f"slots_{i}"] for i in range(arrays["components"])]
        self.components = [
            Component.of(
                len(slots), arrays[f"edges_{i}"], arrays[f"words_{i}"], bool(arrays["clique"])
            )
            for i, slots in enumerate(self._slots)
        ]

    def lift(self, sets: list[list[int]]) -> Indices:
        chosen = [slots[vertices] for slots, vertices in zip(self._slots, sets, strict=True)]
        lifted = _core.lift(
            self._lifting, len(self._kept), np.concatenate([self._kept[:0], *chosen])
        )
        return np.asarray(self._kept[lifted])


def _identity(posed: Posed) -> dict[str, Any]:
    def digest(*arrays: Any) -> str:
        return hashlib.sha256(
            b"".join(np.asarray(x).astype("<u8").tobytes() for x in arrays)
        ).hexdigest()

    graph = posed.graph._adjacency
    return {
        "problem": posed.problem,
        "graph": digest(graph.n, graph.edges()),
        "weights": digest(posed.words()),
    }


def _reduced(posed: Posed) -> dict[str, Any]:
    whole = Component(posed.graph._adjacency, posed.words())
    n = whole.graph.n
    kept = (
        np.flatnonzero(whole.words.reshape(n, -1).any(axis=1)) if len(whole.words) else np.arange(n)
    )
    positive = whole.among(kept)
    graph, words = positive.graph, positive.words
    if not len(words) or (words.ndim == 1 and (words == 1).all()):
        words = np.empty(0, np.uint64)
    clique = posed.problem == "clique" and 2 * graph.m < _core.affordable_density * graph.n**2
    if clique:
        components, gained, lifting = [(graph, words, np.arange(graph.n))], 0, np.zeros(1, np.int64)
    else:
        conflicts = graph.complement() if posed.problem == "clique" else graph
        components, gained, lifting = _core.hard_kernel(conflicts, words)
    arrays = {"kept": kept, "clique": clique, "gained": str(gained), "lifting": lifting}
    for i, (part, weights, slots) in enumerate(components):
        arrays |= {
            f"edges_{i}": part.edges().astype(np.int32),
            f"words_{i}": weights,
            f"slots_{i}": slots,
        }
    return {"components": len(components), **arrays}
