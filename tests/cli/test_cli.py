import gzip
import math
import os
import pty
import signal
import subprocess
import sys
import termios
from fractions import Fraction
from pathlib import Path

import pytest

import pyrandis as ri

MODEL = "gnm:n=300,d=6,seed=4"
PYRANDIS = [sys.executable, "-m", "pyrandis"]


def test_json_has_the_attributes_of_the_result(command):
    printed = command(f"solve {MODEL} --seed 2 --effort 0.01 --threads 1 --json").json
    solution = ri.solve(ri.gnm(300, d=6, seed=4), seed=2, effort=0.01, threads=1)
    assert printed.keys() >= vars(solution).keys()
    assert printed["vertices"] == solution.vertices.tolist()


def test_one_seed_repeats_graph_and_search(command):
    first = command("solve gnp:n=500,p=0.02 --effort 0.01 --json").json
    again = command(f"solve gnp:n=500,p=0.02 --effort 0.01 --json --seed {first['seed']}").json
    assert again["vertices"] == first["vertices"]


@pytest.mark.parametrize("file", ["g.mis.gz", "g.graph", "g.txt"])
def test_generate_solve_and_verify_agree(command, file):
    assert command(f"generate {MODEL} -o {file}").status == 0
    for solved in (MODEL, file):
        Path("set.json").write_text(command(f"solve {solved} --effort 0.01 -o set --json").out)
        for checked in (MODEL, file):
            assert command(f"verify {checked} set").status == 0
            assert command(f"verify {checked} set.json").status == 0


def test_the_planted_set_can_be_checked_and_started_from(command):
    command("generate planted:n=900,k=70,d=150 -o g.mis --planted sigma")
    assert command("verify g.mis sigma --json").json == {
        "valid": True,
        "size": 70,
        "conflict": None,
    }
    assert command("solve g.mis --start sigma --effort 0.001 --json").json["size"] >= 70


@pytest.mark.parametrize(("flag", "size"), [("--clique", 3), ("--cover", 2)])
def test_cliques_and_covers(command, flag, size):
    Path("g").write_text("1 2\n1 3\n2 3\n3 4\n")
    assert command(f"solve g {flag} --json -o set").json["size"] == size
    assert command(f"verify g set {flag}").status == 0
    assert command("verify g set").status == 1


def test_count(command):
    Path("g").write_text("1 2\n2 3\n")
    assert command("count g --json").json["count"] == 5
    assert command("count g --k 2 --json").json["count"] == 1
    assert command("count g --polynomial --json").json["polynomial"] == [1, 3, 1]
    assert command("count g --fugacity 1/2 --json").json["partition_function"] == "11/4"
    assert command("count g --estimate --json").json["value"] == pytest.approx(1.609, abs=0.01)
    assert command("count gnm:n=20000,m=0 --json").json["count"] == 2**20000
    assert "--estimate" in command("count gnm:n=1000,d=20").err


def test_sample(command):
    Path("g").write_text("1 2\n2 3\n")
    assert command("sample g --k 2 --num 2").out == "1 3\n1 3\n"
    assert len(command("sample g --fugacity 0.5 --num 7 --json").json["samples"]) == 7


def test_levels_optimal_samples_and_lists(command):
    Path("g.csv").write_text("source,target\na,b\nb,c\nc,=d\n")
    Path("w.csv").write_text("name,weight\na,1\nb,2.5\nc,1\n=d,0\n")
    weighted = "g.csv --weights w.csv"
    assert command("count g.csv --levels 2 --json").json["degeneracies"] == [[2, 3], [1, 4]]
    assert command(f"count {weighted} --levels 2").out.split()[-6:] == [
        "weight",
        "2.5",
        "2",
        "weight",
        "2.0",
        "1",
    ]
    assert set(command(f"sample {weighted} --optimal --num 50").out.splitlines()) == {"b", "b =d"}
    assert command(f"list {weighted} --best --num 3").out.splitlines()[2] == "a c"
    assert len(command("list g.csv").out.splitlines()) == 8
    assert sorted(command("list g.csv --maximal --json").json["sets"]) == [
        ["a", "=d"],
        ["a", "c"],
        ["b", "=d"],
    ]
    assert command("list g.csv --cliques --min-size 3").out == ""
    command("list g.csv --k 1 -o sets.csv")
    assert not any(line.strip('"').startswith("=") for line in Path("sets.csv").read_text().split())
    assert command("list g.csv --min-size 2").status == command("list g.csv -o g.csv").status == 2


def test_theory(command):
    fields = command("theory --d 100 --n 10000 --json").json
    assert fields["first_moment_bound"] == pytest.approx(0.0717660)
    assert fields["gap_onset"] is None
    assert fields["independence_ratio"] == pytest.approx(0.07080, abs=1e-5)
    assert "clustering_density" not in fields
    slow = command("theory --d 20 --slow --json").json
    assert slow["clustering_density"] == pytest.approx(0.20222, abs=3e-5)
    assert slow["regular_condensation_density"] == pytest.approx(0.18336, abs=3e-5)
    assert 0 < slow["errors"]["clustering_density"] < 1e-4
    assert "0.0674455" in command("theory --d 100").out
    assert "ln d" not in command("theory --d 0.5 --n 1e6").out
    assert command("theory --d 1e100").status == 0
    assert command("theory --d 0").status == 2


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (
            "gnm:n=10000,d=20",
            {"threshold": 1497.87, "greedy": 1522.26, "maximum": 2154.95, "upper_bound": 2288.35},
        ),
        (
            "regular:n=10000,d=3",
            {"threshold": 3662.04, "greedy": 3750, "maximum": 4508.60, "upper_bound": 4508.60},
        ),
        ("gnm:n=10000,d=1", {"greedy": 6931.47, "maximum": 7279.69, "upper_bound": 7279.69}),
        ("planted:n=1000,k=300,d=20", {}),
        ("gnm:n=10,m=0", {}),
    ],
)
def test_solve_shows_the_predictions_that_apply(command, model, expected):
    assert command(f"solve {model} --effort 0.001 --json").json["predictions"] == pytest.approx(
        expected, abs=0.01
    )
    assert ("theory" in command(f"solve {model} --effort 0.001").out) == bool(expected)


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ("--output-format kamis", "1\n0\n1\n1\n"),
        ("--output-format pace", "s vc 4 1\n2\n"),
        ("--output-format pace --cover", "s vc 4 1\n2\n"),
    ],
)
def test_solution_forms(command, options, written):
    Path("g").write_text("p td 4 2\n1 2\n2 3\n")
    command(f"solve g -o set {options}")
    assert Path("set").read_text() == written
    assert command("verify g set" + " --cover" * ("cover" in options)).status == 0


def test_a_bit_string_is_a_set(command):
    Path("g").write_text("p td 4 2\n1 2\n2 3\n")
    Path("bits").write_text("0111")
    assert command("verify g bits --json").json["conflict"] == [2, 3]
    Path("floats").write_text("1.000000000000000000e+00\n0.0\n1.0\n0.0\n")
    assert command("verify g floats --json").json["size"] == 2
    Path("several").write_text("1 3\n2 4\n")
    assert "must hold one set" in command("verify g several").err
    assert "vertices 2 and 3 are adjacent" in command("solve g --start bits").err


def test_one_graph_of_many(command):
    Path("g.g6").write_text("D??\nD~{\n")
    assert "--index" in command("sample g.g6 --k 1").err
    assert command("solve g.g6 --index 1 --json").json["size"] == 1


def test_verify_names_an_edge(command):
    Path("g").write_text("p edge 3 2\ne 1 2\ne 2 3\n")
    Path("set").write_text("3, 2")
    outcome = command("verify g set")
    assert outcome.status == 1
    assert "vertices 2 and 3 are adjacent" in outcome.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve missing.mis", "missing.mis: No such file"),
        ("solve .", "Is a directory"),
        ("solve gnm", "gnm takes n, m, d, seed"),
        ("solve gnm:n=10,q=3", "gnm takes n, m, d, seed"),
        ("solve gmn:n=10,d=3", "model must be one of"),
        ("solve gnm:n=ten,d=3", "expected NAME=NUMBER, found 'n=ten'"),
        ("solve regular:n=5,d=3", "must be even"),
        (f"solve {MODEL} --time-limit -1", "time_limit must be"),
        (f"solve {MODEL} -o nowhere/set", "its folder does not exist"),
        (f"generate {MODEL} -o g.png", "cannot tell what to write"),
        ("verify gnm:n=10,d=3 set", "give the seed"),
    ],
)
def test_bad_input_exits_with_2(command, line, message):
    outcome = command(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_pipes():
    graph = subprocess.run(
        [*PYRANDIS, "generate", "gnm:n=9,m=0"], capture_output=True, check=True
    ).stdout
    solved = subprocess.run(
        [*PYRANDIS, "solve", "-", "-o", "-"],
        input=gzip.compress(graph),
        capture_output=True,
        check=True,
    )
    assert solved.stdout.split(b"\n")[1:-1] == [b"%d" % v for v in range(1, 10)]
    assert solved.stderr == b""


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("solve gnm:n=9000,m=0", 9000),
        ("sample gnm:n=30,m=0 --k 10 --num 900", 900),
        ("list gnm:n=10,m=0 --k 5", 252),
    ],
)
def test_the_output_file_is_written_when_the_reader_of_the_report_has_left(
    command, lines, tmp_path
):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(
            [*PYRANDIS, *command.split(), "--json", "-o", tmp_path / "out.txt"],
            stdout=pipe,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
        )
    assert (done.returncode, done.stderr) == (141, b"")
    written = (tmp_path / "out.txt").read_text().splitlines()
    assert sum(line[0].isdigit() for line in written) == lines


def test_a_terminal_shows_progress_and_ctrl_c_prints_the_best_set():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    line = [*PYRANDIS, "solve", "gnm:n=20000,d=20", "--time-limit", "3600"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=theirs, text=True) as process:
        os.close(theirs)
        shown = b""
        while b"best" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        printed = process.communicate()[0]
    os.close(ours)
    assert process.returncode == 130
    assert "checked to be an independent set" in printed
    assert "interrupted" in printed


def test_forced_vertices_targets_and_subgraphs(command):
    Path("g.csv").write_text("source,target\na,b\nb,c\nc,d\nd,d\n")
    Path("some").write_text("b\nc\nd\n")

    def solve(options):
        return command(f"solve g.csv --json {options}").json

    assert solve("--include b")["mask"] == [False, True, False, True]
    assert solve("--exclude a,d --exclude b")["vertices"] == ["c"]
    assert solve("--exclude some")["vertices"] == ["a"]
    assert solve("--subgraph some --cover --exclude b")["vertices"] == ["c", "d"]
    assert "vertices 'a' and 'b' are adjacent" in command("solve g.csv --include a,b").err
    assert "would overwrite" in command("solve g.csv --exclude some -o some").err
    assert command("solve gnm:n=5000,d=20 --method exact --target 1000 --json").json["size"] >= 1000
    Path("cover").write_text("b\nc\n")
    assert "vertex 'd' has a loop" in command("verify g.csv cover --cover").out


@pytest.mark.parametrize(
    ("option", "words"),
    [("", "set above"), ("--clique", "clique above"), ("--cover", "cover below")],
)
def test_a_random_graph_leads_with_the_first_moment(command, option, words):
    n, m = 400, 60_000 if option == "--clique" else 19_800
    pairs = math.comb(n, 2)

    def mean_count(k):
        allowed = pairs - math.comb(k, 2)
        return Fraction(math.comb(n, k) * math.comb(allowed, 19_800), math.comb(pairs, 19_800))

    k = next(k for k in range(20, n) if mean_count(k + 1) <= Fraction(1, 10**9))
    size = n - k if option == "--cover" else k
    line = f"solve gnm:n={n},m={m} --seed 1 --effort 0.001 {option}"
    out, found = command(line).out, command(f"{line} --json").json
    assert (
        0
        < out.find(f"one in a billion such graphs have no {words} {size}\n")
        < out.find("not proved")
    )
    assert "gap" not in out
    assert found["lower_bound"] < found["first_moment_size"] == size < found["upper_bound"]


@pytest.mark.parametrize(
    "line", ["planted:n=900,k=300,d=20", "regular:n=900,d=20", "gnm:n=900,d=20 --include 3"]
)
def test_no_first_moment_where_it_need_not_hold(command, line):
    assert command(f"solve {line} --effort 0.001 --json").json["first_moment_size"] is None


@pytest.mark.parametrize("method", ["greedy", "auto"])
def test_the_part_of_a_planted_set_that_was_found(command, method):
    _, sigma = ri.planted(300, 120, d=12, seed=1)
    line = f"solve planted:n=300,k=120,d=12 --seed 1 --effort 0.01 --method {method}"
    found, cover = command(f"{line} --json").json, command(f"{line} --cover --json").json
    part = len(set(sigma) & set(found["vertices"])) / 120
    assert (found["planted_size"], found["overlap"], cover["overlap"]) == (120, part, part)
    assert (part > 0.9) == (method == "auto")
    assert f"120 vertices, of which {part:.1%} were found" in command(line).out
    assert "overlap" not in command(f"{line} --clique --json").json


def test_the_gap_is_printed_short_of_a_proof(command):
    command("generate gnm:n=2000,d=20 --seed 1 -o g.mis")
    line = "solve g.mis --seed 1 --effort 0.001"
    found = command(f"{line} --json").json
    assert found["first_moment_size"] is None
    assert found["gap"] == pytest.approx(found["upper_bound"] / found["size"] - 1)
    assert f"{100 * found['gap']:.3g}% of the value found" in command(line).out
    assert "gap" not in command("solve gnm:n=20,d=3").out


def test_a_name_that_the_output_cannot_show_does_not_lose_the_set(tmp_path):
    (tmp_path / "g.csv").write_text("source,target\n東,a\n西,a\n", "utf-8")
    shown = subprocess.check_output(
        [sys.executable, "-m", "pyrandis", "solve", "g.csv", "-o", "set.txt"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert rb"\u6771" in shown
    assert (tmp_path / "set.txt").read_text("utf-8").split()[-2:] == ["東", "西"]
