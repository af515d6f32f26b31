"""Components written in Python.

Put a subclass, or an instance of it, wherever a description takes a component of its kind. The
arguments of its constructor are its parameters, and are kept in attributes of the same names, as a
dataclass does. The first line of its docstring is its help. Labels are class numbers, from 0.

Methods that answer may run on several threads at once, and must change nothing. Any kind may also
define ``add_class(label)``, for a class that first appears in a stream, and ``figures()``, which
gives a dict of numbers.
"""

from abc import ABC, abstractmethod
from typing import Any

from numpy.typing import ArrayLike, NDArray

from ._blocks import Block, Neighbours, Setup, texts_of, values_of
from ._library import Rows

__all__ = [
    "Aggregator",
    "Block",
    "Classifier",
    "Confidence",
    "Detector",
    "Neighbourhood",
    "Neighbours",
    "Resampler",
    "Setup",
    "Transform",
]


class _Component:
    def prepare(self, setup: Setup) -> None:
        """Called once, before any fit or load."""

    def _read(self, rows: Rows, setup: Setup) -> Any:
        """The X of its methods."""
        return values_of(rows)


class Classifier(_Component, ABC):
    """A member of a team. Optional methods:

    ``fit(X, y)`` or ``fit(X, y, weights)``
        Some classes may have no row. Without `weights`, the host resamples the rows instead.
    ``learn(x, y)`` or ``learn(x, y, weight)``
        One row of a stream.
    """

    #: False for prepared features; True for numbers with their gaps, category codes and dates.
    typed = False

    @abstractmethod
    def predict(self, X: NDArray[Any]) -> ArrayLike:
        """Rows x classes degrees >= 0, which the host normalises. A row of zeros abstains."""


class Confidence(_Component, ABC):
    """How far each member is to be trusted. Optional methods:

    ``fit(block)``
        All validation rows, possibly none.
    ``learn(block)``
        One labelled row of a stream.
    ``reset_member(member)``
        Another classifier has taken that member's place.
    """

    #: The range of its confidences.
    low = 0.0
    high = 1.0
    #: True if they do not depend on the row.
    static = False
    #: True if it honours row weights.
    takes_weights = False

    @abstractmethod
    def score(self, block: Block) -> ArrayLike:
        """Rows x members confidences. A static measure may give just one row of them."""


class Aggregator(_Component, ABC):
    """Combines the members' outputs. Its optional methods are those of `Confidence`."""

    #: True if it cannot do without ``block.confidences``.
    needs_confidence = False
    #: True if it honours row weights.
    takes_weights = False

    @abstractmethod
    def combine(self, block: Block) -> ArrayLike | tuple[ArrayLike, ArrayLike]:
        """Rows x classes values >= 0, which the host normalises. Or a pair of those and the rows x
        members weights that ``explain`` is to show."""


class Transform(_Component, ABC):
    """Replaces the columns of the types that it takes with numbers. Optional methods:

    ``fit(X)``, with `y` or `weights` or both as further arguments
        With `y`, it is fitted anew for each member and fold.
    ``apply_training(X, y)``
        In place of `apply` for the rows of the fit, so that each can leave its own label out.
    ``learn(x)`` or ``learn(x, y)``
        One row of a stream, in front of a classifier that learns too.
    ``outputs()``
        The names of its outputs, after the fit. Without it there is one for each input.
    """

    #: Of "number", "category" (codes; -1 if unseen), "date" (seconds) and "text". With "text", X
    #: holds objects.
    takes: tuple[str, ...] = ("number",)
    #: False has the host fill the gaps of numbers and dates first. True also allows NaN outputs.
    takes_gaps = False

    @abstractmethod
    def apply(self, X: NDArray[Any]) -> ArrayLike:
        """Rows x outputs."""

    def _read(self, rows: Rows, setup: Setup) -> Any:
        if "text" not in self.takes:
            return values_of(rows)
        cells = values_of(rows).astype(object)
        for i, column in enumerate(setup.inputs):
            if column.type == "text":
                cells[:, i] = texts_of(rows, i)
        return cells


class Neighbourhood(_Component):
    """Decides for every measure which rows are near. It defines one of the first two methods.

    ``place(block)``
        Rows x coordinates. The host searches among those points, by each measure's `metric`.
    ``search(block, k)``
        A pair of rows x k arrays, nearest first: numbers of the rows that `fit` was given, and
        their distances. The host itself leaves out a row's own number.
    ``fit(block)``
        The rows to search among, possibly none. It is optional with `place`.
    ``put(block, slot)``
        Optional with `search`, for measures with a window: the block's one row takes that number.
    """

    #: True if it honours row weights.
    takes_weights = False


class Resampler(_Component, ABC):
    """Makes the rows that one member's classifier trains on. The host corrects that member's
    probabilities afterwards."""

    @abstractmethod
    def resample(self, X: NDArray[Any], y: NDArray[Any]) -> ArrayLike | tuple[ArrayLike, ArrayLike]:
        """The numbers of the rows to keep, which may repeat; or a pair of the new X and y."""


class Detector(_Component, ABC):
    """Follows a series of losses."""

    @abstractmethod
    def add(self, loss: float) -> bool:
        """Takes the next loss, from 0 to 1. True signals a drift."""
