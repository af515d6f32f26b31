"""The fit of a system to a data set, in this process or in parts that are made elsewhere."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _library as c
from ._abi import Bytes
from ._calls import call_long
from ._host import Dataset, System
from ._library import lib
from ._model import Model


@dataclass
class Training:
    system: System
    data: Dataset
    seed: int
    classes: list[str]

    def _arguments(self) -> tuple[Any, ...]:
        return self.system, self.data, self.seed, c.texts(self.classes)

    def fit(self, time_limit: float | None, client: Any) -> Model:
        if time_limit is not None and not time_limit > 0:
            raise c.WrongCall(f"time_limit must be None or above 0, not {time_limit!r}")
        if client is None:
            return Model(lib.moot_model_fit_within, *self._arguments(), time_limit or 0)
        if time_limit is not None:
            raise c.WrongCall("a cluster fits every member, so client= takes no time_limit=")
        from ._dask import fit_on_cluster

        parts = [np.frombuffer(part, np.uint8) for part in fit_on_cluster(client, self)]
        views = (Bytes * len(parts))(*(Bytes(part.ctypes.data, part.size) for part in parts))
        return Model(lib.moot_model_from_parts, *self._arguments(), views, len(parts))

    def count_parts(self) -> int:
        count = ctypes.c_size_t()
        call_long(lib.moot_model_count_parts, *self._arguments(), count)
        return count.value

    def fit_part(self, part: int) -> bytes:
        out = c.Buffer()
        call_long(lib.moot_model_fit_part, *self._arguments(), part, out)
        return c.take(out)
