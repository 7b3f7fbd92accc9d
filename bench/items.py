"""Graphs from points and intervals, beside the code that a user would write for the pairs alone.
Each figure is the best of three."""

import numpy as np
from harness import heading, row, timed
from scipy.spatial import KDTree

import pyrandis as ri

MILLION, EARTH_RADIUS = 1_000_000, 6371.0088


def by_products(vectors, radius, block=1024):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    pairs = []
    for first in range(0, len(unit), block):
        u, v = np.nonzero(unit[first : first + block] @ unit.T >= 1 - radius)
        pairs.append(np.column_stack([u + first, v])[u + first < v])
    return np.vstack(pairs)


def by_tree(points, radius):
    return KDTree(points).query_pairs(radius, output_type="ndarray")


def on_the_sphere(degrees, kilometres):
    lat, lon = np.radians(degrees).T
    unit = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    return by_tree(unit, 2 * np.sin(kilometres / EARTH_RADIUS / 2))


def by_sorting(starts, ends):
    order = np.argsort(starts)
    later = np.searchsorted(starts[order], ends[order]) - np.arange(1, len(order) + 1)
    first = np.repeat(np.arange(len(order)), later)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
    return np.column_stack([order[first], order[second]])


def points(metric):
    return lambda array, radius: ri.Graph.from_points(array, radius, metric=metric)


def cases(rng):
    for n, dtype in ((3000, np.float64), (3000, np.float32), (20_000, np.float32)):
        vectors = rng.normal(size=(n // 3, 384)).repeat(3, 0) + rng.normal(
            0, 0.3, (n // 3 * 3, 384)
        )
        name = f"{n:,} vectors of 384 {dtype.__name__}"
        yield name, points("cosine"), by_products, (rng.permutation(vectors).astype(dtype), 0.1)
    yield "a million points of a plane", points(None), by_tree, (rng.random((MILLION, 2)), 0.0013)
    lat, lon = np.degrees(np.arcsin(rng.uniform(-1, 1, MILLION))), rng.uniform(-180, 180, MILLION)
    globe = np.column_stack([lat, lon])
    yield "a million points of the globe", points("haversine"), on_the_sphere, (globe, 30)
    yield "100,000 points in 8 dimensions", points(None), by_tree, (rng.random((100_000, 8)), 0.2)
    for overlaps in (6, 40):
        starts = rng.uniform(0, MILLION, MILLION)
        ends = starts + rng.exponential(overlaps / 2, MILLION)
        name = f"a million intervals, each overlapping {overlaps}"
        yield name, ri.Graph.from_intervals, by_sorting, (starts, ends)


def refusal(rng):
    towns = rng.random((20, 2)).repeat(MILLION // 20, 0) + rng.normal(0, 1e-4, (MILLION, 2))
    try:
        ri.Graph.from_points(towns, 0.001)
    except ValueError as error:
        return error


def main():
    rng = np.random.default_rng(1)
    heading("input", "conflicts", "pyrandis, s", "the pairs alone, s", "ratio")
    for name, ours, theirs, arguments in cases(rng):
        (graph, mine), (pairs, other) = (
            min((timed(call, *arguments) for _ in range(3)), key=lambda run: run[1])
            for call in (ours, theirs)
        )
        assert abs(graph.m - len(pairs)) <= 1 + 1e-4 * graph.m
        row(name, f"{graph.m:,}", mine, other, mine / other)
    error, seconds = timed(refusal, rng)
    print(f"\nA million points in 20 towns, with 2.5e10 conflicts, after {seconds:.2f} s: {error}")


if __name__ == "__main__":
    main()
