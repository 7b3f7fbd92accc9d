"""Asking whether there is a set of some size, and what a proof says of its own progress."""

import math

import networkx as nx
import numpy as np
import pytest
from oracles import alpha, from_networkx, integer_program, small_graph, structured

import pyrandis as ri

ONE = {"seed": 1, "threads": 1}


def check(solver, graph, best, cutoffs, **options):
    """`cutoffs` are the distances beyond the optimum."""
    sign = -1 if solver is ri.min_vertex_cover else 1
    for beyond in cutoffs:
        cutoff = best + sign * beyond
        found = solver(graph, cutoff=cutoff, method="exact", seed=1, **options)
        assert found.lower_bound <= best <= found.upper_bound
        assert all(sign * bound >= sign * float(best) for _, bound in found.bound_trace)
        assert sign * found.trace[-1, 1] <= sign * float(best)
        if beyond > 0:
            assert found.lower_bound > cutoff if sign < 0 else found.upper_bound < cutoff
            assert found.stopped == ("proof" if found.optimal else "cutoff")
        else:
            assert (found.weight, found.optimal) == (best, True)
        answer = solver(graph, cutoff=cutoff, target=cutoff, method="exact", seed=1, **options)
        assert (sign * answer.weight >= sign * cutoff) == (beyond <= 0)


@pytest.mark.parametrize("most", [1, 3, 2**80])
def test_small_graphs_against_brute_force(most):
    for seed in range(100):
        graph, rng = small_graph(seed, most=22), np.random.default_rng(seed)
        weights = [1 + (most - 1) * int(x) // 4 for x in rng.integers(0, 5, graph.n)]
        best, weighted = alpha(graph, weights), ri.Graph(graph, weights=weights)
        check(ri.solve, weighted, best, (-1, 0, 1, 5), threads=1)
        check(ri.min_vertex_cover, weighted, sum(weights) - best, (0, 1), threads=1)
        check(ri.max_clique, weighted, alpha(graph.complement(), weights), (0, 1), threads=1)


@pytest.mark.parametrize("seed", range(12))
def test_kernels_and_components_against_integer_programming(seed):
    graph, weights = structured(seed, 220)
    if seed % 3 == 0:
        pieces = (nx.random_regular_graph(4, 40, seed=seed + i) for i in range(3))
        graph = from_networkx(nx.disjoint_union_all(pieces))
    weights = 1 + weights[: graph.n] if seed % 2 else np.ones(graph.n, int)
    best = integer_program(graph, weights)
    check(ri.solve, graph, best, (-2, 0, 1, 3), weights=weights, threads=1 + seed % 2)


@pytest.mark.parametrize("p", [0.05, 0.3, 0.5])
def test_cliques_against_networkx(p):
    graph = ri.gnp(round(45 / p), p, seed=1)
    best = nx.max_weight_clique(nx.Graph(graph.edges().tolist()), weight=None)[1]
    check(ri.max_clique, graph, best, (-1, 0, 1, 2), threads=2)


def test_a_bound_in_floats_is_shown_below_the_cutoff():
    graph = ri.Graph(ri.gnp(100, 0.2, seed=1), weights=np.random.default_rng(1).random(100))
    best = ri.solve(graph, method="exact").weight
    assert ri.solve(graph, cutoff=best, method="exact").weight == best
    for cutoff in (math.nextafter(best, 99), best + 0.1, best + 1):
        assert best <= ri.solve(graph, cutoff=cutoff, method="exact").upper_bound < cutoff


def test_a_cutoff_saves_work():
    graph = ri.gnp(170, 0.12, seed=1)
    best = ri.solve(graph, method="exact", **ONE)
    refuted = ri.solve(graph, method="exact", cutoff=best.size + 5, **ONE)
    assert (refuted.stopped, refuted.fraction_proved, refuted.seconds_to_prove) == (
        "cutoff",
        1,
        None,
    )
    assert 4 * sum(x["work"] for x in refuted.steps) < sum(x["work"] for x in best.steps)


def test_sizes_beyond_the_maximum_are_counted_and_listed():
    graph = ri.gnm(600, d=3.5, seed=1)
    beyond = ri.solve(graph, method="exact").size + 1
    assert (ri.count(graph, beyond), list(ri.independent_sets(graph, beyond))) == (0, [])


def test_the_command(command):
    line = "solve gnp:n=200,p=0.12 --seed 1 --method exact --cutoff"
    assert "proved that there is none of 50 or more" in command(f"{line} 50").out
    assert "proved that there is none of 150 or less" in command(f"{line} 150 --cover").out
    with pytest.raises(TypeError, match="cutoff must be a number"):
        ri.solve(ri.gnm(5, 4), cutoff="3")
    assert (
        "all of it would take over a year"
        in command("solve gnp:n=900,p=0.1 --method exact --time-limit 0.5").out
    )


@pytest.mark.parametrize(("n", "p", "threads"), [(750, 0.5, 1), (350, 0.3, 2), (1800, 0.7, 1)])
def test_the_progress_of_a_proof_rises_and_passes_the_middle(n, p, threads):
    seen = []
    ri.solve(
        ri.gnp(n, p, seed=1),
        method="exact",
        threads=threads,
        progress=lambda done, _: seen.append(done),
    )
    assert seen == sorted(seen)
    assert any(0.2 < done < 0.8 for done in seen)


def test_a_run_that_stops_short_says_how_far_it_came():
    graph = ri.gnp(650, 0.5, seed=1)
    needed = sum(x["work"] for x in ri.solve(graph, method="exact", **ONE).steps)
    short = ri.solve(graph, effort=0.1, **ONE)
    [branch] = (step for step in short.steps if step["name"] == "branch")
    assert 0.5 < branch["work"] / short.fraction_proved / needed < 2
    assert short.seconds_to_prove == pytest.approx(branch["seconds"] / short.fraction_proved)
