"""Little memory, a small stack, and an interpreter that ends during a call."""

import gzip
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import pyrandis as ri

instrumented = pytest.mark.skipif(
    "san.so" in Path("/proc/self/maps").read_text() if sys.platform == "linux" else True,
    reason="sanitizers need more address space and stack",
)


def python(code, limit=None, size=None):
    def restrict():
        if limit is not None:
            resource.setrlimit(limit, (size, size))

    line = [sys.executable, "-c", f"import pyrandis as ri\n{code}"]
    return subprocess.run(line, capture_output=True, text=True, preexec_fn=restrict, timeout=120)


@pytest.mark.parametrize(
    ("listing", "files", "expected"),
    [
        ("0::/a/b\n", {"a/b/memory.max": "max", "a/memory.max": 500, "memory.max": 900}, 500),
        ("0::/seen/from/outside\n", {"memory.max": 700}, 700),
        ("5:cpu:/x\n4:memory:/job\n0::/\n", {"memory/job/memory.limit_in_bytes": 300}, 300),
        ("0::/\n", {}, 2**64 - 1),
    ],
)
def test_control_groups(tmp_path, listing, files, expected):
    for name, contents in {"listing": listing, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(contents))
    assert ri._core.cgroup_memory(str(tmp_path / "listing"), str(tmp_path)) == expected


@instrumented
def test_a_limit_on_memory_is_known_and_named():
    refused = python("ri.gnm(10**8, d=3)", resource.RLIMIT_AS, 1 << 30).stderr
    assert "but this process may use 1024 MB" in refused
    filling = "graphs = [ri.gnm(10**6, d=20) for _ in range(30)]"
    failed = python(filling, resource.RLIMIT_AS, 1 << 30).stderr
    assert "MemoryError: " in failed
    assert "this process may use 1024 MB" in failed


def test_the_cores_are_those_that_may_be_used(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    code = "import pyrandis._arguments as a; print(a.resolve_threads(None))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"1"


def test_a_small_file_that_decompresses_without_end(tmp_path):
    (tmp_path / "g.gz").write_bytes(gzip.compress(b"1 2\n" * (1 << 22)) * 300)
    with pytest.raises(ValueError, match=r"decompresses to more than .* decompress it first"):
        ri.read(tmp_path / "g.gz")


@instrumented
def test_a_small_stack():
    # With glibc, this limit is also the size of each thread's stack.
    code = """
import networkx as nx
dense = ri.gnp(1000, 0.97, seed=1)
cliques = nx.enumerate_all_cliques(dense.complement().to_networkx())
assert ri.count(dense) == 1 + len(list(cliques))
for graph in (ri.gnm(2000, d=200, seed=1), ri.gnm(500, d=10, seed=1)):
    ri.solve(graph, method="exact", time_limit=0.3)
"""
    assert python(code, resource.RLIMIT_STACK, 512 << 10).returncode == 0


@pytest.mark.parametrize("progress", ["False", "lambda *_: time.sleep(0.03)"])
def test_exit_while_a_daemon_thread_is_in_a_call(progress):
    code = f"""
import sys, threading, time
class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.lingering = Lingering()
graph = ri.gnm(3000, d=20)
options = dict(graph=graph, time_limit=100, progress={progress})
threading.Thread(target=ri.solve, kwargs=options, daemon=True).start()
time.sleep(0.2)
"""
    ended = python(code)
    assert (ended.returncode, ended.stderr) == (0, "")
