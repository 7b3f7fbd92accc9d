"""Tables from many writers give the right graph, or a refusal whose advice gives it."""

import ast
import csv
import io
import math
import random
import re
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas
import pytest
from oracles import edge_set

import pyrandis as ri
from pyrandis.formats.files import Hints
from pyrandis.formats.tables import splitting

CASES = Path(__file__).parents[1] / "data/cases"


@pytest.mark.parametrize(
    ("name", "options", "n", "m"),
    [
        ("first-edge.csv", {}, 3, 3),
        ("first-edge-networkx.txt", {}, 5, 4),
        ("counts-or-edge.txt", {"header": True}, 4, 3),
        ("counts-or-edge.txt", {"header": False}, 4, 4),
        ("pandas-header.csv", {"header": True}, 4, 3),
        ("pandas-header.csv", {"header": False}, 6, 4),
        ("header-in-blanks.txt", {}, 3, 2),
        ("row-names.txt", {}, 4, 3),
        ("id-column.csv", {}, 4, 3),
        ("kinship.kin0", {"columns": ["IID1", "IID2"]}, 4, 5),
        ("kinship.kin0", {"columns": [1, 3]}, 4, 5),
        ("kinship.kin0", {}, 4, 5),
        ("families.kin0", {}, 6, 3),
        ("families.kin0", {"columns": ["FID1+IID1", "FID2+IID2", "KINSHIP"], "above": 0.1}, 6, 3),
        ("families.kin0", {"columns": ["0+1", "2+3"], "header": True}, 6, 3),
        ("matrix-named.csv", {}, 5, 5),
        ("matrix-weighted.csv", {"above": 0}, 4, 4),
        ("neighbours.txt", {"format": "adjacency"}, 10, 15),
        ("ragged.csv", {"format": "adjacency"}, 4, 4),
        ("tuples.edgelist", {}, 4, 4),
        ("geometric.col", {}, 2, 1),
        ("path.csv", {}, 3, 2),
        ("correlations.csv", {"above": 0.7}, 3, 1),
        ("distances.tsv", {"below": 0.05}, 3, 1),
        ("diagonal.csv", {}, 3, 1),
        ("flags.csv", {"above": 0}, 3, 1),
        ("stacked.csv", {}, 3, 2),
        ("features.csv", {}, 3, 2),
        ("roles.csv", {}, 3, 2),
        ("enrolments.csv", {"format": "groups", "columns": ["student", "exam"]}, 3, 2),
        ("accents.csv", {}, 3, 2),
        ("star-as-neighbours.csv", {"format": "adjacency"}, 4, 3),
    ],
)
def test_cases_that_are_read(name, options, n, m):
    graph = ri.read(CASES / name, **options)
    assert (graph.n, graph.m, graph.weights) == (n, m, None)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("counts-or-edge.txt", "line 1: .* may be a header or an edge.*--header.*--no-header"),
        ("pandas-header.csv", "line 1: .* may be a header or an edge"),
        ("first-name-hash.csv", "line 1: .* may be a row or a comment"),
        ("neighbours.txt", "may count the rows.*--format adjacency"),
        ("ragged.csv", "line 1: .*--format adjacency.*--format groups"),
        ("matrix-weighted.csv", "most pairs .* give above=0"),
        ("correlations.csv", "most pairs"),
        ("distances.tsv", "most pairs"),
        ("flags.csv", "line 3: .* a zero or a no"),
        ("bookings.csv", r"may be intervals.*--columns start,end\); for an item"),
        ("enrolments.csv", "line 1: .*--format groups"),
        ("two-in-a-cell.csv", "line 2: 'bo;cy' joins names"),
        ("cycle.lad", "LAD or PHYLIP, which cannot be read$"),
        ("star-as-neighbours.csv", "--format adjacency"),
        ("out.two-sides", "each side"),
        ("out.cut-short", "announces 9 edges but the file has 2"),
        ("out.dynamic", "remove edges"),
        ("pairs.jsonl", "line 1: "),
        ("weighted.lgl", "cannot be read|not a format"),
        ("hyperedges.hgr", "line 2: .* hypergraph"),
    ],
)
def test_cases_that_are_refused(tmp_path, name, message):
    (tmp_path / "bare").write_bytes((CASES / name).read_bytes())
    for path in (CASES / name, tmp_path / "bare"):
        with pytest.raises(ValueError, match=message):
            ri.read(path)


@pytest.mark.parametrize(
    ("name", "chosen", "weight"), [("exponent.gml", ["ann", "cy"], 1), ("named.graphml", ["bo"], 5)]
)
def test_cases_with_weights(name, chosen, weight):
    best = ri.solve(ri.read(CASES / name))
    assert (best.vertices.tolist(), best.weight) == (chosen, weight)


@pytest.mark.parametrize("rows", ["ann,bo\nann,cy\n", "TP53,MDM2\nTP53,ATM\n", "1,2\n1,3\n"])
@pytest.mark.parametrize(
    "header",
    [
        "feature_1,feature_2",
        "Var1,Var2",
        "id_x,id_y",
        "SNP_A,SNP_B",
        "geneA,geneB",
        "qseqid,sseqid",
        "1_id,2_id",
        "ID1,ID2",
        "src_ip,dst_ip",
        "left_id,right_id",
        "query_name,ref_name",
        "start_node,end_node",
        "FromNodeId,ToNodeId",
        "level_0,level_1",
        "home_team,away_team",
    ],
)
def test_headings_that_differ_in_a_beginning_or_an_ending(tmp_path, header, rows):
    for text in (f"{header}\n{rows}", f"{header},r\n" + rows.replace("\n", ",0.5\n")):
        (tmp_path / "g").write_text(text)
        assert as_text(ri.read(tmp_path / "g")) == {frozenset(x.split(",")) for x in rows.split()}


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_blocks_are_split_as_the_csv_module_does(tmp_path, monkeypatch, quoting):
    monkeypatch.setattr(splitting, "_BLOCK_BYTES", 20)
    pieces = ["", "", "a", "b c", "x,y", 'say "hi"', "two\nlines", "\xe9"]
    for seed in range(200):
        rng, text = random.Random(seed), io.StringIO()
        rows = [rng.choices(pieces, k=rng.randint(0, 5)) for _ in range(rng.randint(0, 12))]
        csv.writer(text, quoting=quoting).writerows(rows)
        reader = csv.reader(io.StringIO(text.getvalue()))
        expected = [(reader.line_num, ";".join(row).rstrip(";")) for row in reader if any(row)]
        table = splitting.split(text.getvalue().encode(), Hints(), ",")
        assert [(row.line, ";".join(row.cells)) for row in table.rows()] == expected


NAMES = [
    range(12),
    range(1, 13),
    range(100, 1300, 100),
    list("ABCDEFGHIJKL"),
    list("stuvwijabcxy"),
    [f"v{i}" for i in range(12)],
    [f"node{i}" for i in range(12)],
    ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ida", "jo", "kit", "lu"],
    ["from", "to", "id", "weight", "name", "a:", "#4", "%x", "7", "007", "x-y", "Koln"],
]
PHRASES = ["New York", "Smith, J", 'a "b"', "x;y", "p|q", "#4 Room", "=1+1", "12", "(0, 1)"]


def random_rows(rng, names):
    """The edges of a small graph, sorted or not, each way round."""
    names = list(names)[: rng.randint(2, len(names))]
    graph = nx.gnp_random_graph(len(names), rng.uniform(0.15, 0.8), rng.randrange(10**6))
    rows = [(names[u], names[v]) for u, v in graph.edges] or [(names[0], names[1])]
    if rng.random() < 0.6:
        rows = [tuple(rng.sample(row, 2)) for row in rng.sample(rows, len(rows))]
    return rows


def weights(rng, rows):
    draw = rng.choice([lambda: rng.randint(1, 9), lambda: round(rng.uniform(0, 5), 2)])
    return [draw() for _ in rows]


def by_pandas(rng, rows, path, columns=None):
    frame = pandas.DataFrame(rows, columns=columns)
    if rng.random() < 0.4:
        frame["weight" if columns else 2] = weights(rng, rows)
    if columns and rng.random() < 0.3:
        frame.insert(0, "id", range(1, len(rows) + 1))
    if rng.random() < 0.3:
        frame.index = rng.sample(range(3 * len(rows)), len(rows))
    quoting = rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
    header = bool(columns) or rng.random() < 0.5
    frame.to_csv(
        path, sep=rng.choice(",,;\t"), index=rng.random() < 0.4, header=header, quoting=quoting
    )


def with_source_target(rng, rows, path):
    by_pandas(rng, rows, path, rng.choice([["source", "target"], ["Source", "Target"]]))


def with_other_headings(rng, rows, path):
    headings = ["from to", "u v", "node1 node2", "who whom", "left right", "gene_a gene_b"]
    by_pandas(rng, rows, path, rng.choice(headings).split())


def by_networkx_default(rng, rows, path):
    graph = nx.DiGraph(rows)
    if rng.random() < 0.5:
        nx.set_edge_attributes(graph, dict(zip(rows, weights(rng, rows), strict=True)), "weight")
    nx.write_edgelist(graph, path)


def by_networkx(rng, rows, path):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (*row, w) for row, w in zip(rows, weights(rng, rows), strict=True)
    )
    data = rng.choice([True, False, ["weight"]])
    nx.write_edgelist(graph, path, data=data, delimiter=rng.choice("  ,\t"))


def by_igraph(rng, rows, path):
    graph = igraph.Graph.TupleList([tuple(map(str, row)) for row in rows])
    graph.es["weight"] = weights(rng, rows)
    lgl = rng.random() < 0.3 and "#4" not in graph.vs["name"]
    write = graph.write_lgl if lgl else graph.write_ncol
    write(str(path), weights=rng.choice(["weight", None]))


def by_r(rng, rows, path):
    """write.table, write.csv and write.csv2."""
    delimiter, quote, numbered = rng.choice(" ,;\t"), rng.random() < 0.7, rng.random() < 0.6
    header = rng.choice([["from", "to", "weight"], ["V1", "V2", "V3"]])
    table = [[*row, w] for row, w in zip(rows, weights(rng, rows), strict=True)]
    table = [row[: 2 + (len(rows) % 2)] for row in [header, *table]]
    if numbered:
        corner = [""] if delimiter in ",;" else []
        table = [corner + table[0], *([str(i), *row] for i, row in enumerate(table[1:], 1))]

    def cell(x):
        if isinstance(x, str):
            return f'"{x}"' if quote else x
        return str(x).replace(".", "," if delimiter == ";" else ".")

    path.write_text("".join(delimiter.join(map(cell, row)) + "\n" for row in table))


def by_spreadsheet(rng, rows, path):
    margin, spare = [""] * rng.randint(0, 1), [""] * rng.randint(0, 2)
    titles = rng.choice([[], [["Clashes of 2024", ""], ["", ""]]])
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=rng.choice(",;\t")).writerows(
            [*margin, *row, *spare] for row in [*titles, ["source", "target"], *rows, ["", ""]]
        )


def as_text(graph):
    return {frozenset(map(str, edge)) for edge in edge_set(graph)}


def readings(path, options=None, depth=0):
    """The graphs at which one arrives by following the advice in each refusal."""
    try:
        return [ri.read(path, **options or {})]
    except ValueError as error:
        advice = re.findall(r"(header|columns|format)=(.*?) \(--", str(error)) if depth < 4 else []
    return [
        graph
        for name, value in advice
        if name not in (options or {})
        for graph in readings(path, {**(options or {}), name: ast.literal_eval(value)}, depth + 1)
    ]


ALWAYS_READ = [with_source_target, by_networkx_default, by_spreadsheet]


@pytest.mark.parametrize(
    "writer", [*ALWAYS_READ, by_pandas, with_other_headings, by_networkx, by_igraph, by_r]
)
def test_the_right_graph_or_a_refusal(tmp_path, writer):
    path, refusals = tmp_path / "table", 0
    for seed in range(400):
        rng = random.Random(seed)
        quotes = writer in (with_source_target, by_spreadsheet)
        rows = random_rows(rng, rng.choice(NAMES + [PHRASES] * quotes))
        writer(rng, rows, path)
        expected = {frozenset(map(str, row)) for row in rows}
        try:
            graph, refusal = ri.read(path), ""
        except ValueError as error:
            graph, refusal = None, str(error)
        if graph:
            assert (as_text(graph), graph.n) == (expected, len(set().union(*expected))), seed
            continue
        complete = len(expected) >= 0.9 * math.comb(len(set().union(*expected)), 2)
        assert writer not in ALWAYS_READ or (complete and "every pair" in refusal), (seed, refusal)
        refusals += 1
        if not re.search(r"(?m)^[#%]", path.read_text()):
            assert expected in map(as_text, readings(path)), (seed, refusal)
    assert refusals < 180


@pytest.mark.parametrize("names", NAMES[:8])
def test_matrices_and_lists_of_neighbours(tmp_path, names):
    path = tmp_path / "table"
    for seed in range(60):
        rng = random.Random(seed)
        graph = nx.Graph(random_rows(rng, names))
        graph.add_nodes_from(list(names)[:3])
        numbered = nx.convert_node_labels_to_integers(graph)
        frame = nx.to_pandas_adjacency(graph, dtype=rng.choice([int, float, bool]))
        nx.write_adjlist(graph, path, delimiter=rng.choice(" ,\t"))
        keyed = "".join(f"{v}: [{', '.join(map(str, graph[v]))}]\n" for v in graph)
        for format, text, source in [
            ("adjacency", path.read_text(), graph),
            ("adjacency", keyed, graph),
            ("matrix", frame.to_csv(sep=rng.choice(",;\t")), graph),
            ("matrix", frame.to_csv(index=False), graph),
            ("matrix", frame.to_csv(sep=" ", index=False, header=False), numbered),
        ]:
            path.write_text(text)
            expected = set(source), set(map(frozenset, source.edges))
            found = [(set(g.vertices()), edge_set(g)) for g in readings(path, {"format": format})]
            assert expected in found, text


@pytest.mark.parametrize("form", ["{} {}", "{},{},0.5", "{}\t{}\t3", "{} {} {{'a': 1, 'b': 2}}"])
def test_a_long_file_follows_the_same_rule(tmp_path, form):
    graph, path = ri.gnm(9000, 30_000, seed=1), tmp_path / "long"
    rows = [form.format(*edge) for edge in np.random.default_rng(1).permutation(graph.edges())]
    header = [] if "'" in form else [form.format("source", "target").replace("0.5", "w")]
    for top in ([], header):
        path.write_text("\n".join(top + rows))
        assert edge_set(ri.read(path)) == edge_set(graph)
    path.write_text("\n".join([*rows, rows[0][:2]]))
    with pytest.raises(ValueError, match="line 30001"):
        ri.read(path)


def test_counts_that_no_edge_could_be_are_a_header(tmp_path):
    graph = ri.gnm(3000, 9000, seed=1)
    np.savetxt(tmp_path / "g", [[3000, 9000], *graph.edges()], "%d")
    assert (ri.read(tmp_path / "g").n, edge_set(ri.read(tmp_path / "g"))) == (3000, edge_set(graph))


def test_a_crawl_that_begins_like_the_header_of_pandas(tmp_path):
    rest = [(v, v + 1) for v in range(3, 500)]
    np.savetxt(tmp_path / "g", [*((0, v) for v in range(1, 11)), *rest], "%d", "\t")
    assert ri.read(tmp_path / "g").m == 10 + len(rest)
    for neighbors in (range(2, 4), [*range(2, 12), *range(13, 500, 2)]):
        np.savetxt(tmp_path / "g", [(0, 1), *((0, v) for v in neighbors), *rest], "%d", "\t")
        with pytest.raises(ValueError, match="may be a header or an edge"):
            ri.read(tmp_path / "g")


def test_tuples_in_networkx_lists(tmp_path):
    grid = nx.grid_2d_graph(3, 3)
    for data in (True, False):
        nx.write_edgelist(grid, tmp_path / "g", data=data)
        assert as_text(ri.read(tmp_path / "g")) == {frozenset(map(str, e)) for e in grid.edges}


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("BRCA1,BRCA2\nTP53,MDM2\n", None),
        ("Source,Target,source\na,b,pubmed\n", None),
        ("person1,person2,from,to\nann,bo,2001,2005\n", None),
        ("meeting,from,to\nlunch,12,13\n", None),
        ("x1,y1,x2,y2\n1,5,1,7\n1,5,2,3\n", None),
        ("0,1,type\n5,3,friend\n5,2,friend\n", None),
        ("0,2020,ann,bo\n1,2020,bo,cy\n", None),
        ("source,target\n1,2 # note\n2,3\n", None),
        ('"source","target"\n"Ann","Bob"\n"Bob",NA\n', None),
        ("| source | target |\n|---|---|\n| a | b |\n", None),
        ("source,target\nAnn,Bob\nBob,Cy\nTotal,2\n", None),
        ("# Nodes: 99999999999999999999 Edges: 1\n1 2\n", None),
        ('"source","target","note"\n"1","a","b",""\n"2","b","c",""\n', "a-b b-c"),
        (" source target type\n0 u v \n1 v w x\n", "u-v v-w"),
        ("source target type\n1 3 \n2 3 friend\n1 4 \n", "1-3 1-4 2-3"),
        ("source,target\n% fat,age\nage,bmi\n# age,bmi\n", "% fat-age age-bmi"),
        ('source,target\n5" a,6" b\n', '5" a-6" b'),
        ("30  14\n30\t33\n3\t30\n33\t3\n", "3-30 3-33 14-30 30-33"),
        ('source,target,note\na,b,"5 inch\nc,d,x\ne,f,"y"\n', None),
        ("checkin,checkout\n1,4\n4,6\n2,3\n", None),
        ("student,exam,grade\nann,math,2\nbo,art,1\n", None),
        ("ann 5\nbo 5\ncy 5\n", None),
        ("person,friend,0\nann,bo,3\nbo,cy,1\n", None),
        ('source, target\n"a, b", "c"\n', "a, b-c"),
        ("1 2 friend\n2 3\n3 4\n", None),
        ("1 2 a\n2 3 b\n3 4 c\n4 5 same room\n", None),
        ("user,friend,age1,age2\n1,2,31,42\n2,3,42,25\n", None),
        ("id,t1,t2\n1,9,10\n2,11,12\n", None),
        ("BRCA1,BRCA2\nEGFR,KRAS\nKRAS,MYC\n", None),
        ("from,to,conflict\na,b,Y\nb,c,N\nc,d,N\n", None),
        ("from,to\n2024-01-01,2024-01-05\n", None),
        ("Old Hall 1,Old Hall 2\nOld Hall 2,Lab B 3\n", "Old Hall 1-Old Hall 2 Old Hall 2-Lab B 3"),
        ("src,dst\n10.0.0.1,10.0.0.2\n", "10.0.0.1-10.0.0.2"),
        ("0 1\na b\nb c\n", "a-b b-c"),
        (",,0\na,b,0.9\nb,c,0.2\nc,d,0.8\n", "a-b b-c c-d"),
        ("a b # note\nb c\n", "a-b b-c"),
        ('# Nodes: 5 Edges: 1\n"source" "target"\n"a" "b"\n"c"\n"d"\n"e"\n', "a-b"),
        ('# Nodes: 1 Edges: 0\n"source" "target"\n"a"\n', ""),
    ],
)
def test_tables_that_invite_a_guess(tmp_path, text, edges):
    (tmp_path / "g").write_text(text)
    if edges is None:
        with pytest.raises(ValueError, match=r"line \d|n must be"):
            ri.read(tmp_path / "g")
    else:
        assert " ".join(f"{u}-{v}" for u, v in ri.read(tmp_path / "g").edges()) == edges
