"""Reads numpy's arrays and pandas' tables, without importing either."""

from __future__ import annotations

from typing import Any

_ROWS = 20
_COLUMNS = 12
_TABLES = {"ndarray", "matrix", "MaskedArray", "DataFrame", "Series"}


def is_numeric(kind: type) -> bool:
    """A project's own subclass is not, since reading it could run the project's code."""
    return str(kind.__module__).partition(".")[0] in ("numpy", "pandas")


def is_table(kind: type) -> bool:
    return is_numeric(kind) and (kind.__name__ in _TABLES or kind.__name__.endswith("Index"))


def heading(table: Any) -> str:
    """As in `ndarray 3×4 float64`."""
    shape = "×".join(map(str, table.shape)) or "()"
    dtype = "" if type(table).__name__ == "DataFrame" else f" {table.dtype}"
    return f"{type(table).__name__} {shape}{dtype}"


def corner(table: Any) -> tuple[list[tuple[Any, Any]], int]:
    """Returns the first rows, or a frame's first columns, by key, and how many are left out."""
    name = type(table).__name__
    if name == "DataFrame":
        head = table.iloc[:_ROWS, :_COLUMNS]
        columns = zip(head.columns.tolist(), head.to_numpy(dtype=object).T.tolist())
        return list(columns), table.shape[1] - head.shape[1]
    if name == "Series":
        head = table.iloc[:_ROWS]
        return list(zip(head.index.tolist(), head.tolist())), len(table) - len(head)
    if not table.shape:
        return [((), table.tolist())], 0
    if name.endswith("Index"):
        rows = table[:_ROWS].tolist()
    else:
        inner = [slice(_COLUMNS if axis < 3 else 2) for axis in range(1, table.ndim)]
        rows = table[(slice(_ROWS), *inner)].tolist()
    return list(enumerate(rows)), len(table) - len(rows)
