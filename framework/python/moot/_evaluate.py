"""Judging fitted classifiers on new rows. The library does the scoring."""

import ctypes
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from . import _library as c
from ._calls import call_long
from ._cells import text_of
from ._classifier import Classifier
from ._experiment import Judging
from ._fitted import Fitted
from ._host import FilePath, pointers, whole_number
from ._labels import as_classes
from ._results import Results
from ._segments import cells_in, names_in
from ._sources import is_path
from ._table import require_same_order
from ._weights import as_row_weights


def evaluate(
    models: Any,
    X: Any,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    metric: str | None = None,
    positive: Any = None,
    loss: FilePath | None = None,
    control: str | None = None,
    predictions: bool = False,
    importances: bool = False,
    by: Any = None,
) -> Results:
    """Scores fitted models side by side, as ``moot evaluate`` does.

    `models` is a `Classifier` or a model file, a list of them, or a dict from name to either. The
    other parameters and the result are as for `compare`.
    """
    if isinstance(models, Mapping):
        names, given = [str(name) for name in models], list(models.values())
    else:
        given = list(models) if isinstance(models, list | tuple) else [models]
        names = [str(model) if is_path(model) else f"model {i}" for i, model in enumerate(given, 1)]
    if not given:
        raise c.WrongCall("an evaluation needs at least one model")
    fitted = [_fitted(model) for model in given]
    for one in fitted if importances else ():
        one.refuse_python_members("importances")
    require_same_order(X, y=y, sample_weight=sample_weight)
    blocks = [one.block(X) for one in fitted]
    rows = [
        ctypes.pointer(one.model.rows(block)) for one, block in zip(fitted, blocks, strict=True)
    ]
    truth = _Truth(y, len(blocks[0].values), sample_weight, positive)
    judging = Judging(metric, loss, control, predictions=predictions, importances=importances)
    judging.by, judging.by_cells = names_in(by), cells_in(by, X)
    out = c.Buffer()
    call_long(
        c.lib.moot_evaluation_json,
        *(pointers([one.model for one in fitted]), c.texts(names)),
        *((ctypes.POINTER(c.Rows) * len(rows))(*rows), truth.described, judging.described(), out),
    )
    return Results._from_json(c.decode(c.take(out)))


def importance(
    model: Any,
    X: Any,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    metric: str | None = None,
    positive: Any = None,
    loss: FilePath | None = None,
    repeats: int = 5,
    rows: int = 10_000,
    seed: int = 0,
) -> Results:
    """How much worse a model gets when each column is shuffled, as ``moot importance`` finds it.

    The result has a row for each column, the most important first.
    """
    fitted = _fitted(model)
    fitted.refuse_python_members("importances")
    require_same_order(X, y=y, sample_weight=sample_weight)
    block = fitted.block(X)
    truth = _Truth(y, len(block.values), sample_weight, positive)
    out = c.Buffer()
    call_long(
        c.lib.moot_importance_json,
        *(
            fitted.model,
            fitted.model.rows(block),
            truth.described,
            Judging(metric, loss).described(),
        ),
        whole_number("repeats", repeats, 1, 10_000),
        whole_number("rows", rows, 2),
        whole_number("seed", seed, 0, 2**64 - 1),
        out,
    )
    return Results._from_json(c.decode(c.take(out)))


def drift(model: Any, X: Any) -> Results:
    """How far each column of X has moved from the model's training rows, as ``moot drift`` finds.

    The result has a row for each column, with its `distance` and whether it has `shifted`, the
    farthest first.
    """
    fitted = _fitted(model)
    block = fitted.block(X)
    out = c.Buffer()
    call_long(c.lib.moot_drift_json, fitted.model, fitted.model.rows(block), b"X", out)
    return Results._from_json(c.decode(c.take(out)))


def _fitted(model: Any) -> Fitted:
    if is_path(model):
        return Fitted.load(model)
    if not isinstance(model, Classifier):
        raise TypeError(f"a model is a fitted moot.Classifier or a path, not {model!r}")
    check_is_fitted(model)
    return model._fitted


class _Truth:
    """It owns the arrays that `described` points into."""

    def __init__(self, y: ArrayLike, rows: int, sample_weight: Any, positive: Any) -> None:
        self._labels = as_classes(y, rows)
        self._weights = as_row_weights(sample_weight, rows)
        self.described = c.Truth(
            ctypes.sizeof(c.Truth),
            b"X",
            c.texts(self._labels.texts),
            self._labels.codes.ctypes.data,
            None if self._weights is None else self._weights.ctypes.data,
            None if positive is None else c.encode(text_of(positive)),
        )
