"""The C API of moot/host.h: its types, its signatures, and its failures and warnings."""

import contextlib
import ctypes
import os
import sys
import warnings
from collections import deque
from collections.abc import Iterable
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

from ._prefix import LIBRARY, find_prefix


class Error(ValueError):
    """Bad input or a failed operation, worded as the command line words it."""

    __module__ = "moot"


class MootWarning(UserWarning):
    """Something that the library worked around, such as a column that it left out."""

    __module__ = "moot"


class Interrupted(Error):
    """The call was stopped by Ctrl-C, in this thread or another."""


def encode(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} holds a NUL character")
    return text.encode("utf-8", "surrogateescape")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


class Failure(ctypes.Structure):
    _fields_ = [("kind", c_int32), ("message", c_char_p)]


class Buffer(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("count", c_size_t)]


class Texts(ctypes.Structure):
    _fields_ = [("items", POINTER(c_char_p)), ("count", c_size_t)]


def texts(items: Iterable[str]) -> Texts:
    encoded = [encode(item) for item in items]
    return Texts((c_char_p * len(encoded))(*encoded), len(encoded))


class Column(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("values", c_void_p),
        ("stride", c_size_t),
        ("levels", Texts),
        ("is_text", c_int32),
        ("keep", c_int32),
    ]


class Table(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("source", c_char_p),
        ("rows", c_size_t),
        ("column_count", c_size_t),
        ("columns", POINTER(Column)),
        ("target", c_char_p),
        ("classes", Texts),
        ("labels", c_void_p),
        ("groups", c_void_p),
    ]


class Rows(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("count", c_size_t),
        ("columns", c_size_t),
        ("classes", c_size_t),
        ("values", c_void_p),
        ("texts", c_void_p),
    ]


class Protocol(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("folds", c_size_t),
        ("repeats", c_size_t),
        ("seed", c_uint64),
        ("time_ordered", c_int32),
        ("test", c_void_p),
    ]


PutFigure = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double, c_double)


class Figures(ctypes.Structure):
    _fields_ = [("context", c_void_p), ("put", PutFigure)]


WarningHandler = ctypes.CFUNCTYPE(None, c_char_p)

_HANDLE = _ARRAY = c_void_p
_NEW, _OUT, _ROWS = POINTER(c_void_p), POINTER(Buffer), POINTER(Rows)
_HANDLES = POINTER(c_void_p)

# The arguments of the functions that return a moot_failure.
_FALLIBLE: dict[str, list[Any]] = {
    "registry_create": [Texts, _NEW],
    "system_load": [_HANDLE, c_char_p, Texts, _NEW],
    "system_parse": [_HANDLE, c_char_p, Texts, _NEW],
    "system_json": [_HANDLE, _OUT],
    "dataset_create": [POINTER(Table), _NEW],
    "dataset_read": [c_char_p, c_char_p, c_char_p, Texts, c_char_p, _HANDLE, _NEW],
    "model_fit": [_HANDLE, _HANDLE, c_uint64, Texts, _NEW],
    "model_load": [_HANDLE, c_char_p, _NEW],
    "model_from_bytes": [_HANDLE, c_char_p, c_size_t, _NEW],
    "model_save": [_HANDLE, c_char_p],
    "model_bytes": [_HANDLE, _OUT],
    "model_list": [_HANDLE, c_int32, _OUT],
    "model_find_class": [_HANDLE, c_char_p, POINTER(c_int32)],
    "model_figures": [_HANDLE, POINTER(Figures)],
    "model_predict": [_HANDLE, _ROWS, _ARRAY, POINTER(c_size_t)],
    "model_explain": [_HANDLE, _ROWS, _ARRAY, _ARRAY, _ARRAY, _ARRAY],
    "model_observe": [_HANDLE, _ROWS, _ARRAY, POINTER(c_uint64)],
    "model_learn": [_HANDLE, c_uint64, c_char_p, POINTER(c_int32)],
    "model_update": [_HANDLE, _ROWS, Texts, _ARRAY],
    "model_set_ticket_limit": [_HANDLE, c_size_t],
    "count_splits": [_HANDLE, POINTER(Protocol), POINTER(c_size_t)],
    "score_splits": [_HANDLES, c_size_t, _HANDLE, POINTER(Protocol), c_size_t, c_size_t, _OUT],
    "comparison_json": [_HANDLES, Texts, POINTER(Texts), c_size_t, _OUT],
    "assessment_json": [_HANDLES, Texts, _HANDLES, POINTER(Protocol), c_size_t, _OUT],
    "report_html": [c_char_p, _OUT],
}
# The result, then the arguments, of the others.
_OTHERS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "set_threads": [None, c_size_t],
    "set_warning_handler": [None, WarningHandler],
    "interrupt": [None, c_int32],
    "model_learns": [c_int32, _HANDLE],
    "buffer_free": [None, _OUT],
    **{
        f"{owner}_free": [None, _HANDLE]
        for owner in ("failure", "registry", "system", "dataset", "model")
    },
}


def _open() -> ctypes.CDLL:
    """A CDLL releases the GIL for each call."""
    library = ctypes.CDLL(os.path.join(find_prefix(), LIBRARY))
    signatures = {name: [c_void_p, *arguments] for name, arguments in _FALLIBLE.items()} | _OTHERS
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, f"moot_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _open()
__version__: str = lib.moot_version().decode()

# ctypes would swallow a warning that a filter turns into an exception, so the handler only keeps
# it for the calling thread.
_warnings: deque[bytes] = deque(maxlen=1000)
_warning_handler = WarningHandler(_warnings.append)
lib.moot_set_warning_handler(_warning_handler)

_PACKAGE = os.path.dirname(__file__)
_EXCEPTIONS: dict[int, type[Exception]] = {2: Interrupted, 3: MemoryError}


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and os.path.dirname(frame.f_code.co_filename) == _PACKAGE:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, MootWarning, stacklevel=level)


def check(failure: int | None) -> None:
    """Gives the warnings of the call that has just returned, and raises its failure."""
    problem = None
    if failure is not None:
        found = Failure.from_address(failure)
        problem = _EXCEPTIONS.get(found.kind, Error)(decode(found.message))
        lib.moot_failure_free(failure)
    if _warnings:
        messages: dict[bytes, None] = {}
        with contextlib.suppress(IndexError):
            while True:
                messages[_warnings.popleft()] = None
        for message in messages:
            warn(decode(message))
    if problem is not None:
        raise problem


def take(buffer: Buffer) -> bytes:
    """Frees the buffer."""
    try:
        # string_at cannot copy more than 2 GiB.
        return bytes((ctypes.c_char * buffer.count).from_address(buffer.data))
    finally:
        lib.moot_buffer_free(buffer)


def take_list(buffer: Buffer) -> list[str]:
    return decode(take(buffer)).split("\0")[:-1]
