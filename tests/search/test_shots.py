import json
from collections import Counter
from pathlib import Path

import dimod
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray

import pyrandis as ri

G = ri.gnm(12, 14, seed=1)
MASKS = np.random.default_rng(1).random((60, 12)) < 0.25
STRINGS = ["".join(map(str, row)) for row in MASKS.astype(int)]
INSIDE = [sum(row[u] and row[v] for u, v in G.edges()) for row in MASKS]


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return MASKS.astype(np.float32)


@pytest.mark.parametrize(
    "form",
    [MASKS, MASKS.tolist(), np.asfortranarray(MASKS * 1), Tensor(), STRINGS, pd.Series(STRINGS)],
)
def test_conflicts(form):
    assert G.conflicts(form).tolist() == INSIDE
    assert np.array_equal(ri.repair(G, form), ri.repair(G, MASKS))


def test_pandas_is_read_by_name():
    assert G.conflicts(pd.DataFrame(MASKS).iloc[:, ::-1]).tolist() == INSIDE
    path, scores = ri.Graph([("a", "b"), ("b", "c")]), pd.Series({"b": 0.9, "a": 0.2, "c": 0.1})
    assert ri.repair(path, scores).tolist() == [False, True, False]


NAMES = [f"q{v}" for v in (7, 3, 11, 0, 5, 1, 9, 2, 10, 8, 4, 6)]
NAMED = ri.Graph([(NAMES[u], NAMES[v]) for u, v in G.edges()], vertices=NAMES)
COLUMNS = pd.DataFrame(MASKS * 1, columns=NAMES)[sorted(NAMES)]
SAMPLES = dimod.SampleSet.from_samples((MASKS * 1, NAMES), "BINARY", energy=range(60))


@pytest.mark.parametrize(
    "form",
    [
        SAMPLES,
        SAMPLES.samples(),
        SAMPLES.change_vartype("SPIN", inplace=False),
        SAMPLES.to_pandas_dataframe(),
        dimod.SampleSet.from_samples(MASKS * 1, "BINARY", energy=range(60)),
        COLUMNS.to_dict("records"),
        pl.from_pandas(COLUMNS),
        pa.table(COLUMNS),
        xarray.DataArray(COLUMNS),
        [x.translate(str.maketrans("01", "gr")) for x in STRINGS],
    ],
    ids=range(10),
)
def test_named_columns_are_read_by_name(form):
    assert NAMED.conflicts(form).tolist() == INSIDE
    assert np.array_equal(ri.repair(NAMED, form), ri.repair(G, MASKS))


def test_a_shot_counts_as_often_as_it_was_seen():
    edge = ri.Graph([(0, 1)])
    samples = dimod.SampleSet.from_samples([[1, 0]] * 9 + [[1, 1]], "BINARY", energy=0).aggregate()
    for counts in (
        {"10": 9, "11": 1},
        Counter({"r g": 9, "r r": 1}),
        pd.Series({"10": 9, "11": 1}),
        samples,
    ):
        assert edge.conflicts(counts).tolist() == [0] * 9 + [1]
    assert NAMED.conflicts(SAMPLES.first.sample) == INSIDE[0]
    with pytest.raises(ValueError, match="only some of the vertices, and not 'q3'"):
        NAMED.conflicts(COLUMNS.rename(columns={"q3": "x"}))
    with pytest.raises(ValueError, match="count of 10 must be a whole number"):
        edge.conflicts({"10": 0.9, "11": 0.1})


def test_the_samples_of_a_qubo_are_not_taken_for_labels():
    graph = ri.Graph([(1, 0), (1, 2)], weights=[5, 1, 1], vertices=[1, 0, 2])
    assert graph.conflicts({0: 1, 1: 0, 2: 1}) == 0
    samples = dimod.ExactSolver().sample(dimod.BQM(graph.to_qubo().toarray(), "BINARY")).lowest()
    with pytest.raises(ValueError, match="or the rows of to_qubo"):
        ri.repair(graph, samples)
    assert ri.repair(graph, samples.record.sample).tolist() == [[True, False, False]]


def test_one_shot_and_none():
    assert G.conflicts(STRINGS[0]) == G.conflicts(MASKS[0]) == INSIDE[0]
    assert ri.repair(G, MASKS[0]).shape == (12,)
    assert ri.repair(G, []).shape == ri.repair(G, MASKS[:0]).shape == (0, 12)
    assert ri.repair(ri.gnm(0, 0), np.zeros((3, 0))).shape == (3, 0)


@pytest.mark.parametrize("power", [0, 1, 40])
def test_repair_is_greedy_by_score(power):
    g, rng = ri.barabasi_albert(80, 2, seed=1), np.random.default_rng(power)
    scores = rng.normal(size=(40, 80)) ** power * rng.integers(-1, 3, (40, 80))
    scores[::3, 5], scores[::4, 6], scores[0], scores[1, :2] = np.inf, -np.inf, 7, (1e308, -1e308)
    for row, mask in zip(scores, ri.repair(g, scores), strict=True):
        taken = set()
        for v in sorted(range(80), key=lambda v: (-row[v], len(g.neighbors(v)))):
            if taken.isdisjoint(g.neighbors(v)):
                taken.add(v)
        assert set(np.flatnonzero(mask)) == taken


def test_repair_keeps_the_heavier_end():
    assert ri.repair(ri.Graph([("a", "b")], weights=[1, 2]), "11").tolist() == [False, True]


@pytest.mark.parametrize(
    ("shots", "cause"),
    [
        (MASKS.T, "transpose"),
        (2 * MASKS - 1, "spins == 1"),
        (MASKS * 0.9, "scores > 0.5"),
        (MASKS * np.nan, "NaN"),
        (dict.fromkeys(range(20, 32), 1), "only some"),
        (pd.DataFrame(MASKS).add_prefix("x").iloc[:, ::-1], "only some"),
        (["0101"], "4 bits, for 12"),
        (["01010101010x"], "not 'x'"),
    ],
)
def test_refusals(shots, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        G.conflicts(shots)


def text(name, contents):
    return name, lambda path: Path(path).write_text(contents)


TALLY = pd.Series(Counter(STRINGS), name="count").rename_axis("bitstring")
FILES = [
    text("s.txt", "\n".join(STRINGS)),
    text("s.txt", "# run 3\r\n" + "\r\n".join(STRINGS) + "\r\n\r\n"),
    text("s.json", json.dumps(STRINGS)),
    text("s.json", json.dumps(Counter(STRINGS))),
    text("s.json", json.dumps(MASKS.tolist())),
    ("s.npy", lambda path: np.save(path, MASKS)),
    ("s.txt", lambda path: np.savetxt(path, MASKS)),
    ("s.csv", lambda path: np.savetxt(path, MASKS, "%d", ",")),
    ("s.csv", lambda path: pd.DataFrame(MASKS).to_csv(path)),
    ("s.csv", lambda path: pd.DataFrame(MASKS * 1).to_csv(path, index=False)),
    ("s.csv", lambda path: pd.DataFrame(MASKS * 1).iloc[:, ::-1].assign(energy=-1.5).to_csv(path)),
    ("s.csv", lambda path: pd.DataFrame(MASKS * 1).add_prefix("q").to_csv(path, index=False)),
    ("s.csv", lambda path: pd.Series(STRINGS).to_csv(path)),
    ("s.csv", TALLY.to_csv),
    ("s.csv", pd.Series(Counter(STRINGS)).to_csv),
    ("s.tsv", lambda path: TALLY.to_csv(path, sep="\t", header=False)),
    ("s.xlsx", TALLY.to_excel),
]


@pytest.mark.parametrize(("name", "write"), FILES)
def test_verify_many(command, name, write):
    write(name)
    outcome = command(f"verify gnm:n=12,m=14,seed=1 {name} --json")
    sizes = Counter(str(row.sum()) for row, edges in zip(MASKS, INSIDE, strict=True) if not edges)
    assert outcome.status == 1, outcome.err
    assert (outcome.json["shots"], outcome.json["valid_shots"]) == (60, INSIDE.count(0))
    assert outcome.json["sizes"] == sizes


def test_verify_other_problems_and_our_own_samples(command):
    Path("g.mis").write_text("p edge 4 3\nn 1 5\ne 1 2\ne 2 3\ne 3 4\n")
    Path("s.txt").write_text("1100\n0110\n1010\n1111\n")
    for flag, sizes, weight in [
        ("", {"2": 1}, 6),
        ("--clique", {"2": 2}, 6),
        ("--cover", {"2": 2, "4": 1}, 2),
    ]:
        found = command(f"verify g.mis s.txt {flag} --json").json
        assert (found["sizes"], found["best_weight"]) == (sizes, weight)
    assert command("sample gnm:n=20,d=3,seed=1 --k 4 --num 9 -o sets.csv").status == 0
    outcome = command("verify gnm:n=20,d=3,seed=1 sets.csv")
    assert outcome.status == 0
    assert "9 (100.0%)" in outcome.out


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("\n".join([*STRINGS[:3], "101"]), "line 4"),
        ("\n".join([*STRINGS[:3], "01010101010x"]), "line 4"),
        ("\n".join([*(" ".join(x) for x in STRINGS[:3]), "1 0 1"]), "line 4"),
        (pd.DataFrame(MASKS * 1, columns=range(12, 0, -1)).to_csv(index=False), "only some"),
        (json.dumps({STRINGS[0]: 0.5}), "whole number"),
        (f"bits,probability\n{STRINGS[0]},0.5", "probabilities"),
        (f"{STRINGS[0]},-2\n{STRINGS[1]},3", "not a count"),
    ],
)
def test_damaged_shots(command, contents, cause):
    Path("s.txt").write_text(contents)
    outcome = command("verify gnm:n=12,m=14,seed=1 s.txt")
    assert outcome.status == 2
    assert cause in outcome.err


def test_one_set_on_several_lines_is_not_many(command):
    Path("bits.txt").write_text("1 0 0 0\n0 0 0 0\n0 0 0 0\n")
    assert command("verify gnm:n=12,m=14,seed=1 bits.txt --json").json["size"] == 1
    Path("wrapped.txt").write_text("2 3 4\n5 6 7\n8\n")
    assert "one set" in command("verify gnm:n=12,m=14,seed=1 wrapped.txt").err


@pytest.mark.parametrize(
    ("name", "contents", "option"),
    [
        ("s.json", '{"0 011": 1, "0 101": 9}', "--reverse-bits"),
        ("s.csv", "bits,count\n0011,1\n0101,9\n", "--reverse-bits"),
        ("s.json", '{"rrgg": 1, "rgrg": 9}', ""),
        ("s.txt", "rrgg\n" + "rgrg\n" * 9, ""),
    ],
)
def test_the_bits_of_qiskit_and_braket(command, name, contents, option):
    Path("g.mis").write_text("p edge 4 2\nn 1 5\ne 1 2\ne 2 4\n")
    Path(name).write_text(contents)
    found = command(f"verify g.mis {name} {option} --json").json
    assert (found["shots"], found["valid_shots"], found["best_weight"]) == (10, 9, 6)
    Path("one").write_text("0101" if option else "rgrg")
    assert command(f"verify g.mis one {option} --json").json["weight"] == 6


@pytest.mark.parametrize("contents", ["", "\n \n", "# shots\n", '{"000000000000": 0}'])
def test_an_empty_file_is_not_a_valid_set(command, contents):
    Path("s.txt").write_text(contents)
    assert command("verify gnm:n=12,m=14,seed=1 s.txt").status == 2
