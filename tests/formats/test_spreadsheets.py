"""Tables that people bring to the command, and those that they take away."""

import csv
import random
from pathlib import Path

import numpy as np
import pandas
import pytest

import pyrandis as ri

CLASHES = 'source,target\n"Smith, J",Bob\nBob,=1+1\n'


@pytest.mark.parametrize(
    "table",
    [
        'name,weight\n"Smith, J",3\nBob,4\n=1+1,2.5\nLoner,7\n',
        ',0\nLoner,7\nBob,4\nBob,4\n=1+1,2.5\n"Smith, J",3\n',
        "Worth;;\n;;\nnote;Weight;who\n;3;Smith, J\nx;4;Bob\n;2,5;=1+1\n;7;Loner\n",
        ',name,weight,age\n0,"Smith, J",3,1\n1,Bob,4,2\n2,\'=1+1,2.5,3\n3,Loner,7,4\n',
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
        ("Bob,4\n#5,1\n", "line 2: '#5 1' may be a row or a comment"),
        ("0,Bob,4\n", "does not show which columns"),
        ("Bob,4\nTotal,4\n", "may be a total"),
        ('"Smith, J",1\nBob,heavy\n=1+1,1\n', "vertex 'Bob' must be a finite number"),
    ],
)
def test_a_faulty_table_of_weights(command, table, message):
    Path("clashes.csv").write_text(CLASHES)
    Path("weights.csv").write_text(table)
    assert message in command("solve clashes.csv --weights weights.csv").err


@pytest.mark.parametrize("mark", "#%")
def test_a_name_is_not_dropped_as_a_comment(tmp_path, mark):
    path = tmp_path / "rooms.csv"
    path.write_text(f"source,target\nAnn,Bob\n{mark}Ann,Cy\n")
    with pytest.raises(ValueError, match=r"line 3: .* may be a row or a comment"):
        ri.read(path)
    path.write_text(f"source,target\nAnn,Bob\n{mark} a remark, or two\n{mark}4 Room,Bob\n")
    assert ri.read(path).vertices().tolist() == ["Ann", "Bob", f"{mark}4 Room"]


@pytest.mark.parametrize("table", ['Name,\n"Smith, J",\n=1+1,\n', '"Smith, J",=1+1\n'])
def test_a_set_saved_from_a_spreadsheet(command, table):
    Path("clashes.csv").write_text(CLASHES)
    Path("set.csv").write_text(table)
    assert command("verify clashes.csv set.csv --json").json["size"] == 2


@pytest.mark.parametrize("name", ["bits", "bits.csv"])
@pytest.mark.parametrize("bits", ["0" * 27, "0\n1\n" * 13 + "0", ("01" * 13 + "\n") * 2])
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


CASES = Path(__file__).parents[1] / "data/cases"


@pytest.mark.parametrize(
    ("name", "message", "options", "weight"),
    [
        ("year", None, "", 5),
        ("total", "may be a total", None, None),
        ("thousands", "decimal mark or a thousands", "--weights-decimal comma", 2700),
        ("thousands", "--weights-decimal point", "--weights-decimal point", 900),
        ("spreadsheet", None, "", 5),
    ],
)
def test_cases_of_weights(command, name, message, options, weight):
    line = f"solve {CASES}/path.csv --weights {CASES}/weights-{name}.csv --json"
    if message:
        assert message in command(line).err
    if weight:
        assert command(f"{line} {options}").json["weight"] == weight


@pytest.mark.parametrize("names", [range(8), range(1, 9), list("ABCDEFGH")])
def test_weights_and_sets_from_pandas_are_right_or_refused(command, names):
    names = list(names)
    pandas.DataFrame({"source": names[:-1], "target": names[1:]}).to_csv("g.csv", index=False)
    refusals = 0
    for seed in range(150):
        rng = random.Random(seed)
        values = {name: rng.choice([rng.randint(0, 9), rng.randint(1, 40) / 4]) for name in names}
        rows = rng.sample(list(values.items()), len(names))
        chosen = rng.sample(names[seed % 2 :: 2], rng.randint(1, 4))
        style = {
            "index": rng.random() < 0.5,
            "header": rng.random() < 0.7,
            "sep": rng.choice(",;\t"),
        }
        headings = rng.choice([None, ["name", "weight"], ["event", "worth"]])
        decimal = rng.choice(".,") if style["sep"] != "," else "."
        pandas.DataFrame(rows, columns=headings).to_csv("w.csv", decimal=decimal, **style)
        pandas.Series(chosen, name=headings and headings[0]).to_csv("set.csv", **style)
        outcome = command("verify g.csv set.csv --weights w.csv --json")
        refusals += outcome.status == 2
        if outcome.status != 2:
            assert outcome.json["size"] == len(chosen), seed
            assert outcome.json["weight"] == sum(values[name] for name in chosen), seed
            assert "only from the weights" not in outcome.err, seed
    assert refusals < 75


def test_the_command_says_how_it_read(command):
    Path("g.csv").write_text("# note\nid,from,to\n1,10,20\n")
    Path("w.txt").write_text("10 1\n20 2\n30 4\n")
    outcome = command("solve g.csv --weights w.txt --json")
    assert outcome.json["vertices"] == [20, 30]
    assert outcome.err.splitlines() == [
        "pyrandis: g.csv: header in line 2; columns 'from' and 'to'; not used: 'id'",
        "pyrandis: w.txt: no header; columns 0 and 1",
        "pyrandis: isolated vertices that come only from the weights (1): 30",
    ]


def test_options_for_a_set(command):
    Path("g").write_text("p edge 3 0\ne 0 0\n")
    Path("set.csv").write_text("0\n2\n")
    assert "--set-header, and for a vertex --no-set-header" in command("verify g set.csv").err
    assert command("verify g set.csv --no-set-header --json").json["size"] == 2
    assert command("verify g set.csv --set-header --json").json["size"] == 1
    Path("set.csv").write_text("day,pick\n7,1\n8,2\n")
    assert "--set-columns" in command("verify g set.csv").err
    assert command("verify g set.csv --set-columns pick --json").json["size"] == 2


@pytest.mark.parametrize(
    ("option", "table", "message"),
    [
        ("--weights", ",node,weight\n0,1,5\n1,2,6\n2,3,7\n", "line 4: '2 3 7' has a weight"),
        ("--weights", "node,year,price\n0,2020,$5\n1,2021,$6\n2,2022,$7\n", "which columns"),
        ("--weights", ",node\n0,2\n1,1\n2,0\n", "which columns"),
        ("--weights", "cost,item\n2,0\n0,1\n1,2\n", "which columns"),
        ("--start", ",weight\n0,1\n2,1\n", "must hold one set"),
        ("--no-set-header --set-columns 2 --start", "0,1\n2,0\n", "the table has 2"),
        ("--start", '{"vertices": [0], "first_vertex": "a"}', "must be a whole number"),
    ],
)
def test_no_column_is_chosen_on_a_guess(command, option, table, message):
    Path("g").write_text("p edge 3 2\ne 0 1\ne 1 2\n")
    Path("t.csv").write_text(table)
    assert message in command(f"solve g {option} t.csv").err
