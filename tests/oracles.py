"""References that share no code with pyrandis, and the graphs on which they are run."""

import functools
import itertools
import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
from scipy import optimize, stats

import pyrandis as ri


def edge_set(graph):
    return frozenset(frozenset(edge) for edge in graph.edges().tolist())


def from_networkx(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return ri.Graph(list(graph.edges), n=len(graph))


def independent(graph, vertices):
    chosen = set(vertices)
    distinct = len(chosen) == len(vertices) and chosen <= set(graph.vertices().tolist())
    return distinct and not any(u in chosen and v in chosen for u, v in graph.edges().tolist())


def closed_neighborhoods(graph):
    masks = [1 << v for v in range(graph.n)]
    for u, v in graph.edges().tolist():
        masks[u] |= 1 << v
        masks[v] |= 1 << u
    return masks


def all_sets(graph):
    """Every independent set, as an increasing tuple."""
    closed = closed_neighborhoods(graph)
    sets = [((), 0)]
    for v in range(graph.n):
        sets += [((*members, v), mask | 1 << v) for members, mask in sets if not mask & closed[v]]
    return [members for members, _ in sets]


def alpha(graph, weights=None):
    """The largest size, or weight, of an independent set."""
    closed = closed_neighborhoods(graph)

    @functools.cache
    def best(free):
        if not free:
            return 0
        v = free.bit_length() - 1
        return max(
            best(free ^ 1 << v), (1 if weights is None else weights[v]) + best(free & ~closed[v])
        )

    return best((1 << graph.n) - 1)


def by_recursion(graph):
    """The number of sets of each size."""
    closed = closed_neighborhoods(graph)

    @functools.cache
    def counts(free):
        part = grown = free & -free
        while grown:
            v = grown.bit_length() - 1
            grown = (grown ^ 1 << v) | (closed[v] & free & ~part)
            part |= closed[v] & free
        if part != free:
            return np.convolve(counts(part), counts(free ^ part))
        if not free:
            return np.array([1], object)
        v = max(
            (v for v in range(graph.n) if free >> v & 1),
            key=lambda v: (closed[v] & free).bit_count(),
        )
        return np.polyadd(counts(free ^ 1 << v), np.append(counts(free & ~closed[v]), 0))

    return counts((1 << graph.n) - 1)[::-1].tolist()


def king(side, seed):
    """A king's lattice without a fifth of its sites."""
    graph, rng = nx.strong_product(nx.path_graph(side), nx.path_graph(side)), random.Random(seed)
    return from_networkx(nx.Graph(graph.subgraph(v for v in graph if rng.random() < 0.8)))


def signed_weights(seed, n):
    """With ties, zeros and negative values, and sometimes beyond 64 bits or fractional."""
    rng = random.Random(seed)
    unit = [1, 1, 2**90, Fraction(1, 3)][seed % 4]
    return [
        rng.randint(-2, 4) * unit + (rng.randint(0, 1) if seed % 4 == 2 else 0) for _ in range(n)
    ]


def integer_program(graph, weights=None):
    """As `alpha`, by HiGHS."""
    rows = np.zeros((graph.m, graph.n))
    np.put_along_axis(rows, graph.edges(), 1, axis=1)
    costs = -np.ones(graph.n) if weights is None else -weights
    constraints = optimize.LinearConstraint(rows, ub=1)
    return round(
        -optimize.milp(
            costs, integrality=1, bounds=(0, 1), constraints=constraints, options={"mip_rel_gap": 0}
        ).fun
    )


def small_graph(seed, most=14):
    """Random, or with the cliques, twins, paths and components that reductions look for."""
    rng = random.Random(seed)
    n = rng.randint(4, most)
    kind = seed % 6
    if kind == 0:
        graph = nx.gnp_random_graph(n, rng.random(), seed)
    elif kind == 1:
        graph = nx.gnm_random_graph(n, round(n * rng.uniform(1, 3)), seed)
    elif kind == 2:
        graph = nx.random_regular_graph(min(rng.randint(3, 5), n + n % 2 - 1), n + n % 2, seed)
    elif kind == 3:
        graph = nx.gnm_random_graph(n, n // 2, seed)
        for _ in range(n // 3):
            graph.add_edges_from(itertools.combinations(rng.sample(range(n), rng.randint(3, 4)), 2))
    elif kind == 4:
        graph = nx.gnm_random_graph(n, n, seed)
        shared = rng.sample(range(n), 3)
        graph.add_edges_from(itertools.product([n, n + 1], shared))
    else:
        halves = [
            nx.gnp_random_graph(n // 2, 0.5, seed),
            nx.bipartite.random_graph(n // 4, n // 4 + 1, 0.7, seed),
        ]
        graph = nx.disjoint_union(*halves)
        graph.add_edge(0, rng.choice([1, len(graph) - 1]))
    order = rng.sample(range(len(graph)), len(graph))
    return ri.Graph([(order[u], order[v]) for u, v in graph.edges], n=len(graph))


def structured(seed, n):
    """A graph of about n vertices, of one of eight kinds, and whole weights of one of three."""
    rng, side = np.random.default_rng(seed), round(n**0.5)
    match seed % 8:
        case 0:
            graph = nx.random_geometric_graph(n, (3.5 / n) ** 0.5, seed=seed)
        case 1:
            graph = nx.strong_product(nx.path_graph(side), nx.path_graph(side + 3))
            graph.remove_nodes_from([v for v in list(graph) if rng.random() < 0.2])
        case 2:
            graph = nx.powerlaw_cluster_graph(n, 5, 0.3, seed=seed)
        case 3:
            graph = nx.gnm_random_graph(n, 3 * n, seed=seed)
        case 4:
            graph = nx.empty_graph(n)
            for _ in range(n // 2):
                graph.add_edges_from(
                    itertools.combinations(rng.choice(n, 4, replace=False).tolist(), 2)
                )
        case 5:
            graph = nx.bipartite.gnmk_random_graph(n // 2, n // 2, 3 * n, seed=seed)
            graph.add_edges_from((v, v + 1) for v in range(0, n // 8, 2))
        case 6:
            graph = nx.disjoint_union_all(
                nx.random_regular_graph(4, 26, seed=seed + i) for i in range(n // 26)
            )
            graph.add_edges_from((-1, v) for v in range(0, len(graph), 9))
        case _:
            graph = nx.watts_strogatz_graph(n, 6, 0.1, seed=seed)
    low, high = [(1, 200), (0, 4), (40, 60)][seed // 8 % 3]
    return from_networkx(graph), rng.integers(low, high, len(graph))


DRAWS = {
    "ties": lambda rng: rng.randint(1, 4),
    "wide": lambda rng: rng.randint(1, 5) * 2**100 + rng.randint(0, 2),
}


def words(weights):
    wide = max(weights, default=0) > 2**60
    return np.array([divmod(w, 2**64) if wide else w for w in weights], np.uint64)


def fits(samples, law):
    """Whether a chi-squared test at level 1e-4 accepts the samples as drawn from the law, which
    maps each outcome to a weight. Outcomes too rare for the test are pooled."""
    observed = Counter(samples)
    total, scale = observed.total(), sum(law.values())
    if any(not law.get(outcome) for outcome in observed):
        return False
    cells = sorted(
        (float(weight / scale) * total, observed[x]) for x, weight in law.items() if weight
    )
    pooled = [[0.0, 0]]
    for expected, count in cells:
        if pooled[-1][0] >= 10:
            pooled.append([0.0, 0])
        pooled[-1][0] += expected
        pooled[-1][1] += count
    statistic = sum((count - expected) ** 2 / expected for expected, count in pooled)
    return len(pooled) == 1 or stats.chi2.sf(statistic, len(pooled) - 1) > 1e-4


def transition_matrix(graph, fugacity):
    """The sets, and one step of the Metropolis process on them."""
    sets = all_sets(graph)
    index = {members: i for i, members in enumerate(sets)}
    matrix = np.zeros((len(sets), len(sets)))
    for members, v in itertools.product(sets, range(graph.n)):
        other = tuple(sorted(set(members) ^ {v}))
        accept = min(1, fugacity ** (len(other) - len(members))) if other in index else 0
        matrix[index[members], index.get(other, 0)] += accept / graph.n
        matrix[index[members], index[members]] += (1 - accept) / graph.n
    return sets, matrix
