"""The times of rows, which make every fold train on earlier rows and test on later ones."""

from typing import Any

import numpy as np

from ._cells import Doubles, infer
from ._library import BadInput
from ._table import as_table


def as_times(given: Any, rows: int) -> str | Doubles | None:
    """A column's name stays as it is. Dates or numbers, one for each row, become numbers."""
    if given is None or isinstance(given, str):
        return given
    import pandas

    (values,) = as_table(pandas.DataFrame({"time": pandas.Series(given)})).columns().values()
    cells = infer("time", values, True)
    if cells.levels is not None:
        raise BadInput("time: holds neither dates nor numbers; convert it with pandas.to_datetime")
    if len(cells.values) != rows:
        raise BadInput(f"time: has {len(cells.values)} values, for {rows} rows")
    return np.ascontiguousarray(cells.values, np.float64)
