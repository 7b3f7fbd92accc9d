import csv
import gzip
import io
import itertools
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import igraph
import networkx as nx
import pytest
from oracles import edge_set

import pyrandis as ri

ATLAS = nx.graph_atlas_g()[1::7] + [nx.gnp_random_graph(n, 0.8, seed=n) for n in (40, 70, 130)]


@pytest.fixture(autouse=True)
def _file(command):
    Path("g.g6").write_bytes(b"\n".join(map(nx.to_graph6_bytes, ATLAS)))


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_row_for_each_graph(command):
    assert command("solve g.g6 -o sizes.csv").status == 0
    rows, covers = table(Path("sizes.csv").read_text()), table(command("solve g.g6 --cover").out)
    cliques = command("solve g.g6 --clique --json").json["graphs"]
    for index, (g, row, cover, clique) in enumerate(zip(ATLAS, rows, covers, cliques, strict=True)):
        other = igraph.Graph.from_networkx(g)
        expected = [index, len(g), g.size(), other.independence_number()]
        assert [int(row[name]) for name in ("index", "n", "m", "size")] == expected
        assert row["optimal"] == cover["optimal"] == "True"
        assert g.subgraph(map(int, row["vertices"].split())).size() == 0
        assert g.subgraph(set(g) - set(map(int, cover["vertices"].split()))).size() == 0
        assert int(cover["size"]) == len(g) - expected[3]
        assert len(g) > 40 or len(clique["vertices"]) == other.clique_number()


def test_counts(command):
    sets = [igraph.Graph.from_networkx(g).independent_vertex_sets() for g in ATLAS]
    for options, size in (("", None), ("--k 3", 3), ("--polynomial", None)):
        counts = [int(row["count"]) for row in table(command(f"count g.g6 {options}").out)]
        assert counts == [sum(size in (None, len(x)) for x in [(), *listed]) for listed in sets]
    ri.write(map(nx.complement, ATLAS), "other.s6")
    command("count other.s6 --clique -o counts.json")
    rows = json.loads(Path("counts.json").read_text())["graphs"]
    assert [row["count"] for row in rows] == [1 + len(listed) for listed in sets]


def test_a_cover_has_the_loops(command):
    looped = nx.Graph([(0, 0), (0, 1), (1, 2)])
    Path("l.s6").write_bytes(nx.to_sparse6_bytes(looped) * 2)
    assert table(command("solve l.s6 --cover").out)[1]["size"] == "2"


def test_a_compressed_stream_of_several_blocks():
    lines = [nx.to_graph6_bytes(g, header=False) for g in ATLAS[-3:]]
    data = gzip.compress(b"".join(lines * 800).replace(b"\n", b"\r\n"))
    line = [sys.executable, "-m", "pyrandis", "solve", "-", "--method", "greedy"]
    rows = table(subprocess.run(line, input=data, capture_output=True).stdout.decode())
    assert [int(row["n"]) for row in rows] == [40, 70, 130] * 800


def test_faults(command):
    Path("bad.g6").write_text("D??\n\nD~{\nD~\n")
    assert "bad.g6: line 4" in command("solve bad.g6 -o out.csv").err
    assert not Path("out.csv").exists()
    assert command("solve bad.g6 --index 1 --json").json["size"] == 1
    assert "at most 2, not 7" in command("solve bad.g6 --index 7").err
    assert "--cutoff is for one graph" in command("solve g.g6 --cutoff 0").err


def test_ctrl_c_keeps_the_rows_that_were_done():
    ri.write([*[ri.gnp(9, 0.5, seed=1)] * 8, ri.gnp(900, 0.1, seed=1)], "hard.g6")
    line = ["solve", "hard.g6", "--method", "exact", "--threads", "1", "-o", "out.csv"]
    process = subprocess.Popen([sys.executable, "-m", "pyrandis", *line])
    while not list(Path().glob(".*.csv")):
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert len(table(Path("out.csv").read_text())) == 8


@pytest.mark.parametrize(("suffix", "read"), [("g6", nx.read_graph6), ("s6", nx.read_sparse6)])
def test_writing(suffix, read):
    sizes = itertools.product([1, 2, 4, 8, 16, 17, 62, 63, 64, 300], [0, 0.1, 0.6], range(4))
    graphs = [ri.gnp(n, p, seed=seed) for n, p, seed in sizes]
    graphs += [ri.Graph([(0, n - 2)], n) for n in (4, 8, 16)] + [ri.Graph([(0, 2), (1, 2)], 4)]
    ri.write(graphs, f"a.{suffix}")
    for ours, theirs in zip(graphs, read(f"a.{suffix}"), strict=True):
        assert (len(theirs), set(map(frozenset, theirs.edges()))) == (ours.n, edge_set(ours))


def test_a_sweep_has_a_task_for_each_graph():
    ri.write(ATLAS[:12], "few.g6")
    rows = ri.sweep.run({"task": "count", "graph": {"files": "few.g6"}}, "out", workers=1)
    assert rows["index"].tolist() == list(range(12))
    assert rows["count"].tolist() == list(map(ri.count, ATLAS[:12]))
