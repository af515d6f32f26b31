"""The C API of moot/host.h: its types, its signatures and its errors."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import (
    POINTER,
    c_char,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from typing import Any

from ._prefix import LIBRARY, find_prefix


class Error(ValueError):
    """The base of the library's errors."""

    __module__ = "moot"


class BadInput(Error):
    """A table, a file, a description or a model is at fault."""

    __module__ = "moot"


class WrongCall(Error):
    """The arguments contradict each other or the object."""

    __module__ = "moot"


class Failure(Error):
    """An output could not be written, or a component reported an error."""

    __module__ = "moot"


class MootWarning(UserWarning):
    """Something that the library worked around, such as a column that it left out."""

    __module__ = "moot"


def encode(text: str) -> bytes:
    if "\0" in text:
        raise BadInput(f"{text!r} holds a NUL character")
    return text.encode("utf-8", "surrogateescape")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


class FailureRecord(ctypes.Structure):
    _fields_ = [("kind", c_int32), ("message", c_char_p), ("cause", c_int32)]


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


# The kinds of a table's columns.
DATES, UNTYPED, DURATIONS, ORDERED = range(1, 5)


class SparseMatrix(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("columns", c_size_t),
        *((name, c_void_p) for name in ("starts", "indices", "values")),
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
        ("column_kinds", POINTER(ctypes.c_uint8)),
        ("row_weights", c_void_p),
        ("label_type", c_int32),
        ("date_order", c_int32),
        ("sparse", POINTER(SparseMatrix)),
    ]


class Rows(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("count", c_size_t),
        ("columns", c_size_t),
        ("classes", c_size_t),
        ("values", c_void_p),
        ("texts", c_void_p),
        ("row_weights", c_void_p),
    ]


class Judging(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("metric", c_char_p),
        ("loss", c_char_p),
        ("control", c_char_p),
        ("rope", c_double),
        ("predictions", c_int32),
        ("importances", c_int32),
        ("by", Texts),
        ("by_cells", POINTER(Texts)),
    ]


class Protocol(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("folds", c_size_t),
        ("repeats", c_size_t),
        ("seed", c_uint64),
        ("time_ordered", c_int32),
        ("test", c_void_p),
        ("holdout", c_double),
        ("judging", POINTER(Judging)),
    ]


class Truth(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("source", c_char_p),
        ("classes", Texts),
        ("labels", c_void_p),
        ("row_weights", c_void_p),
        ("positive", c_char_p),
    ]


class FitOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("seed", c_uint64),
        ("classes", Texts),
        ("time_limit", c_char_p),
        ("score", c_int32),
        ("parts", c_void_p),
        ("part_count", c_size_t),
    ]


class Decision(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("reject_below", POINTER(c_double)),
        ("loss", c_void_p),
        ("coverage", POINTER(c_double)),
        ("by_class", c_int32),
        ("loss_file", c_char_p),
    ]


PutFigure = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double, c_double)


class Figures(ctypes.Structure):
    _fields_ = [("context", c_void_p), ("put", PutFigure)]


class ReadOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("target", c_char_p),
        ("ignore", Texts),
        ("group", c_char_p),
        ("text", Texts),
        ("numbers", Texts),
        ("missing", Texts),
        ("separator", c_char),
        ("decimal", c_char),
        ("header", POINTER(c_int32)),
        ("skip", POINTER(c_size_t)),
        ("encoding", c_char_p),
        ("dates", Texts),
        ("sheet", c_char_p),
        ("classes", Texts),
        ("row_weight", c_char_p),
        ("date_order", c_int32),
        ("spellings", c_int32),
        ("fold_column", c_char_p),
        ("time", c_char_p),
        ("by", Texts),
    ]


class StreamOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("warmup", POINTER(c_size_t)),
        ("delay", POINTER(c_uint64)),
        ("max_pending", c_size_t),
        ("classes", Texts),
        ("seed", c_uint64),
    ]


class NamedRow(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("names", Texts),
        ("values", POINTER(c_double)),
        ("texts", POINTER(c_char_p)),
    ]


class Simulation(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("scenario", c_char_p),
        ("steps", c_size_t),
        ("runs", c_size_t),
        ("training_rows", c_size_t),
        ("seed", c_uint64),
    ]


OnWarning = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
OnProgress = ctypes.CFUNCTYPE(None, c_void_p, c_size_t, c_size_t, c_double)
ArrowFileReader = ctypes.CFUNCTYPE(c_void_p, c_char_p, c_void_p)
SpellOption = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_char_p)


class CallOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("context", c_void_p),
        ("on_warning", OnWarning),
        ("on_progress", OnProgress),
        ("spell_option", SpellOption),
        ("threads", c_size_t),
    ]


_HANDLE = _ARRAY = c_void_p
_NEW, _OUT, _ROWS = POINTER(c_void_p), POINTER(Buffer), POINTER(Rows)
_HANDLES, _ROW, _COUNT, _FLAG = (
    POINTER(c_void_p),
    POINTER(NamedRow),
    POINTER(c_size_t),
    POINTER(c_int32),
)
_JUDGED = (POINTER(Truth), POINTER(Judging))

# The arguments of the functions that return a moot_failure.
_FALLIBLE: dict[str, list[Any]] = {
    "call_create": [POINTER(CallOptions), _NEW],
    "registry_create": [Texts, _NEW],
    "registry_copy": [_HANDLE, _NEW],
    "registry_add": [_HANDLE, c_void_p],
    "check_component": [_HANDLE, c_void_p, Texts, c_uint64, c_double, _OUT],
    "registry_schema": [_HANDLE, _OUT],
    "system_load": [_HANDLE, c_char_p, Texts, _NEW],
    "system_parse": [_HANDLE, c_char_p, Texts, _NEW],
    "system_json": [_HANDLE, _OUT],
    "dataset_create": [POINTER(Table), _NEW],
    "dataset_create_test": [POINTER(Table), _HANDLE, _NEW],
    "dataset_read_with": [c_char_p, c_char_p, POINTER(ReadOptions), _HANDLE, _NEW],
    "dataset_set_times": [_HANDLE, c_char_p, c_void_p],
    "dataset_find_no_groups": [_HANDLE],
    "dataset_weigh_classes": [_HANDLE, Texts, _HANDLE],
    "dataset_group_duplicates": [_HANDLE],
    "dataset_set_positive": [_HANDLE, c_char_p],
    "dataset_add_split": [_HANDLE, c_char_p, _ARRAY, c_size_t, _ARRAY, c_size_t],
    "table_from_arrow": [c_void_p, c_char_p, _NEW],
    "match_columns": [Texts, Texts, Texts, c_char_p, _ARRAY],
    "model_fit_with": [_HANDLE, _HANDLE, POINTER(FitOptions), _NEW],
    "model_count_parts": [_HANDLE, _HANDLE, c_uint64, Texts, POINTER(c_size_t)],
    "model_fit_part": [_HANDLE, _HANDLE, c_uint64, Texts, c_size_t, _OUT],
    "model_json": [_HANDLE, _OUT],
    "model_report_json": [_HANDLE, _HANDLE, c_int32, _OUT],
    "model_load": [_HANDLE, c_char_p, _NEW],
    "model_from_bytes": [_HANDLE, c_char_p, c_size_t, _NEW],
    "model_save": [_HANDLE, c_char_p],
    "model_distil": [_HANDLE, POINTER(Rows), _HANDLE, _HANDLE, c_size_t, c_uint64, _NEW],
    "model_export": [_HANDLE, _HANDLE, c_char_p],
    "model_bytes": [_HANDLE, _OUT],
    "model_list": [_HANDLE, c_int32, _OUT],
    "model_read_cells": [_HANDLE, c_size_t, Texts, c_void_p],
    "model_find_class": [_HANDLE, c_char_p, POINTER(c_int32)],
    "model_figures": [_HANDLE, POINTER(Figures)],
    "model_predict": [_HANDLE, _ROWS, _ARRAY, POINTER(c_size_t)],
    "model_bind": [_HANDLE, POINTER(Table), _NEW],
    "model_warn_of_inputs": [_HANDLE, _ROWS, c_char_p, c_size_t],
    "model_explain": [_HANDLE, _ROWS, _ARRAY, _ARRAY, _ARRAY, _ARRAY],
    "model_degrees": [_HANDLE, _ROWS, _ARRAY],
    "model_reasons_with_words": [_HANDLE, _ROWS, c_size_t, _ARRAY, _ARRAY, _OUT],
    "model_decide": [_HANDLE, POINTER(Decision), _ARRAY, c_size_t, c_size_t, _ARRAY, _ARRAY],
    "model_update": [_HANDLE, _ROWS, Texts, _ARRAY],
    "stream_create": [_HANDLE, POINTER(StreamOptions), _NEW],
    "stream_from_bytes": [_HANDLE, c_char_p, c_size_t, _HANDLE, POINTER(StreamOptions), _NEW],
    "stream_bytes": [_HANDLE, _OUT],
    "stream_save": [_HANDLE, c_char_p],
    "stream_set_label_type": [_HANDLE, c_int32],
    "stream_weigh": [_HANDLE, c_int64, c_double],
    "stream_classes": [_HANDLE, _OUT],
    "stream_find_class": [_HANDLE, c_char_p, _FLAG],
    "stream_figures": [_HANDLE, POINTER(Figures)],
    "stream_scores": [_HANDLE, POINTER(Figures)],
    "stream_predict": [_HANDLE, _ROW, _ARRAY, _COUNT],
    "stream_decide": [_HANDLE, _ARRAY, c_size_t, _FLAG],
    "stream_observe": [_HANDLE, _ROW, c_char_p, _ARRAY, _COUNT, POINTER(c_int64)],
    "stream_learn_row": [_HANDLE, _ROW, c_char_p],
    "stream_learn": [_HANDLE, c_int64, c_char_p, _FLAG],
    "stream_deliver": [_HANDLE, c_char_p, c_char_p, _FLAG],
    "count_splits": [_HANDLE, POINTER(Protocol), POINTER(c_size_t)],
    "score_splits": [_HANDLES, c_size_t, _HANDLE, POINTER(Protocol), c_size_t, c_size_t, _OUT],
    "comparison_json": [_HANDLES, Texts, POINTER(Texts), c_size_t, _OUT],
    "assessment_json": [_HANDLES, Texts, _HANDLES, POINTER(Protocol), c_size_t, _OUT],
    "simulation_json": [_HANDLES, Texts, POINTER(Simulation), _OUT],
    "evaluation_json": [_HANDLES, Texts, POINTER(_ROWS), *_JUDGED, _OUT],
    "importance_json": [_HANDLE, _ROWS, *_JUDGED, c_size_t, c_size_t, c_uint64, _OUT],
    "drift_json": [_HANDLE, _ROWS, c_char_p, _OUT],
    "sweep_json": [_HANDLE, Texts, POINTER(Texts), Texts, Texts, _OUT],
    "study_open": [_HANDLE, *[c_char_p] * 5, _NEW],
    "study_pending": [_HANDLE, _OUT],
    "study_run_task": [_HANDLE, c_size_t, _OUT],
    "study_keep": [_HANDLE, c_size_t, c_char_p],
    "study_finish": [_HANDLE, _OUT],
    "report_html": [c_char_p, _OUT],
    "report_latex": [c_char_p, _OUT],
    "report_figures": [c_char_p, c_char_p],
}
# The result, then the arguments, of the others.
_OTHERS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "set_threads": [None, c_size_t],
    "set_arrow_file_reader": [None, ArrowFileReader],
    **{f"call_{verb}": [None, _HANDLE] for verb in ("enter", "leave", "stop")},
    "call_context": [c_void_p],
    "block_degrees": [None, c_void_p, _ARRAY],
    "stream_has_model": [c_int32, _HANDLE],
    "model_learns": [c_int32, _HANDLE],
    "model_decides": [c_int32, _HANDLE],
    "model_label_type": [c_int32, _HANDLE],
    "system_needs_spellings": [c_int32, _HANDLE],
    "buffer_free": [None, _OUT],
    **{
        f"{owner}_free": [None, _HANDLE]
        for owner in (
            "failure",
            "call",
            "registry",
            "system",
            "table",
            "rows",
            "dataset",
            "model",
            "stream",
            "study",
        )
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


def take(buffer: Buffer) -> bytes:
    """Frees the buffer."""
    try:
        # string_at cannot copy more than 2 GiB.
        return bytes((ctypes.c_char * buffer.count).from_address(buffer.data))
    finally:
        lib.moot_buffer_free(buffer)


def take_list(buffer: Buffer) -> list[str]:
    return decode(take(buffer)).split("\0")[:-1]
