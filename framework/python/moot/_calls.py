"""Calling the library. Each call has its own warnings, and Ctrl-C stops no other."""

import contextlib
import ctypes
import json
import numbers
import os
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from . import _library as c
from ._library import lib
from ._native_threads import blas_on_one_thread

Function = Callable[..., int | None]
# It is told how many steps are done, and of how many.
Watcher = Callable[[int, int], None]

_PACKAGE = os.path.dirname(__file__)
_OUT_OF_MEMORY = 3
_ERRORS: dict[int, type[Exception]] = {1: c.BadInput, 2: c.WrongCall, 3: c.Failure}
_LIST_OPTIONS = {"ignore", "text", "numbers", "missing", "dates", "classes"}
_RENAMED_OPTIONS = {"plugin-path": "moot.load_plugins()", "set": "settings"}
# Stands in a failure's message for an exception that the call has kept.
_MARK = re.compile(r"<exception (\d+)> ")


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

    def __init__(
        self, threads: int = 0, states: list[Any] | None = None, watcher: Watcher | None = None
    ) -> None:
        # Those that are running a Python component for this call.
        self.threads: list[int] = []
        # While a model is pickled or unpickled, what its Python components have learnt.
        self.states = states
        self.is_running = False
        self._exceptions: dict[int, BaseException] = {}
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
            context=id(self),
            threads=threads,
            on_warning=c.OnWarning(lambda _, message: messages.setdefault(message)),
            spell_option=c.SpellOption(spell),
        )
        if watcher is not None:
            self._options.on_progress = c.OnProgress(
                lambda _, done, steps, _share: watcher(done, steps)
            )
        self._free = lib.moot_call_free
        self.pointer = ctypes.c_void_p()
        self.finish(lib.moot_call_create(self._options, self.pointer))

    def __del__(self) -> None:
        self._free(self.pointer)

    def run(self, function: Function, arguments: tuple[Any, ...]) -> int | None:
        try:
            self.is_running = True
            lib.moot_call_enter(self.pointer)
            return function(*arguments)
        finally:
            # In this order, since a signal's exception may follow any call.
            self.is_running = False
            lib.moot_call_leave(self.pointer)

    def keep(self, problem: BaseException) -> str:
        """Returns a message for the library, by which `raised` finds the exception again."""
        self._exceptions[id(problem)] = problem
        return f"<exception {id(problem)}> {traceback.format_exception_only(problem)[0].strip()}"

    def raised(self, message: str) -> BaseException | None:
        """The exception behind a failure, with a note of the component and its place."""
        mark = _MARK.search(message)
        problem = self._exceptions.get(int(mark[1])) if mark else None
        if mark and problem is not None and (place := message[: mark.start()].rstrip(": ")):
            vars(problem).setdefault("__notes__", []).append(f"in {place}")
        return problem

    def stop(self) -> None:
        """Ends the library's work, and interrupts the Python components that are in theirs."""
        lib.moot_call_stop(self.pointer)
        for thread in set(self.threads):
            _raise_in_thread(thread, KeyboardInterrupt)

    def finish(self, failure: int | None) -> None:
        """Gives the warnings of the call that has just returned, and raises its failure."""
        problem: BaseException | None = None
        if failure is not None:
            found = c.FailureRecord.from_address(failure)
            error = (
                MemoryError if found.kind == _OUT_OF_MEMORY else _ERRORS.get(found.cause, c.Error)
            )
            text = c.decode(found.message)
            if (problem := self.raised(text)) is None:
                problem = error(text)
            self._exceptions.clear()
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
        # The most that its calls may use; 0 for all.
        self.threads = 0
        self.watcher: Watcher | None = None


_this_thread = _ThreadCalls()
_raise_in_thread = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_ulong, ctypes.py_object)(
    ("PyThreadState_SetAsyncExc", ctypes.pythonapi)
)


def current_call() -> _Call:
    """Within a Python component, the call that its thread is working for."""
    found: _Call = ctypes.cast(lib.moot_call_context(), ctypes.py_object).value
    return found


def strip_marks(message: str) -> str:
    return _MARK.sub("", message)


@contextlib.contextmanager
def jobs(n_jobs: int | None) -> Iterator[None]:
    """Limits the threads of the calls within. As in joblib, -1 is all cores and -2 all but one."""
    if n_jobs is not None and (not isinstance(n_jobs, numbers.Integral) or n_jobs == 0):
        raise c.WrongCall(f"n_jobs is None or a whole number other than 0, not {n_jobs!r}")
    outer = _this_thread.threads
    if n_jobs is not None:
        from joblib import cpu_count

        _this_thread.threads = (
            min(n_jobs, 2**16) if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs)
        )
    try:
        yield
    finally:
        _this_thread.threads = outer


@contextlib.contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Tells the watcher of the progress of the long calls within. It may run on any thread."""
    outer, _this_thread.watcher = _this_thread.watcher, watcher
    try:
        yield
    finally:
        _this_thread.watcher = outer


def call(function: Function, *arguments: Any) -> None:
    """For a call that ends soon, and that can reach no Python component."""
    own = _this_thread.call
    if own.is_running or _this_thread.threads:
        own = _Call(_this_thread.threads)
    own.finish(own.run(function, arguments))


def call_with_components(function: Function, *arguments: Any) -> None:
    """For a call that ends soon, and may run Python components on this thread. In the main one, a
    signal's exception can strike at the entry of a callback, before its `try`. ctypes then gives it
    to sys.unraisablehook and returns an arbitrary status, so the call's outcome must not count."""
    if threading.get_ident() != threading.main_thread().ident:
        return call(function, *arguments)
    swallowed: list[Any] = []
    hook = sys.unraisablehook
    try:
        sys.unraisablehook = swallowed.append
        call(function, *arguments)
    finally:
        sys.unraisablehook = hook
        for record in swallowed:
            if "ctypes callback" in (record.err_msg or ""):
                raise record.exc_value from None
            hook(record)


def _wait_for(event: threading.Event) -> None:
    """Wakes now and then, since a signal may be delivered to any thread. The loop has its own
    frame: in Python 3.13.5, an exception at its jump back can escape a `try` around it."""
    while not event.wait(0.1):
        pass


def call_long(function: Function, *arguments: Any, states: list[Any] | None = None) -> _Call:
    """For a call that may take long, and run members side by side."""
    with blas_on_one_thread():
        return _call_interruptibly(function, arguments, states)


def _call_interruptibly(
    function: Function, arguments: tuple[Any, ...], states: list[Any] | None
) -> _Call:
    """Python handles signals in the main thread alone, and only between native calls. So the call
    goes to another thread, and the main one waits where Ctrl-C can reach it."""
    own = _Call(_this_thread.threads, states, _this_thread.watcher)
    if threading.get_ident() != threading.main_thread().ident:
        own.finish(own.run(function, arguments))
        return own
    outcome: list[int | None | BaseException] = []
    finished = threading.Event()

    def work() -> None:
        try:
            outcome.append(own.run(function, arguments))
        except BaseException as problem:
            outcome.append(problem)
        finished.set()

    worker = threading.Thread(target=work, name="moot")
    try:
        worker.start()
        _wait_for(finished)
    except BaseException:
        # The call borrows the caller's arrays, so it has to end before they can be let go.
        own.stop()
        while worker in threading.enumerate() and not finished.is_set():
            with contextlib.suppress(BaseException):
                finished.wait(0.1)
        if outcome and isinstance(outcome[0], int):
            lib.moot_failure_free(outcome[0])
        raise
    worker.join()
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    own.finish(outcome[0])
    return own
