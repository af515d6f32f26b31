"""A system that learns one row at a time, in River's manner."""

import contextlib
import copy
import functools
import operator
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar

from ._cells import is_missing, text_of
from ._description import Description, Settings, make_system
from ._fitted import Fitted, check_classes
from ._forks import guard_at_forks
from ._host import FilePath, whole_number
from ._labels import label_type_of, read_labels
from ._library import BadInput, WrongCall
from ._members import Member, member_columns, refuse_model_file, row_table
from ._native_stream import NativeStream, Options
from ._parts import Parts

Row = Mapping[Any, Any]
Probabilities = dict[Any, float]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _in_turn(
    method: Callable[Concatenate["Stream", _Arguments], _Result],
) -> Callable[Concatenate["Stream", _Arguments], _Result]:
    """A method makes several calls of the library, between which no other thread may come."""

    @functools.wraps(method)
    def locked(self: "Stream", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            return method(self, *args, **kwargs)

    return locked


class Stream:
    """Rows are dicts from feature to value; an absent feature is a missing cell. Threads may share
    a stream, and take turns.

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

    # What River asks of a classifier.
    _supervised = True
    _multiclass = True
    _tags: frozenset[str] = frozenset()
    _mutable_attributes: frozenset[str] = frozenset()
    # Of the frame that its model was fitted on.
    _dtypes: Mapping[str, Any] = {}
    # Those of the constructor, for `clone`.
    _arguments: dict[str, Any] | None = None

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
        self._lock = threading.RLock()
        guard_at_forks(self)
        classes = list(classes)
        self._arguments = {
            "system": system,
            "warmup": warmup,
            "classes": classes,
            "settings": settings,
            "seed": seed,
            "ticket_limit": ticket_limit,
        }
        # Python's label for each text that the library has been given.
        self._given: dict[str, Any] = {}
        # Those labels in the order of the probabilities, and whether a model had set that order.
        self._order: tuple[list[Any], bool] = ([], False)
        self._members: list[Member] = []
        # The columns of the table that Python members are given.
        self._features: list[str] = []
        # Rows that a pickle of release 1.0 kept from its warm-up, by ticket.
        self._unpickled: dict[int, Row] = {}
        options = Options(
            whole_number("warmup", warmup, 0),
            whole_number("ticket_limit", ticket_limit, 1),
            [],
            whole_number("the seed", seed, 0, 2**64 - 1),
        )
        if fitted := getattr(system, "_fitted", None):
            self._start(fitted, options)
        elif not hasattr(system, "settings"):
            parts = Parts()
            made, self._members = make_system(system, settings, parts), parts.members
            self._native = NativeStream(
                made, options._replace(classes=[*map(_label_text, classes)])
            )
            for label in classes:
                self._text(label)
        else:
            raise TypeError("a stream starts from a description or from a fitted moot.Classifier")

    @_in_turn
    def predict_proba_one(self, x: Row) -> Probabilities:
        """Changes nothing."""
        return self._by_label(self._native.predict(self._with_members(x)))

    @_in_turn
    def predict_one(self, x: Row) -> Any:
        """By the system's ``decision``. None if that rejects it, or while no class is known."""
        probabilities = self.predict_proba_one(x)
        answer = self._native.decide(list(probabilities.values())) if probabilities else -1
        return [*probabilities, None][answer]

    @_in_turn
    def learn_one(self, x: Row, y: Hashable, *, sample_weight: float = 1, w: float = 1) -> None:
        """`w` is River's name for the weight of a row."""
        if sample_weight * w == 1:
            self._native.learn_row(self._with_members(x), self._text(y))
        else:
            self._text(y)
            self.learn(self.observe(x)[0], y, sample_weight=sample_weight * w)

    @_in_turn
    def observe(self, x: Row, id: Hashable = None) -> tuple[int, Probabilities]:
        """Predicts a row whose label may come later. Returns its ticket and the probabilities.
        With an `id`, `deliver` can bring the label in place of `learn`."""
        row_id = None if id is None else text_of(id)
        ticket, answer = self._native.observe(self._with_members(x), row_id)
        return ticket, self._by_label(answer)

    @_in_turn
    def learn(self, ticket: int, y: Hashable, *, sample_weight: float = 1) -> bool:
        """Learns the label of an observed row, in any order. False if the ticket is not open."""
        text, ticket = self._text(y), operator.index(ticket)
        if ticket in self._unpickled:
            self.learn_one(self._unpickled[ticket], y)
            del self._unpickled[ticket]
            return True
        if sample_weight != 1 and abs(ticket) < 2**63:
            self._native.weigh(ticket, sample_weight)
        return abs(ticket) < 2**63 and self._native.learn(ticket, text)

    @_in_turn
    def deliver(self, id: Hashable, y: Hashable) -> bool:
        """Learns the label of the latest row observed with this id. False if none is waiting."""
        return self._native.deliver(text_of(id), self._text(y))

    def figures(self) -> dict[str, tuple[float, float]]:
        """What the aggregator reports, such as its weights, as (value, standard deviation)."""
        return self._native.figures()

    def scores(self) -> dict[str, float]:
        """As ``moot stream`` reports them, over the labelled rows since the warm-up or loading:
        ``rows``, ``accuracy``, ``no_change_accuracy``, ``kappa_temporal`` and every metric."""
        return self._native.scores()

    @_in_turn
    def save(self, path: FilePath) -> None:
        """Writes a model file, with the open tickets: a checkpoint of ``moot stream``."""
        if not self._native.has_model():
            raise WrongCall(
                "there is no model until the warm-up is over; pickle the stream instead"
            )
        refuse_model_file(self._members)
        self._native.save(path)

    @classmethod
    def load(
        cls, path: FilePath, *, ticket_limit: int = 100_000, components: Iterable[Any] = ()
    ) -> "Stream":
        """Goes on from a model file. `components` are as for `Classifier.load`."""
        from ._classifier import Classifier

        return cls(Classifier.load(path, components=components), ticket_limit=ticket_limit)

    def clone(self, new_params: Settings = None, include_attributes: bool = False) -> "Stream":
        """As in River: a stream with the same arguments, but for these, that has learnt nothing."""
        if include_attributes and new_params:
            raise WrongCall("a stream that has learnt cannot take other arguments")
        if include_attributes:
            return copy.deepcopy(self)
        return type(self)(**self._get_params() | dict(new_params or {}))

    def _get_params(self) -> dict[str, Any]:
        if self._arguments is None:
            raise WrongCall("a pickle does not keep the model that its stream started from")
        return dict(self._arguments)

    @property
    def _raw_memory_usage(self) -> int:
        return self._native.saved_size()

    def __getstate__(self) -> dict[str, Any]:
        has_model = hasattr((self._arguments or {}).get("system"), "_fitted")
        left_out = {"_lock", "_arguments"} if has_model else {"_lock"}
        return {name: value for name, value in self.__dict__.items() if name not in left_out}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_native" in state:
            self.__dict__.update(state, _lock=threading.RLock())
            guard_at_forks(self)
            return
        # Release 1.0 kept the warm-up here, so it is played again.
        fitted, limit = state["_fitted"], state["_ticket_limit"]
        keys = {"warmup": "_warmup", "classes": "_counts", "settings": "_settings", "seed": "_seed"}
        if fitted is None:
            Stream.__init__(
                self, state["_system"], ticket_limit=limit, **{k: state[v] for k, v in keys.items()}
            )
            # Without its last argument, it gets the defaults of that release.
            self._native = NativeStream(*self._native.__reduce__()[1][:-1])
            for _ in range(state["_early_tickets"]):  # so that no ticket is issued twice
                self._native.observe({}, "unpickled")
            for x, y in state["_examples"]:
                self.learn_one(x, y)
        else:
            Stream.__init__(self, ticket_limit=limit)
            self._start(fitted, Options(0, limit, [], 0))
            self._arguments = None
        self._unpickled = state["_waiting"]

    def _start(self, fitted: Fitted, options: Options) -> None:
        self._native = NativeStream(None, options, *copy.deepcopy(fitted.model.saved()))
        self._dtypes = fitted.dtypes
        self._given = dict(zip(fitted.model.classes, fitted.labels, strict=True))
        self._members, self._features = copy.deepcopy(fitted.members), list(fitted.features)

    def _text(self, y: Hashable) -> str:
        if (text := _label_text(y)) not in self._given:
            self._given[text] = y
            for definition in self._native.definitions[:1]:
                definition.originals.note([y])
            self._native.set_label_type(label_type_of(list(self._given.values())))
            self._order = ([], False)
        return text

    def _by_label(self, probabilities: list[float]) -> Probabilities:
        """The order of the classes changes only when one is added, or when the warm-up ends."""
        has_model = self._native.has_model()
        if len(self._order[0]) != len(probabilities) or self._order[1] != has_model:
            if has_model and not self._order[1]:
                check_classes(self._members, list(self._given.values()))
            texts = self._native.classes()
            as_written = any(isinstance(label, str) for label in self._given.values())
            labels = list(texts) if as_written else read_labels(texts)
            for text, label in self._given.items():
                if (k := self._native.find_class(text)) >= 0:
                    labels[k] = label
            self._order = (labels, has_model)
        return dict(zip(self._order[0], probabilities, strict=False))

    def _with_members(self, x: Row) -> Row:
        """Adds the answers of the Python members, which the library reads as columns."""
        if not isinstance(x, Mapping):
            raise TypeError(f"a stream's row is a dict from column to cell, not {type(x).__name__}")
        if not self._members:
            return x
        by_name = {str(key): cell for key, cell in x.items()}
        if not self._native.has_model() or not self._features:
            self._features += [name for name in by_name if name not in self._features]
        cells = [by_name.get(name) for name in self._features]
        answers = member_columns(self._members, row_table(self._features, cells, self._dtypes))
        return by_name | {name: float(degrees[0]) for name, degrees in answers.items()}


def _label_text(y: Hashable) -> str:
    if is_missing(y) or not (text := text_of(y)):
        raise BadInput(f"a label cannot be {y!r}")
    return text


# River knows a classifier by its class. A River that was built for another NumPy raises ValueError.
with contextlib.suppress(ImportError, ValueError):
    from river.base import Classifier as _RiverClassifier

    _RiverClassifier.register(Stream)
