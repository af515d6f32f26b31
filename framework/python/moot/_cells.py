"""Columns of any type as the library's two: numbers, and text. NaN is a missing cell."""

import datetime
import numbers
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._library import DATES, DURATIONS, ORDERED, UNTYPED, BadInput, decode

Doubles = NDArray[np.float64]

# From here on, a double no longer holds every whole number.
LONG_CODE = 2**53


class Cells(NamedTuple):
    """With `levels` the column is text, and its values are indices into them."""

    values: Doubles
    levels: list[str] | None = None
    # DATES or DURATIONS for numbers, which are then seconds. ORDERED for texts whose levels rise,
    # and UNTYPED for those that the library types as it would a file's.
    kind: int = 0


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
    is_midnight = isinstance(cell, datetime.datetime) and cell.time() == datetime.time()
    return str(cell.date() if is_midnight and cell.tzinfo is None else cell)


def factorize(column: Any) -> tuple[NDArray[np.intp], Iterable[Any]]:
    """The index of each cell among the distinct cells; -1 where it is missing."""
    if hasattr(column, "factorize"):
        codes, distinct = column.factorize()
        return codes, distinct
    seen: dict[Any, int] = {}
    found = [-1 if is_missing(cell) else seen.setdefault(cell, len(seen)) for cell in column]
    return np.array(found, dtype=np.intp), seen


def as_text(name: str, column: Any) -> Cells:
    if isinstance(column, Cells):
        if column.levels is not None:
            return column
        column = _as_objects(column)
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


def _as_objects(cells: Cells) -> list[Any]:
    if cells.kind == DURATIONS:
        return [None if np.isnan(s) else datetime.timedelta(seconds=s) for s in cells.values]
    if cells.kind != DATES:
        return list(cells.values)
    start = datetime.datetime(1970, 1, 1)
    return [None if np.isnan(s) else start + datetime.timedelta(seconds=s) for s in cells.values]


def per_level(cells: Cells, items: NDArray[Any], missing: Any) -> NDArray[Any]:
    """For each cell of a text column, the item of its level."""
    places = np.where(np.isnan(cells.values), -1, cells.values).astype(np.intp)
    return np.append(items, np.array([missing], items.dtype))[places]


def cell_values(column: Any) -> Any:
    """A column as Python's values, for labels, groups and weights."""
    if not isinstance(column, Cells):
        return column
    if column.levels is None:
        return column.values
    return per_level(column, np.array(column.levels, dtype=object), None)


def as_numbers(name: str, column: Any) -> Cells | None:
    """None if the column holds texts, or other objects that only their texts can tell about."""
    if isinstance(column, Cells):
        return column if column.levels is None else None
    kind = column.dtype.kind
    if kind == "c":
        raise BadInput(f"Complex data not supported: column {name!r}")
    if kind in "mM":
        return Cells(_seconds(column), kind=DATES if kind == "M" else DURATIONS)
    if kind not in "biuf":
        if not all(_is_number(cell) or is_missing(cell) for cell in column):
            return None
        column = [np.nan if is_missing(cell) else cell for cell in column]
    elif not isinstance(column, np.ndarray):
        return Cells(column.to_numpy(dtype=np.float64, na_value=np.nan))
    try:
        return Cells(np.asarray(column, dtype=np.float64).reshape(len(column)))
    except (TypeError, ValueError, OverflowError) as problem:
        raise BadInput(f"column {name!r} must hold numbers: {problem}") from None


def _seconds(column: Any) -> Doubles:
    """Since 1970 in UTC and to the microsecond, as dates in files are read."""
    if column.dtype.kind == "M" and not isinstance(column, np.ndarray):
        import pandas

        column = pandas.to_datetime(column, utc=True).dt.tz_convert(None)
    times = np.asarray(column)
    if times.dtype.kind == "M":
        times = times.astype("datetime64[us]") - np.datetime64(0, "us")
    return np.asarray(times / np.timedelta64(1, "s"), dtype=np.float64)


def infer(name: str, column: Any, typed: bool) -> Cells:
    """In a `typed` table, such as a data frame, True is a category, as it is in the file that the
    table would write. In an array, whose cells share one type, it is a number."""
    if isinstance(column, Cells):
        return column
    kind = column.dtype.kind
    if getattr(column.dtype, "ordered", False):
        levels = [text_of(level) for level in column.dtype.categories]
        if all(levels) and len(set(levels)) == len(levels):
            codes = np.asarray(column.cat.codes)
            return Cells(np.where(codes < 0, np.nan, codes), levels, ORDERED)
    if column.dtype.name == "category" or (typed and kind == "b"):
        return as_text(name, column)
    if not typed and kind == "O":
        column = np.array([int(c) if isinstance(c, bool | np.bool_) else c for c in column], object)
    cells = as_numbers(name, column)
    if cells is None or (kind in "iuO" and (np.abs(cells.values) >= LONG_CODE).any()):
        return as_text(name, column)._replace(kind=UNTYPED)
    return cells


def as_categories_or_codes(name: str, column: Any) -> Cells:
    """For a column that the model reads as text. Numbers that a double spells just as they are
    written stay numbers, so that the library can tell if they are the codes of its categories."""
    if not isinstance(column, Cells) and (column.dtype.kind in "iu" or column.dtype == np.float64):
        return infer(name, column, typed=True)
    return as_text(name, column)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, numbers.Number) and not isinstance(cell, bool)
