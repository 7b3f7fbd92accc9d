"""Generating and reading graphs, beside rustworkx and igraph."""

from harness import fresh_python, heading, instance, program, row

N, D = 1_000_000, 20
CALLS = {
    "gnm": (
        f"pyrandis.gnm({N}, d={D})",
        f"rustworkx.undirected_gnm_random_graph({N}, {N * D // 2})",
        f"igraph.Graph.Erdos_Renyi({N}, m={N * D // 2})",
    ),
    "gnp": (
        f"pyrandis.gnp({N}, d={D})",
        f"rustworkx.undirected_gnp_random_graph({N}, {D / N})",
        f"igraph.Graph.Erdos_Renyi({N}, p={D / N})",
    ),
    "regular": (
        f"pyrandis.random_regular({N}, {D})",
        f"rustworkx.random_regular_graph({N}, {D})",
        f"igraph.Graph.K_Regular({N}, {D})",
    ),
}


def cell(figures: dict[str, float]) -> str:
    return f"{figures['seconds']:.2f} s, {figures['megabytes']} MB"


def main() -> None:
    heading("model", "pyrandis, C++", "pyrandis, Python", "rustworkx", "igraph")
    for model, calls in CALLS.items():
        others = [fresh_python(f"import {call.split('.')[0]}", call) for call in calls]
        row(model, *map(cell, [program("generate", model, N, D), *others]))

    path = instance("gnm-1000000-10-1")
    read = f"pyrandis.read({str(path)!r})"
    heading("gnm-1000000-10", "C++", "Python")
    times = [
        min(program("read", path)["seconds"] for _ in range(3)),
        min(fresh_python("import pyrandis", read)["seconds"] for _ in range(3)),
    ]
    row("reading DIMACS, MB/s", *(path.stat().st_size / 1e6 / time for time in times))
    peaks = [
        program("solve", path, "auto", 10, 1, 1),
        fresh_python("import pyrandis", f"pyrandis.solve({read}, threads=1)"),
    ]
    row("reading and solving, peak MB", *(peak["megabytes"] for peak in peaks))


if __name__ == "__main__":
    main()
