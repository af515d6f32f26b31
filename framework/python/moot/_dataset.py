"""Training data from memory."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._calls import call_long
from ._cells import Cells, Doubles, infer
from ._host import Adjustments, Dataset, date_order_number
from ._labels import Labels, label_type_of
from ._members import Member, member_columns
from ._sparse import described_matrix, is_sparse
from ._table import Table


class Column(NamedTuple):
    cells: Cells
    # Else the library leaves it out if it is empty or looks like an identifier.
    keep: bool


def columns_of(table: Table, members: list[Member]) -> dict[str, Column]:
    if is_sparse(table.data):
        return {table.names[0]: Column(Cells(table.data), keep=True)}
    columns = {}
    for name, cells in table.columns().items():
        keep = table.is_numeric_array or table.declares_categories(name, cells)
        typed = table.named or not isinstance(cells, np.ndarray)
        columns[name] = Column(infer(name, cells, typed), keep)
    return columns | answer_columns(members, table)


def answer_columns(members: list[Member], table: Table) -> dict[str, Column]:
    answers = member_columns(members, table)
    return {name: Column(Cells(values), keep=True) for name, values in answers.items()}


class Extras(NamedTuple):
    """What a table has besides its cells and labels."""

    groups: NDArray[np.int32] | None = None
    row_weights: Doubles | None = None
    date_order: str | None = None


def described_table(source: str, columns: dict[str, Column], rows: int) -> c.Table:
    """The columns alone, without labels. It keeps alive the cells that it points to."""
    for name, (cells, _) in columns.items():
        if is_sparse(cells.values):
            matrix = described_matrix(name, cells.values)
            return c.Table(ctypes.sizeof(c.Table), c.encode(source), rows, sparse=matrix)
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
        rows,
        len(described),
        (c.Column * len(described))(*described),
        column_kinds=(ctypes.c_uint8 * len(columns))(
            *(cells.kind for cells, _ in columns.values())
        ),
    )
    table.arrays = arrays
    return table


class MemoryDataset(Dataset):
    def __init__(
        self,
        source: str,
        columns: dict[str, Column],
        labels: Labels,
        extras: Extras,
        how: Adjustments,
    ) -> None:
        """With the training data in `how`, each column gets the type that it has there."""
        super().__init__()
        self._recipe = (source, columns, labels, extras, how)
        target = labels.name
        while target in columns:
            target += "_"
        table = described_table(source, columns, len(labels.codes))
        table.target, table.classes = c.encode(target), c.texts(labels.texts)
        table.labels, table.label_type = labels.codes.ctypes.data, label_type_of(labels.distinct)
        table.groups = None if extras.groups is None else extras.groups.ctypes.data
        table.row_weights = None if extras.row_weights is None else extras.row_weights.ctypes.data
        table.date_order = date_order_number(extras.date_order)
        if how.training is None:
            call_long(c.lib.moot_dataset_create, table, self.pointer)
        else:
            call_long(c.lib.moot_dataset_create_test, table, how.training, self.pointer)
        self.adjust(how)

    def let_go_of_source(self) -> None:
        """Leaves only the library's copy of the cells, which cannot be pickled."""
        del self._recipe

    def __reduce__(self) -> tuple[Any, ...]:
        return MemoryDataset, self._recipe
