"""Reading tables, beside pandas.read_csv and pandas.factorize. Each figure is the best of five
fresh processes, and the memory is what the call adds to their peak."""

import tempfile
from pathlib import Path

import numpy as np
import pandas
from harness import fresh_python, heading, row

EDGES, VERTICES, RUNS = 1_000_000, 200_000, 5

IMPORTS = """
import pandas, pyarrow, narwhals, xopen, pyrandis as ri
from pyrandis.formats.tables import edge_lists, frames, lists
from pyrandis.formats.files import Hints
from pyrandis.formats.tables.weight_table import with_weights
def floor(path, *columns, **options):
    table = pandas.read_csv(path, **options)
    return pandas.factorize(pandas.concat([table[x] for x in columns or table]).dropna())
"""


def write_tables(folder: Path) -> None:
    rng = np.random.default_rng(1)
    names = np.char.add("user", rng.permutation(10 * EDGES)[:EDGES].astype(str)).astype(object)
    ends = rng.integers(0, VERTICES, (EDGES, 2))
    named = pandas.DataFrame(names[ends], columns=["source", "target"])
    named.to_csv(folder / "named.csv", index=False)
    valued = named.set_axis(["gene_1", "gene_2"], axis=1).assign(corr=rng.random(EDGES))
    valued.to_csv(folder / "valued.csv", index=False)
    pandas.DataFrame(ends, columns=["source", "target"]).to_csv(folder / "ids.csv", index=False)
    weights = pandas.DataFrame({"name": names, "weight": rng.random(EDGES)})
    weights.to_csv(folder / "weights.csv", index=False)
    rows = np.column_stack([names[:VERTICES], names[ends[:, 0]].reshape(VERTICES, -1)])
    np.savetxt(folder / "named.adjlist", rows, "%s")


def best(setup: str, statement: str) -> tuple[float, float]:
    idle = fresh_python(setup, "None")["megabytes"]
    runs = [fresh_python(setup, statement) for _ in range(RUNS)]
    return min(run["seconds"] for run in runs), min(run["megabytes"] for run in runs) - idle


def main() -> None:
    pair, genes = "'source', 'target'", "'gene_1', 'gene_2'"
    named, valued, ids = "floor('named.csv')", f"floor('valued.csv', {genes})", "floor('ids.csv')"
    frame = "frame = pandas.read_csv('named.csv')"
    graph = "g = ri.Graph([], vertices=[x.split(',')[0] for x in open('weights.csv')][:0:-1])"
    cases = [
        ("names", "", "ri.read('named.csv')", named),
        ("names, with `columns`", "", f"ri.read('named.csv', columns=[{pair}])", named),
        ("names and a value", "", "ri.read('valued.csv')", valued),
        ("the same, with `above`", "", "ri.read('valued.csv', above=0.5)", valued),
        ("names in a data frame", frame, "ri.Graph(frame)", named),
        ("ids", "", "ri.read('ids.csv')", ids),
        ("ids, with `columns`", "", f"ri.read('ids.csv', columns=[{pair}])", ids),
        (
            "neighbours",
            "",
            "ri.read('named.adjlist')",
            "floor('named.adjlist', sep=' ', header=None)",
        ),
        (
            "weights",
            graph,
            "with_weights(g, 'weights.csv', Hints())",
            "floor('weights.csv', 'name')",
        ),
    ]
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder))
        start = f"{IMPORTS}import os; os.chdir({folder!r})\n"
        plain = f"{start}import warnings; warnings.simplefilter('ignore')\n"
        plain += "pandas.options.future.infer_string = False\n"
        heading("table", "pyrandis", "pandas", "pandas with Arrow's strings")
        for name, setup, ours, theirs in cases:
            figures = best(start + setup, ours), best(plain, theirs), best(start, theirs)
            row(name, *(f"{seconds:.2f} s, {memory} MB" for seconds, memory in figures))


if __name__ == "__main__":
    main()
