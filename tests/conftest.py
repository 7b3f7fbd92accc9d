import contextlib
import io
import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from pyrandis.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
