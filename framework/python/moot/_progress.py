"""A line on standard error that says how far a fit is."""

import contextlib
import sys
import time
from collections.abc import Iterator

from ._calls import watched

_LEAST_PAUSE = 0.2


class _Line:
    def __init__(self) -> None:
        self._start = self._shown_at = time.monotonic()
        self._width = 0

    def show(self, words: str, end: str = "") -> None:
        """Writes over the line before. Spaces clear it, since notebooks ignore a terminal's way."""
        self._shown_at = time.monotonic()
        line = f"moot: {words} ({self._shown_at - self._start:.0f} s)"
        print(f"\r{line:{self._width}}", end=end, file=sys.stderr, flush=True)
        self._width = len(line)

    def step(self, done: int, steps: int) -> None:
        if done == steps:
            self.show(f"{done} of {steps} members, now combining and scoring them")
        elif done == 0 or time.monotonic() > self._shown_at + _LEAST_PAUSE:
            self.show(f"{done} of {steps} members")


@contextlib.contextmanager
def progress_line(is_shown: bool) -> Iterator[None]:
    """Shows the progress of the fit that this thread runs within it."""
    if not is_shown:
        yield
        return
    line, outcome = _Line(), "stopped"
    line.show("preparing")
    try:
        with watched(line.step):
            yield
        outcome = "fitted"
    finally:
        line.show(outcome, end="\n")
