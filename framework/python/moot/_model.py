"""A model of the library. Arrays reach it from here alone, in the shapes that it reads."""

import ctypes
import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._calls import call, call_long
from ._cells import Doubles
from ._definitions import Definition
from ._host import (
    Dataset,
    FilePath,
    Handle,
    System,
    registry,
    registry_with,
    saved_bytes,
    whole_number,
)
from ._labels import Labels
from ._library import encode, lib

_CLASSES, _INPUTS, _TEXT_INPUTS, _HEADER, _MEMBERS, _SYSTEM = range(1, 7)
_SPELLED_INPUTS, _READ_INPUTS, _TARGET = 7, 9, 10
_ROWS_SIZE = ctypes.sizeof(c.Rows)
# Fewer rows are done sooner than a thread could be started to watch for Ctrl-C. But nothing tells
# how long a Python component takes.
_MANY_ROWS = 1024


class Block(NamedTuple):
    """Rows x inputs, C-contiguous. `texts` holds pointers into `owners`."""

    values: Doubles
    texts: NDArray[np.uintp] | None = None
    owners: Any = None


class Explanation(NamedTuple):
    probabilities: Doubles
    votes: NDArray[np.int32]
    confidences: Doubles
    weights: Doubles
    # Rows x members x classes.
    degrees: Doubles


class Model(Handle):
    def __init__(
        self, make: Any, source: Handle, *arguments: Any, states: list[Any] | None = None
    ) -> None:
        """`source` is a system or a registry."""
        super().__init__(lib.moot_model_free, source.definitions)
        call_long(make, source, *arguments, self.pointer, states=states)
        self.inputs = self._list(_INPUTS)
        self.text_inputs = set(self._list(_TEXT_INPUTS))
        # Dates, percentages and the like, whose cells only the library can read.
        self.read_inputs = set(self._list(_READ_INPUTS))
        # True if a member wants numbers just as they were written.
        self.needs_spellings = bool(self._list(_SPELLED_INPUTS))
        self.classes = self._list(_CLASSES)
        # False if the answer is always the likeliest class.
        self.decides = bool(lib.moot_model_decides(self))

    @staticmethod
    def load(path: FilePath, definitions: Sequence[Definition]) -> "Model":
        return Model(lib.moot_model_load, registry_with(definitions), encode(os.fspath(path)))

    @staticmethod
    def from_bytes(
        saved: bytes, states: list[Any] | None = None, definitions: Sequence[Definition] = ()
    ) -> "Model":
        registry = registry_with(definitions)
        return Model(lib.moot_model_from_bytes, registry, saved, len(saved), states=states)

    def save(self, path: FilePath) -> None:
        self.call(lib.moot_model_save, self, encode(os.fspath(path)))

    def distil(self, block: Block, student: System, made_rows: int, seed: int) -> "Model":
        def make(system: System, *rest: Any) -> Any:
            return lib.moot_model_distil(self, self.rows(block), system, *rest)

        return Model(make, student, registry_with(student.definitions), made_rows, seed)

    def export(self, path: FilePath) -> None:
        call_long(lib.moot_model_export, self, registry(), encode(os.fspath(path)))

    def saved(self) -> tuple[bytes, list[Any], Sequence[Definition]]:
        """The arguments of `from_bytes`."""
        return *saved_bytes(lib.moot_model_bytes, self), self.definitions

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, self.saved()

    def _list(self, which: int) -> list[str]:
        out = c.Buffer()
        call(lib.moot_model_list, self, which, out)
        return c.take_list(out)

    def header(self) -> list[str]:
        """The columns of its training table but the target, also those that it does not read."""
        (target,) = self._list(_TARGET)
        return [name for name in self._list(_HEADER) if name != target]

    def description(self) -> dict[str, Any]:
        description: dict[str, Any] = json.loads(self._list(_SYSTEM)[0])
        return description

    def contents(self) -> dict[str, Any]:
        """What ``moot inspect --json`` writes."""
        out = c.Buffer()
        self.call(lib.moot_model_json, self, out)
        contents: dict[str, Any] = json.loads(c.decode(c.take(out)))
        return contents

    def member_names(self) -> list[str]:
        return self._list(_MEMBERS)

    def report_json(self, training: Dataset | None, has_plain_columns: bool) -> str:
        out = c.Buffer()
        call_long(lib.moot_model_report_json, self, training, has_plain_columns, out)
        return c.decode(c.take(out))

    def find_class(self, label: str) -> int:
        found = ctypes.c_int32()
        call(lib.moot_model_find_class, self, encode(label), found)
        return found.value

    def label_type(self) -> int:
        return int(lib.moot_model_label_type(self))

    def bind(self, table: c.Table) -> Block:
        """Finds its inputs by name, and reads their cells as it would those of a file."""
        owner = Handle(lib.moot_rows_free)
        call(lib.moot_model_bind, self, table, owner.pointer)
        rows = ctypes.cast(owner.pointer, ctypes.POINTER(c.Rows)).contents
        shape = (rows.count, rows.columns)
        texts = owner.array(rows.texts, shape, np.uintp) if rows.texts else None
        return Block(owner.array(rows.values, shape, np.float64), texts)

    def read_cell(self, place: int, text: str) -> float:
        """The number or date that a text stands for, in the input at that place."""
        number = ctypes.c_double()
        call(lib.moot_model_read_cells, self, place, c.texts([text]), ctypes.addressof(number))
        return number.value

    def rows(self, block: Block) -> c.Rows:
        """They borrow the block."""
        values, texts, _ = block
        count, columns = values.shape
        classes = len(self.classes)
        pointers = None if texts is None else texts.ctypes.data
        return c.Rows(_ROWS_SIZE, count, columns, classes, values.ctypes.data, pointers)

    def _open(self, block: Block) -> tuple[c.Rows, Doubles]:
        """The rows, and room for their probabilities."""
        return self.rows(block), np.empty((len(block.values), len(self.classes)))

    def predict(self, block: Block) -> Doubles:
        rows, out = self._open(block)
        unseen = ctypes.c_size_t()
        many = 2 if self.definitions else _MANY_ROWS
        run = self.call if len(out) < many else call_long
        run(lib.moot_model_predict, self.pointer, rows, out.ctypes.data, unseen)
        if unseen or len(out) > 1:
            call(lib.moot_model_warn_of_inputs, self.pointer, rows, b"X", unseen)
        return out

    def explain(self, block: Block) -> Explanation:
        rows, out = self._open(block)
        shape = (len(out), len(self.member_names()))
        degrees = np.empty((*shape, len(self.classes)))
        made = Explanation(
            out, np.empty(shape, np.int32), np.empty(shape), np.empty(shape), degrees
        )
        call_long(lib.moot_model_explain, self, rows, *(array.ctypes.data for array in made[:4]))
        call_long(lib.moot_model_degrees, self, rows, degrees.ctypes.data)
        degrees[made.votes < 0] = np.nan
        call(lib.moot_model_warn_of_inputs, self, rows, b"X", 1)
        return made

    def reasons(self, block: Block, count: int) -> tuple[NDArray[np.uintp], Doubles, list[str]]:
        """Rows x reasons: places among the inputs, effects, and in one list any words."""
        count = whole_number("count", count, 1)
        shape = (len(block.values), min(count, len(self.inputs)))
        inputs, effects, words = np.empty(shape, np.uintp), np.empty(shape), c.Buffer()
        arrays = (inputs.ctypes.data, effects.ctypes.data)
        call_long(lib.moot_model_reasons_with_words, self, self.rows(block), count, *arrays, words)
        return inputs, effects, c.take_list(words)

    def decide(
        self,
        probabilities: Doubles,
        *,
        reject_below: float | None = None,
        loss: Doubles | FilePath | None = None,
        coverage: float | None = None,
        by_class: bool = False,
        sets: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.int32]:
        """Each row's class, or -1; it fills any `sets`. All are in the model's order of classes."""
        probabilities = np.ascontiguousarray(probabilities, np.float64)
        changes = c.Decision(
            ctypes.sizeof(c.Decision),
            None if reject_below is None else ctypes.pointer(ctypes.c_double(reject_below)),
            loss.ctypes.data if isinstance(loss, np.ndarray) else None,
            None if coverage is None else ctypes.pointer(ctypes.c_double(coverage)),
            bool(by_class),
            None if loss is None or isinstance(loss, np.ndarray) else encode(os.fspath(loss)),
        )
        answers = np.empty(len(probabilities), np.int32)
        out = (answers.ctypes.data, None if sets is None else sets.ctypes.data)
        call(
            lib.moot_model_decide,
            self,
            changes,
            probabilities.ctypes.data,
            *probabilities.shape,
            *out,
        )
        return answers

    def update(self, block: Block, labels: Labels, row_weights: Doubles | None = None) -> None:
        rows = self.rows(block)
        rows.row_weights = None if row_weights is None else row_weights.ctypes.data
        arguments = (self, rows, c.texts(labels.texts), labels.codes.ctypes.data)
        try:
            call_long(lib.moot_model_update, *arguments)
        finally:
            self.classes = self._list(_CLASSES)

    def learns(self) -> bool:
        return bool(lib.moot_model_learns(self))
