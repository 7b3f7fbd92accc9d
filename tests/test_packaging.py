import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyrandis as ri

ROOT = Path(__file__).parents[1]


def test_a_cpp_program_builds_against_the_installed_headers(tmp_path):
    def cmake(*arguments):
        subprocess.run([sys.executable, "-m", "cmake", *arguments], cwd=tmp_path, check=True)

    cmake("-S", ROOT, "-B", "library")
    cmake("--install", "library", "--prefix", tmp_path / "prefix")
    cmake(
        "-S", ROOT / "examples/cpp", "-B", "example", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    )
    cmake("--build", "example")
    assert (
        int(subprocess.check_output(tmp_path / "example/example"))
        == ri.solve(ri.gnm(100, 250, seed=1)).size
    )


def test_the_stubs_describe_the_compiled_module():
    stubs = Path(ri.__file__).with_name("_core.pyi").read_text()
    public = [name for name in vars(ri._core) if not name.startswith("_")]
    assert [
        x
        for x in public
        if not any(f"\n{form}" in stubs for form in (f"def {x}(", f"class {x}", f"{x}:"))
    ] == []


@pytest.mark.skipif("PYTHONSAFEPATH" not in os.environ, reason="the clone's own Python is in use")
def test_the_installed_package_is_under_test():
    assert ROOT not in Path(ri.__file__).parents


def test_a_missing_or_stale_core_explains_itself(tmp_path):
    def last_line():
        # -S leaves out the installed packages, and with them the compiled module.
        line = [
            sys.executable,
            "-S",
            "-c",
            f"import sys; sys.path[0:0] = [{str(tmp_path)!r}]; import pyrandis.graph",
        ]
        return subprocess.run(
            line, cwd=tmp_path, capture_output=True, text=True
        ).stderr.splitlines()[-1]

    shutil.copytree(ROOT / "pyrandis", tmp_path / "pyrandis", ignore=shutil.ignore_patterns("*.so"))
    assert 'is not built; run "pip install ."' in last_line()
    shutil.copy(ri._core.__file__, tmp_path / "pyrandis")
    for folder in ("cpp", "bindings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    assert "No module named 'numpy'" in last_line()
    (tmp_path / "bindings/core.cpp").write_text("// edited")
    assert "was built from other C++" in last_line()
