"""Whatever goes wrong, each finished result is there once."""

import os
import resource
import signal
import subprocess
import sys

import pytest
from processes import wait_until, whole_records

import pyrandis as ri

PLAN = """task = "solve"
repeats = 60
graph = { model = "gnm", n = 4000, d = 20 }
options = { effort = 0.01 }
"""


@pytest.fixture
def sweep(tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN)
    return [sys.executable, "-m", "pyrandis", "sweep", tmp_path / "plan.toml", tmp_path]


def finishes_with_each_result_once(sweep, folder):
    before = whole_records(folder)
    assert 0 < len(before) < 60
    subprocess.run(sweep, check=True, capture_output=True)
    after = whole_records(folder)
    return (
        after[: len(before)] == before
        and len({r["id"] for r in after}) == len(after) == len(ri.sweep.load(folder)) == 60
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_driver(sweep, tmp_path, stop):
    with subprocess.Popen(sweep, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as driver:
        wait_until(lambda: len(whole_records(tmp_path)) >= 5)
        driver.send_signal(stop)
        driver.communicate(timeout=60)  # The pipe closes only when the workers have ended too.
    assert driver.returncode == (130 if stop == signal.SIGINT else -stop)
    assert finishes_with_each_result_once(sweep, tmp_path)


def test_a_torn_last_record(sweep, tmp_path):
    subprocess.run(sweep, check=True, capture_output=True)
    os.truncate(tmp_path / "results.jsonl", (tmp_path / "results.jsonl").stat().st_size - 40)
    assert len(ri.sweep.load(tmp_path)) == 59
    assert finishes_with_each_result_once(sweep, tmp_path)


def test_a_driver_that_dies_while_it_keeps_a_graph_leaves_no_draft(tmp_path):
    plan = {"task": "solve", "keep": True, "graph": {"model": "gnm", "n": 9, "m": 9}}
    dying = f"""
import os, pathlib, pyrandis
replace = pathlib.Path.replace
pathlib.Path.replace = lambda x, to: os._exit(9) if to.suffix == ".npz" else replace(x, to)
pyrandis.sweep.run({plan}, ".", workers=1)
"""
    assert subprocess.run([sys.executable, "-c", dying], cwd=tmp_path).returncode == 9
    assert not list((tmp_path / "graphs").iterdir())
    assert len(list(tmp_path.glob(".*.draft"))) == 1
    table = ri.sweep.run(plan, tmp_path, workers=1)
    assert list((tmp_path / "graphs").iterdir()) == [tmp_path / table.file[0]]
    assert not list(tmp_path.glob(".*.draft"))


def test_a_full_disk(sweep, tmp_path):
    # A limit on the size of files cuts a write short and fails the next, as a full disk does.
    failed = subprocess.run(
        sweep,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert failed.returncode == 2
    assert "results.jsonl: File too large" in failed.stderr
    assert finishes_with_each_result_once(sweep, tmp_path)


def test_two_runs_on_one_folder(sweep, tmp_path):
    runs = [subprocess.Popen(sweep, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(whole_records(tmp_path)) == len(ri.sweep.load(tmp_path)) == 60


def killing_plan(folder):
    """The worker of n = 5 dies once, and that of n = 9 every time."""
    flag = folder / "died"

    def task(graph):
        if graph.n == 9 or (graph.n == 5 and not flag.exists()):
            flag.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return graph.n

    return {"task": task, "graph": {"model": "gnm", "n": range(1, 15), "m": 0}}


def test_a_killed_worker(tmp_path):
    with pytest.warns(UserWarning, match="1 tasks failed.*worker process died"):
        table = ri.sweep.run(killing_plan(tmp_path), tmp_path, workers=2)
    assert table.value.dropna().tolist() == [n for n in range(1, 15) if n != 9]
    assert len(whole_records(tmp_path)) == 14


def test_dask_gives_the_local_results_and_survives_a_killed_worker(sweep, tmp_path, cluster):
    address, _, worker, _ = cluster
    with subprocess.Popen([*sweep, "--scheduler", address], stdout=subprocess.DEVNULL) as driver:
        wait_until(lambda: len(whole_records(tmp_path)) >= 5)
        worker.kill()
    assert driver.returncode == 0
    assert len(whole_records(tmp_path)) == 60
    local = ri.sweep.run(tmp_path / "plan.toml", tmp_path / "local")
    assert ri.sweep.load(tmp_path).drop(columns="seconds").equals(local.drop(columns="seconds"))

    plan = {"task": lambda graph: graph.m, "graph": {"model": "gnm", "n": 9, "m": 4}}
    assert ri.sweep.run(plan, tmp_path / "function", scheduler=address).value.item() == 4


def test_a_lost_scheduler(sweep, tmp_path, cluster):
    address, scheduler, *_ = cluster
    line = [*sweep, "--scheduler", address]
    patience = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=patience) as driver:
        wait_until(lambda: len(whole_records(tmp_path)) >= 2)
        scheduler.kill()
        printed = driver.communicate(timeout=120)[1]
    assert driver.returncode == 2
    assert f"the Dask scheduler at {address} was lost" in printed.splitlines()[-1]
    assert finishes_with_each_result_once(sweep, tmp_path)


def test_a_cluster_with_no_workers_says_so_and_heeds_ctrl_c(sweep, tmp_path, cluster):
    address, _, *workers = cluster
    with subprocess.Popen(
        [*sweep, "--scheduler", address], stderr=subprocess.PIPE, text=True
    ) as driver:
        wait_until(lambda: len(whole_records(tmp_path)) >= 1)
        for worker in workers:
            worker.kill()
        assert any("has no workers; waiting for one" in line for line in driver.stderr)
        driver.send_signal(signal.SIGINT)
        driver.communicate(timeout=60)
    assert driver.returncode == 130
