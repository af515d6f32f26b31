"""A sampler of imbalanced-learn as a resampler."""

from typing import Any

from numpy.typing import NDArray

from .plugin import Resampler, Setup


class SamplerAdapter(Resampler):
    """A sampler that has fit_resample()"""

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def prepare(self, setup: Setup) -> None:
        if getattr(self.sampler, "random_state", 0) is None:
            self.sampler.random_state = setup.seed % 2**32

    def resample(self, X: NDArray[Any], y: NDArray[Any]) -> Any:
        return self.sampler.fit_resample(X, y)
