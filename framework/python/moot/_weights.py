"""Row weights and class weights, as the library takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._calls import warn
from ._cells import Doubles, text_of
from ._library import BadInput, WrongCall

ClassWeight = str | Mapping[Any, float] | None


def as_row_weights(given: Any, rows: int, what: str = "sample_weight") -> Doubles | None:
    if given is None:
        return None
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError) as problem:
        raise BadInput(f"{what} must hold numbers: {problem}") from None
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise BadInput(f"X has {rows} rows, but the shape of {what} is {weights.shape}")
    return weights


def class_weight_texts(given: ClassWeight) -> list[str]:
    if given is None or given == "balanced":
        return [] if given is None else ["balanced"]
    if not isinstance(given, Mapping):
        raise WrongCall(f"class_weight is 'balanced' or a dict from label to weight, not {given!r}")
    return [f"{text_of(label)}={float(weight)!r}" for label, weight in given.items()]


def warn_if_weights(groups: Any, labels: Any) -> None:
    """scikit-learn's classifiers take weights where `fit` takes groups."""
    values = np.asarray(groups)
    if values.dtype.kind not in "iuf" or values.shape != labels.shape:
        return
    # With one value for each class, every fold would lack a class.
    follows_class = len(set(zip(labels, values, strict=True))) == len(set(labels))
    if follows_class or (values != np.floor(values)).any():
        warn(
            "the third argument of fit is groups, but these look like weights; pass sample_weight="
        )
