from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import pyrandis as ri


def test_the_set_is_drawn_where_it_is():
    g = ri.king(8, seed=1)
    best = ri.solve(g)
    edges, inside, outside = ri.plot.solution(g, best, Figure().add_subplot()).collections
    assert np.array_equal(inside.get_offsets(), g.coordinates[best.mask])
    assert np.array_equal(outside.get_offsets(), g.coordinates[~best.mask])
    assert len(edges.get_segments()) == g.m


def test_a_layout_keeps_neighbours_close():
    cycle = nx.relabel_nodes(nx.cycle_graph(20), lambda v: f"${v}_$")
    ax = ri.plot.solution(cycle, ["$0_$"], Figure().add_subplot())
    ax.figure.canvas.draw()
    lengths = [np.hypot(*(a - b)) for a, b in ax.collections[0].get_segments()]
    assert 0.8 < min(lengths) <= max(lengths) < 1.3


@pytest.mark.parametrize("model", ["gnm:n=0,m=0", "gnm:n=9,m=2", "king:side=9", "gnm:n=3000,d=2"])
def test_the_command(command, model):
    assert command(f"solve {model} --plot p.svg").status == 0
    picture = Path("p.svg").read_text()
    assert "bound" in picture
    assert ("in the set" in picture) == ("3000" not in model)


def test_a_bad_picture_is_refused_before_the_search(command):
    outcome = command("solve king:side=5 --plot p.txt")
    assert (outcome.status, outcome.out) == (2, "")


@pytest.mark.parametrize("seed", range(12))
def test_every_bound_on_the_way_holds(seed):
    parts = [ri.king(22, seed=seed), ri.unit_disk(400, 14, seed=seed), ri.gnm(90, d=8, seed=seed)]
    g = ri.Graph(nx.disjoint_union_all(part.to_networkx() for part in parts))
    weights = np.random.default_rng(seed).integers(0, 50, g.n) if seed % 2 else [3] * g.n
    for solve, sign in ((ri.solve, 1), (ri.max_clique, 1), (ri.min_vertex_cover, -1)):
        found = solve(g, weights=weights, effort=0.05, seed=seed, threads=1)
        bounds = found.bound_trace[:, 1]
        assert (sign * np.diff(bounds) < 0).all()
        assert bounds[-1] == (found.upper_bound if sign > 0 else found.lower_bound)
