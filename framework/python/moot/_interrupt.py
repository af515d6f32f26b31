"""Long native calls that Ctrl-C can stop."""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any

from ._library import Interrupted, check, lib


def _wait_for(function: Callable[..., int | None], *arguments: Any) -> int | None:
    """Python handles signals in the main thread alone, and only between native calls. So the call
    goes to another thread, and the main one waits where a signal can reach it."""
    outcome: list[int | None | Exception] = []
    finished = threading.Event()

    def work() -> None:
        try:
            outcome.append(function(*arguments))
        except Exception as problem:
            outcome.append(problem)
        finished.set()

    worker = threading.Thread(target=work, name="moot")
    try:
        worker.start()
        # With a timeout, since the signal may be delivered to any thread.
        while not finished.wait(0.1):
            pass
    except BaseException:
        # The call borrows the caller's arrays, so it has to end before they can be let go.
        try:
            lib.moot_interrupt(1)
            while worker in threading.enumerate() and not finished.is_set():
                with contextlib.suppress(BaseException):
                    finished.wait(0.1)
        finally:
            lib.moot_interrupt(0)
        if outcome and isinstance(outcome[0], int):
            lib.moot_failure_free(outcome[0])
        raise
    worker.join()
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


def call(function: Callable[..., int | None], *arguments: Any) -> None:
    """For a call that changes nothing. The library has one interrupt for the whole process, so the
    call is repeated if a Ctrl-C that was meant for another has stopped it."""
    while True:
        try:
            return check(function(*arguments))
        except Interrupted:
            time.sleep(0.05)


def call_long(
    function: Callable[..., int | None], *arguments: Any, repeatable: bool = True
) -> None:
    if threading.current_thread() is threading.main_thread():
        check(_wait_for(function, *arguments))
    elif repeatable:
        call(function, *arguments)
    else:
        check(function(*arguments))
