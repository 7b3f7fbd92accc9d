import csv
import datetime
import json
import re
from pathlib import Path

import openpyxl
import pytest

KINSHIP = "id1,id2,kinship\nann,bo,0.25\nbo,cy,0.25\ncy,di,0.01\ndi,eve,0.3\n"
PEOPLE = (
    "age,name,case,note\n"
    '40,eve,no," two\nlines"\n'
    "41,di,yes,=1+1\n"
    "-2,flo,no,007\n"
    '40,cy,no,"a, ""b"""\n'
    "1.50,bo,yes,NA\n"
    "40,ann,no,\n"
)
PAIRS = "kinship.csv --above 0.088 --items people.csv"


@pytest.fixture(autouse=True)
def _files(command):
    Path("kinship.csv").write_text(KINSHIP)
    Path("people.csv").write_text(PEOPLE)


def rows(path, **dialect):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **dialect))


def choice(path, **dialect):
    header, *body = rows(path, **dialect)
    assert header[-2:] == ["chosen", "blocked_by"]
    return [row[-2] == "True" or row[-1] for row in body]


def test_the_same_table_comes_out(command):
    run = command(f"solve {PAIRS} --tiebreak case -o kept.csv --json")
    assert (run.json["size"], run.json["tiebreak"], run.json["optimal"]) == (4, 1, True)
    assert choice("kept.csv") == ["di", True, True, True, "cy", True]
    expected = rows("people.csv")
    expected[2][3] = "'=1+1"
    assert [row[:-2] for row in rows("kept.csv")] == expected


def test_the_cases_first_and_then_as_many_as_fit(command):
    run = command(f"solve {PAIRS} --weights case --tiebreak most --json")
    assert (run.json["vertices"], run.json["weight"]) == (["di", "flo", "bo"], 2)


@pytest.mark.parametrize("name", ["kept.csv", "kept.tsv.gz", "kept.xlsx", "kept.json", "kept.txt"])
def test_an_output_is_read_back(command, name):
    assert command(f"solve {PAIRS} --tiebreak case -o {name}").status == 0
    assert command(f"verify {PAIRS} {name} --json").json["size"] == 4
    again = command(f"solve {PAIRS} --start {name} --include bo --json")
    assert again.json["vertices"] == ["di", "flo", "bo"]


def test_an_edited_choice_is_checked(command):
    command(f"solve {PAIRS} -o kept.csv")
    Path("all.csv").write_text(Path("kept.csv").read_text().replace("False", "TRUE"))
    assert command(f"verify {PAIRS} all.csv").status == 1
    command("solve kinship.csv --above 0.088 --items all.csv --tiebreak case -o again.csv")
    assert rows("again.csv")[0] == rows("kept.csv")[0]
    assert choice("again.csv") == ["di", True, True, True, "cy", True]


def test_a_workbook_keeps_its_types(command):
    book, day = openpyxl.Workbook(), datetime.datetime(2027, 1, 2, 9)
    hours = [day + datetime.timedelta(hours=h) for h in range(4)]
    table = [["guest", "from", "to", "price"]]
    table += [["007", *hours[0:3:2], 1.125], ["x\ny", *hours[1:4:2], 3], ["=A1", *hours[2:], 2]]
    for row in [["Bookings"], [], *table]:
        book.active.append(row)
    book.active["A6"].data_type = "s"
    book.save("in.xlsx")
    job = "in.xlsx --intervals from,to --weights price"
    assert command(f"solve {job} -o out.xlsx --json").json["weight"] == 3.125
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [list(row[:4]) for row in sheet.values] == table
    assert [cell.value for cell in sheet["E"]] == ["chosen", True, False, True]
    assert sheet["A4"].data_type == "s"
    assert command(f"verify {job} out.xlsx").status == 0
    command(f"solve {job} -o out.csv")
    assert rows("out.csv")[1] == ["007", str(hours[0]), str(hours[2]), "1.125", "True", ""]


def test_text_stays_text_in_a_workbook(command):
    command(f"solve {PAIRS} -o kept.xlsx")
    sheet = openpyxl.load_workbook("kept.xlsx").active
    assert [cell.value for cell in sheet["A"]][1:] == [40, 41, -2, 40, 1.5, 40]
    assert [(x.value, x.data_type) for x in sheet["D"][2:4]] == [("=1+1", "s"), ("007", "s")]


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("x.fam", "f9 1 0 0 1 2\nf1 1 0 0 1 1\nf1 2 0 0 2 2\nf2 1 0 0 1 2\nf2 2 0 0 1 1\n"),
        ("x.psam", "#FID\tIID\tcase\nf9\t1\t2\nf1\t1\t1\nf1\t2\t2\nf2\t1\t2\nf2\t2\t1\n"),
    ],
)
def test_ids_of_family_and_person(command, name, people):
    Path(name).write_text(people)
    pairs = "#FID1\tIID1\tFID2\tIID2\tKINSHIP\nf1\t1\tf1\t2\t0.25\nf2\t1\tf2\t2\t0.25\n"
    Path("x.kin0").write_text(pairs)
    job = f"x.kin0 --above 0.088 --items {name}"
    run = command(f"solve {job} --tiebreak {5 if name == 'x.fam' else 'case'} -o kept.csv")
    assert run.status == 0, run.err
    assert choice("kept.csv") == [True, "f1:2", True, True, "f2:1"]
    assert command(f"verify {job} kept.csv --json").json["size"] == 3


def test_items_beside_a_matrix(command):
    Path("items.csv").write_text("id,worth\n2,5\n0,1\n1,1\n")
    Path("bare.csv").write_text("1,0.9,0\n0.9,1,0\n0,0,1\n")
    Path("named.csv").write_text(",a,b\na,1,0.9\nb,0.9,1\n")
    Path("named-items.csv").write_text("feature,worth\nc,1\nb,2\na,1\n")
    command("solve bare.csv --above 0.5 --items items.csv --weights worth -o kept.csv")
    assert choice("kept.csv") == [True, "2", True]
    command("solve named.csv --above 0.5 --items named-items.csv --weights worth -o kept.csv")
    assert choice("kept.csv") == [True, True, "b"]


def test_no_pairs_at_all(command):
    Path("kinship.csv").write_text("id1,id2\n")
    assert command("solve kinship.csv --header --items people.csv --json").json["size"] == 6


def test_sites_with_decimal_commas(command):
    Path("s.csv").write_text("site;lon;lat;worth\na;179,9;0;1\nb;-179,9;0;2\nc;0;-33,5;1\n")
    job = "s.csv --points lon,lat --radius 100 --metric haversine"
    command(f"solve {job} --weights worth -o kept.csv")
    assert choice("kept.csv", delimiter=";") == ["b", True, True]
    command(f"solve {job} --weights worth --clique -o kept.tsv")
    assert choice("kept.tsv", delimiter="\t") == [True, True, "a"]
    command(f"solve {job} --subgraph a,c -o kept.tsv")
    assert choice("kept.tsv", delimiter="\t") == [True, "", True]


def test_rows_without_ids(command):
    Path("v.csv").write_text("e0,e1,e2\n1,0,0.50\n2,0,1\n0,1,0\n")
    job = "v.csv --points e0:e2 --radius 0.01 --metric cosine"
    command(f"solve {job} --include 2 -o kept.csv")
    assert choice("kept.csv") == ["2", True, True]
    assert command(f"verify {job} kept.csv").status == 0
    header, *lines = Path("kept.csv").read_text().splitlines()
    Path("sorted.csv").write_text("\n".join([header, *sorted(lines)]))
    assert "not those of the items in their order" in command(f"verify {job} sorted.csv").err


def test_who_uses_what(command):
    Path("e.csv").write_text("student,exam,credits\ns,101,2\ns,102,3\nt,102,3\nt,103,2\n")
    job = "e.csv --format groups --columns student,exam"
    command(f"solve {job} --weights credits -o kept.csv")
    assert choice("kept.csv") == [True, "101", "101", True]
    assert command(f"verify {job} kept.csv --json").json["size"] == 2


def test_json_files(command):
    for line, key in (("solve", "vertices"), ("sample --k 1", "samples"), ("list --k 1", "sets")):
        command(f"{line} gnm:n=5,m=3 -o out.json")
        assert json.loads(Path("out.json").read_text())[key]


POINTS = "t.csv --points lat,lon --radius 1 --metric haversine"


@pytest.mark.parametrize(
    ("table", "job", "cause"),
    [
        (PEOPLE + "1,di,no,\n", "kinship.csv --above 0 --items t.csv", "line 9: .* 'di' of line 4"),
        (PEOPLE.replace("cy", "cz"), "kinship.csv --above 0 --items t.csv", "not list 'cy'"),
        ("site,lat,lon\na,1,1\nTotal,1,1\n", POINTS, "line 3: .* a total"),
        (PEOPLE + ",Total,,\n", "kinship.csv --above 0 --items t.csv", "line 9: .* a total"),
        ("site,lat,lon\na,1,1\nb,2,2\na,3,3\n", POINTS, "line 4: .* repeats the id 'a'"),
        ("site,lat,lon\na,1,1\nb,,2\n", POINTS, "line 3: .* missing"),
        ("site,lat,lon\na,1,1\nb,95,2\n", POINTS, "line 3: .* latitude beyond 90"),
        ("site,lat,lon\na,1,1\n", "t.csv --points lat,lon --radius 1", "--metric haversine"),
        ("site,lat,lon\na,1,1\n", "t.csv --points lat,lon", "needs --radius"),
        ("site,lat,lon\na,1,1\n", "t.csv --points x,y --radius 1", "not a header with"),
        ("site,lat,lon,w\na,1,1,\n", f"{POINTS} --weights w", "line 2: .* has no w"),
        ("site,lat,lon\na,1,1\n", f"{POINTS} --weights w", "neither a column"),
        ("site,lat,lon\na,1,1\n", f"{POINTS} -o t.csv", "would overwrite"),
        ("chosen,lat,lon\na,1,1\n", f"{POINTS} -o out.csv", "already has a column"),
        ("start,end\n9:00,10:00\n22:00,2:00\n", "t.csv --intervals start,end", "line 3: .* before"),
        ("x0,y0,x1,y1\n0,1,2,3\n", "t.csv --intervals x0:y1", "each axis in turn"),
    ],
)
def test_refusals(command, table, job, cause):
    Path("t.csv").write_text(table)
    run = command(f"solve {job}")
    assert run.status == 2
    assert re.search(cause, run.err), run.err


def test_a_table_of_items_without_its_rule_is_told_of_the_rules(command):
    Path("talks.csv").write_text("Title,Speaker,Start Time,End Time\nA b,C d,9:00,10:00\n")
    message = command("solve talks.csv").err
    assert "'Title, Speaker, Start Time, End Time'" in message
    assert "--intervals or --points" in message
