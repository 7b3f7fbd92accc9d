"""Other libraries' arrays and data frames. None of those libraries is imported."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class BadRow(ValueError):
    """A reader of files puts the line in place of the row."""

    def __init__(self, row: int, fault: str) -> None:
        super().__init__(row, fault)
        self.row, self.fault = row, fault

    def __str__(self) -> str:
        return f"row {self.row} {self.fault}"

    @staticmethod
    def refuse(faulty: NDArray[np.bool_], fault: str) -> None:
        """Raises for the first row of the mask that has any."""
        if faulty.any():
            raise BadRow(int(faulty.argmax()) * len(faulty) // faulty.size, fault)


def is_frame(value: Any) -> bool:
    """Whether it is a table of pandas, Polars or Arrow."""
    return hasattr(value, "columns")


def with_names(value: Any) -> Any:
    """An xarray array that has coordinates as pandas, which is read by name. Others as they are."""
    named = hasattr(value, "to_pandas") and len(getattr(value, "indexes", ())) > 0
    return value.to_pandas() if named else value


def as_array(value: Any) -> Any:
    """A tensor or an array of any library as NumPy's. Anything else as it is."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    return np.asarray(value) if hasattr(value, "__array__") else value


def as_numbers(values: Any, name: str) -> NDArray[Any]:
    """An array of booleans, integers or floats."""
    try:
        array = np.asarray(as_array(values))
        if array.dtype.kind in "biuf":
            return array
        return np.array(array.tolist(), dtype=float).reshape(array.shape)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None


def columns_of(frame: Any) -> dict[Any, NDArray[Any]]:
    import narwhals

    columns = narwhals.from_native(frame, eager_only=True).iter_columns()
    return {column.name: column.to_numpy() for column in columns}


def advice(array: Any) -> str:
    """The end of a message about an array: the constructors that take one of its shape."""
    if array.ndim != 2:
        return ""
    rows, columns = array.shape
    whole = array.dtype.kind != "f" or bool((array == np.floor(array)).all())
    uses = {
        "an adjacency matrix, use Graph.from_matrix": rows == columns,
        "two rows of ends, use Graph.from_edge_index": rows == 2 and whole,
        "an edge in each row, use Graph(edges)": columns == 2 and whole,
        "a point in each row, use Graph.from_points": rows != columns and (not whole or rows > 2),
        "a clique in each row, use Graph.from_groups": rows != columns > 2 and whole,
    }
    return "".join(f"; for {use}" for use, fits in uses.items() if fits)
