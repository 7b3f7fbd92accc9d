import datetime
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from oracles import edge_set
from scipy.spatial.distance import pdist

import pyrandis as ri


def pairs_where(n, holds):
    return frozenset(map(frozenset, itertools.compress(itertools.combinations(range(n), 2), holds)))


def great_circle(a, b):
    (p, x), (q, y) = np.radians(a), np.radians(b)
    half = math.sin((p - q) / 2) ** 2 + math.cos(p) * math.cos(q) * math.sin((x - y) / 2) ** 2
    return 2 * 6371.0088 * math.asin(min(1, math.sqrt(half)))


@pytest.mark.parametrize("radius", [30, 700, 15_000, 30_000])
def test_haversine_at_the_poles_and_the_date_line(radius):
    rng = np.random.default_rng(radius)
    latitudes = np.concatenate([rng.uniform(88, 90, 60), rng.uniform(-3, 3, 60), [90, 90, -90]])
    longitudes = np.concatenate([rng.uniform(-180, 360, 60), rng.uniform(177, 183, 63)])
    longitudes[60:90] -= 360
    sites = np.column_stack([latitudes, longitudes])
    expected = pairs_where(len(sites), pdist(sites, great_circle) <= radius)
    assert edge_set(ri.Graph.from_points(sites, radius, metric="haversine")) == expected
    table = pd.DataFrame({"lng": longitudes, "Latitude": latitudes})
    assert edge_set(ri.Graph.from_points(table, radius, metric="haversine")) == expected


def test_one_place_with_two_names_is_at_no_distance():
    sites = [(90, 0), (90, 77), (10, 180), (10, -180)]
    assert ri.Graph.from_points(sites, 0, metric="haversine").edges().tolist() == [[0, 1], [2, 3]]
    assert ri.Graph.from_points([(1, 2, 3), (0.7, 1.4, 2.1)], 0, metric="cosine").m == 1


@pytest.mark.parametrize("dimension", [2, 5, 384])
@pytest.mark.parametrize("radius", [0.01, 0.3, 0.95, 2])
def test_cosine(dimension, radius):
    rng = np.random.default_rng(dimension)
    vectors = rng.normal(size=(50, dimension)).repeat(6, 0)
    vectors += rng.normal(size=vectors.shape) * rng.uniform(0, 0.7, (300, 1))
    expected = pairs_where(300, pdist(vectors, "cosine") <= radius)
    scales = 10.0 ** rng.integers(-200, 200, (300, 1))
    assert edge_set(ri.Graph.from_points(vectors * scales, radius, metric="cosine")) == expected


@pytest.mark.parametrize("offset", [0, 1e3, 1e7])
def test_single_precision_decides_no_pair(offset):
    rng = np.random.default_rng(1)
    points = rng.normal(size=(1300, 40))
    points[::2] += offset
    gaps = pdist(points)
    radius = np.sort(gaps)[5000:5002].mean()
    assert edge_set(ri.Graph.from_points(points, radius)) == pairs_where(1300, gaps <= radius)


@pytest.mark.parametrize("dimension", [1, 2, 3, 6])
def test_many_points_with_ties(dimension):
    points = np.random.default_rng(1).integers(0, round(3000 ** (1 / dimension)), (2000, dimension))
    assert edge_set(ri.Graph.from_points(points, 1)) == pairs_where(2000, pdist(points) <= 1)


@pytest.mark.parametrize("seed", range(24))
def test_intervals_and_boxes(seed):
    rng, axes = np.random.default_rng(seed), 1 + seed % 3
    n = [0, 1, 30, 400][seed % 4]
    starts = rng.integers(0, 40, (n, axes)) + 2**60 * (seed > 11)
    ends = starts + rng.integers(0, 6, (n, axes)) ** 2
    overlap = (
        (np.maximum(starts[u], starts[v]) < np.minimum(ends[u], ends[v])).all()
        for u, v in itertools.combinations(range(n), 2)
    )
    graph = ri.Graph.from_intervals(starts, ends)
    assert (graph.n, edge_set(graph)) == (n, pairs_where(n, overlap))
    assert all((np.diff(graph.neighbors(v)) > 0).all() for v in range(n))


def test_the_groups_of_intervals_are_their_maximal_cliques():
    starts = np.random.default_rng(1).integers(0, 100, 80)
    graph = ri.Graph.from_intervals(starts, starts + np.arange(80) % 7 + 1)
    groups = pd.DataFrame(graph._origin.memberships).groupby(1)[0].agg(frozenset)
    assert sorted(map(sorted, groups)) == sorted(x.tolist() for x in ri.maximal_cliques(graph))


HOURS = [(9, 11), (10, 13), (13, 14)]


@pytest.mark.parametrize(
    "spell",
    [
        lambda h: h / 3,
        lambda h: datetime.time(h),
        lambda h: datetime.date(2027, 1, h),
        lambda h: datetime.timedelta(hours=h),
        lambda h: pd.Timestamp(2027, 1, 2, h, tz="Europe/Paris"),
        lambda h: np.datetime64(f"2027-01-02T{h:02}"),
        lambda h: f"{h}:00",
        lambda h: f"{h + 12}:00:30",
        lambda h: f"{(h - 1) % 12 + 1}:00 {'AP'[h > 11]}M",
        lambda h: f"2027-01-{h:02}",
        lambda h: f"2027-01-02T{h - h % 2:02}:00-0{h % 2}:00",
        lambda h: f"{h}/1/2027",
        lambda h: f"1/{h}/2027 9:30",
        lambda h: f"{h - 8:02}.01.2027",
        lambda h: f"{h} Jan 2027",
    ],
)
def test_dates_and_times(spell):
    table = pd.DataFrame([map(spell, pair) for pair in HOURS], index=[*"abc"])
    graph = ri.Graph.from_intervals(table[0], table[1], weights=pd.Series({"c": 1, "b": 5, "a": 2}))
    assert (graph.edges().tolist(), ri.solve(graph).weight) == ([["a", "b"]], 6)
    assert ri.Graph.from_intervals(list(table[0]), list(table[1])).edges().tolist() == [[0, 1]]


def test_a_box_of_time_and_place():
    hours = pd.to_datetime(["2027-01-02 09:00"] * 3)
    starts = pd.DataFrame({"time": hours, "seat": [0, 2, 1]})
    ends = pd.DataFrame({"time": hours + pd.Timedelta(1, "h"), "seat": [2, 4, 2]})
    assert ri.Graph.from_intervals(starts, ends).edges().tolist() == [[0, 2]]


points, intervals = ri.Graph.from_points, ri.Graph.from_intervals


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: points(pd.DataFrame({"lat": [1], "lon": [2]}), 1), "metric='haversine'"),
        (lambda: points([(0, 0), (91, 0)], 1, metric="haversine"), "row 1 has a latitude"),
        (lambda: points([(0, 0, 0)], 1, metric="haversine"), "not 3 coordinates"),
        (lambda: points([(1, 0), (0, 0)], 1, metric="cosine"), "row 1 is all zeros"),
        (lambda: points([(1, 0)], 1, metric="taxi"), "metric must be one of"),
        (lambda: intervals([1, 5], [2, 4]), "row 1 ends before"),
        (lambda: intervals([1, np.nan], [2, 4]), "row 1 lacks"),
        (lambda: intervals(["9:00", None], ["9:30"] * 2), "row 1 lacks"),
        (lambda: intervals(["9:00", "noon"], ["9:30"] * 2), "row 1 has a start or an end that"),
        (lambda: intervals(["9:00"] * 2, ["9:30", "9:75"]), "row 1 has a start or an end that"),
        (lambda: intervals(["9:75"], ["11:00"]), "row 0 has a start or an end that"),
        (lambda: intervals(["9:00"], ["9" * 20 + ":00"]), "row 0 has a start or an end that"),
        (lambda: intervals(["01/02/2027"], ["03/04/2027"]), "day or the month first"),
        (lambda: intervals(["2027-01-02 09:00Z"], ["2027-01-02 10:00"]), "time zone"),
        (lambda: intervals([1], [datetime.time(2)]), "of one kind"),
        (lambda: intervals([1, 2], [3]), "one shape"),
        (lambda: intervals(pd.Series([1], [7]), pd.Series([2], [8])), "same index"),
        (lambda: intervals(np.zeros(200_000), np.ones(200_000)), r"about 2e\+10 pairs"),
        (lambda: intervals(np.zeros((200_000, 2)), np.ones((200_000, 2))), r"about 2e\+10 pairs"),
        (lambda: ri.Graph.from_groups(np.arange(900_000).reshape(45, -1)), r"about 9e\+09 pairs"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
