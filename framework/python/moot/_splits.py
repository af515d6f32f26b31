"""Splits that the user has made, as the library takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._labels import Labels
from ._library import WrongCall

# A name, the training rows and the test rows.
Split = tuple[str, NDArray[np.uint32], NDArray[np.uint32]]


def splits_by_column(folds: Labels) -> list[Split]:
    order = sorted(range(len(folds.distinct)), key=folds.distinct.__getitem__)
    return [
        (folds.texts[k], _row_numbers(folds.codes != k), _row_numbers(folds.codes == k))
        for k in order
    ]


def splits_by_splitter(splitter: Any, X: Any, y: Labels, groups: Any) -> list[Split]:
    """`splitter` is as the ``cv`` of scikit-learn."""
    if hasattr(splitter, "split") and not isinstance(splitter, str):
        labels = np.array(y.distinct)[y.codes]
        splitter = splitter.split(X if hasattr(X, "shape") else labels, labels, groups)
    splits = [
        (str(number), _row_numbers(training), _row_numbers(test))
        for number, (training, test) in enumerate(splitter, 1)
    ]
    if not splits:
        raise WrongCall("folds gives no split; a generator serves only one data set, once")
    return splits


def _row_numbers(rows: Any) -> NDArray[np.uint32]:
    given = np.asarray(rows)
    numbers = np.flatnonzero(given) if given.dtype == bool else given
    converted = np.ascontiguousarray(numbers, np.uint32)
    if numbers.ndim != 1 or (converted != numbers).any():
        raise WrongCall("the rows of a split must be a list of their numbers, from 0")
    return converted
