"""What the benchmark scripts share: reference graphs, the C++ programs and tables."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import make_instance

BUILD = Path(os.environ.get("PYRANDIS_BENCH_BUILD", Path(__file__).parents[1] / "build" / "bench"))


def instance(name: str) -> Path:
    """The DIMACS file of a reference graph such as gnm-2000-20-1, written on first use."""
    path = BUILD / "instances" / f"{name}.mis"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        make_instance.write(*make_instance.build(name), draft)
        draft.replace(path)
    return path


def program(name: str, *arguments: object, kernel: str = "") -> dict[str, float]:
    """The figures that bench/NAME.cpp prints."""
    command = [BUILD / f"bench_{name}", *map(str, arguments)]
    return json.loads(
        subprocess.check_output(command, env={**os.environ, "PYRANDIS_KERNEL": kernel})
    )


def fresh_python(setup: str, statement: str) -> dict[str, float]:
    """The seconds that a statement takes in a new process, and the peak memory of that process."""
    script = f"""{setup}
import json, pathlib, time
start = time.perf_counter()
result = {statement}
seconds = time.perf_counter() - start
peak = int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
print(json.dumps(dict(seconds=seconds, megabytes=round(peak * 1024 / 1e6))))"""
    return json.loads(subprocess.check_output([sys.executable, "-c", script]))


def timed(call, *arguments, **options):
    """The result of a call, and its seconds."""
    start = time.perf_counter()
    return call(*arguments, **options), time.perf_counter() - start


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    shown = [
        f"{cell:.3g}"
        if isinstance(cell, float) and cell < 100
        else f"{cell:.0f}"
        if isinstance(cell, float)
        else str(cell)
        for cell in cells
    ]
    print(f"| {' | '.join(shown)} |", flush=True)
