"""The fit of a system to a data set, in this process or in parts that are made elsewhere."""

import ctypes
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _library as c
from ._abi import Bytes
from ._calls import call_long
from ._host import Dataset, System
from ._library import lib
from ._model import Model


class Fitting(NamedTuple):
    """How long a fit may take, where it runs, and whether it scores itself out of fold."""

    time_limit: float | str | None
    client: Any
    scores: bool


@dataclass
class Training:
    system: System
    data: Dataset
    seed: int
    classes: list[str]

    def _arguments(self) -> tuple[Any, ...]:
        return self.system, self.data, self.seed, c.texts(self.classes)

    def fit(self, how: Fitting) -> Model:
        limit = None if how.time_limit is None else c.encode(str(how.time_limit))
        options = c.FitOptions(
            ctypes.sizeof(c.FitOptions), self.seed, c.texts(self.classes), limit, bool(how.scores)
        )
        if how.client is not None:
            if limit is not None:
                raise c.WrongCall("a cluster fits every member, so client= takes no time_limit=")
            from ._dask import fit_on_cluster

            parts = [np.frombuffer(part, np.uint8) for part in fit_on_cluster(how.client, self)]
            views = (Bytes * len(parts))(*(Bytes(part.ctypes.data, part.size) for part in parts))
            options.parts, options.part_count = ctypes.addressof(views), len(parts)
        return Model(lib.moot_model_fit_with, self.system, self.data, options)

    def count_parts(self) -> int:
        count = ctypes.c_size_t()
        call_long(lib.moot_model_count_parts, *self._arguments(), count)
        return count.value

    def fit_part(self, part: int) -> bytes:
        out = c.Buffer()
        call_long(lib.moot_model_fit_part, *self._arguments(), part, out)
        return c.take(out)
