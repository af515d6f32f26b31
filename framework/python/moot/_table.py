"""Whatever was passed as X, checked to be a table, and matched to the columns of training."""

import numbers
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrow import ArrowColumns, read_arrow
from ._host import match_columns
from ._library import BadInput
from ._sparse import FROM_ZERO, as_dense, as_rows, is_one_matrix, is_sparse, stays_sparse


def is_frame(data: Any) -> bool:
    # Without importing pandas, which users of arrays need not wait for.
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def is_arrow(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") and not is_frame(data)


def default_names(width: int) -> list[str]:
    """As for a file without a header."""
    return [f"x{i + 1}" for i in range(width)]


def has_default_names(names: list[str]) -> bool:
    return set(names) == set(default_names(len(names)))


def name_of(label: Any) -> str:
    """A column's name as a text. The levels of a name that has several are joined by points."""
    return ".".join(map(name_of, label)) if isinstance(label, tuple) else str(label)


@dataclass
class Table:
    """`data` is a 2-D array, a data frame, Arrow's columns, or a sparse matrix as one column. It is
    `named` if it came with names that are texts, and `keyed` if it came with any."""

    data: Any
    names: list[str]
    named: bool
    keyed: bool = False

    def __len__(self) -> int:
        return int(self.data.shape[0])

    def dense(self) -> "Table":
        return as_table(as_dense(self.data)) if is_sparse(self.data) else self

    @property
    def is_numeric_array(self) -> bool:
        return isinstance(self.data, np.ndarray) and self.data.dtype.kind in "biuf"

    def columns(self) -> dict[str, Any]:
        if is_frame(self.data):
            return dict(zip(self.names, (cells for _, cells in self.data.items()), strict=True))
        cells = self.data.cells if isinstance(self.data, ArrowColumns) else self.data.T
        return dict(zip(self.names, cells, strict=True))

    def dtypes(self) -> dict[str, Any]:
        """Those of a pandas frame; else there are none."""
        return dict(zip(self.names, self.data.dtypes, strict=True)) if is_frame(self.data) else {}

    def declares_categories(self, name: str, column: Any) -> bool:
        if isinstance(self.data, ArrowColumns):
            return name in self.data.declared
        return bool(column.dtype.name == "category")

    def select(self, names: list[str], trained: list[str] | None = None) -> "Table":
        """`trained` has all the columns of training, none of which can stand in for another."""
        if names == self.names:
            return self
        places = match_columns(names, trained or names, self.names)
        if isinstance(self.data, ArrowColumns):
            return Table(self.data.take(places), names, self.named)
        cells = self.data.iloc if is_frame(self.data) else self.data
        return Table(cells[:, places], names, self.named)


def as_table(X: Any) -> Table:
    if hasattr(X, "map_partitions"):
        raise TypeError("a Dask frame can only be scored; pass X.compute() or a sample of it")
    if is_sparse(X) and stays_sparse(X):
        return Table(as_rows(X), [FROM_ZERO], named=False)
    if is_sparse(X):
        X = as_dense(X)
    elif is_arrow(X):
        columns = read_arrow(X)
        return Table(columns, _distinct(columns.names), named=True, keyed=True)
    elif isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        return _table_of_dicts(X)
    elif hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, np.ndarray) and X.dtype.names:
        import pandas

        X = pandas.DataFrame(X)
    if not is_frame(X):
        X = _as_array(X)
        return Table(X, default_names(X.shape[1]), named=False)
    labels = list(X.columns)
    if any(isinstance(label, str) for label in labels):
        return Table(X, _distinct([str(label) for label in labels]), named=True, keyed=True)
    if len(set(labels)) < len(labels):
        return Table(X, default_names(len(labels)), named=False)
    are_places = all(isinstance(label, numbers.Integral) for label in labels)
    if are_places and sorted(labels) == list(range(len(labels))):
        # These are the places that the columns had in an array.
        return Table(X, [f"x{place + 1}" for place in labels], named=False, keyed=True)
    return Table(X, _distinct([name_of(label) for label in labels]), named=False, keyed=True)


def _table_of_dicts(rows: Sequence[Mapping[Any, Any]]) -> Table:
    """A key that a row lacks is a missing cell."""
    keys = list(dict.fromkeys(key for row in rows for key in row))
    cells = (row.get(key) for row in rows for key in keys)
    array = np.fromiter((np.nan if cell is None else cell for cell in cells), object)
    names = _distinct([name_of(key) for key in keys])
    return Table(array.reshape(len(rows), len(keys)), names, named=True, keyed=True)


def require_same_order(X: Any, **per_row: Any) -> None:
    """Rows are paired by position. An index with the rows of X in another order says otherwise."""
    for what, values in per_row.items():
        if not is_frame(X) or not hasattr(values, "iloc"):
            continue
        index = values.index
        if (
            len(index) == len(X)
            and not index.equals(X.index)
            and index.is_unique
            and index.isin(X.index).all()
        ):
            raise BadInput(
                f"X and {what} have the same index in different orders; pass {what}.loc[X.index] "
                f"to pair their rows by index, or {what}.to_numpy() to pair them by position"
            )


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise BadInput(f"X has two columns named {max(names, key=names.count)!r}")
    return names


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
            "[X] or X.reshape(1, -1) is one row, and X.reshape(-1, 1) one feature"
        )
    return array


def _matched_by_key(table: Table, names: list[str], needed: Collection[str]) -> Table | None:
    """For names that are no texts, on one side or both. Those may be mere places, as in a frame
    made from an array, and then their position counts."""
    offered = table.names
    if has_default_names(offered) and not table.named and not has_default_names(names):
        offered = [str(int(name[1:]) - 1) for name in offered]
    if set(needed) & set(names) <= set(offered):
        keyed = Table(table.data, offered, table.named)
        return keyed.select([name for name in names if name in offered], names)
    if set(names) & set(offered) and not has_default_names(names) and offered is table.names:
        return table.select(names)
    return None


def conform(table: Table, names: list[str], named: bool, needed: Collection[str]) -> Table:
    """The columns of training: by name if both tables have names, else by position."""
    if is_one_matrix(names) and is_sparse(table.data):
        return Table(table.data, names, named)
    if is_one_matrix(names) and names[0] not in table.names:
        return Table(as_rows(np.asarray(table.data, np.float64)), names, named)
    table = table.dense()
    if named and table.named:
        wanted = {*needed, *table.names}
        return table.select([name for name in names if name in wanted], names)
    is_wider = has_default_names(table.names) and len(table.names) > len(names)
    if table.keyed and not is_wider and (found := _matched_by_key(table, names, needed)):
        return found
    if len(table.names) != len(names):
        raise BadInput(
            f"X has {len(table.names)} features, but Classifier is expecting {len(names)} "
            "features as input"
        )
    return Table(table.data, names, named)
