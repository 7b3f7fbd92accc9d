"""The readers that are written in Python either refuse a damaged file or give a result.

.ci/sanitize raises the number of mutations.
"""

import contextlib
import os
import random
from pathlib import Path

import pytest

import pyrandis as ri
from pyrandis.formats.files import Hints
from pyrandis.formats.sets.reading import parse_solution
from pyrandis.formats.sets.shots import parse_shots

MUTATIONS = int(os.environ.get("PYRANDIS_MUTATIONS", 200))
PIECES = [*'\n\n\r\t ,,;:|"#%-0011c.[]{}<>\0é', "9" * 30, "1e9", "group", "count", "nan", "\n\n"]
GRAPHS = [
    ("cnf", "c a\np cnf 3 2\n1 -2 0\n2 3\n-1 0\n%\n0\n"),
    ("groups", "a: 1, 2\nb: [2, 3]\n"),
    ("groups", "group,member\nx,a,b\ny,b,c\n"),
    ("groups", ",0,1\n0,a,b\n1,c,\n"),
    ("adjacency", "a: b c\nb: a\nc:\n"),
    ("matrix", ",a,b\na,0,1\nb,1,0\n"),
    (None, "source,target,weight\na,b,1\nb,c,2\n"),
    (
        "gml",
        'graph [\nnode [ id 0 label "a" weight 1 ]\nnode [ id 1 ]\nedge [ source 0 target 1 ]\n]',
    ),
    ("graphml", '<graphml><graph><node id="a"/><edge source="a" target="b"/></graph></graphml>'),
]
SHOTS = ["0101\n1100\n", "shot,count\n0101,2\n1100,1\n", '{"0101": 2}', "[[0, 1, 0, 1]]",
         ",0,1,2,3\n0,1,0,1,0\n1,0,0,1,1\n", "0 2 3\n0 1\n", "vertex\n1\n3\n"]  # fmt: skip

JOBS = [
    ("t.csv --points x,y --radius 2 --weights w", "id,x,y,w\na,0,0,1\nb,1,1,2\nc,5,5,1\n"),
    ("t.csv --points lat,lon --radius 99 --metric haversine", "id,lat,lon\na,0,1\nb,0.5,1\n"),
    ("t.csv --intervals s,e", "id,s,e\na,9:00,11:00\nb,10:00,12:00\nc,11:00,13:00\n"),
    ("t.csv --intervals s,e", "id,s,e\na,2020-01-30,2020-02-03\nb,2020-02-01,2020-02-20\n"),
    ("t.csv --intervals l,r,b,t", "id,l,r,b,t\na,0,2,0,2\nb,1,3,1,3\n"),
    ("pairs.csv --items t.csv --tiebreak case", "id,case\na,no\nb,yes\nc,no\n"),
    ("t.csv --format graph6", "Bw\nD?{\nBo\n"),
    ("t.csv --format sparse6", ":Fa@x^\n:An\n"),
]


def mutants(text):
    rng = random.Random(text)
    for _ in range(MUTATIONS):
        mutant = text
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(mutant) + 1)
            end = start + rng.choice([0, 0, 1, 1, 5, 100])
            mutant = mutant[:start] + rng.choice(["", *PIECES]) + mutant[end:]
        yield mutant.encode()


@pytest.mark.parametrize(("format", "text"), GRAPHS, ids=range(len(GRAPHS)))
def test_graphs(tmp_path, format, text):
    path, read = tmp_path / "graph", 0
    for mutant in mutants(text):
        path.write_bytes(mutant)
        with contextlib.suppress(ValueError):
            graph = ri.read(path, format=format)
            assert graph.degrees().sum() == 2 * graph.m
            read += 1
    assert 0 < read < MUTATIONS


@pytest.mark.parametrize("text", SHOTS, ids=range(len(SHOTS)))
def test_sets(text):
    graph, read = ri.gnm(4, 2, seed=1), 0
    for mutant in mutants(text):
        with contextlib.suppress(ValueError):
            if shots := parse_shots(graph, mutant, Hints()):
                assert shots.masks.shape == (len(shots.counts), 4)
            else:
                assert set(parse_solution(graph, mutant, "", Hints(), cover=False)) <= {0, 1, 2, 3}
            read += 1
    assert 0 < read < MUTATIONS


@pytest.mark.parametrize(("options", "text"), JOBS, ids=range(len(JOBS)))
def test_items_and_files_of_many_graphs(command, options, text):
    Path("pairs.csv").write_text("source,target\na,b\n")
    statuses = set()
    for mutant in mutants(text):
        Path("t.csv").write_bytes(mutant)
        statuses.add(command(f"solve {options} -o out.csv").status)
    assert statuses == {0, 2}
