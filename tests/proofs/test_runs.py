"""Proofs by the command, in real processes that are stopped and killed."""

import json
import signal
import subprocess
import sys

import pytest
from processes import wait_until, whole_records

import pyrandis as ri

MODEL = "gnp:n=900,p=0.5,seed=1"


@pytest.fixture(scope="module")
def best():
    return ri.solve(ri.gnp(900, 0.5, seed=1), method="exact").size


@pytest.fixture
def prove(tmp_path):
    return [sys.executable, "-m", "pyrandis", "prove", MODEL, tmp_path, "--json"]


def parts_done(folder):
    return [(*x["taken"], None, *x["dropped"]) for x in whole_records(folder) if "bound" in x]


def test_it_goes_on_after_ctrl_c_and_a_kill(prove, tmp_path, best):
    for stop, enough in [(signal.SIGINT, 20), (signal.SIGKILL, 60)]:
        with subprocess.Popen([*prove, "--workers", "2"], stdout=subprocess.PIPE) as driver:
            wait_until(lambda enough=enough: len(parts_done(tmp_path)) >= enough)
            driver.send_signal(stop)
            printed = driver.communicate()[0]
        if stop == signal.SIGINT:
            found = json.loads(printed)
            assert (driver.returncode, found["stopped"], found["optimal"]) == (
                130,
                "interrupt",
                False,
            )
            assert 0 < found["fraction_proved"] < 1
            assert found["seconds_to_prove"] > 0
    found = json.loads(subprocess.check_output(prove))
    assert (found["size"], found["optimal"]) == (best, True)
    assert len(set(parts_done(tmp_path))) == len(parts_done(tmp_path))


def test_a_time_limit(command):
    found = command("prove gnp:n=900,p=0.2,seed=1 out --time-limit 2 -o set.txt --json").json
    assert (found["stopped"], found["optimal"]) == ("time_limit", False)
    assert command("verify gnp:n=900,p=0.2,seed=1 set.txt").status == 0
    assert "would overwrite" in command("prove gnp:n=900,p=0.2,seed=1 out -o out/proof.npz").err


def test_shards_side_by_side(prove, best):
    lines = [[*prove, "--workers", "1", "--shard", f"{i}/2"] for i in range(2)]
    for shard in [subprocess.Popen(line, stdout=subprocess.DEVNULL) for line in lines]:
        assert shard.wait() == 0
    found = json.loads(subprocess.check_output([*prove, "--time-limit", "0"]))
    assert (found["size"], found["stopped"]) == (best, "proof")


def test_dask_survives_a_killed_worker(prove, tmp_path, cluster, best):
    address, _, worker, _ = cluster
    with subprocess.Popen([*prove, "--scheduler", address], stdout=subprocess.PIPE) as driver:
        wait_until(lambda: len(parts_done(tmp_path)) >= 10)
        worker.kill()
        found = json.loads(driver.communicate()[0])
    assert (found["size"], found["optimal"]) == (best, True)
