import random

import numpy as np
import pytest
from oracles import all_sets, alpha, independent, small_graph

from pyrandis import Graph, _core

UNIT_RULES = ["low_degree", "domination", "funnel", "twin", "unconfined", "crown"]
WEIGHTED_RULES = ["low_degree", "local"]
DRAWS = {
    "ties": lambda rng: rng.randint(1, 4),
    "wide": lambda rng: rng.randint(1, 5) * 2**100 + rng.randint(0, 2),
}


def words(weights):
    wide = max(weights, default=0) > 2**60
    return np.array([divmod(w, 2**64) if wide else w for w in weights], np.uint64)


@pytest.mark.parametrize(
    ("rule", "kind"),
    [(rule, None) for rule in UNIT_RULES] + [(r, kind) for r in WEIGHTED_RULES for kind in DRAWS],
)
def test_a_rule_keeps_the_optimum_and_lifts_it(rule, kind):
    applications = 0
    for seed in range(2000):
        graph, rng = small_graph(seed, most=12), random.Random(seed)
        weights = [DRAWS[kind](rng) if kind else 1 for _ in range(graph.n)]
        given = words(weights if kind else [])
        for v in range(graph.n):
            if applied := _core.apply_rule(graph._adjacency, given, rule, v):
                left, new_weights, gained, lift = applied
                value, chosen = max(
                    (sum(new_weights[u] for u in s), s) for s in all_sets(Graph._of(left))
                )
                lifted = lift(chosen)
                assert independent(graph, lifted), seed
                assert sum(weights[u] for u in lifted) == value + gained == alpha(graph, weights), (
                    seed
                )
                applications += 1
                break
    assert applications > 250
