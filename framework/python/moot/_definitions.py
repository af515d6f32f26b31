"""A Python class as a moot_component, which the host uses as it would any plugin's."""

import copy
import ctypes
import inspect
import json
import weakref
from collections.abc import Mapping
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_void_p
from typing import Any

import numpy as np

from . import _abi as abi
from . import _callbacks as do
from . import plugin
from ._blocks import Setup
from ._callbacks import accepts
from ._frames import Originals
from ._library import BadInput, decode, encode

_KINDS = {
    plugin.Classifier: abi.CLASSIFIER,
    plugin.Confidence: abi.CONFIDENCE,
    plugin.Aggregator: abi.AGGREGATOR,
    plugin.Transform: abi.TRANSFORM,
    plugin.Detector: abi.DETECTOR,
    plugin.Neighbourhood: abi.NEIGHBOURHOOD,
    plugin.Resampler: abi.RESAMPLER,
}
_ANY_TYPE = abi.NULL | abi.BOOLEAN | abi.INTEGER | abi.NUMBER | abi.TEXT
_ANY_TYPE |= abi.NUMBER_LIST | abi.TEXT_LIST
_ANNOTATED = {"bool": abi.BOOLEAN, "int": abi.INTEGER, "float": abi.NUMBER, "str": abi.TEXT}


def is_component(value: Any) -> bool:
    """True for a subclass of one of the kinds, and for its instances."""
    return issubclass(value if isinstance(value, type) else type(value), tuple(_KINDS))


def _signature(cls: type) -> dict[str, inspect.Parameter]:
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {n: p for n, p in inspect.signature(cls).parameters.items() if p.kind in named}


def arguments_of(component: Any) -> dict[str, Any]:
    """Those that an instance was made with. A class has none."""
    if isinstance(component, type):
        return {}
    names = _signature(type(component))
    if lost := [name for name in names if not hasattr(component, name)]:
        raise BadInput(f"{type(component).__name__} must keep {lost[0]!r} as self.{lost[0]}")
    return {name: getattr(component, name) for name in names}


def is_plain(value: Any) -> bool:
    """True if the ABI can carry it as a parameter's value, and gives it back as it was."""
    if isinstance(value, list):
        return all(type(item) is str for item in value) or all(
            type(item) is float and is_plain(item) for item in value
        )
    if isinstance(value, float | np.floating):
        return bool(np.isfinite(value))
    if isinstance(value, int | np.integer):
        return abs(int(value)) < 2**53
    return value is None or type(value) in (str, np.str_, np.bool_)


class Definition:
    """`subject` is the class, or an instance whose attributes say what it can do. `objects` are the
    arguments that are no parameters for the host, since JSON cannot hold them."""

    def __init__(
        self, name: str, subject: Any, objects: Mapping[str, Any], originals: Originals
    ) -> None:
        self.name, self.subject, self.objects, self.originals = name, subject, objects, originals
        self.cls: Any = subject if isinstance(subject, type) else type(subject)
        if inspect.isabstract(self.cls):
            raise BadInput(f"{name} must define {min(subject.__abstractmethods__)}()")
        base, kind = next(item for item in _KINDS.items() if issubclass(self.cls, item[0]))
        self.kind = base.__name__.lower()
        self._parameters = [
            _declared(parameter)
            for parameter in _signature(self.cls).values()
            if parameter.name not in objects
            and (parameter.default is parameter.empty or is_plain(parameter.default))
        ]
        self._tables = _tables(kind, subject)
        self.abi = abi.Component(
            kind,
            encode(name),
            encode((self.cls.__doc__ or name).strip().partition("\n")[0]),
            len(self._parameters),
            (POINTER(abi.Parameter) * len(self._parameters))(
                *map(ctypes.pointer, self._parameters)
            ),
            _create,
            do.destroy,
            ctypes.cast(_table, c_void_p),
        )
        self.address = ctypes.addressof(self.abi)
        _by_address[self.address] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Definition, (self.name, self.subject, self.objects, self.originals)

    def make(self, native: abi.Setup) -> do.Instance:
        values = {
            decode(known.name): _value(native.parameter(ctypes.addressof(native), known.name)[0])
            for known in self._parameters
        }
        component = self.cls(**values, **copy.deepcopy(self.objects))
        setup = Setup._read(native)
        try:
            if hasattr(component, "_recall"):
                component._recall(setup, self.originals)
            component.prepare(setup)
        finally:
            setup._native = None
        return do.Instance(component, setup)


def host_takes(cls: type, name: str, value: Any) -> bool:
    """True if this argument goes through the description. An unknown one does, to be refused."""
    default = getattr(_signature(cls).get(name), "default", inspect.Parameter.empty)
    return name not in _signature(cls) or (
        is_plain(value) and (default is inspect.Parameter.empty or is_plain(default))
    )


_by_address: "weakref.WeakValueDictionary[int, Definition]" = weakref.WeakValueDictionary()


@do.fallible(c_void_p, POINTER(abi.Setup), POINTER(c_void_p))
def _create(component: int, setup: Any, out: Any) -> None:
    instance = _by_address[component].make(setup[0])
    do.instances[id(instance)] = instance
    out[0] = id(instance)


def _find_table(component: int, name: bytes) -> int | None:
    table = _by_address[component]._tables.get(name.decode().removeprefix("moot."))
    return None if table is None else ctypes.addressof(table)


_table = CFUNCTYPE(c_void_p, c_void_p, c_char_p)(_find_table)


def _declared(parameter: inspect.Parameter) -> abi.Parameter:
    """An annotation of bool, int, float or str restricts its values."""
    annotation = getattr(parameter.annotation, "__name__", parameter.annotation)
    types = _ANNOTATED.get(str(annotation), _ANY_TYPE)
    if parameter.default is None:
        types |= abi.NULL
    required = parameter.default is parameter.empty
    fallback = None if required else encode(json.dumps(np.asarray(parameter.default).tolist()))
    return abi.Parameter(encode(parameter.name), b"an argument of its class", fallback, types)


def _value(value: abi.Value) -> Any:
    if value.type == abi.TEXT:
        return decode(value.text)
    if value.type == abi.NUMBER_LIST:
        return value.numbers[: value.count]
    if value.type == abi.TEXT_LIST:
        return [decode(text) for text in value.texts[: value.count]]
    convert = {abi.BOOLEAN: bool, abi.INTEGER: int, abi.NUMBER: float}.get(value.type)
    return convert(value.number) if convert else None


def _tables(kind: int, subject: Any) -> dict[str, abi.Sized]:
    """By id, without "moot."."""

    def has(method: str) -> bool:
        return callable(getattr(subject, method, None))

    def given(method: str, function: int | None) -> int | None:
        return function if has(method) else None

    tables: dict[str, abi.Sized | None]
    functions = abi.FunctionTable
    if kind == abi.CLASSIFIER:
        weighs = getattr(subject, "takes_weights", accepts(subject, "fit", "weights"))
        flags = abi.TAKES_WEIGHTS * weighs | abi.LEARNS_WEIGHTS * accepts(
            subject, "learn", "weight"
        )
        form = abi.TYPED_INPUT * subject.typed
        main: abi.Sized = abi.ClassifierTable(
            form, flags, do.predict, given("fit", do.fit_classifier)
        )
        name, online = "classifier", functions(do.always, do.teach_classifier)
    elif kind == abi.CONFIDENCE:
        flags = abi.STATIC * subject.static | abi.USES_ROW_WEIGHTS * subject.takes_weights
        main = abi.ConfidenceTable(
            flags, subject.low, subject.high, do.score, given("fit", do.fit_on_block)
        )
        name, online = "confidence", functions(do.teach_measure)
    elif kind == abi.AGGREGATOR:
        flags = abi.NEEDS_CONFIDENCE * subject.needs_confidence
        flags |= abi.USES_ROW_WEIGHTS * subject.takes_weights
        main = abi.AggregatorTable(flags, do.combine, given("fit", do.fit_on_block))
        name, online = "aggregator", functions(do.observe, do.teach_aggregator)
    elif kind == abi.TRANSFORM:
        if not set(subject.takes) <= set(abi.COLUMN_TYPES):
            raise BadInput(f"a transform takes some of {abi.COLUMN_TYPES}, not {subject.takes!r}")
        uses_labels = accepts(subject, "fit", "y") or accepts(subject, "learn", "y")
        main = abi.TransformTable(
            sum(1 << abi.COLUMN_TYPES.index(taken) for taken in set(subject.takes)),
            abi.USES_LABELS * uses_labels | abi.TAKES_GAPS * subject.takes_gaps,
            *(do.list_outputs, do.apply, given("fit", do.fit_transform)),
            given("apply_training", do.apply_training),
        )
        name, online = "transform", functions(do.teach_transform)
    elif kind == abi.NEIGHBOURHOOD:
        if has("place") == has("search") or (has("search") and not has("fit")):
            raise BadInput("a neighbourhood defines either place(), or fit() and search()")
        main = abi.NeighbourhoodTable(
            abi.USES_ROW_WEIGHTS * subject.takes_weights,
            *(do.fit_neighbourhood, given("place", do.coordinates), given("place", do.place)),
            *(given("search", do.search), given("put", do.put)),
        )
        name, online = "neighbourhood", None
    elif kind == abi.RESAMPLER:
        name, main, online = "resampler", functions(do.resample), None
    else:
        name, main, online = "detector", functions(do.add_loss), None
    remembers = has("fit") or has("learn") or kind in (abi.DETECTOR, abi.NEIGHBOURHOOD)
    tables = {
        name: main,
        f"online_{name}": online if has("learn") else None,
        "state": abi.StateTable(1, do.save, do.load) if remembers or has("add_class") else None,
        "classes": functions(do.always, do.add_class) if has("add_class") else None,
        "members": functions(do.reset_member) if has("reset_member") else None,
        "diagnostics": functions(do.report) if has("figures") else None,
    }
    return {table_id: table for table_id, table in tables.items() if table is not None}
