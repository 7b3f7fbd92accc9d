import itertools
import math
import pickle
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from oracles import edge_set, fits
from scipy import stats
from scipy.spatial import cKDTree

import pyrandis as ri
from pyrandis.families import FAMILIES


def pairs_within(points, radius):
    return frozenset(map(frozenset, cKDTree(points).query_pairs(radius)))


def tilted(law, favoured):
    return {x: w * (1.25 if favoured(x) else 1) for x, w in law.items()}


@pytest.mark.parametrize(("side", "n"), [(3, 7), (3, 2), (6, 2)])
def test_king_sites_are_uniform(side, n):
    def sites(seed):
        return frozenset(map(tuple, ri.king(side, n / side**2, seed=seed).coordinates.tolist()))

    samples = list(map(sites, range(12_000)))
    lattice = itertools.product(range(side), repeat=2)
    law = dict.fromkeys(map(frozenset, itertools.combinations(lattice, n)), 1)
    assert fits(samples, law)
    assert not fits(samples, tilted(law, lambda chosen: sum(map(sum, chosen)) % 2))


def test_king_edges():
    g = ri.king(25, seed=1)
    assert (g.n, edge_set(g)) == (500, pairs_within(g.coordinates, 1.5))
    full = nx.strong_product(nx.path_graph(5), nx.path_graph(5))
    assert nx.is_isomorphic(ri.king(5, 1).to_networkx(), full)
    assert ri.king(60_000, 1e-7, seed=1).n == 360


def test_unit_disk_law():
    g = ri.unit_disk(3000, 8, seed=1)
    assert edge_set(g) == pairs_within(g.coordinates, 1)
    scaled = g.coordinates.ravel() / g.coordinates.max()
    assert stats.kstest(scaled, "uniform").pvalue > 0.001
    assert stats.kstest(scaled**1.15, "uniform").pvalue < 0.001
    # Without the border's correction the mean degree would be 3.5.
    degrees = [ri.unit_disk(40, 4, seed=seed).m / 20 for seed in range(3000)]
    assert stats.ttest_1samp(degrees, 4).pvalue > 0.001
    assert stats.ttest_1samp(degrees, 4.08).pvalue < 0.001


def attachment_law(n, attach, offset=0):
    law = {frozenset(frozenset((0, v)) for v in range(1, attach + 1)): Fraction(1)}
    for v in range(attach + 1, n):
        grown = Counter()
        for edges, chance in law.items():
            pull = [offset + sum(u in edge for edge in edges) for u in range(v)]
            for drawn in itertools.permutations(range(v), attach):
                left = [sum(pull) - sum(pull[u] for u in drawn[:i]) for i in range(attach)]
                part = Fraction(math.prod(pull[u] for u in drawn)) / math.prod(left)
                grown[edges | {frozenset((u, v)) for u in drawn}] += chance * part
        law = grown
    return {edges: float(chance) for edges, chance in law.items()}


@pytest.mark.parametrize("attach", [1, 2])
def test_barabasi_albert_law(attach):
    samples = [edge_set(ri.barabasi_albert(5, attach, seed=seed)) for seed in range(12_000)]
    assert fits(samples, attachment_law(5, attach))
    assert not fits(samples, attachment_law(5, attach, offset=Fraction(1, 2)))
    theirs = [nx.barabasi_albert_graph(5, attach, seed=seed).edges for seed in range(3000)]
    assert fits([frozenset(map(frozenset, x)) for x in theirs], attachment_law(5, attach))


def rb_law(groups, constraints, edges_each, hidden=(), *, fresh=False):
    """For groups of two. If `fresh`, an ordered pair of groups never gets an edge twice."""
    law = {frozenset(): 1}
    for _ in range(constraints):
        grown = Counter()
        for drawn, chance in law.items():
            for i, j in itertools.permutations(range(groups), 2):
                pairs = itertools.product((2 * i, 2 * i + 1), (2 * j, 2 * j + 1))
                pairs = [
                    x for x in pairs if not set(x) <= set(hidden) and not (fresh and x in drawn)
                ]
                choices = list(itertools.combinations(pairs, min(edges_each, len(pairs))))
                for choice in choices:
                    grown[drawn | set(choice)] += chance / len(choices)
        law = grown
    graphs = Counter()
    for drawn, chance in law.items():
        within = [(2 * i, 2 * i + 1) for i in range(groups)]
        graphs[frozenset(map(frozenset, [*drawn, *within]))] += chance
    return graphs


def test_model_rb_law():
    def draws(*arguments, **options):
        return [edge_set(ri.model_rb(*arguments, **options, seed=seed)) for seed in range(8000)]

    # 3 ln 2 / -ln 0.4 = 2.3 constraints, of 2.4 edges.
    samples = draws(3, 2, 0.6)
    assert fits(samples, rb_law(3, 2, 2))
    assert not fits(samples, rb_law(3, 2, 2, fresh=True))
    # 2 ln 2 / -ln 0.7 = 3.9 constraints, of 1.2 edges.
    samples = draws(2, 2, 0.3, ml=True)
    assert fits(samples, rb_law(2, 2, 1, fresh=True))
    assert not fits(samples, rb_law(2, 2, 1))
    samples = draws(2, 2, 0.3, forced=True)
    law = sum((rb_law(2, 4, 1, hidden) for hidden in itertools.product((0, 1), (2, 3))), Counter())
    assert fits(samples, law)
    assert not fits(samples, rb_law(2, 4, 1))


@pytest.mark.parametrize("ml", [False, True])
def test_a_forced_model_has_a_full_set(command, ml):
    model = f"model_rb:groups=15,size=8,p=0.6,forced=true,ml={ml},seed=3"
    assert command(f"generate {model} -o g.mis --planted hidden.set").status == 0
    assert command("verify g.mis hidden.set --json").json["size"] == 15
    found = command(f"solve {model} --json").json
    assert (found["size"], found["optimal"]) == (15, True)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("king:side=5,filling=1.5", "filling must be between"),
        ("king:side=100000", "side must be at most"),
        ("unit_disk:n=5,d=4", "d must be at most"),
        ("unit_disk:n=true,d=4", "n must be a whole number"),
        ("barabasi_albert:n=5,attach=5", "attach must be"),
        ("barabasi_albert:n=1e6,attach=1e4", "m must be at most"),
        ("model_rb:groups=5,size=5,p=0", "p must be above 0"),
        ("model_rb:groups=5,size=1e6,p=0.5", "m must be at most"),
        ("model_rb:groups=5,size=5,p=0.5,forced=2", "forced must be true or false"),
    ],
)
def test_bad_parameters(command, model, cause):
    outcome = command(f"generate {model}")
    assert outcome.status == 2
    assert cause in outcome.err


def test_tiny_graphs():
    graphs = [ri.king(0), ri.king(3, 0), ri.unit_disk(0, 1), ri.model_rb(0, 3, 0.5)]
    assert [ri.solve(g).size for g in graphs] == [0] * 4
    graphs = [ri.king(1), ri.unit_disk(1, 1), ri.barabasi_albert(2, 1), ri.model_rb(1, 4, 1)]
    assert [ri.solve(g).size for g in graphs] == [1] * 4


def test_only_the_families_of_the_theory_get_predictions(command):
    predicted = {name for name in FAMILIES if ri.theory.model_predictions(name, 1000, 4000)}
    assert predicted == {"gnm", "gnp", "gnm_star", "random_regular", "regular"}
    assert ri.theory.model_predictions("unheard_of", 1000, 4000) == {}
    assert command("solve unit-disk:n=200,d=6 --json").json["predictions"] == {}


def test_coordinates_follow_the_vertices(tmp_path):
    g = ri.unit_disk(50, 5, seed=1)
    ri.write(g, tmp_path / "g.npz")
    copies = (
        pickle.loads(pickle.dumps(g)),
        ri.Graph(g, weights=range(50)),
        ri.read(tmp_path / "g.npz"),
    )
    assert all(np.array_equal(copy.coordinates, g.coordinates) for copy in copies)
    assert np.array_equal(g.subgraph([7, 3]).coordinates, g.coordinates[[3, 7]])
    assert not g.coordinates.flags.writeable
