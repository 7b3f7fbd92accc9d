import io
import math

import numpy as np
import pandas
import pytest
from matplotlib.figure import Figure
from scipy import stats

import pyrandis as ri


def fresh():
    return Figure(layout="constrained").add_subplot()


def sweep(folder, task, options, repeats=2, **graph):
    plan = {
        "task": task,
        "repeats": repeats,
        "graph": {"model": "gnm", **graph},
        "options": options,
    }
    return ri.sweep.run(plan, folder, workers=1)


def bars(ax):
    return np.array([segment[:, 1] for segment in ax.collections[0].get_segments()])


def line(ax, label):
    return next(line.get_ydata() for line in ax.lines if line.get_label() == label)


def test_bars_on_probabilities_stay_between_0_and_1():
    hits = [0, 1, 5]
    rows = [(k, i < k, 0.99 * (i < k)) for k in hits for i in range(5)]
    table = pandas.DataFrame(rows, columns=["x", "hit", "share"])
    level = math.erf(2 / math.sqrt(2))
    expected = [stats.binomtest(k, 5).proportion_ci(level, "wilson") for k in hits]
    assert bars(ri.plot.points(table, "x", "hit", ax=fresh())) == pytest.approx(np.array(expected))
    assert bars(ri.plot.points(table, "x", "share", ax=fresh()))[1] == pytest.approx([0, 0.594])


@pytest.mark.parametrize("model", ["gnm", "regular"])
def test_the_bethe_curve_runs_through_the_time_averages(tmp_path, model):
    options = {"fugacity": [0.1, 1, 10], "steps": 10**7}
    table = sweep(tmp_path, "metropolis", options, model=model, n=3000, d=10)
    ax = ri.plot.against(table, "fugacity", "mean_density", fresh(), log_x=True, log_y=True)
    means = table.groupby("fugacity").mean_density.mean().to_numpy()
    assert table.settled.all()
    assert ax.lines[0].get_ydata() == pytest.approx(means, rel=1e-12)
    assert line(ax, "theory: Bethe") == pytest.approx(means, rel=0.01)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    ax.figure.draw_without_rendering()
    assert not ax.get_legend().get_window_extent().overlaps(ax.get_window_extent())


def test_a_chain_that_still_climbs_has_not_settled(tmp_path, command):
    options = {"fugacity": 3000, "steps": [0, 10**4, 10**9]}
    assert not sweep("out", "metropolis", options, n=3000, d=20).settled.any()
    assert "steps must hold positive numbers" in command("plot out --log-x").err


def test_panels_outside_the_report(tmp_path):
    def drawn(panel, task, options, *arguments, **graph):
        table = sweep(tmp_path / task, task, options, **graph).assign(series="one")
        return table, panel(table, *arguments, ax=fresh())

    table, ax = drawn(ri.plot.cluster_shares, "clusters", {"k": [4, 5]}, n=20, d=6)
    assert ax.lines[0].get_ydata() == pytest.approx(table.groupby("k").largest_share.mean())
    table, ax = drawn(ri.plot.traps, "traps", {"fugacity": 30}, n=[15, 20], d=5)
    assert ax.lines[0].get_ydata() == pytest.approx(table.groupby("n").window_share.mean())
    table, ax = drawn(
        ri.plot.times, "mixing", {"fugacity": 2}, "mixing_time", repeats=3, n=[6, 8], d=3
    )
    assert (
        list(ax.lines[0].get_ydata()) == (table.groupby("n").mixing_time.median() / [6, 8]).tolist()
    )
    options = {"fugacity": 1, "steps": 10**5}
    _, ax = drawn(ri.plot.size_window, "metropolis", options, n=[100, 200], d=20)
    assert ax.lines[0].get_ydata() == pytest.approx(line(ax, "from $f''$ at fugacity 1"), rel=0.2)
    planted = {"model": "planted", "n": 30, "d": 6, "k": 9}
    _, ax = drawn(ri.plot.escapes, "escape", options, **planted)
    assert list(ax.lines[0].get_ydata()) == [1]
    _, ax = drawn(ri.plot.overlap_counts, "overlap_profile", {}, **planted)
    assert ax.lines[0].get_ydata()[-1] == 0
    gap = ri.plot.overlap_exponent(1000, [1.2, 1.55], fresh())
    assert [min(curve.get_ydata()) < -1e-6 for curve in gap.lines[:2]] == [False, True]


def test_text_values_stay_text():
    table = pandas.DataFrame(
        {"x": ["a$_$b", "c"] * 2, "y": [1, 2, 3, 4], "kind": [*"__", "$^", "$^"]}
    )
    ax = ri.plot.points(table, "x", "y", "kind", Figure().add_subplot())
    ax.figure.savefig(io.BytesIO())
    assert [label.get_text() for label in ax.get_xticklabels()] == [r"a\$_\$b", "c"]
    assert [text.get_text().strip("\u200b") for text in ax.get_legend().get_texts()] == [
        "_",
        r"\$^",
    ]
