import re
from pathlib import Path

import pandas
import pytest


def test_quick_report(command):
    assert command("reproduce out --quick --shard 0/40 --json").json == {"report": None}
    assert command("reproduce out --quick --json").json == {"report": "out/report.html"}
    page = Path("out/report.html").read_text()
    assert re.findall(r'src="(.{15})', page) == ["data:image/png;"] * 7
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'src="[^"]*"', "", page))
    assert len(list(Path("out").glob("*.png"))) == 7
    assert [path.read_bytes()[:5] for path in Path("out").glob("*.pdf")] == [b"%PDF-"] * 7

    collider = pandas.read_csv("out/collider.csv")
    assert f"The largest hop was {collider.largest_hop.max()}." in page
    joined = collider[collider.d == 20].groupby("k").connected.mean()
    assert (joined.iloc[0], joined.iloc[-1]) == (1, 0)
    kept = pandas.read_csv("out/overlap_decay.csv").groupby("k").overlap.mean().tolist()
    assert kept == pytest.approx([0.056, 0.06, 0.8957, 0.9203], abs=0.05)
    times = pandas.read_csv("out/escape.csv").eval("t = escape_time / n / fugacity")
    free, trapped = (rows.groupby("n").t.median() for _, rows in times.groupby("fugacity"))
    assert free.max() < 20 < trapped.iloc[0] < trapped.iloc[-1] / 3
