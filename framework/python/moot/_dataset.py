"""Training data from memory."""

import ctypes
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._calls import call_long
from ._cells import Cells, as_numbers, as_text, infer
from ._host import Dataset
from ._labels import Labels
from ._members import Member, member_columns
from ._table import Table


class Column(NamedTuple):
    cells: Cells
    # Else the library leaves it out if it is empty or looks like an identifier.
    keep: bool


def columns_of(
    table: Table, members: list[Member], like: Mapping[str, Column] | None = None
) -> dict[str, Column]:
    """With `like`, each column gets the type that it has there."""
    columns = {}
    for name, cells in table.columns().items():
        if like is None:
            keep = table.is_numeric_array or cells.dtype.name == "category"
            typed = table.named or not isinstance(cells, np.ndarray)
            columns[name] = Column(infer(name, cells, typed), keep)
        else:
            convert = as_numbers if like[name].cells.levels is None else as_text
            columns[name] = Column(convert(name, cells), keep=True)
    for name, values in member_columns(members, table).items():
        columns[name] = Column(Cells(values), keep=True)
    return columns


class MemoryDataset(Dataset):
    def __init__(
        self,
        source: str,
        columns: dict[str, Column],
        labels: Labels,
        groups: NDArray[np.int32] | None = None,
    ) -> None:
        super().__init__()
        self._recipe = (source, columns, labels, groups)
        target = labels.name
        while target in columns:
            target += "_"
        # Strides that are no whole number of doubles, or run backwards, need a copy.
        arrays = [column.cells.values for column in columns.values()]
        arrays = [a if a.flags.aligned and a.strides[0] >= 0 else a.copy() for a in arrays]
        described = [
            c.Column(
                c.encode(name),
                array.ctypes.data,
                array.strides[0] // array.itemsize,
                c.texts(cells.levels or ()),
                cells.levels is not None,
                keep,
            )
            for (name, (cells, keep)), array in zip(columns.items(), arrays, strict=True)
        ]
        table = c.Table(
            ctypes.sizeof(c.Table),
            c.encode(source),
            len(labels.codes),
            len(described),
            (c.Column * len(described))(*described),
            c.encode(target),
            c.texts(labels.texts),
            labels.codes.ctypes.data,
            None if groups is None else groups.ctypes.data,
            bytes(column.cells.is_date for column in columns.values()),
        )
        call_long(c.lib.moot_dataset_create, table, self.pointer)

    def __reduce__(self) -> tuple[Any, ...]:
        return MemoryDataset, self._recipe
