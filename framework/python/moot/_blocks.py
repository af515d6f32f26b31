"""What the host shows to a component in Python.

Each array is copied whole from the host's memory when it is first asked for. That memory is gone
after the call, whereas an array may live on in the component, a traceback or a debugger.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi as abi
from ._cells import Doubles
from ._library import Rows, WrongCall, decode, lib


class Refusal(Exception):
    """A failure that the host is to report, with the component's name and place."""


def ask_host(function: Callable[..., int], *arguments: Any) -> None:
    error = abi.Error()
    if function(*arguments, error) != 0:
        raise Refusal(decode(error.value))


def view(address: int | None, dtype: Any, *shape: int) -> NDArray[Any]:
    """Never for the component's own eyes."""
    if not address or 0 in shape:
        return np.empty(shape, dtype)
    # The array's shape bounds what is read, so one type serves for memory of any length.
    return np.ndarray(shape, dtype, _Memory.from_address(address))


_Memory = ctypes.c_char * 2**48


def weights_at(address: int | None, count: int) -> Doubles:
    return view(address, np.float64, count).copy() if address else np.ones(count)


def values_of(rows: Rows) -> Doubles:
    return view(rows.values, np.float64, rows.count, rows.columns).copy()


def texts_of(rows: Rows, column: int) -> NDArray[np.object_]:
    """None where a cell has no text."""
    if not rows.texts:
        return np.full(rows.count, None)
    cells = view(rows.texts, np.uintp, rows.count, rows.columns)[:, column]
    addresses, places = np.unique(cells, return_inverse=True)
    texts = [decode(ctypes.string_at(a)) or None if a else None for a in addresses.tolist()]
    return np.array(texts, dtype=object)[places]


class Column(NamedTuple):
    name: str
    # "number", "category", "date" or "text".
    type: str
    # The categories, in the order of their codes.
    levels: list[str]
    # For a resampler: inputs that share a number above 0 come from one column of categories.
    category: int = 0


@dataclass
class Setup:
    """What a component is told when it is made.

    Attributes
    ----------
    classes : list of str
        A label is an index into these.
    inputs : list of Column
        Each has a `name`, a `type` and `levels`.
    members : int
    seed : int
        It differs between components and members, and is to be the only source of randomness.
    """

    classes: list[str]
    inputs: list[Column]
    members: int
    seed: int
    _native: abi.Setup | None = field(default=None, repr=False)

    @classmethod
    def _read(cls, native: abi.Setup) -> "Setup":
        inputs = [
            Column(
                decode(column.name),
                (*abi.COLUMN_TYPES, "sparse")[column.type],
                [decode(level) for level in column.levels[: column.level_count]],
                column.category,
            )
            for column in (pointer.contents for pointer in native.input_columns[: native.inputs])
        ]
        classes = [decode(label) for label in native.labels[: native.classes]]
        return cls(classes, inputs, native.members, native.seed, native)

    def neighbourhood(
        self, k: int, metric: str = "euclidean", balanced: bool = False, window: int = 0
    ) -> int:
        """A number for `Block.neighbours`. Components that ask alike share one search."""
        if self._native is None:
            raise WrongCall("a neighbourhood can be asked for only within prepare()")
        if metric not in abi.METRICS or k < 1 or window < 0:
            raise WrongCall(f"a neighbourhood needs k >= 1, window >= 0 and one of {abi.METRICS}")
        wanted = abi.Neighbourhood(k, window, abi.METRICS.index(metric), bool(balanced))
        number = ctypes.c_uint32()
        ask_host(self._native.neighbourhood, ctypes.addressof(self._native), wanted, number)
        return number.value


class Neighbours(NamedTuple):
    """The validation rows nearest to each row of a block, nearest first. Each array is rows x k,
    and the last two are rows x k x members."""

    rows: NDArray[np.uint32]
    distances: Doubles
    labels: NDArray[np.int32]
    row_weights: Doubles
    votes: NDArray[np.int32]
    hits: NDArray[np.bool_]


class Block:
    """Some rows, with every member's outputs on them. It lasts for one call; its arrays can be
    kept."""

    def __init__(self, native: abi.Block) -> None:
        self._native: abi.Block | None = native
        self.rows: int = native.rows
        self.members: int = native.members
        self.classes: int = native.classes

    def __enter__(self) -> "Block":
        return self

    def __exit__(self, *_: object) -> None:
        self._native = None

    @property
    def _open(self) -> abi.Block:
        if self._native is None:
            raise WrongCall("a block lasts for one call; keep its arrays instead")
        return self._native

    @cached_property
    def features(self) -> Doubles:
        """Rows x prepared features."""
        return view(self._open.values, np.float64, self.rows, self._open.features).copy()

    @cached_property
    def votes(self) -> NDArray[np.int32]:
        """Rows x members; -1 for an abstention, or a row that was in the member's bag."""
        return view(self._open.votes, np.int32, self.rows, self.members).copy()

    @cached_property
    def degrees(self) -> Doubles:
        """Rows x members x classes. They sum to 1, or are all 0 where there is no vote."""
        degrees = np.empty((self.rows, self.members, self.classes))
        lib.moot_block_degrees(ctypes.addressof(self._open), degrees.ctypes.data)
        return degrees

    @cached_property
    def member_weights(self) -> Doubles:
        """From boosting, else 1."""
        return weights_at(self._open.member_weights, self.members)

    @cached_property
    def confidences(self) -> Doubles | None:
        """For an aggregator: rows x members, or None in a confidence-free system."""
        found = ctypes.c_void_p()
        ask_host(self._open.confidences, ctypes.addressof(self._open), found)
        return view(found.value, np.float64, self.rows, self.members).copy() if found else None

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        if self.rows and not self._open.labels:
            raise WrongCall("a block has labels only in fit() and learn()")
        return view(self._open.labels, np.int32, self.rows).copy()

    @cached_property
    def row_weights(self) -> Doubles:
        """With labels, how many times each row counts."""
        return weights_at(self._open.row_weights, self.rows)

    @cached_property
    def folds(self) -> NDArray[np.uint32] | None:
        """In fit(), each row's fold if the validation has folds."""
        return view(self._open.folds, np.uint32, self.rows).copy() if self._open.folds else None

    def neighbours(self, neighbourhood: int) -> Neighbours:
        """A validation row is never its own neighbour. With few validation rows, k is smaller."""
        found = abi.Neighbours()
        ask_host(self._open.neighbours, ctypes.addressof(self._open), neighbourhood, found)
        shape = (self.rows, found.stride)
        rows = view(found.rows, np.uint32, *shape)[:, : found.k].copy()
        known = int(rows.max()) + 1 if rows.size else 0

        def of_rows(address: int, dtype: Any, *width: int) -> NDArray[Any]:
            return view(address, dtype, known, *width).take(rows, axis=0)

        return Neighbours(
            rows,
            view(found.distances, np.float64, *shape)[:, : found.k].copy(),
            of_rows(found.labels, np.int32),
            of_rows(found.row_weights, np.float64) if found.row_weights else np.ones(rows.shape),
            of_rows(found.votes, np.int32, self.members),
            of_rows(found.hits, np.bool_, self.members),
        )
