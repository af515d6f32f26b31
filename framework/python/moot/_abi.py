"""The plugin ABI of sdk/include/moot/abi/, as far as components in Python use it. Its structs grow
only at their ends, so these stay right."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

from ._library import Rows

CLASSIFIER, CONFIDENCE, AGGREGATOR, TRANSFORM, DETECTOR, NEIGHBOURHOOD, RESAMPLER = (
    1,
    2,
    3,
    5,
    6,
    7,
    8,
)
NULL, BOOLEAN, INTEGER, NUMBER, TEXT, NUMBER_LIST, TEXT_LIST = 1, 2, 4, 8, 32, 128, 256
COLUMN_TYPES = ("number", "category", "date", "text")
METRICS = ("euclidean", "manhattan", "cosine", "mahalanobis")
TYPED_INPUT = 3
# The flags of classifiers, of transforms, and of measures and aggregators.
TAKES_WEIGHTS, LEARNS_WEIGHTS = 1, 2
USES_LABELS, TAKES_GAPS = 1, 2
STATIC, NEEDS_CONFIDENCE, USES_ROW_WEIGHTS = 1, 1, 4

MESSAGE_BYTES = 1024
Error = ctypes.c_char * MESSAGE_BYTES


def fallible(*arguments: Any) -> Any:
    """The type of a function that takes a moot_error last, and returns a status."""
    return CFUNCTYPE(c_int32, *arguments, c_void_p)


def _fields(ctype: Any, names: str) -> list[Any]:
    return [(name, ctype) for name in names.split()]


class Sized(ctypes.Structure):
    """Sets `size` itself, so arguments start at the second field."""

    _fields_ = [("size", c_size_t)]

    def __init__(self, *values: Any, **named: Any) -> None:
        super().__init__(ctypes.sizeof(self), *values, **named)


class Bytes(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("count", c_size_t)]


class Time(ctypes.Structure):
    _fields_ = _fields(ctypes.c_uint64, "step now")


class Writer(ctypes.Structure):
    _fields_ = [("context", c_void_p), ("write", CFUNCTYPE(c_int32, c_void_p, c_char_p, c_size_t))]


class Parameter(Sized):
    _fields_ = [
        *_fields(c_char_p, "name help fallback"),
        *_fields(c_uint32, "types child_kind"),
    ]


class Value(Sized):
    _fields_ = [
        ("type", c_uint32),
        ("number", c_double),
        ("text", c_char_p),
        ("count", c_size_t),
        ("numbers", POINTER(c_double)),
        ("texts", POINTER(c_char_p)),
    ]


class ColumnInfo(Sized):
    _fields_ = [
        ("name", c_char_p),
        *_fields(c_uint32, "type has_gaps"),
        ("level_count", c_size_t),
        ("levels", POINTER(c_char_p)),
        *_fields(c_size_t, "source width category"),
    ]


class ColumnList(ctypes.Structure):
    _fields_ = [("context", c_void_p), ("add", fallible(c_void_p, POINTER(ColumnInfo)))]


class RowList(ctypes.Structure):
    _fields_ = [("context", c_void_p), ("add", fallible(c_void_p, c_size_t, c_void_p))]


class Neighbourhood(Sized):
    _fields_ = [*_fields(c_size_t, "k window"), *_fields(c_uint32, "metric balanced")]


class Setup(Sized):
    _fields_ = [
        ("host", c_void_p),
        ("seed", ctypes.c_uint64),
        ("classes", c_size_t),
        ("labels", POINTER(c_char_p)),
        ("inputs", c_size_t),
        *_fields(c_void_p, "input_names input_is_text"),
        ("members", c_size_t),
        *_fields(c_void_p, "confidence_low confidence_high context"),
        ("parameter", CFUNCTYPE(POINTER(Value), c_void_p, c_char_p)),
        ("child", c_void_p),
        ("neighbourhood", fallible(c_void_p, POINTER(Neighbourhood), POINTER(c_uint32))),
        ("input_columns", POINTER(POINTER(ColumnInfo))),
    ]


class Training(Sized):
    _fields_ = [("rows", POINTER(Rows)), *_fields(c_void_p, "labels weights context share groups")]


class Neighbours(Sized):
    _fields_ = [
        *_fields(c_size_t, "k stride"),
        *_fields(c_void_p, "rows distances labels votes hits"),
        ("complete", c_uint32),
        ("row_weights", c_void_p),
    ]


class Block(Sized):
    _fields_ = [
        *_fields(c_size_t, "rows features members classes"),
        *_fields(c_void_p, "values votes degrees member_weights labels numbers context"),
        ("neighbours", fallible(c_void_p, c_uint32, POINTER(Neighbours))),
        ("confidences", fallible(c_void_p, POINTER(c_void_p))),
        *_fields(c_void_p, "row_weights given_degrees folds"),
    ]


class Component(Sized):
    _fields_ = [
        ("kind", c_uint32),
        *_fields(c_char_p, "name help"),
        ("parameter_count", c_size_t),
        ("parameters", POINTER(POINTER(Parameter))),
        *_fields(c_void_p, "create destroy table"),
    ]


class ClassifierTable(Sized):
    _fields_ = [*_fields(c_uint32, "input flags"), *_fields(c_void_p, "predict fit")]


class TransformTable(Sized):
    _fields_ = [
        *_fields(c_uint32, "types flags"),
        *_fields(c_void_p, "outputs apply fit apply_training"),
    ]


class ConfidenceTable(Sized):
    _fields_ = [
        ("flags", c_uint32),
        *_fields(c_double, "low high"),
        *_fields(c_void_p, "score fit"),
    ]


class AggregatorTable(Sized):
    _fields_ = [("flags", c_uint32), *_fields(c_void_p, "combine fit")]


class NeighbourhoodTable(Sized):
    _fields_ = [("flags", c_uint32), *_fields(c_void_p, "fit coordinates place search put")]


class StateTable(Sized):
    _fields_ = [("version", c_uint32), *_fields(c_void_p, "save load")]


class FunctionTable(Sized):
    """Any of the tables that hold just one or two functions."""

    _fields_ = _fields(c_void_p, "first second")
