"""Fitted Python classifiers as members.

Each answers a whole table in one call, in the caller's thread and on the caller's own data frame,
so a pipeline sees the types that it was fitted on and an exception needs no way through native
code. The library gets the answers as columns, which a `columns` classifier reads.
"""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrow import ArrowColumns
from ._blocks import Refusal
from ._cells import Doubles, is_missing, text_of
from ._library import BadInput
from ._table import Table, is_frame
from ._trained import (
    in_trained_types,
    is_booster,
    library_of,
    trained_names,
    unwrapped,
    with_categories,
)


def is_classifier(value: Any) -> bool:
    """Fitted or not."""
    methods = ("decision_function", "predict")
    if isinstance(value, type) or hasattr(value, "predict_proba"):
        return not isinstance(value, type)
    # Regressors and clusterers predict too, and some classifiers have no methods until their fit.
    kind = getattr(value, "_estimator_type", None)
    if hasattr(value, "__sklearn_tags__"):
        kind = value.__sklearn_tags__().estimator_type
    return kind == "classifier" if kind else any(hasattr(value, method) for method in methods)


def is_fitted(estimator: Any) -> bool:
    # An unfitted CatBoost has classes_ too, but none in it.
    classes = getattr(estimator, "classes_", None)
    return classes is not None and len(classes) > 0


def degrees_of(estimator: Any, X: Any, classes: list[Any]) -> Doubles:
    """Its probabilities; failing those, the softmax of its scores; failing those, its vote."""
    method = "predict_proba"
    if hasattr(estimator, method):
        degrees = np.asarray(estimator.predict_proba(X), dtype=np.float64)
    elif hasattr(estimator, method := "decision_function") and not _scores_pairs(estimator):
        scores = np.asarray(estimator.decision_function(X), dtype=np.float64)
        scores = np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
        degrees = np.exp(scores - scores.max(axis=1, keepdims=True))
        degrees /= degrees.sum(axis=1, keepdims=True)
    else:
        method = "predict"
        degrees = (np.reshape(estimator.predict(X), (-1, 1)) == np.array(classes)) * 1.0
        if not degrees.any(axis=1).all():
            raise Refusal(f"predict gave a label that is none of {classes}")
    if degrees.shape != (shape := (len(X), len(classes))):
        raise Refusal(f"{method} gave the shape {degrees.shape}, not {shape}")
    return degrees


def _scores_pairs(estimator: Any) -> bool:
    """True for a support vector machine with a score for each pair of classes."""
    *_, last = unwrapped(estimator, step=-1)
    return (
        getattr(last, "decision_function_shape", None) == "ovo"
        and len(getattr(last, "classes_", ())) > 2
    )


@dataclass
class Member:
    estimator: Any
    # Its columns are <prefix><label>.
    prefix: str
    # Its place in the description.
    place: str = ""
    # The columns that its entry names.
    features: list[str] | None = None

    def __str__(self) -> str:
        return f"{self.place}: {type(self.estimator).__name__}"

    @property
    def classes(self) -> list[Any]:
        if not hasattr(self.estimator, "classes_"):
            raise BadInput(f"{self} has neither classes_ nor fit")
        classes: list[Any] = np.asarray(self.estimator.classes_).tolist()
        return classes

    def answer(self, table: Table) -> Doubles:
        shape = (len(table), len(self.classes))
        if len(table) == 0:
            return np.empty(shape)
        try:
            degrees = degrees_of(self.estimator, self._input(table), self.classes)
        except Refusal as problem:
            raise BadInput(f"{self}: {problem}") from None
        if not (np.isfinite(degrees) & (degrees >= 0)).all():
            raise BadInput(f"{self}: probabilities must be finite and not negative")
        return degrees

    def _input(self, table: Table) -> Any:
        """In the form that the estimator was fitted on."""
        own = trained_names(self.estimator)
        if self.features is not None:
            table = table.select(self.features)
        elif own is not None and table.named:
            # LightGBM writes an underscore for each space in a name.
            spaced = {name.replace(" ", "_"): name for name in table.names}
            table = table.select([n if n in table.names else spaced.get(n, n) for n in own])
        wants_array = own is None and hasattr(self.estimator, "n_features_in_")
        if isinstance(table.data, ArrowColumns):
            given, names = table.data.original, table.data.names
            if library_of(given) == "polars" and not wants_array and not is_booster(self.estimator):
                return given.select(names).rename(dict(zip(names, table.names, strict=True)))
            table = Table(table.data.to_pandas(), table.names, table.named)
        if own is None:
            return np.asarray(table.data) if wants_array else table.data
        if len(own) != len(table.names):
            raise BadInput(f"{self} reads {len(own)} columns, but is given {len(table.names)}")
        import pandas

        frame = table.data
        if not is_frame(frame) or list(frame.columns) != list(own):
            frame = pandas.DataFrame(frame).set_axis(list(own), axis=1).infer_objects()
        return in_trained_types(self.estimator, frame)


def row_table(names: list[str], cells: list[Any], dtypes: Mapping[str, Any]) -> Table:
    """One row of a stream, with the categories among `dtypes` as they were in training."""
    declared = {name: dtype for name, dtype in dtypes.items() if dtype.name == "category"}
    row = np.array([[np.nan if is_missing(cell) else cell for cell in cells]], dtype=object)
    if declared:
        import pandas

        frame = pandas.DataFrame(row, columns=names).infer_objects()
        return Table(with_categories(frame, declared), names, named=True)
    if not any(isinstance(cell, str | bytes) for cell in cells):
        with contextlib.suppress(TypeError, ValueError):
            row = row.astype(np.float64)
    return Table(row, names, named=True)


def refuse_model_file(members: list[Member]) -> None:
    if members:
        raise BadInput(
            f"{members[0]} is a Python object, which a model file cannot hold; "
            "pickle the system, or export the member to ONNX"
        )


def member_columns(members: list[Member], table: Table) -> dict[str, Doubles]:
    columns = {}
    # The systems of a comparison often share their members.
    answers: dict[tuple[int, str], Doubles] = {}
    for member in members:
        key = (id(member.estimator), repr(member.features))
        if key not in answers:
            answers[key] = member.answer(table)
        for label, degrees in zip(member.classes, answers[key].T, strict=True):
            columns[member.prefix + text_of(label)] = degrees
    return columns
