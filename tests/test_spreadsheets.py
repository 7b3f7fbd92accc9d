"""Tables that people bring to the command, and those that they take away."""

import csv
from pathlib import Path

import numpy as np
import pytest

import pyrandis as ri

CLASHES = 'source,target\n"Smith, J",Bob\nBob,=1+1\n'


@pytest.mark.parametrize(
    "table",
    [
        'name,weight\n"Smith, J",3\nBob,4\n=1+1,2.5\nLoner,7\n',
        ',0\nLoner,7\nBob,4\nBob,4\n=1+1,2.5\n"Smith, J",3\n',
        "\ufeffSmith, J;3\r\nBob;4\r\n\r\n=1+1;2.5\r\nLoner;7",
    ],
)
def test_names_and_weights_go_in_and_a_table_comes_out(command, table):
    Path("clashes.csv").write_text(CLASHES)
    Path("weights.csv").write_bytes(table.encode())
    found = command("solve clashes.csv --weights weights.csv --json -o set.csv").json
    assert (found["weight"], found["optimal"]) == (12.5, True)
    header, *rows = csv.reader(Path("set.csv").read_text().splitlines())
    assert (header, sorted(rows)) == (["vertex"], [["'=1+1"], ["Loner"], ["Smith, J"]])
    assert command("verify clashes.csv set.csv --weights weights.csv --json").json["weight"] == 12.5


def test_weights_for_numbered_vertices(command):
    Path("weights.txt").write_text("2 1\n0 1\n1 5\n")
    assert command("solve gnp:n=3,p=1 --weights weights.txt --json").json["vertices"] == [1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Bob,4\n", "no weight of vertex 'Smith, J'"),
        ("Bob,4\nBob,5\n", "line 2: 'Bob 5' gives a second weight"),
        ("Bob,4\n,5\n", "names no vertex"),
        ("Bob,4\n#5,1\n", "line 2: '#5,1' may be a row or a comment"),
        ("0,Bob,4\n", "is not a vertex and then a weight"),
        ("Bob,4\nTotal,4\n", "may be a total"),
        ('Bob,heavy\n"Smith, J",1\n=1+1,1\n', "vertex 'Bob' must be a finite number"),
    ],
)
def test_a_faulty_table_of_weights(command, table, message):
    Path("clashes.csv").write_text(CLASHES)
    Path("weights.csv").write_text(table)
    assert message in command("solve clashes.csv --weights weights.csv").err


@pytest.mark.parametrize("mark", "#%")
def test_a_name_is_not_dropped_as_a_comment(tmp_path, mark):
    path = tmp_path / "rooms.csv"
    path.write_text(f"source,target\nAnn,Bob\n{mark}4 Room,Bob\n")
    with pytest.raises(ValueError, match=r"line 3: .* may be a row or a comment"):
        ri.read(path)
    path.write_text(f'source,target\nAnn,Bob\n{mark} a remark, or two\n"{mark}4 Room",Bob\n')
    assert ri.read(path).vertices().tolist() == ["Ann", "Bob", f"{mark}4 Room"]


@pytest.mark.parametrize("table", ['Name,\n"Smith, J",\n=1+1,\n', '"Smith, J",=1+1\n'])
def test_a_set_saved_from_a_spreadsheet(command, table):
    Path("clashes.csv").write_text(CLASHES)
    Path("set.csv").write_text(table)
    assert command("verify clashes.csv set.csv --json").json["size"] == 2


@pytest.mark.parametrize("name", ["bits", "bits.csv"])
@pytest.mark.parametrize("bits", ["0" * 27, "0\n1\n" * 13 + "0", ("01" * 14 + "\n") * 2])
def test_bits_of_the_wrong_length(command, name, bits):
    Path(name).write_text(bits)
    assert "bits, but the graph has 28" in command(f"verify gnm:n=28,m=9,seed=1 {name}").err


def test_a_kept_graph_is_read_whole_or_not_at_all(tmp_path):
    path = tmp_path / "graph.npz"
    np.savez_compressed(path, x=np.ones((4, 1)), edge_index=np.array([[0, 2], [2, 0]]))
    assert (ri.read(path).n, ri.read(path).edges().tolist()) == (4, [[0, 2]])
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match="not a whole npz file"):
            ri.read(path)
