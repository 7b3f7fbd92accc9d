from collections.abc import Callable, Sequence
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Progress

_Indices: TypeAlias = NDArray[np.int64]

# core

class Graph:
    def __init__(self, n: int, ends: ArrayLike, /) -> None: ...
    @property
    def n(self) -> int: ...
    @property
    def m(self) -> int: ...
    def edges(self) -> _Indices: ...
    def offsets(self) -> _Indices: ...
    def neighbors(self, v: int, /) -> _Indices: ...
    def complement(self) -> Graph: ...
    def subgraph(self, vertices: ArrayLike, /) -> Graph: ...
    def count_neighbors(self, vertices: ArrayLike, /) -> _Indices: ...
    def find_conflict(self, vertices: ArrayLike, /) -> tuple[int, int] | None: ...

source_digest: str

def require_within_limits(n: int, m: int, /) -> None: ...
def active_variant() -> str: ...
def usable_memory() -> int: ...
def cgroup_memory(listing: str, mount: str, /) -> int: ...

class OutOfReach(ValueError): ...

# models

def check_gnp(n: int, p: float, /) -> None: ...
def check_gnm(n: int, m: int, /) -> None: ...
def check_gnm_star(n: int, m: int, /) -> None: ...
def check_random_regular(n: int, d: int, /) -> None: ...
def check_planted(n: int, k: int, m: int, /) -> None: ...
def gnp(n: int, p: float, seed: int, /) -> Graph: ...
def gnm(n: int, m: int, seed: int, /) -> Graph: ...
def gnm_star(n: int, m: int, seed: int, /) -> tuple[Graph, int]: ...
def random_regular(n: int, d: int, seed: int, /) -> Graph: ...
def planted(n: int, k: int, m: int, seed: int, /) -> tuple[Graph, _Indices]: ...
def check_planted_regular(n: int, k: int, d: int, /) -> None: ...
def planted_regular(n: int, k: int, d: int, seed: int, /) -> tuple[Graph, _Indices]: ...

# formats

class Listing:
    @property
    def first_id(self) -> int: ...
    @property
    def weights(self) -> list[str]: ...
    def build(self) -> tuple[Graph, _Indices]: ...

def read_dimacs(data: bytes, /) -> Listing: ...
def read_binary_dimacs(data: bytes, /) -> Listing: ...
def read_metis(data: bytes, /) -> Listing: ...
def read_matrix_market(data: bytes, /) -> Listing: ...
def read_graph6(line: bytes, /) -> Listing: ...
def read_id_pairs(
    data: bytes, first_line: int, delimiter: str, width: int, /
) -> tuple[_Indices, _Indices] | None: ...
def write_edges(graph: Graph, prefix: str, first_id: int, /) -> str: ...
def write_metis_rows(graph: Graph, weights: Sequence[str], /) -> str: ...

# search

weight_bits: tuple[int, int]
_Words: TypeAlias = NDArray[np.uint64]

class Method:
    __members__: ClassVar[dict[str, Method]]

def solve(
    graph: Graph,
    weights: _Words,
    clique: bool,
    method: Method,
    time_limit: float | None,
    effort: float,
    threads: int,
    seed: int,
    start: ArrayLike,
    target: tuple[int, int] | None,
    progress: Callable[[float, int | None], object] | None,
    /,
) -> tuple[_Indices, int, list[tuple[float, int]], bool]: ...
def find_gap(graph: Graph, vertices: ArrayLike, /) -> tuple[int, int] | None: ...
def branching_set(graph: Graph, weights: _Words, set: Sequence[int], less: int, /) -> list[int]: ...
def bounds(graph: Graph, weights: _Words, set: Sequence[int], /) -> tuple[int, int, list[int]]: ...
def search_tree(graph: Graph, weights: _Words, /) -> tuple[list[int], int]: ...
def prove(
    graph: Graph,
    weights: _Words,
    start: Sequence[int],
    threads: int,
    instalment: float,
    relaxing: bool,
    /,
) -> list[int]: ...
def run_heuristic(
    graph: Graph,
    weights: Sequence[int],
    name: str,
    start: Sequence[int],
    threads: int,
    work: float,
    seed: int,
    /,
) -> list[int]: ...
def apply_rule(
    graph: Graph, weights: _Words, name: str, v: int, /
) -> tuple[Graph, list[int], int, Callable[[Sequence[int]], list[int]]] | None: ...

# gibbs

_Ragged: TypeAlias = tuple[_Indices, list[int]]
_Floats: TypeAlias = NDArray[np.float64]

class Simulation:
    __members__: ClassVar[dict[str, Simulation]]

class Chain:
    def describe(self) -> tuple[int, int, _Indices, _Indices, _Indices, _Floats]: ...

def start_chains(
    graph: Graph,
    fugacity: float,
    start: ArrayLike,
    reference: ArrayLike | None,
    count: int,
    seed: int,
    simulation: Simulation,
    /,
) -> list[Chain]: ...
def advance_chains(
    chains: Sequence[Chain],
    fugacity: float,
    steps: int,
    times: Sequence[int],
    until_size: int,
    until_overlap: int,
    threads: int,
    progress: Progress | None,
    /,
) -> list[Chain]: ...

_Words: TypeAlias = NDArray[np.uint64]

class Tables:
    def __init__(
        self, graph: Graph, integers: bool, memory_limit: float, threads: int, /
    ) -> None: ...
    def work(self) -> float: ...
    def alpha(self) -> int: ...
    def integer(self, fugacity: int, progress: Progress | None, /) -> tuple[_Words, int] | None: ...
    def levels(
        self, weights: _Words, count: int, progress: Progress | None, /
    ) -> tuple[list[int], _Words, list[int]]: ...
    def real(
        self, mantissas: Sequence[float], exponents: Sequence[int], /
    ) -> tuple[float, int, float]: ...
    def residues(
        self,
        moment: bool,
        primes: Sequence[int],
        residues: Sequence[int],
        kinds: Sequence[int],
        progress: Progress | None,
        /,
    ) -> list[int]: ...
    def polynomial_residues(
        self, primes: Sequence[int], alpha: int, progress: Progress | None, /
    ) -> list[list[int]]: ...
    def coefficient_residues(self, primes: Sequence[int], k: int, /) -> list[int]: ...

def primes_for(bits: float, /) -> list[int]: ...

class SetStream:
    def take(self, count: int, /) -> _Ragged: ...
    def count(self) -> int: ...

def independent_sets(graph: Graph, k: int | None, /) -> SetStream: ...
def maximal_sets(graph: Graph, min_size: int, /) -> SetStream: ...
def maximal_cliques(graph: Graph, min_size: int, /) -> SetStream: ...
def best_sets(graph: Graph, weights: _Words, /) -> SetStream: ...
def ranked_sets(graph: Graph, weights: _Words, memory_limit: float, /) -> SetStream: ...
def sample(
    graph: Graph,
    fugacities: Sequence[float],
    k: int | None,
    weights: _Words,
    num: int,
    memory_limit: float,
    threads: int,
    seed: int,
    progress: Progress | None,
    /,
) -> _Ragged: ...
def marginals(
    graph: Graph,
    fugacities: Sequence[float],
    k: int | None,
    weights: _Words,
    memory_limit: float,
    threads: int,
    progress: Progress | None,
    /,
) -> _Floats: ...
def integrate(
    graph: Graph,
    fugacity: float | None,
    k: int,
    start: ArrayLike,
    sweeps: int,
    stops: int,
    threads: int,
    seed: int,
    progress: Progress | None,
    /,
) -> tuple[list[float], _Floats]: ...
def tempering(
    graph: Graph,
    fugacities: Sequence[float],
    start: ArrayLike,
    steps: int,
    times: Sequence[int],
    threads: int,
    seed: int,
    progress: Progress | None,
    /,
) -> tuple[list[_Indices], _Indices, _Indices, int, _Floats]: ...
def belief_propagation(
    graph: Graph,
    fugacities: _Floats,
    start: ArrayLike | None,
    tolerance: float,
    max_sweeps: int,
    threads: int,
    seed: int,
    progress: Progress | None,
    /,
) -> tuple[_Floats, float, float, bool, int]: ...

class Populations:
    def __init__(
        self, d: float, log_fugacity: float, density: float, size: int, count: int, seed: int, /
    ) -> None: ...
    def hold(
        self, depth: float, settling: int, sweeps: int, threads: int, /
    ) -> list[list[float]]: ...

# landscape

def augmenting_vertices(
    graph: Graph, sigma: ArrayLike, tau: ArrayLike, /
) -> list[tuple[int, list[list[int]]]]: ...
def collide(
    graph: Graph, sigma: ArrayLike, tau: ArrayLike, v: int, seed: int, /
) -> list[list[int]] | None: ...
def connect(
    graph: Graph, sigma: ArrayLike, tau: ArrayLike, seed: int, /
) -> tuple[_Indices, _Indices, _Indices, _Indices, _Indices]: ...
def clusters(
    graph: Graph, k: int, swaps: int, max_sets: int, /
) -> tuple[NDArray[np.uint16], _Indices, _Indices, int]: ...
def partition(
    graph: Graph, k: int, near: int, far: int, fraction: float, max_sets: int, /
) -> tuple[NDArray[np.uint16], NDArray[np.bool_], _Indices]: ...
def overlap_profile(graph: Graph, sigma: Sequence[int], k: int, /) -> _Indices: ...
def pure_graph(graph: Graph, sigma: ArrayLike, /) -> tuple[Graph, _Indices]: ...
def expand(
    graph: Graph,
    sigma: ArrayLike,
    keep: int,
    target: int | None,
    time_limit: float | None,
    effort: float,
    threads: int,
    seed: int,
    /,
) -> tuple[_Indices, int]: ...
