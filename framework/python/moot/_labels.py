"""Python's labels, of any type, and the library's, which are text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._cells import factorize, text_of
from ._library import BadInput

_TEXT, _INTEGER, _REAL, _BOOLEAN = range(1, 5)
# A bool is an int too, so it comes first.
_LABEL_TYPES: dict[int, tuple[type, ...]] = {
    _TEXT: (str,),
    _BOOLEAN: (bool, np.bool_),
    _INTEGER: (int, np.integer),
    _REAL: (float, np.floating),
}


class Labels(NamedTuple):
    distinct: list[Any]
    codes: NDArray[np.int32]
    name: str = "class"

    @property
    def texts(self) -> list[str]:
        return [text_of(label) for label in self.distinct]


def label_type_of(labels: Sequence[Any]) -> int:
    """As the library numbers it; 0 if they are of several types, or of another."""
    for number, kinds in _LABEL_TYPES.items():
        if labels and all(isinstance(label, kinds) for label in labels):
            return number
    return 0


def as_labels(y: Any, rows: int, what: str = "y") -> Labels:
    name = getattr(y, "name", None)
    cells = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if cells.shape != (rows,):
        raise BadInput(f"X has {rows} rows, but the shape of {what} is {cells.shape}")
    if cells.dtype.kind in "biuU":
        distinct, codes = np.unique(cells, return_inverse=True)
    else:
        codes, found = factorize(cells)
        distinct = np.fromiter(found, dtype=cells.dtype)
    if (codes < 0).any():
        raise BadInput(f"{what} is missing (NaN or None) in row {np.argmin(codes) + 1}")
    return Labels(distinct.tolist(), codes.astype(np.int32), "class" if name is None else str(name))


def as_classes(y: Any, rows: int) -> Labels:
    """Labels as scikit-learn allows them."""
    labels = as_labels(y, rows)
    if len({isinstance(label, str) for label in labels.distinct}) > 1:
        raise BadInput("y mixes strings and numbers")
    for label in labels.distinct:
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise BadInput(f"Unknown label type: y is continuous, with values such as {label}")
    return labels


def read_labels(texts: Sequence[str], label_type: int = 0) -> list[Any]:
    """As the type that a model remembers; without one, as pandas would read them."""
    if label_type == _TEXT:
        return list(texts)
    truths = map(str.capitalize, texts) if label_type == _BOOLEAN else texts
    if set(truths) <= {"False", "True"}:
        return [text.capitalize() == "True" for text in texts]
    for number in (float,) if label_type == _REAL else (int, float):
        try:
            values = [number(text) for text in texts]
        except ValueError:
            continue
        if [text_of(value) for value in values] == list(texts):
            return values
    return list(texts)
