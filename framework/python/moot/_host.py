"""The library's objects, owned by Python. Each pickles as what it is made from."""

import ctypes
import functools
import json
import math
import operator
import os
import sys
from collections.abc import Callable, Sequence
from ctypes import c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._arrow_files import lend_pyarrow
from ._calls import call, call_long, call_with_components
from ._library import encode, lib

if TYPE_CHECKING:
    from ._definitions import Definition

FilePath = str | os.PathLike[str]


def whole_number(name: str, value: Any, least: int, most: int = 2**63 - 1) -> int:
    """ctypes would wrap a number that is out of range."""
    number = operator.index(value)
    if not least <= number <= most:
        raise c.WrongCall(f"{name} must be from {least} to {most}, not {number}")
    return number


class Handle:
    """Passes to the library as its pointer."""

    def __init__(
        self, free: Callable[[c_void_p], None], definitions: Sequence["Definition"] = ()
    ) -> None:
        # The Python components that it may use, which must outlive it.
        self.definitions = tuple(definitions)
        self.call: Callable[..., object] = call_with_components if definitions else call
        self._as_parameter_ = self.pointer = c_void_p()
        self._free = free

    def __del__(self) -> None:
        self._free(self.pointer)

    def array(self, address: int | None, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
        """A view of memory that this object owns, which keeps it alive."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if not size:
            return np.empty(shape, dtype)
        memory = (ctypes.c_char * size).from_address(address or 0)
        memory.owner = self
        return np.frombuffer(memory, dtype).reshape(shape)


_plugin_paths: list[str] = []


def _make_registry(paths: Sequence[str]) -> Handle:
    made = Handle(lib.moot_registry_free)
    call(lib.moot_registry_create, c.texts(paths), made.pointer)
    return made


@functools.cache
def registry() -> Handle:
    return _make_registry(_plugin_paths)


def registry_with(definitions: Sequence["Definition"]) -> Handle:
    """A registry of its own, so that no name of a Python component is taken for the process."""
    if not definitions:
        return registry()
    made = Handle(lib.moot_registry_free, definitions)
    call(lib.moot_registry_copy, registry(), made.pointer)
    for definition in definitions:
        call_long(lib.moot_registry_add, made, definition.address)
    return made


def load_plugins(*paths: FilePath) -> None:
    """Adds plugin files or directories for this process, as --plugin-path does.

    Worker processes do not see this; they do inherit MOOT_PLUGIN_PATH.
    """
    added = [os.path.abspath(path) for path in paths]
    _make_registry(added)
    _plugin_paths.extend(added)
    registry.cache_clear()


def set_threads(threads: int) -> None:
    """Caps the threads of every later call; 0 means one per core. Results never depend on it."""
    lib.moot_set_threads(whole_number("threads", threads, 0, 2**16))


def _threads_asked_for() -> str:
    """joblib and Dask set OMP_NUM_THREADS for their workers, which share the cores. A local Dask
    cluster leaves its 1 in the caller's environment too, so there the value at the start counts."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked != "1" or "distributed.nanny" not in sys.modules:
        return asked
    if sys.modules["multiprocessing"].parent_process() is not None:
        return asked
    with open("/proc/self/environ", errors="replace") as file:
        at_start = dict(item.partition("=")[::2] for item in file.read().split("\0"))
    return at_start.get("OMP_NUM_THREADS", "")


if (_asked := _threads_asked_for()).isdecimal():
    set_threads(min(int(_asked), 2**16))


@functools.cache
def system_keys() -> frozenset[str]:
    """The keys that a description may have at its top."""
    out = c.Buffer()
    call(lib.moot_registry_schema, registry(), out)
    return frozenset(json.loads(c.take(out))["properties"]) - {"$schema"}


def read_figures(function: Any, owner: Handle) -> dict[str, tuple[float, float]]:
    found = {}

    def put(_: Any, name: bytes, value: float, deviation: float) -> None:
        found[c.decode(name)] = (value, deviation)

    owner.call(function, owner, c.Figures(None, c.PutFigure(put)))
    return found


def match_columns(wanted: list[str], trained: list[str], names: list[str]) -> list[int]:
    """The place of each wanted column among `names`, as the library finds it in a file."""
    places = (ctypes.c_size_t * len(wanted))()
    call(lib.moot_match_columns, c.texts(wanted), c.texts(trained), c.texts(names), b"X", places)
    return list(places)


class System(Handle):
    """`source` is JSON if `is_json`, else a name or a path."""

    def __init__(
        self,
        source: str,
        is_json: bool,
        settings: list[str],
        definitions: Sequence["Definition"] = (),
    ) -> None:
        super().__init__(lib.moot_system_free, definitions)
        make = lib.moot_system_parse if is_json else lib.moot_system_load
        call(make, registry_with(definitions), encode(source), c.texts(settings), self.pointer)
        # Another process may have another working directory.
        is_file = not is_json and os.path.isfile(source)
        self.recipe = (os.path.abspath(source) if is_file else source, is_json, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return System, (*self.recipe, self.definitions)

    def with_earlier_defaults(self) -> "System":
        """Before release 1.2, a system that named no validation had "training"."""
        source, is_json, settings = self.recipe
        text = Path(source).read_text() if not is_json and os.path.isfile(source) else source
        is_named = '"validation"' in text or any(s.startswith("validation") for s in settings)
        if is_named or self.description()["validation"] != {"folds": 5}:
            return self
        return System(source, is_json, [*settings, "validation=training"], self.definitions)

    def needs_spellings(self) -> bool:
        return bool(lib.moot_system_needs_spellings(self))

    def description(self) -> dict[str, Any]:
        """With every default filled in."""
        out = c.Buffer()
        call(lib.moot_system_json, self, out)
        description: dict[str, Any] = json.loads(c.take(out))
        return description


class Dataset(Handle):
    def __init__(self) -> None:
        super().__init__(lib.moot_dataset_free)

    def adjust(self, how: "Adjustments") -> None:
        call(lib.moot_dataset_weigh_classes, self, c.texts(how.class_weight), how.training)
        if how.group_duplicates:
            call_long(lib.moot_dataset_group_duplicates, self)
        if not how.finds_groups:
            call(lib.moot_dataset_find_no_groups, self)
        if isinstance(how.time, str):
            call(lib.moot_dataset_set_times, self, encode(how.time), None)
        elif how.time is not None:
            call(lib.moot_dataset_set_times, self, b"", how.time.ctypes.data)
        call(lib.moot_dataset_set_positive, self, encode(how.positive))
        for name, training, test in how.splits:
            rows = (training.ctypes.data, len(training), test.ctypes.data, len(test))
            call(lib.moot_dataset_add_split, self, encode(name), *rows)


@dataclass
class Adjustments:
    """What is done to a data set once it has been read."""

    class_weight: Sequence[str] = ()
    group_duplicates: bool = False
    # For test rows.
    training: Dataset | None = None
    positive: str = ""
    # A name, and contiguous uint32 arrays of the training and the test rows.
    splits: Sequence[tuple[str, Any, Any]] = ()
    finds_groups: bool = True
    # The name of a column, or a contiguous float64 array with a number for each row.
    time: Any = None


def date_order_number(order: str | None) -> int:
    orders = [None, "dmy", "mdy", "ymd"]
    if order not in orders:
        raise c.WrongCall(f"date_order is 'dmy', 'mdy' or 'ymd', not {order!r}")
    return orders.index(order)


_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "blank": " ", "point": "."}


@dataclass
class FileOptions:
    """How a file is read, where it does not tell by itself; as the command line's flags."""

    text: Sequence[str] = field(default_factory=list)
    numbers: Sequence[str] = field(default_factory=list)
    missing: Sequence[str] = field(default_factory=list)
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    encoding: str | None = None
    dates: Sequence[str] = field(default_factory=list)
    date_order: str | None = None
    sheet: str | int | None = None
    classes: Sequence[str] = field(default_factory=list)

    def described(self, roles: "Roles") -> c.ReadOptions:
        separator, decimal = (
            encode(_MARKS.get(m or "", m or "")) for m in (self.separator, self.decimal)
        )
        if len(separator) > 1 or decimal not in (b"", b".", b","):
            raise c.WrongCall(
                "separator is one character or its name, and decimal is 'point' or 'comma'"
            )
        *lists, dates, classes = (
            c.texts([given] if isinstance(given, str) else map(str, given))
            for given in (self.text, self.numbers, self.missing, self.dates, self.classes)
        )
        return c.ReadOptions(
            ctypes.sizeof(c.ReadOptions),
            *(encode(roles.target), c.texts(roles.ignore), encode(roles.group), *lists),
            *(separator or b"\0", decimal or b"\0"),
            None if self.header is None else ctypes.pointer(ctypes.c_int32(bool(self.header))),
            None
            if self.skip is None
            else ctypes.pointer(ctypes.c_size_t(whole_number("skip", self.skip, 0))),
            *(encode(self.encoding or ""), dates, encode(str(self.sheet or "")), classes),
            *(encode(roles.row_weight), date_order_number(self.date_order), roles.spellings),
            *(encode(roles.fold_column), encode(roles.time), c.texts(roles.by)),
        )


class Roles(NamedTuple):
    """Of a file's columns."""

    target: str
    ignore: Sequence[str]
    group: str
    row_weight: str
    # Whether numbers are also kept as they are written.
    spellings: bool
    fold_column: str
    time: str
    by: Sequence[str] = ()


class FileDataset(Dataset):
    def __init__(
        self, path: str, source: str, roles: Roles, options: FileOptions, how: Adjustments
    ) -> None:
        super().__init__()
        self._recipe = (os.path.abspath(path), source, roles, options, how)
        lend_pyarrow()
        arguments = (encode(path), encode(source), options.described(roles), how.training)
        call_long(lib.moot_dataset_read_with, *arguments, self.pointer)
        self.adjust(how)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileDataset, self._recipe


def saved_bytes(function: Any, owner: Handle) -> tuple[bytes, list[Any]]:
    """For a pickle: a model's or stream's bytes, and the states of its Python components."""
    out = c.Buffer()
    states: list[Any] = []
    if owner.definitions:
        call_long(function, owner, out, states=states)
    else:
        call(function, owner, out)
    return c.take(out), states


def pointers(handles: Sequence[Handle]) -> "ctypes.Array[c_void_p]":
    return (c_void_p * len(handles))(*(handle.pointer for handle in handles))
