"""Calling the library. Each call has its own warnings, and Ctrl-C stops no other."""

import contextlib
import ctypes
import json
import os
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

from . import _library as c
from ._library import lib

Function = Callable[..., int | None]

_PACKAGE = os.path.dirname(__file__)
_OUT_OF_MEMORY = 3
_ERRORS: dict[int, type[Exception]] = {1: c.BadInput, 2: c.WrongCall, 3: c.Failure}
_LIST_OPTIONS = {"ignore", "text", "numbers", "missing", "dates", "classes"}
_RENAMED_OPTIONS = {"plugin-path": "moot.load_plugins()", "set": "settings"}


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and os.path.dirname(frame.f_code.co_filename) == _PACKAGE:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, c.MootWarning, stacklevel=level)


def spell_option(option: str, value: str) -> str:
    """A flag of the command line, as the keyword argument that does the same here."""
    name = _RENAMED_OPTIONS.get(option, option.replace("-", "_"))
    if option == "group-duplicates":
        return "group_duplicates=True"
    if not value:
        return name if name.endswith("()") else f"{name}="
    if option == "set":
        key, _, rest = value.partition("=")
        try:
            return f"settings={ {key: json.loads(rest)}!r}"
        except ValueError:
            return f"settings={ {key: rest}!r}"
    if option == "header":
        return f"header={value == 'yes'}"
    if option == "skip":
        return f"skip={value}"
    return f"{name}={[value] if option in _LIST_OPTIONS else value!r}"


class _Call:
    """A moot_call. ctypes would swallow a warning that a filter turns into an exception, so its
    handler only keeps the messages, and the calling thread gives them afterwards."""

    def __init__(self) -> None:
        messages: dict[bytes, None] = {}
        spelled = [ctypes.create_string_buffer(1)]

        def spell(_: Any, option: bytes, value: bytes) -> int:
            spelled[0] = ctypes.create_string_buffer(
                c.encode(spell_option(c.decode(option), c.decode(value)))
            )
            return ctypes.addressof(spelled[0])

        self._messages = messages
        self._options = c.CallOptions(
            ctypes.sizeof(c.CallOptions),
            on_warning=c.OnWarning(lambda _, message: messages.setdefault(message)),
            spell_option=c.SpellOption(spell),
        )
        self._free = lib.moot_call_free
        self.pointer = ctypes.c_void_p()
        self.finish(lib.moot_call_create(self._options, self.pointer))

    def __del__(self) -> None:
        self._free(self.pointer)

    def run(self, function: Function, arguments: tuple[Any, ...]) -> int | None:
        try:
            lib.moot_call_enter(self.pointer)
            return function(*arguments)
        finally:
            lib.moot_call_leave(self.pointer)

    def finish(self, failure: int | None) -> None:
        """Gives the warnings of the call that has just returned, and raises its failure."""
        problem = None
        if failure is not None:
            found = c.FailureRecord.from_address(failure)
            error = (
                MemoryError if found.kind == _OUT_OF_MEMORY else _ERRORS.get(found.cause, c.Error)
            )
            problem = error(c.decode(found.message))
            lib.moot_failure_free(failure)
        if self._messages:
            messages = list(self._messages)
            self._messages.clear()
            for message in messages:
                warn(c.decode(message))
        if problem is not None:
            raise problem


class _ThreadCalls(threading.local):
    """Making a moot_call costs more than a short prediction, so each thread reuses one."""

    def __init__(self) -> None:
        self.call = _Call()


_this_thread = _ThreadCalls()


def call(function: Function, *arguments: Any) -> None:
    """For a call that ends soon."""
    own = _this_thread.call
    own.finish(own.run(function, arguments))


def call_long(function: Function, *arguments: Any) -> None:
    """Python handles signals in the main thread alone, and only between native calls. So the call
    goes to another thread, and the main one waits where Ctrl-C can reach it."""
    if threading.current_thread() is not threading.main_thread():
        return call(function, *arguments)
    own = _Call()
    outcome: list[int | None | Exception] = []
    finished = threading.Event()

    def work() -> None:
        try:
            outcome.append(own.run(function, arguments))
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
        lib.moot_call_stop(own.pointer)
        while worker in threading.enumerate() and not finished.is_set():
            with contextlib.suppress(BaseException):
                finished.wait(0.1)
        if outcome and isinstance(outcome[0], int):
            lib.moot_failure_free(outcome[0])
        raise
    worker.join()
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    own.finish(outcome[0])
