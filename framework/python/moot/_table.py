"""Whatever was passed as X, checked to be a table, and matched to the columns of training."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._host import match_columns
from ._library import BadInput


def is_frame(data: Any) -> bool:
    # Without importing pandas, which users of arrays need not wait for.
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def default_names(width: int) -> list[str]:
    """As for a file without a header."""
    return [f"x{i + 1}" for i in range(width)]


@dataclass
class Table:
    """`data` is a 2-D array or a data frame. Unless `named`, the names are made up."""

    data: Any
    names: list[str]
    named: bool

    def __len__(self) -> int:
        return len(self.data)

    @property
    def is_numeric_array(self) -> bool:
        return isinstance(self.data, np.ndarray) and self.data.dtype.kind in "biuf"

    def columns(self) -> dict[str, Any]:
        if is_frame(self.data):
            return dict(zip(self.names, (cells for _, cells in self.data.items()), strict=True))
        return dict(zip(self.names, self.data.T, strict=True))

    def select(self, names: list[str], trained: list[str] | None = None) -> "Table":
        """`trained` has all the columns of training, none of which can stand in for another."""
        if names == self.names:
            return self
        cells = self.data.iloc if is_frame(self.data) else self.data
        return Table(
            cells[:, match_columns(names, trained or names, self.names)], names, self.named
        )


def as_table(X: Any) -> Table:
    if hasattr(X, "toarray"):
        raise TypeError("sparse input is not supported; pass X.toarray()")
    if hasattr(X, "map_partitions"):
        raise TypeError("a Dask frame can only be scored; pass X.compute() or a sample of it")
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, np.ndarray) and X.dtype.names:
        import pandas

        X = pandas.DataFrame(X)
    if not is_frame(X):
        X = _as_array(X)
    elif any(isinstance(name, str) for name in X.columns):
        names = [str(name) for name in X.columns]
        if len(set(names)) < len(names):
            raise BadInput(f"X has two columns named {max(names, key=names.count)!r}")
        return Table(X, names, named=True)
    return Table(X, default_names(X.shape[1]), named=False)


def _as_array(X: Any) -> Any:
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(np.float64 if X.dtype.kind in "biuf" else object), np.nan)
    array = np.asarray(X)
    if array.dtype.kind in "SU" and isinstance(X, list | tuple):
        # NumPy would turn the numbers beside a string, NaN among them, into strings.
        array = np.asarray(X, dtype=object)
    if array.ndim != 2:
        raise BadInput(
            f"X must have rows and columns, but its shape is {array.shape}. Reshape your data: "
            "X.reshape(1, -1) is one row, and X.reshape(-1, 1) one feature"
        )
    return array


def conform(table: Table, names: list[str], named: bool, needed: Collection[str]) -> Table:
    """The columns of training: by name if both tables have names, else by position."""
    if named and table.named:
        wanted = {*needed, *table.names}
        return table.select([name for name in names if name in wanted], names)
    if len(table.names) != len(names):
        raise BadInput(
            f"X has {len(table.names)} features, but Classifier is expecting {len(names)} "
            "features as input"
        )
    return Table(table.data, names, named)
