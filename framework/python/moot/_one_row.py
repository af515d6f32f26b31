"""One row, taken cell by cell. To open its columns as a table's would cost more than to predict."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from ._cells import LONG_CODE
from ._library import BadInput, encode
from ._model import Block, Model
from ._table import Table, as_table, is_frame

_NUMBER, _TEXT, _WRITTEN = range(3)
# For each input of a model, the place of its cell in the row and what it holds.
Layout = list[tuple[int, int]]


class OneRow:
    """It remembers where the inputs were in the last row, since the next is likely to be alike."""

    def __init__(self) -> None:
        self._last: tuple[Any, Layout | None] = (None, None)

    def block(self, X: Any, conformed: Callable[[Table], Table], model: Model) -> Block | None:
        """None unless X is one row of plain numbers and strings. `conformed` picks a table's
        columns of training."""
        names: Any
        if type(X) is list and len(X) == 1 and type(X[0]) is dict:
            names, cells = list(X[0]), list(X[0].values())
        elif type(X) is list and len(X) == 1 and type(X[0]) in (list, tuple):
            names, cells = len(X[0]), X[0]
        elif is_frame(X) and len(X) == 1:
            names, cells = tuple(X.columns.tolist()), X.to_numpy(object)[0].tolist()
        elif type(X) is np.ndarray and X.dtype == object and X.ndim == 2 and len(X) == 1:
            names, cells = X.shape[1], X[0].tolist()
        else:
            return None
        known, layout = self._last
        if names != known:
            layout = _layout(as_table(X), conformed, model)
            self._last = names, layout
        try:
            return None if layout is None else _read(cells, layout, model)
        except BadInput:
            return None  # The way of a whole table gives the better message.


def _layout(table: Table, conformed: Callable[[Table], Table], model: Model) -> Layout | None:
    """Conforms a row whose cells are their own places."""
    numbered = np.arange(len(table.names))[None]
    found = conformed(Table(numbered, table.names, table.named, table.keyed))
    if not isinstance(found.data, np.ndarray):
        return None
    places = dict(zip(found.names, found.data[0].tolist(), strict=True))
    if not places.keys() >= set(model.inputs):
        return None
    return [
        (
            places[name],
            _TEXT
            if name in model.text_inputs
            else _WRITTEN
            if name in model.read_inputs
            else _NUMBER,
        )
        for name in model.inputs
    ]


def _read(cells: Any, layout: Layout, model: Model) -> Block | None:
    values = [np.nan] * len(layout)
    texts = (ctypes.c_char_p * len(layout))() if model.text_inputs else None
    for i, (place, holds) in enumerate(layout):
        cell = cells[place]
        kind = type(cell)
        is_whole = kind is int and -LONG_CODE < cell < LONG_CODE
        if holds == _NUMBER and (kind is float or is_whole):
            values[i] = cell
        elif holds == _TEXT and texts is not None and (kind is str or is_whole):
            texts[i] = encode(str(cell)) or None
        elif kind is str and not model.needs_spellings:
            values[i] = model.read_cell(i, cell)
        elif cell is not None and not (kind is float and np.isnan(cell)):
            return None
    pointers = None if texts is None else np.frombuffer(texts, np.uintp)[None]
    return Block(np.array([values], np.float64), pointers, texts)
