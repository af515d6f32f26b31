"""River's classifiers as members that learn."""

import contextlib
import copy
import datetime
import os
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import plugin
from ._blocks import Setup
from ._cells import Doubles, is_missing, text_of
from ._frames import Originals, read_columns
from ._library import BadInput, Rows

_START = datetime.datetime(1970, 1, 1)
_turn = threading.RLock()


def _renew_lock() -> None:
    global _turn
    _turn = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)


@contextlib.contextmanager
def _mode(name: str) -> Iterator[None]:
    """In older releases of River a pipeline's scalers learn as it predicts, and not as it learns,
    unless these modes say otherwise. They hold for the whole process, so threads take turns."""
    from river import compose

    with _turn, getattr(compose, name, contextlib.nullcontext)():
        yield


class RiverMember(plugin.Classifier):
    """A classifier of River."""

    typed = True

    def __init__(self, model: Any) -> None:
        self.model = model

    @classmethod
    def of(cls, model: Any, changes: dict[str, Any]) -> "RiverMember":
        return cls(model.clone(changes) if changes else copy.deepcopy(model))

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
        with _mode("warm_up_mode"):
            self.model.learn_one(x, self._labels[y])

    def predict(self, X: Any) -> Doubles:
        degrees = np.zeros((len(X), len(self._labels)))
        places = {text_of(label): k for k, label in enumerate(self._labels)}
        with _mode("pure_inference_mode"):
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
