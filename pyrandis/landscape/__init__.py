"""The geometry of the independent sets: connectivity, shattering and expansion."""

from .connectivity import Path, augmenting_vertices, collide, connect
from .dynamics import chain_overlaps, escape_times
from .expansion import Expansion, Verdict, expand, is_expandable, pure_graph
from .shattering import Clusters, Partition, clusters, overlap_profile, partition

__all__ = [
    "Clusters",
    "Expansion",
    "Partition",
    "Path",
    "Verdict",
    "augmenting_vertices",
    "chain_overlaps",
    "clusters",
    "collide",
    "connect",
    "escape_times",
    "expand",
    "is_expandable",
    "overlap_profile",
    "partition",
    "pure_graph",
]
