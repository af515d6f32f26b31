"""The host's typed columns, back in the types that the caller gave them in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._blocks import Column, texts_of, values_of
from ._cells import text_of
from ._labels import read_labels
from ._library import Rows

_TRUTHS = {"False": False, "True": True}


@dataclass
class Originals:
    """The library knows a label or a category only by its text. These are Python's values."""

    labels: dict[str, Any] = field(default_factory=dict)
    # By column. The data sets of a study may use one name for columns of several types.
    dtypes: dict[str, list[Any]] = field(default_factory=dict)

    def note(self, labels: Iterable[Any] = (), dtypes: Iterable[tuple[str, Any]] = ()) -> None:
        self.labels.update((text_of(label), label) for label in labels)
        for name, dtype in dtypes:
            self.dtypes.setdefault(name, []).append(dtype)

    def labels_for(self, texts: Sequence[str]) -> list[Any]:
        if all(text in self.labels for text in texts):
            labels = [self.labels[text] for text in texts]
            if len({isinstance(label, str) for label in labels}) == 1:
                return labels
        return read_labels(texts)

    def dtype_for(self, column: Column) -> Any:
        """None if it is not known, or if the library or a transform has changed the type."""
        for dtype in self.dtypes.get(column.name, ()):
            if dtype.name == "category":
                known = set(map(text_of, dtype.categories))
                suits = column.type == "category" and known.issuperset(column.levels)
            else:
                kinds = {"number": "iu", "date": "M"}.get(column.type, "OU")
                suits = dtype.kind in kinds
            if suits:
                return dtype
        return None


def _is_flag(column: Column) -> bool:
    return bool(column.levels) and set(column.levels) <= set(_TRUTHS)


def read_columns(rows: Rows, columns: Sequence[Column]) -> list[NDArray[Any]]:
    """Numbers and dates as floats, with NaN for a gap. The others as texts, with None."""
    cells: list[NDArray[Any]] = list(values_of(rows).T)
    for i, column in enumerate(columns):
        if column.type == "text":
            cells[i] = texts_of(rows, i)
        elif column.type == "category":
            codes = cells[i]
            known = (codes >= 0) & (codes < len(column.levels))
            levels = np.array([*column.levels, None], dtype=object)
            cells[i] = levels[np.where(known, codes, -1).astype(np.intp)]
            if (unseen := ~known & ~np.isnan(codes)).any():
                cells[i][unseen] = texts_of(rows, i)[unseen]
    return cells


def restored(cells: NDArray[Any], column: Column, dtype: Any) -> Any:
    """One of `read_columns` as pandas would hold it."""
    import pandas

    if column.type == "number":
        is_whole = dtype is not None and (cells % 1 == 0).all()
        return cells.astype(np.int64) if is_whole else cells
    if column.type == "date":
        dates = pandas.to_datetime(np.round(cells * 1e6), unit="us")
        zone = getattr(dtype, "tz", None)
        return dates if zone is None else dates.tz_localize("UTC").tz_convert(zone)
    if dtype is not None and dtype.name == "category":
        return as_categories(cells, dtype)
    if _is_flag(column):
        return np.array([_TRUTHS.get(cell, np.nan) for cell in cells])
    return pandas.Series(np.where(pandas.isna(cells), np.nan, cells), dtype=dtype or object)


def as_categories(texts: Iterable[str | None], dtype: Any) -> Any:
    """A text that names none of the dtype's categories is missing."""
    import pandas

    codes = {text_of(category): code for code, category in enumerate(dtype.categories)}
    return pandas.Categorical.from_codes([codes.get(text or "", -1) for text in texts], dtype=dtype)
