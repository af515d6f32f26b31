"""Fitted Python classifiers as members.

Each answers a whole table in one call, in the caller's thread and on the caller's own data frame,
so a pipeline sees the types that it was fitted on and an exception needs no way through native
code. The library gets the answers as columns, which a `columns` classifier reads.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrow import ArrowColumns
from ._cells import Doubles, text_of
from ._library import BadInput
from ._table import Table, is_frame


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
            raise BadInput(
                f"{self} has no classes_, so it is not fitted. A parameter grid clones its values: "
                "wrap a member there in sklearn.frozen.FrozenEstimator"
            )
        classes: list[Any] = np.asarray(self.estimator.classes_).tolist()
        return classes

    def answer(self, table: Table) -> Doubles:
        shape = (len(table), len(self.classes))
        if len(table) == 0:
            return np.empty(shape)
        degrees = np.asarray(self.estimator.predict_proba(self._input(table)), dtype=np.float64)
        if degrees.shape != shape:
            raise BadInput(f"{self}: predict_proba gave the shape {degrees.shape}, not {shape}")
        if not (np.isfinite(degrees) & (degrees >= 0)).all():
            raise BadInput(f"{self}: probabilities must be finite and not negative")
        return degrees

    def _input(self, table: Table) -> Any:
        """In the form that the estimator was fitted on."""
        own = getattr(self.estimator, "feature_names_in_", None)
        if self.features is not None:
            table = table.select(self.features)
        elif own is not None and table.named:
            table = table.select(list(own))
        if isinstance(table.data, ArrowColumns):
            table = Table(table.data.to_pandas(), table.names, table.named)
        if own is None:
            wants_array = hasattr(self.estimator, "n_features_in_")
            return np.asarray(table.data) if wants_array else table.data
        if is_frame(table.data) and list(table.data.columns) == list(own):
            return table.data
        if len(own) != len(table.names):
            raise BadInput(f"{self} reads {len(own)} columns, but is given {len(table.names)}")
        import pandas

        return pandas.DataFrame(table.data).set_axis(list(own), axis=1).infer_objects()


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
