import subprocess
import sys
from pathlib import Path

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
