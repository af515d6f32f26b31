"""Tables of pyarrow, polars and others, which the library reads through Arrow's C interface."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _library as c
from ._calls import call
from ._cells import Cells
from ._host import Handle

_pointer_in_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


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
        return self.original.to_pandas()[self.names]


def read_arrow(data: Any) -> ArrowColumns:
    capsule = data.__arrow_c_stream__()
    owner = Handle(c.lib.moot_table_free)
    stream = _pointer_in_capsule(capsule, b"arrow_array_stream")
    call(c.lib.moot_table_from_arrow, stream, b"X", owner.pointer)
    table = ctypes.cast(owner.pointer, ctypes.POINTER(c.Table)).contents
    made = ArrowColumns(data, [], [], set())
    for i in range(table.column_count):
        column, kind = table.columns[i], table.column_kinds[i]
        memory = (ctypes.c_double * table.rows).from_address(column.values or 0)
        memory.owner = owner
        levels = [c.decode(level) for level in column.levels.items[: column.levels.count]]
        values = np.frombuffer(memory) if table.rows else np.empty(0)
        made.names.append(c.decode(column.name))
        made.cells.append(
            Cells(values, levels if column.is_text else None, kind == c.DATES, kind == c.UNTYPED)
        )
        if column.keep:
            made.declared.add(made.names[-1])
    return made
