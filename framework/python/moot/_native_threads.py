"""One thread each for OpenMP and BLAS while an estimator runs.

The host runs members side by side, so pools of their own would only fight over the same cores.
OpenMP's pool would also hang in a forked child.
"""

import contextlib
import functools
import os
import threading
from collections.abc import Iterator
from typing import Any

from threadpoolctl import ThreadpoolController


@functools.cache
def _pools(api: str, _libraries: frozenset[str]) -> Any:
    """Searching the process takes milliseconds, and each library may have brought its own."""
    return ThreadpoolController().select(user_api=api)


class _BlasLimit:
    """BLAS has one setting for the whole process, so the last thread to leave restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = contextlib.ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._holders == 0:
                self._limit.enter_context(_pools("blas", frozenset()).limit(limits=1))
            self._holders += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                self._limit.close()

    def renew_lock(self) -> None:
        self._lock = threading.Lock()


_blas_limit = _BlasLimit()
os.register_at_fork(after_in_child=_blas_limit.renew_lock)


@contextlib.contextmanager
def on_one_thread(libraries: frozenset[str]) -> Iterator[None]:
    """`libraries` are those that the estimator comes from. OpenMP's limit is this thread's own."""
    with _pools("openmp", libraries).limit(limits=1), _blas_limit:
        yield
