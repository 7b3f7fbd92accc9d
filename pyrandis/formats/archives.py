"""Graphs as npz files, whose names and shapes are those of PyTorch Geometric's Data."""

import io
import zlib
from dataclasses import replace
from typing import IO, Any
from zipfile import BadZipFile

import numpy as np

from ..graph import Graph
from ..graph.constructors import of_edge_index
from .files import require_loadable

DAMAGE = (LookupError, TypeError, ValueError, AttributeError, EOFError, BadZipFile, zlib.error)


def write_archive(graph: Graph, stream: IO[bytes], *, compressed: bool, **further: Any) -> None:
    tails = np.repeat(np.arange(graph.n), graph.degrees())
    arrays: dict[str, Any] = {
        "x": np.ones((graph.n, 1), np.float32),
        "edge_index": np.stack([tails, graph._adjacency.entries()]),
    }
    if graph.weights is not None:
        if graph.weights.dtype == object and (graph.weights.astype(float) != graph.weights).any():
            raise ValueError(
                "npz holds only weights that are floats or 64-bit integers; write dimacs (.mis), "
                "which holds any"
            )
        arrays["weight"] = (
            graph.weights.astype(float) if graph.weights.dtype == object else graph.weights
        )
    if graph.coordinates is not None:
        arrays["pos"] = graph.coordinates
    (np.savez_compressed if compressed else np.savez)(stream, **arrays, **further)


def read_archive(data: bytes) -> Graph:
    fault = ValueError("this is not a whole npz file with the arrays edge_index and x")
    try:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        edges = arrays.zip.getinfo("edge_index.npy").file_size
    except DAMAGE:
        raise fault from None
    require_loadable(edges, len(data))
    # A column of ones shrinks a thousandfold.
    others = sum(member.file_size for member in arrays.zip.infolist()) - edges
    require_loadable(others, others)
    try:
        source = of_edge_index(arrays["edge_index"], len(arrays["x"]))
        points, weights = arrays.get("pos"), arrays.get("weight")
    except DAMAGE:
        raise fault from None
    if points is not None and points.ndim == 2 and len(points) == len(source.labels):
        source = replace(source, origin=replace(source.origin, coordinates=points.astype(float)))
    return Graph(source, weights=weights)
