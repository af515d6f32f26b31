"""One thread each for OpenMP and BLAS while Moot runs.

The host runs members side by side, so pools of their own would only fight over the same cores.
"""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from threadpoolctl import ThreadpoolController

_blas_turn = threading.Lock()


@functools.cache
def _pools(api: str, _libraries: frozenset[str]) -> Any:
    """Searching the process takes milliseconds, and each library may have brought its own."""
    return ThreadpoolController().select(user_api=api)


def openmp_on_one_thread(libraries: frozenset[str]) -> Any:
    """This limit holds for this thread alone. OpenMP's pool would hang in a forked child."""
    return _pools("openmp", libraries).limit(limits=1)


@contextlib.contextmanager
def blas_on_one_thread() -> Iterator[None]:
    """BLAS has one setting for the whole process, which only the thread that changed it can be
    sure to restore. So of calls that overlap, the first alone changes it."""
    with contextlib.ExitStack() as stack:
        if _blas_turn.acquire(blocking=False):
            stack.callback(_blas_turn.release)
            loaded = frozenset(name for name in ("numpy", "scipy.linalg") if name in sys.modules)
            stack.enter_context(_pools("blas", loaded).limit(limits=1))
        yield
