"""The systems of a study on one data set: the unit that is sent to a worker."""

import ctypes
import os
from collections.abc import Sequence
from dataclasses import dataclass

from . import _library as c
from ._calls import call, call_long
from ._host import Dataset, FilePath, System, pointers


@dataclass
class Judging:
    metric: str | None = None
    loss: FilePath | None = None
    control: str | None = None
    rope: float = 0.01
    predictions: bool = False
    importances: bool = False
    by: Sequence[str] = ()
    # For data in memory: the cells of each of those columns, as texts.
    by_cells: Sequence[Sequence[str]] = ()

    def __post_init__(self) -> None:
        if not self.rope > 0:
            raise c.WrongCall(f"rope must be above 0, not {self.rope!r}")
        if not isinstance(self.loss, str | os.PathLike | None):
            raise c.WrongCall("here loss is the path of a file that holds the matrix")
        # A worker may have another working directory.
        self.loss = None if self.loss is None else os.path.abspath(self.loss)

    def described(self) -> c.Judging:
        texts = (c.encode(os.fspath(text or "")) for text in (self.metric, self.loss, self.control))
        wanted = (bool(self.predictions), bool(self.importances))
        cells = (c.Texts * len(self.by))(*map(c.texts, self.by_cells)) if self.by_cells else None
        segments = (c.texts(self.by), cells)
        return c.Judging(ctypes.sizeof(c.Judging), *texts, self.rope, *wanted, *segments)


@dataclass
class Experiment:
    systems: list[System]
    folds: int
    repeats: int
    seed: int
    time_ordered: bool
    data: Dataset
    test: Dataset | None
    holdout: float
    judging: Judging

    def protocol(self) -> c.Protocol:
        test = None if self.test is None else self.test.pointer
        size = ctypes.sizeof(c.Protocol)
        splitting = (self.folds, self.repeats, self.seed, self.time_ordered, test, self.holdout)
        return c.Protocol(size, *splitting, ctypes.pointer(self.judging.described()))

    def splits(self) -> int:
        count = ctypes.c_size_t()
        call(c.lib.moot_count_splits, self.data, self.protocol(), count)
        return count.value

    def score(self, first: int, count: int) -> list[str]:
        out = c.Buffer()
        systems = (pointers(self.systems), len(self.systems))
        call_long(c.lib.moot_score_splits, *systems, self.data, self.protocol(), first, count, out)
        return c.take_list(out)
