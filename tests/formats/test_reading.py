import bz2
import gzip
import lzma

import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import edge_set

import pyrandis as ri

# A triangle 1 2 3 with a tail 3 4; where the format can say so, 5 is isolated.
EDGES = {frozenset(pair) for pair in [(1, 2), (1, 3), (2, 3), (3, 4)]}
DIMACS = "p edge 5 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n"
METIS = "5 4\n2 3\n1 3\n1 2 4\n3\n\n"
LIST = "1 2\n1 3\n2 3\n3 4\n"
CSV = LIST.replace(" ", ",")


@pytest.fixture
def read(tmp_path):
    def read(contents, name="graph", **options):
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return ri.read(path, **options)

    return read


SAVED_AS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "spare lines": lambda text: (text + "\n\n").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}

FORMS = [
    ("g.clq", 5, DIMACS),
    ("g.b", 5, DIMACS.replace(" ", "\t")),
    ("g", 5, "c made by André\n\n" + DIMACS.replace("edge", "col")),
    ("g", 5, DIMACS.replace("edge 5 4", "edges 5  8")),
    ("g", 5, DIMACS.replace("5 4", "5 7") + "e 2 1\ne 1 2\ne 5 5\n"),
    ("g", 5, DIMACS.replace("edge", "band").replace("e 1 2", "e 1 2 10")),
    ("g.txt", 5, DIMACS.replace("\ne", "\np")),
    ("g", 5, DIMACS + "max independent set: 3\n"),
    ("g.gr", 5, "c note\np td 5 5\n" + LIST + "2 1\n"),
    ("g.graph", 5, METIS),
    ("g", 5, METIS),
    ("g.graph", 5, "% note\n 5 4 0\n3 2\n% note\n3 1\n4 2 1\n3\n\n"),
    ("g.graph", 5, "5 4 1\n2 7 3 7\n1 7 3 7\n1 7 2 7 4 7\n3 7\n\n"),
    ("g.graph", 4, "4 4\n2 3\n3\n4\n3\n"),
    ("g.mtx", 5, "%%MatrixMarket matrix coordinate pattern symmetric\n5 5 4\n" + LIST),
    (
        "g",
        5,
        "%%MatrixMarket matrix coordinate real general\n5 5 5\n"
        + LIST.replace("\n", " -1e-3\n")
        + "5 5 0.0e+00\n",
    ),
    ("g", 5, "5 5 4\n" + LIST),
    ("g", 5, "%%matrixmarket matrix real\n5 5 4\n1 2 +1\n% note\n1 3 1.0D-01\n2 3 1\n3 4 1\n"),
    ("g.mtx", 4, "%MatrixMarket matrix coordinate pattern symmetric\n% 4 4 4\n" + LIST),
    ("g", 4, LIST),
    ("g", 4, "# note\n% note\n" + LIST.replace(" ", "\t") + "2\t1\n4\t4\n"),
    ("g", 5, "5 4\n" + LIST.replace("\n", " 0.5\n")),
    ("g", 5, "% sym unweighted\n% 4 5 5\n" + LIST),
    ("g", 4, LIST.replace("\n", " 0,5\n")),
    ("g", 4, "# id u v\n1 1 2\n2 1 3\n3 2 3\n4 3 4\n"),
    ("g", 5, "# Nodes: 5 Edges: 4\n" + LIST),
    ("g", 4, LIST.replace("\n", " {'weight': 2, 'a': 1}\n")),
    ("g", 4, LIST.replace("\n", " 0.5\n")),
    ("g", 4, "1.000000000000000000e+00 2.0\n1 3\n2 3\n3 4\n"),
    ("g", 4, "my graph\n" + LIST),
    ("g.csv", 4, CSV),
    ("g.csv", 4, "source,target\n1,2\n1,3\nsource,target\n2,3\n3,4\n"),
    ("g.csv", 4, ",0,1\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n"),
    ("g.csv", 4, CSV.replace(",", ",,").replace("4", "\uff14")),
    ("g.csv", 4, "source, target\n" + CSV),
    ("g.csv", 4, "a;b;weight\n" + LIST.replace(" ", ";").replace("\n", ";0,5\n")),
    ("g.csv", 4, "Roads of 2024,,\n,,\nfirst,second,\n" + CSV.replace("\n", ",\n") + ",,\n"),
    ("g.csv", 4, 'sep=,\n"u","v"\n"1","2"\n"1","3"\n"2","3"\n"3","4"\n'),
    ("g.csv", 4, ",u,v\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n"),
    ("g.csv", 4, "weight,Target,Source\n9,1,2\n9,1,3\n9,2,3\n9,3,4\n"),
]


@pytest.mark.parametrize("saved", SAVED_AS)
def test_real_forms(read, saved):
    for name, n, text in FORMS:
        graph = read(SAVED_AS[saved](text), name)
        assert (graph.vertices().tolist(), edge_set(graph)) == (list(range(1, n + 1)), EDGES), text


def test_binary_dimacs(read):
    preamble = b"c note\np edge 9 3\n"
    rows = bytes([0, 0b10000000, 0, 0, 0, 0, 0, 0b00000010, 0b00000001, 0])
    data = b"%d\n" % len(preamble) + preamble + rows
    assert read(data).edges().tolist() == [[1, 2], [7, 8], [8, 9]]
    with pytest.raises(ValueError, match="9 rows but the file has 8"):
        read(data[:-1])


@pytest.mark.parametrize("encode", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
@pytest.mark.parametrize("prefix", [True, False])
def test_graph6_against_networkx(tmp_path, encode, prefix):
    graphs = [nx.gnp_random_graph(n, 0.3, n) for n in (36, 49, 1, 2, 4, 8, 16, 62, 63, 64, 300)]
    path = tmp_path / "graphs"
    path.write_bytes(b"".join(encode(graph, header=prefix) for graph in graphs))
    found = [(graph.n, edge_set(graph)) for graph in ri.read_all(path)]
    assert found == [(len(graph), set(map(frozenset, graph.edges))) for graph in graphs]
    with pytest.raises(ValueError, match="read_all"):
        ri.read(path)


def test_matrix_market_against_scipy(tmp_path):
    graph = nx.gnm_random_graph(30, 60, 1)
    scipy.io.mmwrite(tmp_path / "g.mtx", nx.to_scipy_sparse_array(graph))
    assert edge_set(ri.read(tmp_path / "g.mtx")) == {
        frozenset((u + 1, v + 1)) for u, v in graph.edges
    }


def test_labels_are_the_files_own(read):
    assert read("p edge 3 1\ne 0 1\n").vertices().tolist() == [0, 1, 2]
    assert ri.solve(read("10 700\n700 5000000000\n")).vertices.tolist() == [10, 5_000_000_000]
    assert read("-1 0\n0 1\n").vertices().tolist() == [-1, 0, 1]
    assert read("007 7\n7 8\n8 007\n").vertices().tolist() == ["007", "7", "8"]
    assert ri.solve(read('from,to\n"Bern, CH",Köln\nKöln,New York\n')).vertices.tolist() == [
        "Bern, CH",
        "New York",
    ]
    assert read("a b\nc d\n", header=False).n == 4


def test_loops_are_counted(read):
    assert read(DIMACS + "e 5 5\ne 2 2\n").loops_dropped == 2
    assert read(LIST + "9 9\n").loops_dropped == 1


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("g", "", "empty"),
        ("g", "# only a comment\n", "no edges"),
        ("g", DIMACS.replace("5 4", "5 6"), "announces 6 edges but the file has 4"),
        ("g", "p edge 5 4\ne 1 2\ne 2 1\n", "announces 4 edges but the file has 2"),
        ("g", DIMACS + "e 1 6\n", "line 6: vertex 6 exceeds n = 5"),
        ("g", DIMACS + "e 0 5\n", "line 6: ids 0 and 5 both occur"),
        ("g", DIMACS + "e 1 2x\n", "line 6: expected a vertex, found '2x'"),
        ("g", DIMACS + "e 1\n", "line 6: expected a vertex, found nothing"),
        ("g", DIMACS + "f 1 2\n", "line 6: expected a line that begins"),
        ("g", DIMACS + DIMACS, "line 6: expected a vertex, found 'edge'"),
        ("g", DIMACS + "n 2 nan\n", "the weight of vertex 2 must be a finite number"),
        ("g", DIMACS + "n 2 1\nn 2 3\n", "line 7: vertex 2 has a second weight"),
        ("g", DIMACS.encode() + b"n 2 \xff\n", "line 6: expected a weight"),
        ("g", "e 1 2\ne 2 3\n", "line 1: expected a header"),
        ("g", "p wcnf 3 1\n1 2 0\n", "line 1: expected a graph"),
        ("g", "p edge 1000000000000 1\ne 1 2\n", "line 1: n must be at most"),
        ("g.graph", "5 4\n2 3\n1 3\n", "announces 5 vertices but the file has 2"),
        ("g.graph", METIS + "1\n", "line 7: the header announces only 5"),
        ("g.graph", METIS.replace("5 4", "5 9"), "announces 9 edges but the file has 4"),
        ("g.graph", "2 1 010 2\n1 1 2\n1 1 1\n", "line 1: a vertex may have one weight"),
        (
            "g.mtx",
            "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n",
            "line 2: .* square",
        ),
        ("g.mtx", "5 5 9\n" + LIST, "announces 9 entries but the file has 4"),
        ("g.g6", "D?\n", "line 1: .* has 2 characters"),
        ("g", "# Nodes: 4 Edges: 5\n" + LIST, "announces 5 edges but the file has 4"),
        ("g", CSV + "#N/A,2\n", "line 5: '#N/A 2' begins with a spreadsheet"),
        ("g", "a b\nb c\n#d c\n", "line 3: '#d c' may be a row or a comment"),
        ("g", "A,B\nB,C\nfrom,to\nC,D\n", "line 1: 'A B' may be .* a title above line 3"),
        ("g", "gw,db\ndb,web\n" + CSV, "line 1: 'gw' is not a whole number"),
        ("g", "0.0 1.0 0.0\n1.0 0.0 1.0\n0.0 1.0 0.0\n", "like a .*matrix"),
        ("g", "5 4\n" + LIST, "line 1: '5 4' may be a header or an edge"),
        ("g", "9 20\n1 2\n3 4\n5 6\n", "line 1: '9 20' may be a header or an edge"),
        ("g", "a b\nc d\n", "line 1: 'a b' may be a header or an edge"),
        ("g", "source,target\n1,2\n3,NA\n", "line 3: 'NA' does not seem to be a name"),
        ("g", "source,target\n1,2\n1,\n", "line 3: '1' is not two vertices"),
        ("g", "source,target\nann,bo\nFrom a survey,\n", "line 3: .* is not two vertices"),
        ("g", "source,target\nSmith, J,bo\n", "line 2: .* more cells than the header"),
        ("g", "source,target\n1,1.23457E+11\n", "line 2: .* does not seem to be a name"),
        ("g", "name,start,end\ntalk,9,11\n", "line 1: .* which two columns"),
        ("g", "name,weight\ntalk,9\n", "line 1: .* which two columns"),
        ("g", "1 -- 2\n1 -- 3\n", "line 1: .* which two columns"),
        ("g", "0 0 1 2 3\n1 4 2 3 4\n", "5 cells, like a row of a matrix"),
        ("g", "New York Boston {}\nBoston San Jose {}\n", "line 1: .* where the first name ends"),
        ("g", "a -- b\nb -- c\n", "line 1: .* which two columns"),
        ("g", "0: 1 2\n1: 0 2\n2: 0 1\n", "line 1: "),
        ("g.dot", "graph {\n}\n", "convert it with NetworkX"),
        ("g", LIST + "4\n", "line 5: '4' is not two vertices"),
        ("g", LIST + "4 1O\n", "line 5: '1O' is not a whole number"),
        ("g", "0.5 1.5\n2.5 0.1\n", "line 1: '0.5' is not a whole number"),
        ("g", "1 2 3 4\n2 1\n3 1 4\n", "--format adjacency"),
        ("g", "0 1 1\n1 0 0\n1 0 0\n", "like a .*matrix"),
        ("g", "hub 1\n" + LIST, "line 1: 'hub 1' may be a header or an edge"),
        ("g", "who,whom\nann,bob\n", "line 1: 'who whom' may be a header or an edge"),
        ("g", "4 4\n2 4\n1 3\n2 4\n1 3\n", "both in the format metis and as an edge list"),
        ("g", "a b\nb é\n".encode("latin-1"), "line 2: the text is not UTF-8"),
        ("g", LIST.encode("utf-16"), "give its encoding.*utf-16"),
        (
            "g.gz",
            gzip.compress(DIMACS.encode(), mtime=0)[:-9],
            "cannot be read as a plain or compressed file",
        ),
    ],
)
def test_bad_files_are_refused_by_name(read, name, contents, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(contents, name)


def test_options_settle_ambiguity(read):
    assert read("who,whom\nann,bob\n", header=True).m == 1
    assert read("who,whom\nann,bob\n", header=False).m == 2
    assert read("5 4\n" + LIST, header=False).m == 5
    assert repr(read("7 4\n" + LIST, header=True)).startswith("<Graph: 7 vertices, 4 edges")
    assert read("a é {}\n".encode("cp1252"), encoding="cp1252").vertices().tolist() == ["a", "é"]
    assert edge_set(read(DIMACS.encode("utf-16"), encoding="utf-16")) == EDGES
    wide = "year,who,whom\n2020,ann,bo\n"
    for options in ({"columns": ["who", "whom"]}, {"columns": (1, 2)}):
        assert read(wide, **options).edges().tolist() == [["ann", "bo"]]
    assert read("4 4\n2 4\n1 3\n2 4\n1 3\n", format="metis").m == 4
    assert read(LIST + "4 1O\n", format="edgelist").m == 5


@pytest.mark.parametrize("name", ["g.mis", "g.graph.gz", "g.gr.xz", "g.txt.bz2", "g.csv", "g.tsv"])
@pytest.mark.parametrize(("n", "m"), [(0, 0), (3, 0), (3, 1), (50, 5), (60, 40), (30, 300)])
def test_round_trip(tmp_path, name, n, m):
    graph = ri.gnm(n, m, seed=1)
    ri.write(graph, tmp_path / name)
    copy = ri.read(tmp_path / name)
    shift = 1 if name.startswith(("g.mis", "g.gr")) else 0
    assert (copy.n, (copy.edges() - shift).tolist()) == (n, graph.edges().tolist())


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "g.mis"
    path.write_text(DIMACS)
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match=r"g\.mis"):
        ri.write(ri.gnm(9, 9), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], DIMACS)


@given(
    st.sampled_from(FORMS),
    st.lists(
        st.tuples(
            st.integers(0, 80),
            st.sampled_from([b"", *(bytes([c]) for c in b'0179 \n\r\t,;"-#%epn\xff\0')]),
        ),
        max_size=4,
    ),
)
@settings(max_examples=1500)
def test_a_damaged_file_gives_a_graph_or_a_clear_error(tmp_path_factory, form, edits):
    data = bytearray(form[2].encode())
    for place, byte in edits:
        data[place : place + 1] = byte
    path = tmp_path_factory.getbasetemp() / form[0]
    path.write_bytes(data)
    try:
        outcome = ri.read(path).n
    except ValueError as error:
        outcome = str(error)
    assert isinstance(outcome, int) or outcome.startswith(f"{path}: ")
