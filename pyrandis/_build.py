"""Explains a compiled module that is missing, or older than the sources beside it."""

import hashlib
import importlib
from pathlib import Path

_REMEDY = 'run "pip install ." in the clone, or use the editable install in docs/architecture.md'


def source_digest(root: Path) -> str:
    """As cmake/stamp.cmake computes it."""
    paths = [*root.glob("cpp/include/**/*.hpp"), *root.glob("bindings/*.[ch]pp")]
    digests = sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def require_current_core() -> None:
    try:
        core = importlib.import_module("pyrandis._core")
    except ModuleNotFoundError:
        raise ImportError(f"the compiled module of pyrandis is not built; {_REMEDY}") from None
    root = Path(__file__).parents[1]
    in_clone = (root / "cpp/include/pyrandis").is_dir()
    if in_clone and getattr(core, "source_digest", None) != source_digest(root):
        raise ImportError(
            f"{core.__file__} was built from other C++ than that in {root}; {_REMEDY}"
        )
