"""The systems of a study on one data set: the unit that is sent to a worker."""

import ctypes
from dataclasses import dataclass

from . import _library as c
from ._calls import call, call_long
from ._host import Dataset, System, pointers


@dataclass
class Experiment:
    systems: list[System]
    folds: int
    repeats: int
    seed: int
    time_ordered: bool
    data: Dataset
    test: Dataset | None

    def protocol(self) -> c.Protocol:
        test = None if self.test is None else self.test.pointer
        size = ctypes.sizeof(c.Protocol)
        return c.Protocol(size, self.folds, self.repeats, self.seed, self.time_ordered, test)

    def splits(self) -> int:
        count = ctypes.c_size_t()
        call(c.lib.moot_count_splits, self.data, self.protocol(), count)
        return count.value

    def score(self, first: int, count: int) -> list[str]:
        out = c.Buffer()
        systems = (pointers(self.systems), len(self.systems))
        call_long(c.lib.moot_score_splits, *systems, self.data, self.protocol(), first, count, out)
        return c.take_list(out)
