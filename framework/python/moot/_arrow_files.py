"""Where pyarrow is installed, it reads Parquet and Feather files for the library.

The library's optional module links a copy of Arrow of its own, and two copies in one process can
clash. A wheel has no such module.
"""

import ctypes
import importlib.util
import threading
from typing import Any

from . import _library as c

_pointer_in_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
# An ArrowArrayStream is five pointers, and the fourth releases it.
_Stream, _RELEASE = ctypes.c_void_p * 5, 3
# For each thread, why its last file could not be read.
_causes: dict[int, "ctypes.Array[ctypes.c_char]"] = {}


def stream_in(capsule: Any) -> int:
    """The address of the ArrowArrayStream, which lasts as long as the capsule."""
    return int(_pointer_in_capsule(capsule, b"arrow_array_stream"))


def _table_in(path: bytes) -> Any:
    from pyarrow import feather, parquet

    with open(path, "rb") as file:
        if file.peek(4)[:4] != b"PAR1":
            return feather.read_table(file)
        # In nanoseconds, Spark's timestamps would overflow outside the years 1677 to 2262.
        return parquet.ParquetFile(file, coerce_int96_timestamp_unit="us").read()


def _read(path: bytes, out: int) -> int | None:
    try:
        capsule = _table_in(path).__arrow_c_stream__()
    except BaseException as problem:
        cause = ctypes.create_string_buffer(str(problem).encode(errors="replace"))
        _causes[threading.get_ident()] = cause
        return ctypes.addressof(cause)
    stream = _Stream.from_address(stream_in(capsule))
    ctypes.memmove(out, stream, ctypes.sizeof(stream))
    # The library owns it now.
    stream[_RELEASE] = None
    return None


_reader = c.ArrowFileReader(_read)


def lend_pyarrow() -> None:
    if importlib.util.find_spec("pyarrow") is not None:
        c.lib.moot_set_arrow_file_reader(_reader)
