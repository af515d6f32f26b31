"""River's classifiers as members that learn."""

import copy
import datetime
import inspect
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import plugin
from ._blocks import Setup
from ._cells import Doubles, is_missing, text_of
from ._frames import Originals, read_columns
from ._library import BadInput, Rows

_START = datetime.datetime(1970, 1, 1)


class RiverMember(plugin.Classifier):
    """A classifier of River. The host repeats a row in place of its weight."""

    typed = True

    def __init__(self, model: Any) -> None:
        self.model = model

    @classmethod
    def of(cls, model: Any, changes: dict[str, Any]) -> "RiverMember":
        own = model.clone(changes) if changes else copy.deepcopy(model)
        *_, last_step = getattr(own, "steps", {"": own}).values()
        takes_weights = "w" in inspect.signature(last_step.learn_one).parameters
        return WeighingRiverMember(own) if takes_weights else cls(own)

    def _recall(self, setup: Setup, originals: Originals) -> None:
        self._labels = originals.labels_for(setup.classes)
        if getattr(self.model, "_multiclass", True):
            return
        if len(self._labels) > 2:
            raise BadInput(f"{self.model} takes two classes, but there are {len(self._labels)}")
        self._labels = [False, True]

    def _read(self, rows: Rows, setup: Setup) -> list[dict[str, Any]]:
        """A missing cell has no key."""
        made: list[dict[str, Any]] = [{} for _ in range(rows.count)]
        for column, cells in zip(setup.inputs, read_columns(rows, setup.inputs), strict=True):
            for row, cell in zip(made, cells.tolist(), strict=True):
                if not is_missing(cell):
                    is_date = column.type == "date"
                    row[column.name] = _START + datetime.timedelta(0, cell) if is_date else cell
        return made

    def fit(self, X: Any, y: NDArray[np.int32]) -> None:
        for x, label in zip(X, y.tolist(), strict=True):
            self.learn(x, label)

    def learn(self, x: dict[str, Any], y: int) -> None:
        self.model.learn_one(x, self._labels[y])

    def predict(self, X: Any) -> Doubles:
        degrees = np.zeros((len(X), len(self._labels)))
        places = {text_of(label): k for k, label in enumerate(self._labels)}
        for row, x in zip(degrees, X, strict=True):
            try:
                answer = self.model.predict_proba_one(x)
            except NotImplementedError:
                answer = {self.model.predict_one(x): 1}
            for label, degree in answer.items():
                if (k := places.get(text_of(label))) is not None:
                    row[k] = degree
        return degrees

    def add_class(self, label: str) -> None:
        if not getattr(self.model, "_multiclass", True):
            raise BadInput(f"{self.model} takes two classes, so it cannot learn {label!r}")
        # River's models sort their labels, so the new one must be of the others' type.
        try:
            value = type(self._labels[0])(label)
        except ValueError:
            value = label
        self._labels.append(value if text_of(value) == label else label)


class WeighingRiverMember(RiverMember):
    """One that takes the weight of a row."""

    def fit(self, X: Any, y: NDArray[np.int32], weights: Doubles | None = None) -> None:
        each = np.ones(len(y)) if weights is None else weights
        for x, label, weight in zip(X, y.tolist(), each.tolist(), strict=True):
            self.learn(x, label, weight)

    def learn(self, x: dict[str, Any], y: int, weight: float = 1) -> None:
        if weight > 0:
            self.model.learn_one(x, self._labels[y], w=weight)
