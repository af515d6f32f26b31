"""Columns of any type as the library's two: numbers, and text. NaN is a missing cell."""

import numbers
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._library import BadInput, decode

Doubles = NDArray[np.float64]


class Cells(NamedTuple):
    """With `levels` the column is text, and its values are indices into them."""

    values: Doubles
    levels: list[str] | None = None
    is_date: bool = False


def is_missing(cell: Any) -> bool:
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA
        return True


def text_of(cell: Any) -> str:
    """As a CSV file would spell it. A code stays "3" when a missing cell has made it 3.0."""
    if isinstance(cell, bytes):
        return decode(cell)
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return str(cell)


def factorize(column: Any) -> tuple[NDArray[np.intp], Iterable[Any]]:
    """The index of each cell among the distinct cells; -1 where it is missing."""
    if hasattr(column, "factorize"):
        codes, distinct = column.factorize()
        return codes, distinct
    seen: dict[Any, int] = {}
    found = [-1 if is_missing(cell) else seen.setdefault(cell, len(seen)) for cell in column]
    return np.array(found, dtype=np.intp), seen


def as_text(name: str, column: Any) -> Cells:
    try:
        codes, distinct = factorize(column)
    except TypeError as problem:
        raise TypeError(
            f"column {name!r}: each cell of the argument must be a string or a number: {problem}"
        ) from None
    levels: dict[str, int] = {}
    texts = map(text_of, distinct)
    places = [levels.setdefault(text, len(levels)) if text else np.nan for text in texts]
    return Cells(np.array([*places, np.nan])[codes], list(levels))


def as_numbers(name: str, column: Any) -> Cells:
    kind = column.dtype.kind
    if kind == "c":
        raise BadInput(f"Complex data not supported: column {name!r}")
    if kind in "mM":
        return Cells(_seconds(column), is_date=kind == "M")
    try:
        if not isinstance(column, np.ndarray) and kind in "biuf":
            return Cells(column.to_numpy(dtype=np.float64, na_value=np.nan))
        if kind not in "biuf":
            column = [np.nan if is_missing(cell) or cell == "" else cell for cell in column]
        return Cells(np.asarray(column, dtype=np.float64).reshape(len(column)))
    except (TypeError, ValueError) as problem:
        raise BadInput(f"column {name!r} must hold numbers: {problem}") from None


def _seconds(column: Any) -> Doubles:
    """Since 1970 in UTC, as dates in files are read."""
    if column.dtype.kind == "M" and not isinstance(column, np.ndarray):
        import pandas

        column = pandas.to_datetime(column, utc=True).dt.tz_convert(None)
    times = np.asarray(column)
    if times.dtype.kind == "M":
        times = times - np.datetime64(0, "s")
    return np.asarray(times / np.timedelta64(1, "s"), dtype=np.float64)


def infer(name: str, column: Any, typed: bool) -> Cells:
    """In a `typed` table, such as a data frame, "007" is text and True a category, as it is in the
    file that the table would write. In an array, whose cells share one type, both are numbers."""
    kind = column.dtype.kind
    if column.dtype.name == "category" or (typed and kind == "b"):
        return as_text(name, column)
    if kind in "biufcmM":
        return as_numbers(name, column)
    if typed and not all(_is_number(cell) or is_missing(cell) for cell in column):
        return as_text(name, column)
    try:
        return as_numbers(name, column)
    except BadInput:
        return as_text(name, column)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, numbers.Number) and not isinstance(cell, bool)
