"""A stream of the library, and the rows with named cells that it takes."""

import ctypes
import datetime
import math
import numbers
import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _library as c
from ._calls import call, call_long
from ._cells import LONG_CODE, is_missing, text_of
from ._definitions import Definition
from ._host import FilePath, Handle, System, read_figures, registry_with, saved_bytes
from ._library import encode, lib
from ._table import name_of

_MOST_CLASSES = 1000
_Probabilities = ctypes.c_double * _MOST_CLASSES
_ROW_SIZE = ctypes.sizeof(c.NamedRow)


class Options(NamedTuple):
    warmup: int
    ticket_limit: int
    classes: list[str]
    seed: int

    def described(self) -> c.StreamOptions:
        # A label is learnt when the caller gives it, whatever delay a checkpoint had.
        warmup, delay = (
            ctypes.pointer(ctypes.c_size_t(self.warmup)),
            ctypes.pointer(ctypes.c_uint64(0)),
        )
        size = ctypes.sizeof(c.StreamOptions)
        return c.StreamOptions(
            size, warmup, delay, self.ticket_limit, c.texts(self.classes), self.seed
        )


def _cell(name: Any, cell: Any) -> tuple[float, bytes | None]:
    """As a number and as a text. A bool is a category, as in a file."""
    if not isinstance(cell, Hashable):
        raise c.BadInput(f"column {str(name)!r} holds {cell!r}, which is no text or finite number")
    if is_missing(cell):
        return math.nan, None
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds(), None
    is_code = isinstance(cell, numbers.Integral) and abs(int(cell)) >= LONG_CODE
    is_number = isinstance(cell, numbers.Number) and not (
        is_code or isinstance(cell, bool | complex)
    )
    return float(cell) if is_number else math.nan, encode(text_of(cell))  # type: ignore[arg-type]


def _flattened(row: Mapping[Any, Any], outer: tuple[Any, ...] = ()) -> dict[Any, Any]:
    """The keys of an inner dict are joined to the outer one, as in JSON Lines."""
    flat: dict[Any, Any] = {}
    for key, cell in row.items():
        path = (*outer, key)
        flat |= _flattened(cell, path) if isinstance(cell, dict) else {name_of(path): cell}
    return flat


class NativeStream(Handle):
    def __init__(
        self,
        system: System | None,
        options: Options,
        saved: bytes | None = None,
        states: list[Any] | None = None,
        definitions: Sequence[Definition] = (),
        has_present_defaults: bool = False,
    ) -> None:
        # The pickles of releases before 1.2 lack the last argument.
        if system and saved is not None and not has_present_defaults:
            system = system.with_earlier_defaults()
        super().__init__(lib.moot_stream_free, system.definitions if system else definitions)
        self._system, self._options = system, options
        self._keys: tuple[tuple[Any, ...], c.Texts] = ((), c.texts(()))
        if saved is None:
            self.call(lib.moot_stream_create, system, options.described(), self.pointer)
        else:
            registry = registry_with(self.definitions)
            arguments = (registry, saved, len(saved), system, options.described(), self.pointer)
            call_long(lib.moot_stream_from_bytes, *arguments, states=states)
        self._has_model = False

    def __reduce__(self) -> tuple[Any, ...]:
        return NativeStream, (
            None if self.has_model() else self._system,
            self._options,
            *saved_bytes(lib.moot_stream_bytes, self),
            self.definitions,
            True,
        )

    def saved_size(self) -> int:
        return len(saved_bytes(lib.moot_stream_bytes, self)[0])

    def has_model(self) -> bool:
        self._has_model = self._has_model or bool(lib.moot_stream_has_model(self))
        return self._has_model

    def save(self, path: FilePath) -> None:
        self.call(lib.moot_stream_save, self, encode(os.fspath(path)))

    def set_label_type(self, label_type: int) -> None:
        call(lib.moot_stream_set_label_type, self, label_type)

    def weigh(self, ticket: int, row_weight: float) -> None:
        call(lib.moot_stream_weigh, self, ticket, row_weight)

    def classes(self) -> list[str]:
        out = c.Buffer()
        call(lib.moot_stream_classes, self, out)
        return c.take_list(out)

    def find_class(self, label: str) -> int:
        found = ctypes.c_int32()
        call(lib.moot_stream_find_class, self, encode(label), found)
        return found.value

    def figures(self) -> dict[str, tuple[float, float]]:
        return read_figures(lib.moot_stream_figures, self)

    def scores(self) -> dict[str, float]:
        return {
            name: value for name, (value, _) in read_figures(lib.moot_stream_scores, self).items()
        }

    def predict(self, row: Mapping[Any, Any]) -> list[float]:
        out, count = _Probabilities(), ctypes.c_size_t()
        self._call(lib.moot_stream_predict, self._named(row), out, count)
        return out[: count.value]

    def decide(self, probabilities: list[float]) -> int:
        """-1 is "don't know"."""
        answer = ctypes.c_int32()
        doubles = (ctypes.c_double * len(probabilities))(*probabilities)
        call(lib.moot_stream_decide, self, doubles, len(probabilities), answer)
        return answer.value

    def observe(self, row: Mapping[Any, Any], row_id: str | None) -> tuple[int, list[float]]:
        out, count, ticket = _Probabilities(), ctypes.c_size_t(), ctypes.c_int64()
        encoded = None if row_id is None else encode(row_id)
        self._call(lib.moot_stream_observe, self._named(row), encoded, out, count, ticket)
        return ticket.value, out[: count.value]

    def learn_row(self, row: Mapping[Any, Any], label: str) -> None:
        self._call(lib.moot_stream_learn_row, self._named(row), encode(label))

    def learn(self, ticket: int, label: str) -> bool:
        learnt = ctypes.c_int32()
        self._call(lib.moot_stream_learn, ticket, encode(label), learnt)
        return bool(learnt)

    def deliver(self, row_id: str, label: str) -> bool:
        learnt = ctypes.c_int32()
        self._call(lib.moot_stream_deliver, encode(row_id), encode(label), learnt)
        return bool(learnt)

    def _call(self, function: Any, *arguments: Any) -> None:
        """Any call of the warm-up may be the one that fits the system."""
        (self.call if self.has_model() else call_long)(function, self.pointer, *arguments)

    def _named(self, row: Mapping[Any, Any]) -> c.NamedRow:
        keys, names = self._keys
        if tuple(row) != keys:
            names = c.texts(map(name_of, row))
            self._keys = (tuple(row), names)
        cells = list(row.values())
        doubles = ctypes.c_double * len(cells)
        if all(isinstance(cell, float) for cell in cells):
            return c.NamedRow(_ROW_SIZE, names, doubles(*cells))
        if any(isinstance(cell, dict) for cell in cells):
            return self._named(_flattened(row))
        values, texts = zip(*map(_cell, row, cells), strict=True)
        return c.NamedRow(
            _ROW_SIZE, names, doubles(*values), (ctypes.c_char_p * len(cells))(*texts)
        )
