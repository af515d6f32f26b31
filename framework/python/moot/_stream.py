"""A system that learns one row at a time, in River's manner."""

import contextlib
import copy
import operator
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from ._cells import is_missing, text_of
from ._description import Description, Settings, make_system
from ._fitted import Fitted
from ._host import FilePath, whole_number
from ._labels import as_labels
from ._library import Error, warn
from ._model import Block
from ._table import Table

Row = Mapping[Any, Any]
Probabilities = dict[Any, float]


class Stream:
    """Rows are dicts from feature to value; an absent feature is a missing cell.

    Parameters
    ----------
    system : str, path, dict or fitted Classifier
        As for `Classifier`. A fitted one is copied, and needs no warm-up.
    warmup : int
        The system is fitted on the first this many labelled rows, or as soon after as two classes
        are known. Until then the answer is each class's share of the labels so far.
    classes : iterable, optional
        Labels to expect besides those of the warm-up.
    ticket_limit : int
        Past this many open tickets the oldest expire.
    """

    def __init__(
        self,
        system: Description | Any = "stream-auto",
        *,
        warmup: int = 200,
        classes: Iterable[Hashable] = (),
        settings: Settings = None,
        seed: int = 0,
        ticket_limit: int = 100_000,
    ) -> None:
        self._system, self._settings, self._seed = system, settings, seed
        self._warmup = whole_number("warmup", warmup, 0)
        self._ticket_limit = whole_number("ticket_limit", ticket_limit, 1)
        self._fitted: Fitted | None = None
        # The warm-up. Its tickets count down from -1, since the model's count up from 1.
        self._examples: list[tuple[Row, Hashable]] = []
        self._counts: Counter[Hashable] = Counter(dict.fromkeys(classes, 0))
        self._waiting: dict[int, Row] = {}
        self._early_tickets = 0
        if not hasattr(system, "predict_proba"):
            make_system(system, settings, [])  # so that a mistake shows now, not after the warm-up
        elif fitted := getattr(system, "_fitted", None):
            self._start(copy.deepcopy(fitted))
        else:
            raise TypeError("a stream starts from a description or from a fitted moot.Classifier")

    def predict_proba_one(self, x: Row) -> Probabilities:
        """Changes nothing."""
        if fitted := self._ready(x):
            answer = fitted.model.predict(_block(fitted, x))
            return dict(zip(fitted.labels, answer[0].tolist(), strict=True))
        total = len(self._examples)
        return {k: n / total if total else 1 / len(self._counts) for k, n in self._counts.items()}

    def predict_one(self, x: Row) -> Any:
        """None while no class is known."""
        probabilities = self.predict_proba_one(x)
        return max(probabilities, key=probabilities.__getitem__, default=None)

    def learn_one(self, x: Row, y: Hashable) -> None:
        text = _label_text(y)
        if fitted := self._ready(x):
            _learn(fitted, fitted.model.observe(_block(fitted, x))[0], y, text)
            return
        self._examples.append((_checked_copy(x), y))
        self._counts[y] += 1
        self._ready(x)

    def observe(self, x: Row) -> tuple[int, Probabilities]:
        """Predicts a row whose label may come later. Returns its ticket and the probabilities."""
        if fitted := self._ready(x):
            ticket, answer = fitted.model.observe(_block(fitted, x))
            return ticket, dict(zip(fitted.labels, answer[0].tolist(), strict=True))
        self._waiting[-self._early_tickets - 1] = _checked_copy(x)
        self._early_tickets += 1
        if len(self._waiting) > self._ticket_limit:
            del self._waiting[next(iter(self._waiting))]
        return -self._early_tickets, self.predict_proba_one(x)

    def learn(self, ticket: int, y: Hashable) -> bool:
        """Learns the label of an observed row, in any order. False if the ticket is not open."""
        text = _label_text(y)
        ticket = operator.index(ticket)
        if ticket in self._waiting:
            self.learn_one(self._waiting[ticket], y)
            del self._waiting[ticket]
            return True
        return (
            self._fitted is not None
            and 0 < ticket < 2**64
            and _learn(self._fitted, ticket, y, text)
        )

    def figures(self) -> dict[str, tuple[float, float]]:
        """What the aggregator reports, such as its weights, as (value, standard deviation)."""
        return self._fitted.model.figures() if self._fitted else {}

    def save(self, path: FilePath) -> None:
        """Writes a model file, with the open tickets: a checkpoint of ``moot stream``."""
        if self._fitted is None:
            raise Error("there is no model until the warm-up is over; pickle the stream instead")
        if self._waiting:
            warn(f"a model file lacks the {len(self._waiting)} open tickets of the warm-up")
        self._fitted.save(path)

    @classmethod
    def load(cls, path: FilePath, *, ticket_limit: int = 100_000) -> "Stream":
        """Goes on from a model file."""
        from ._classifier import Classifier

        return cls(Classifier.load(path), ticket_limit=ticket_limit)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._fitted is not None:
            self._start(self._fitted)

    def _start(self, fitted: Fitted) -> None:
        fitted.model.set_ticket_limit(self._ticket_limit)
        self._fitted = fitted
        self._system, self._settings, self._examples = None, None, []

    def _ready(self, x: Row) -> Fitted | None:
        """Fits once the warm-up is over; with none, `x` shows which features there are."""
        if self._fitted or len(self._examples) < self._warmup or len(self._counts) < 2:
            return self._fitted
        rows = [row for row, _ in self._examples] or [x]
        keys = list({key: None for row in rows for key in row})
        cells = np.array([[row.get(key) for key in keys] for row in rows], dtype=object)
        table = Table(cells, [str(key) for key in keys], named=True)
        labels = as_labels([label for _, label in self._examples], len(self._examples))
        self._start(
            Fitted.fit(self._system, self._settings, table, labels, self._seed, self._counts)
        )
        return self._fitted


def _block(fitted: Fitted, x: Row) -> Block:
    try:
        cells = [x[name] for name in fitted.features]
    except KeyError:
        by_name = {str(key): cell for key, cell in x.items()}
        if by_name and by_name.keys().isdisjoint(fitted.features):
            raise Error(f"the row has none of the features {', '.join(fitted.features)}") from None
        cells = [by_name.get(name) for name in fitted.features]
    if not fitted.model.text_inputs:
        with contextlib.suppress(TypeError, ValueError):
            return fitted.block(np.array([cells], dtype=np.float64))
    return fitted.block(np.array([cells], dtype=object))


def _checked_copy(x: Row) -> Row:
    """A bad row that got into the warm-up would fail every attempt to fit."""
    for key, cell in x.items():
        if not isinstance(cell, Hashable) or (not is_missing(cell) and cell in (np.inf, -np.inf)):
            raise Error(f"column {str(key)!r} holds {cell!r}, which is no text or finite number")
    return dict(x)


def _label_text(y: Hashable) -> str:
    if is_missing(y) or not (text := text_of(y)):
        raise Error(f"a label cannot be {y!r}")
    return text


def _learn(fitted: Fitted, ticket: int, y: Hashable, text: str) -> bool:
    learnt = fitted.model.learn(ticket, text)
    if y not in fitted.labels:
        fitted.adopt([y])
    return learnt
