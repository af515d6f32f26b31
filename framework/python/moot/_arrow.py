"""Tables of pyarrow, polars and others, which the library reads through Arrow's C interface."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _library as c
from ._arrow_files import stream_in
from ._calls import call
from ._cells import Cells
from ._host import Handle


@dataclass
class ArrowColumns:
    """The cells lie in the library's memory, which each array keeps alive."""

    # As it was given, for the Python members.
    original: Any
    names: list[str]
    cells: list[Cells]
    # Those that were stored as categories.
    declared: set[str]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.cells)

    def __len__(self) -> int:
        return len(self.cells[0].values) if self.cells else 0

    def take(self, places: list[int]) -> "ArrowColumns":
        names, cells = [self.names[i] for i in places], [self.cells[i] for i in places]
        return ArrowColumns(self.original, names, cells, self.declared)

    def to_pandas(self) -> Any:
        import pyarrow

        table = self.original
        return (table if hasattr(table, "to_pandas") else pyarrow.table(table)).to_pandas()[
            self.names
        ]


def read_arrow(data: Any) -> ArrowColumns:
    # A reader gives its batches only once, and a Python member may need them again.
    data = data.read_all() if hasattr(data, "read_all") else data
    capsule = data.__arrow_c_stream__()
    owner = Handle(c.lib.moot_table_free)
    stream = stream_in(capsule)
    call(c.lib.moot_table_from_arrow, stream, b"X", owner.pointer)
    table = ctypes.cast(owner.pointer, ctypes.POINTER(c.Table)).contents
    made = ArrowColumns(data, [], [], set())
    for i in range(table.column_count):
        column, kind = table.columns[i], table.column_kinds[i]
        levels = [c.decode(level) for level in column.levels.items[: column.levels.count]]
        values = owner.array(column.values, (table.rows,), np.float64)
        made.names.append(c.decode(column.name))
        made.cells.append(Cells(values, levels if column.is_text else None, kind))
        if column.keep:
            made.declared.add(made.names[-1])
    return made
