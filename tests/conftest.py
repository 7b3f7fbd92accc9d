import contextlib
import io
import json
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from pyrandis.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a pyrandis command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        out, err = io.TextIOWrapper(io.BytesIO(), write_through=True), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main(line.split())
        return Outcome(status, out.buffer.getvalue().decode(), err.getvalue())

    return run


@pytest.fixture
def cluster(tmp_path):
    """The address of a Dask scheduler, its process, and those of its two workers."""
    from distributed import Client

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [
        *dask,
        "worker",
        address,
        "--nthreads",
        "1",
        "--no-nanny",
        "--local-directory",
        tmp_path,
        *local,
    ]
    lines = [[*dask, "scheduler", "--port", str(port), *local], worker, worker]
    processes = [subprocess.Popen(line) for line in lines]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
