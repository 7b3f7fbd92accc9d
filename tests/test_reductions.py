import pytest
from oracles import all_sets, alpha, independent, small_graph

from pyrandis import Graph, _core


@pytest.mark.parametrize(
    "rule", ["low_degree", "domination", "funnel", "twin", "unconfined", "crown"]
)
def test_a_rule_keeps_the_optimum_and_lifts_it(rule):
    applications = 0
    for seed in range(2000):
        graph = small_graph(seed, most=12)
        for v in range(graph.n):
            if applied := _core.apply_rule(graph._adjacency, rule, v):
                left, lift = Graph._of(applied[0]), applied[1]
                lifted = lift(max(all_sets(left), key=len))
                assert left.n < graph.n
                assert independent(graph, lifted), seed
                assert len(lifted) == alpha(graph), seed
                applications += 1
                break
    assert applications > 250
