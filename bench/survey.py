"""Every public call and command on tiny, middling and huge inputs, beside what a user would pick
instead, or a plain floor. Arguments choose among the parts that `main` lists."""

import functools
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import timeit
import warnings
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas
import python_calamine
import xlsxwriter
from harness import heading, row
from scipy import optimize, sparse, spatial, special

import pyrandis as ri

RNG = np.random.default_rng(1)
MILLION = 1_000_000


def seconds(call) -> float:
    """The best of three turns, each of at least a few hundredths of a second, or one slow call."""
    first = timeit.timeit(call, number=1)
    if first > 1.5:
        return first
    number = int(np.clip(0.03 / first, 1, 2000))
    return min(timeit.repeat(call, number=number, repeat=3)) / number


def shown(time: float) -> str:
    unit, scale = ("µs", 1e6) if time < 1e-3 else ("ms", 1e3) if time < 1 else ("s", 1)
    return f"{float(f'{time * scale:.3g}'):g} {unit}"


def shell(line: str):
    return lambda: subprocess.run(line, shell=True, check=True, capture_output=True)


def in_turn(call, inputs):
    """So that no one graph decides, and no branch is learned."""
    cycle = itertools.cycle(inputs)
    return lambda: call(next(cycle))


def as_igraph(graph: ri.Graph) -> igraph.Graph:
    return igraph.Graph(graph.n, graph.edges().tolist())


def small_graphs():
    for n, p in ((10, 0.3), (50, 0.1), (50, 0.5), (300, 0.02)):
        graphs, name = [ri.gnp(n, p, seed=seed) for seed in range(20)], f"G({n}, {p})"
        others, weights = list(map(as_igraph, graphs)), RNG.random(n)
        pairs, weighted = (
            [x.get_edgelist() for x in others],
            [ri.Graph(x, n, weights) for x in graphs],
        )
        ours, theirs = (functools.partial(in_turn, inputs=x) for x in (graphs, others))
        made = (
            in_turn(lambda x, n=n: ri.Graph(x, n), pairs),
            in_turn(lambda x, n=n: igraph.Graph(n, x), pairs),
        )
        yield f"`Graph`, {name}", made[0], "igraph", made[1]
        yield (
            f"`max_clique`, {name}",
            ours(ri.max_clique),
            "igraph",
            theirs(igraph.Graph.clique_number),
        )
        yield (
            f"`max_clique` with weights, {name}",
            in_turn(ri.max_clique, weighted),
            "without",
            ours(ri.max_clique),
        )
        if n == 10 or p == 0.5:
            listed = theirs(igraph.Graph.independent_vertex_sets)
            yield (
                f"`solve`, {name}",
                ours(ri.solve),
                "igraph",
                theirs(igraph.Graph.independence_number),
            )
            yield f"`count`, {name}", ours(ri.count), "igraph's list", listed
            yield (
                f"`sample`, {name}",
                ours(lambda x: ri.sample(x, fugacity=1)),
                "igraph's list",
                listed,
            )


def tiny_calls():
    graph = ri.gnp(10, 0.3, seed=1)
    floor, best = functools.partial(ri.solve, graph), ri.solve(graph).vertices
    points, groups = RNG.random((10, 2)), [[0, 1, 2], [2, 3], [4, 5, 6], [6, 7, 8, 9]]
    other, matrix = graph.to_networkx(), graph.to_scipy().toarray()
    for name, call in {
        "gnp": lambda: ri.gnp(10, 0.3),
        "random_regular": lambda: ri.random_regular(10, 3),
        "unit_disk": lambda: ri.unit_disk(10, 3),
        "Graph of NetworkX": lambda: ri.Graph(other),
        "from_points": lambda: ri.Graph.from_points(points, 0.3),
        "from_intervals": lambda: ri.Graph.from_intervals(points[:, 0], points.sum(axis=1)),
        "from_groups": lambda: ri.Graph.from_groups(groups),
        "from_matrix": lambda: ri.Graph.from_matrix(matrix),
        "subgraph": lambda: graph.subgraph([1, 2, 3]),
        "is_independent": lambda: graph.is_independent(best),
        "repair": lambda: ri.repair(graph, points[:, 0]),
        "min_vertex_cover": lambda: ri.min_vertex_cover(graph),
        "solve with include": lambda: ri.solve(graph, include=[1]),
        "solve with tiebreak": lambda: ri.solve(graph, tiebreak=points[:, 0]),
        "count_cliques": lambda: ri.count_cliques(graph),
        "independence_polynomial": lambda: ri.independence_polynomial(graph),
        "degeneracies": lambda: ri.degeneracies(graph),
        "partition_function": lambda: ri.partition_function(graph, 0.5),
        "marginals": lambda: ri.marginals(graph),
        "independent_sets": lambda: list(ri.independent_sets(graph)),
        "maximal_cliques": lambda: list(ri.maximal_cliques(graph)),
        "best_sets": lambda: next(ri.best_sets(graph)),
        "belief_propagation": lambda: ri.belief_propagation(graph, 1),
        "metropolis": lambda: ri.metropolis(graph, 1, 100),
        "tempering": lambda: ri.tempering(graph, [1, 2], 100),
        "mixing_time": lambda: ri.mixing_time(graph, 1),
        "estimate_log_count": lambda: ri.estimate_log_count(graph),
        "landscape.clusters": lambda: ri.landscape.clusters(graph, 3),
        "landscape.expand": lambda: ri.landscape.expand(graph, best[:2]),
    }.items():
        yield f"tiny: `{name}`", call, "`solve`", floor


def many_graphs():
    ri.write((ri.gnp(9, 0.5, seed=seed) for seed in range(100_000)), "many.g6")
    if countg := shutil.which("countg") or shutil.which("nauty-countg"):
        for line in (
            "solve many.g6 -o out.csv",
            "count many.g6 -o out.csv",
            "solve many.g6 --index 99999",
        ):
            yield (
                f"100,000 graphs: `{line}`",
                shell(f"pyrandis {line}"),
                "countg",
                shell(f"{countg} --h many.g6"),
            )
    yield (
        "100,000 graphs: `read_all`",
        lambda: ri.read_all("many.g6"),
        "a tenth by NetworkX",
        lambda: [nx.from_graph6_bytes(x) for x in Path("many.g6").read_bytes().split()[:10_000]],
    )
    start = shell(f"{sys.executable} -c 'import numpy'")
    Path("path.mis").write_text("p edge 3 2\ne 1 2\ne 2 3\n")
    Path("path.csv").write_text("source,target\na,b\nb,c\n")
    for line in (
        "solve path.mis",
        "solve path.csv",
        "count path.mis",
        "solve gnm:n=10,m=9",
        "theory --d 20",
    ):
        yield f"start-up: `{line}`", shell(f"pyrandis {line}"), "importing NumPy", start


def counting():
    dense = ri.gnp(2100, 0.99, seed=1)
    yield (
        "`count`, G(2100, 0.99)",
        lambda: ri.count(dense),
        "our list",
        lambda: list(ri.independent_sets(dense)),
    )
    for name, graph in {
        "G(150, 0.5)": ri.gnp(150, 0.5, seed=1),
        "a disk graph": ri.unit_disk(5000, 10, seed=1),
    }.items():
        yield (
            f"`count_cliques`, {name}",
            functools.partial(ri.count_cliques, graph),
            "igraph's list",
            as_igraph(graph).cliques,
        )
    graph = ri.gnm(100, d=4, seed=1)
    yield (
        "`estimate_log_count`, n = 100",
        lambda: ri.estimate_log_count(graph),
        "`count`",
        lambda: ri.count(graph),
    )
    degrees = np.linspace(3, 1000, 1000)

    def exponent(s, d):
        return special.entr(s) + special.entr(1 - s) + d / 2 * np.log1p(-s * s)

    yield (
        "`first_moment_bound`, 1,000 degrees",
        lambda: ri.theory.first_moment_bound(degrees),
        "SciPy's roots",
        lambda: [optimize.brentq(exponent, 1e-9, 0.99, (d,)) for d in degrees],
    )


def files():
    graph = ri.gnm(200_000, MILLION, seed=1)
    names = np.char.add("user", np.arange(graph.n).astype(str)).astype(object)
    named = ri.Graph(names[graph.edges()], vertices=names)
    table = pandas.DataFrame(named.edges(), columns=["source", "target"])
    yield (
        "`write`, npz",
        lambda: ri.write(graph, "a.npz"),
        "NumPy",
        lambda: np.savez("b.npz", np.hstack([graph.edges().T, graph.edges().T[::-1]])),
    )
    yield (
        "`write`, named CSV",
        lambda: ri.write(named, "a.csv"),
        "pandas",
        lambda: table.to_csv("b.csv", index=False),
    )
    yield (
        "`write`, LP",
        lambda: ri.write(graph, "a.lp"),
        "pandas, the edges",
        lambda: table.to_csv("b.csv", index=False),
    )
    other = as_igraph(ri.gnm(40_000, 200_000, seed=1))
    for format in ("graphml", "gml"):
        other.write(f"a.{format}")
        yield (
            f"`read`, {format}",
            functools.partial(ri.read, f"a.{format}"),
            "igraph",
            functools.partial(igraph.read, f"a.{format}"),
        )
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        for i, cells in enumerate([table.columns, *table.to_numpy()[:100_000]]):
            sheet.write_row(i, 0, cells)
    yield (
        "`read`, xlsx",
        lambda: ri.read("a.xlsx"),
        "calamine",
        lambda: python_calamine.load_workbook("a.xlsx").get_sheet_by_index(0).to_python(),
    )
    ri.write(half := ri.gnp(200, 0.5, seed=1), "half.mis")
    script = "import igraph; igraph.Graph.Read_Edgelist('half.txt', 0).maximal_cliques(file='b')"
    np.savetxt("half.txt", half.edges(), "%d")
    yield (
        "`list --cliques` to CSV",
        shell("pyrandis list half.mis --cliques -o a.csv"),
        "igraph",
        shell(f'{sys.executable} -c "{script}"'),
    )
    np.savetxt("shots.csv", RNG.random((5000, half.n)) < 0.01, "%d", ",")
    reading = f"{sys.executable} -c \"import pandas; pandas.read_csv('shots.csv')\""
    yield (
        "`verify`, 5,000 shots",
        shell("pyrandis verify half.mis shots.csv || true"),
        "pandas",
        shell(reading),
    )


def huge_calls():
    graph, weights = ri.gnm(MILLION, d=4, seed=1), RNG.random(MILLION)
    edges, series, other = graph.edges(), pandas.Series(weights), as_igraph(graph)
    matrix, shots = graph.to_scipy(), RNG.random((20, MILLION))
    half, best = np.arange(0, MILLION, 2), ri.solve(graph, method="greedy").vertices
    groups, points = RNG.integers(0, MILLION, (300_000, 4)), RNG.random((MILLION, 2))

    def built():
        return sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (MILLION, MILLION))

    for name, call, peer, theirs in [
        (
            "gnm",
            lambda: ri.gnm(MILLION, d=4),
            "igraph",
            lambda: igraph.Graph.Erdos_Renyi(MILLION, m=2 * MILLION),
        ),
        (
            "random_regular",
            lambda: ri.random_regular(MILLION, 3),
            "igraph",
            lambda: igraph.Graph.K_Regular(MILLION, 3),
        ),
        (
            "barabasi_albert",
            lambda: ri.barabasi_albert(MILLION, 3),
            "igraph",
            lambda: igraph.Graph.Barabasi(MILLION, 3),
        ),
        ("Graph of an array", lambda: ri.Graph(edges, MILLION), "SciPy", built),
        ("Graph of SciPy", lambda: ri.Graph(matrix), "SciPy", built),
        ("Graph of igraph", lambda: ri.Graph(other), "its edges", other.get_edgelist),
        ("from_groups", lambda: ri.Graph.from_groups(groups), "SciPy", built),
        (
            "from_points",
            lambda: ri.Graph.from_points(points, 0.001),
            "SciPy",
            lambda: spatial.KDTree(points).query_pairs(0.001, output_type="ndarray"),
        ),
        (
            "float weights",
            lambda: ri.Graph(graph, weights=weights),
            "sorting them",
            lambda: np.sort(weights),
        ),
        (
            "a Series of weights",
            lambda: ri.Graph(graph, weights=series),
            "an array",
            lambda: ri.Graph(graph, weights=weights),
        ),
        ("subgraph", lambda: graph.subgraph(half), "igraph", lambda: other.induced_subgraph(half)),
        ("to_scipy", graph.to_scipy, "SciPy", built),
        (
            "is_independent",
            lambda: graph.is_independent(best),
            "SciPy",
            lambda: matrix[best][:, best].nnz,
        ),
        (
            "conflicts",
            lambda: graph.conflicts(shots < 0.1),
            "SciPy",
            lambda: matrix @ (shots < 0.1).T,
        ),
        ("repair", lambda: ri.repair(graph, shots), "sorting", lambda: np.argsort(shots)),
        ("max_clique", lambda: ri.max_clique(graph), "SciPy, squaring", lambda: matrix @ matrix),
        (
            "maximal_cliques",
            lambda: list(ri.maximal_cliques(graph)),
            "listing edges",
            other.get_edgelist,
        ),
        (
            "belief_propagation",
            lambda: ri.belief_propagation(graph, 0.3),
            "100 products",
            lambda: [matrix @ weights for _ in range(100)],
        ),
    ]:
        yield f"huge: `{name}`", call, peer, theirs


def main() -> None:
    warnings.simplefilter("ignore")
    parts = (small_graphs, tiny_calls, many_graphs, counting, files, huge_calls)
    wanted = [part for part in parts if part.__name__ in sys.argv[1:]] or parts
    heading("call", "pyrandis", "beside", "its time", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, ours, peer, theirs in itertools.chain.from_iterable(part() for part in wanted):
            mine, other = seconds(ours), seconds(theirs)
            row(name, shown(mine), peer, shown(other), mine / other)


if __name__ == "__main__":
    main()
