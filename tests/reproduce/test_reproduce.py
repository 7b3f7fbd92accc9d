import re
from pathlib import Path

import pandas


def test_quick_report(command):
    assert command("reproduce out --quick --shard 0/40 --json").json == {"report": None}
    assert command("reproduce out --quick --json").json == {"report": "out/report.html"}
    page = Path("out/report.html").read_text()
    assert re.findall(r'src="(.{15})', page) == ["data:image/png;"] * 6
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'src="[^"]*"', "", page))
    assert len(list(Path("out").glob("*.png"))) == 6

    collider = pandas.read_csv("out/collider.csv")
    assert f"The largest hop was {collider.largest_hop.max()}." in page
    joined = collider[collider.d == 20].groupby("k").connected.mean()
    assert (joined.iloc[0], joined.iloc[-1]) == (1, 0)
    escaped = pandas.read_csv("out/escape.csv").groupby("k").escaped.mean()
    assert (escaped.iloc[0], escaped.iloc[-1]) == (1, 0)
