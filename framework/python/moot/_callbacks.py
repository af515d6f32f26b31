"""The C functions in the tables of every Python component. Each passes the host's call on."""

import ctypes
import functools
import inspect
import itertools
import pickle
import threading
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _abi as abi
from ._blocks import Block, Refusal, Setup, ask_host, view, weights_at
from ._calls import current_call
from ._library import Figures, Rows, decode, encode


@dataclass
class Instance:
    """What the host holds as `self`."""

    component: Any
    setup: Setup

    def read(self, rows: Rows) -> Any:
        return self.component._read(rows, self.setup)


# By address, from create to destroy.
instances: dict[int, Instance] = {}
# The tables hold only the addresses of these.
_functions: list[Any] = []


def _lasting(function: Any) -> int | None:
    _functions.append(function)
    return ctypes.cast(function, c_void_p).value


def fallible(*types: Any) -> Callable[[Callable[..., None]], int | None]:
    """Makes a C function. An exception cannot cross the library, so the call keeps it, and raises
    it when the failure comes back."""

    def wrap(body: Callable[..., None]) -> int | None:
        def guarded(*arguments: Any) -> int:
            call, thread = current_call(), threading.get_ident()
            # A component may be running within another, as a measure does for its aggregator.
            call.threads.append(thread)
            try:
                body(*arguments[:-1])
                return 0
            except BaseException as problem:
                text = str(problem) if isinstance(problem, Refusal) else call.keep(problem)
                message = text.encode("utf-8", "replace")[: abi.MESSAGE_BYTES - 1] + b"\0"
                ctypes.memmove(arguments[-1], message, len(message))
                return 1
            finally:
                call.threads.remove(thread)

        return _lasting(abi.fallible(*types)(guarded))

    return wrap


def _method(*types: Any) -> Callable[[Callable[..., None]], int | None]:
    return fallible(ctypes.py_object, *types)


@functools.lru_cache(maxsize=256)
def _argument_names(function: Any) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


def accepts(component: Any, method: str, argument: str) -> bool:
    owner = component if isinstance(component, type) else type(component)
    function = getattr(owner, method, None)
    return callable(function) and argument in _argument_names(function)


def _call_with(component: Any, method: str, *arguments: Any, **offered: Any) -> Any:
    """Passes those of `offered` that the method names."""
    wanted = {name: value for name, value in offered.items() if accepts(component, method, name)}
    return getattr(component, method)(*arguments, **wanted)


def _put(address: int, answer: Any, method: str, *shape: int) -> None:
    array = np.asarray(answer)
    if array.shape != shape or array.dtype.kind not in "biufO":
        found = f"{array.dtype} of the shape {array.shape}" if array.ndim else repr(answer)
        raise Refusal(f"{method}() must give numbers of the shape {shape}, but gave {found}")
    view(address, np.float64, *shape)[...] = array


def _labels_and_weights(training: abi.Training) -> dict[str, Any]:
    count = training.rows[0].count
    y = view(training.labels, np.int32, count).copy() if training.labels or not count else None
    return {"y": y, "weights": weights_at(training.weights, count)}


_ROWS, _TRAINING, _BLOCK = POINTER(Rows), POINTER(abi.Training), POINTER(abi.Block)

# These two run outside any call, so they are no Python functions, in which Ctrl-C could strike.
destroy = _lasting(CFUNCTYPE(None, c_void_p)(instances.pop))
always = _lasting(CFUNCTYPE(c_int32, c_void_p)(bool))


@_method(_ROWS, c_void_p)
def predict(own: Instance, rows: Any, out: int) -> None:
    _put(out, own.component.predict(own.read(rows[0])), "predict", rows[0].count, rows[0].classes)


@_method(_TRAINING)
def fit_classifier(own: Instance, training: Any) -> None:
    given = _labels_and_weights(training[0])
    _call_with(own.component, "fit", own.read(training[0].rows[0]), given.pop("y"), **given)


@_method(_ROWS, c_int32, abi.Time)
def teach_classifier(own: Instance, row: Any, label: int, _: abi.Time) -> None:
    weight = float(weights_at(row[0].row_weights, 1)[0])
    _call_with(own.component, "learn", own.read(row[0])[0], label, weight=weight)


@_method(_BLOCK)
def fit_on_block(own: Instance, native: Any) -> None:
    with Block(native[0]) as block:
        own.component.fit(block)


def _learn_block(own: Instance, native: Any, *_: Any) -> None:
    with Block(native[0]) as block:
        own.component.learn(block)


teach_measure = _method(_BLOCK, abi.Time)(_learn_block)
teach_aggregator = _method(_BLOCK, abi.Time, abi.Bytes)(_learn_block)


@_method(_BLOCK, c_void_p)
def score(own: Instance, native: Any, out: int) -> None:
    with Block(native[0]) as block:
        confidences = own.component.score(block)
    if own.component.static and np.ndim(confidences) == 1:
        confidences = np.tile(confidences, (block.rows, 1))
    _put(out, confidences, "score", block.rows, block.members)


def _combine(own: Instance, native: Any, out: int, shown: int | None) -> None:
    with Block(native[0]) as block:
        answer = own.component.combine(block)
    probabilities, weights = answer if isinstance(answer, tuple) else (answer, None)
    _put(out, probabilities, "combine", block.rows, block.classes)
    if shown and weights is not None:
        _put(shown, weights, "combine", block.rows, block.members)


combine = _method(_BLOCK, c_void_p, c_void_p)(_combine)


@_method(_BLOCK, ctypes.c_uint64, c_void_p, c_void_p)
def observe(own: Instance, native: Any, _step: int, out: int, _payload: int) -> None:
    _combine(own, native, out, None)


@_method(_BLOCK)
def fit_neighbourhood(own: Instance, native: Any) -> None:
    """How many coordinates `place` gives is found by asking it. The component keeps that number,
    which is thus saved with it."""
    if hasattr(own.component, "fit"):
        with Block(native[0]) as block:
            own.component.fit(block)
    if hasattr(own.component, "place"):
        with Block(native[0]) as block:
            points = np.asarray(own.component.place(block))
        if points.ndim != 2:
            raise Refusal(
                f"place() must give rows x coordinates, but gave the shape {points.shape}"
            )
        own.component._coordinates = points.shape[1]


coordinates = _lasting(
    CFUNCTYPE(c_size_t, ctypes.py_object)(lambda own: getattr(own.component, "_coordinates", 0))
)


@_method(_BLOCK, c_void_p)
def place(own: Instance, native: Any, out: int) -> None:
    with Block(native[0]) as block:
        _put(out, own.component.place(block), "place", block.rows, own.component._coordinates)


@_method(_BLOCK, c_size_t, c_void_p, c_void_p)
def search(own: Instance, native: Any, k: int, slots: int, distances: int) -> None:
    with Block(native[0]) as block:
        rows, apart = map(np.asarray, own.component.search(block, k))
    if rows.shape != (block.rows, k) or rows.dtype.kind not in "iu":
        raise Refusal(
            f"search() must give row numbers of the shape {(block.rows, k)}, and then distances"
        )
    view(slots, np.uint32, block.rows, k)[...] = rows
    _put(distances, apart, "search", block.rows, k)


@_method(_BLOCK, c_size_t)
def put(own: Instance, native: Any, slot: int) -> None:
    with Block(native[0]) as block:
        own.component.put(block, slot)


@_method(_TRAINING, POINTER(abi.RowList))
def resample(own: Instance, training: Any, out: Any) -> None:
    """A new row counts as made from the real rows of its class in turn."""
    X, y = own.read(training[0].rows[0]), _labels_and_weights(training[0])["y"]
    answer = own.component.resample(X.copy(), y.copy())
    if not isinstance(answer, tuple):
        kept = np.asarray(answer)
        if kept.ndim != 1 or kept.dtype.kind not in "iub":
            raise Refusal("resample() must give row numbers, or a pair of X and y")
        for row in np.arange(len(y))[kept].tolist():
            ask_host(out[0].add, out[0].context, row, None)
        return
    new_X, new_y = np.ascontiguousarray(answer[0], np.float64), np.asarray(answer[1])
    if new_X.shape != (len(new_y), X.shape[1]) or not np.isin(new_y, y).all():
        raise Refusal(f"resample() must give rows of {X.shape[1]} values, each with a label of y")
    real = {(row.tobytes(), label): r for r, (row, label) in enumerate(zip(X, y, strict=True))}
    origins = {label: itertools.cycle(np.flatnonzero(y == label).tolist()) for label in set(y)}
    for row, label in zip(new_X, new_y, strict=True):
        origin = real.get((row.tobytes(), label))
        values = row.ctypes.data if origin is None else None
        ask_host(
            out[0].add, out[0].context, next(origins[label]) if origin is None else origin, values
        )


@_method(POINTER(abi.ColumnList))
def list_outputs(own: Instance, out: Any) -> None:
    inputs = [column.name for column in own.setup.inputs]
    one_for_each = not hasattr(own.component, "outputs")
    for i, name in enumerate(inputs if one_for_each else own.component.outputs()):
        source = i + 1 if one_for_each else int(len(inputs) == 1)
        column = abi.ColumnInfo(encode(name), has_gaps=own.component.takes_gaps, source=source)
        ask_host(out[0].add, out[0].context, column)


@_method(_ROWS, c_size_t, c_void_p)
def apply(own: Instance, rows: Any, width: int, out: int) -> None:
    _put(out, own.component.apply(own.read(rows[0])), "apply", rows[0].count, width)


@_method(_TRAINING)
def fit_transform(own: Instance, training: Any) -> None:
    X = own.read(training[0].rows[0])
    _call_with(own.component, "fit", X, **_labels_and_weights(training[0]))


@_method(_TRAINING, c_size_t, c_void_p)
def apply_training(own: Instance, training: Any, width: int, out: int) -> None:
    X = own.read(training[0].rows[0])
    cells = _call_with(own.component, "apply_training", X, **_labels_and_weights(training[0]))
    _put(out, cells, "apply_training", len(X), width)


@_method(_ROWS, c_int32, abi.Time)
def teach_transform(own: Instance, row: Any, label: int, _: abi.Time) -> None:
    _call_with(own.component, "learn", own.read(row[0])[0], y=label)


@_method(c_double, POINTER(c_int32))
def add_loss(own: Instance, loss: float, signal: Any) -> None:
    signal[0] = bool(own.component.add(loss))


@_method(c_char_p)
def add_class(own: Instance, label: bytes) -> None:
    own.component.add_class(decode(label))


@_method(c_size_t)
def reset_member(own: Instance, member: int) -> None:
    own.component.reset_member(member)


@_method(POINTER(Figures))
def report(own: Instance, out: Any) -> None:
    for name, value in own.component.figures().items():
        out[0].put(out[0].context, encode(name), value, np.nan)


@_method(POINTER(abi.Writer))
def save(own: Instance, out: Any) -> None:
    """If the model is being pickled, the state stays an object and the host gets its place in a
    list. It then travels as the rest does: cloudpickle takes what pickle cannot."""
    component, states = own.component, current_call().states
    state = component.__getstate__() if hasattr(component, "__setstate__") else {**vars(component)}
    if states is not None:
        states.append(state)
        state = next(i for i in reversed(range(len(states))) if states[i] is state)
    saved = pickle.dumps(state, protocol=5)
    if out[0].write(out[0].context, saved, len(saved)) != 0:
        raise MemoryError


@_method(c_uint32, abi.Bytes)
def load(own: Instance, _version: int, saved: abi.Bytes) -> None:
    state, states = (
        pickle.loads(view(saved.data, np.uint8, saved.count).data),
        current_call().states,
    )
    if states is not None:
        state = states[state]
    getattr(own.component, "__setstate__", vars(own.component).update)(state)
