"""The library's objects, owned by Python. Each pickles as what it is made from."""

import ctypes
import functools
import json
import operator
import os
from collections.abc import Callable, Sequence
from ctypes import c_void_p
from typing import Any

from . import _library as c
from ._interrupt import call_long
from ._library import check, encode, lib

FilePath = str | os.PathLike[str]


def whole_number(name: str, value: Any, least: int, most: int = 2**63 - 1) -> int:
    """ctypes would wrap a number that is out of range."""
    number = operator.index(value)
    if not least <= number <= most:
        raise c.Error(f"{name} must be from {least} to {most}, not {number}")
    return number


class Handle:
    """Passes to the library as its pointer."""

    def __init__(self, free: Callable[[c_void_p], None]) -> None:
        self._as_parameter_ = self.pointer = c_void_p()
        self._free = free

    def __del__(self) -> None:
        self._free(self.pointer)


_plugin_paths: list[str] = []


def _make_registry(paths: Sequence[str]) -> Handle:
    made = Handle(lib.moot_registry_free)
    check(lib.moot_registry_create(c.texts(paths), made.pointer))
    return made


@functools.cache
def registry() -> Handle:
    return _make_registry(_plugin_paths)


def load_plugins(*paths: FilePath) -> None:
    """Adds plugin files or directories for this process, as --plugin-path does.

    Worker processes do not see this; they do inherit MOOT_PLUGIN_PATH.
    """
    added = [os.path.abspath(path) for path in paths]
    _make_registry(added)
    _plugin_paths.extend(added)
    registry.cache_clear()


def set_threads(threads: int) -> None:
    """Caps the threads of every later call; 0 means one per core. Results never depend on it."""
    lib.moot_set_threads(whole_number("threads", threads, 0, 2**16))


# joblib and Dask set this in their workers, which share the cores.
if os.environ.get("OMP_NUM_THREADS", "").isdecimal():
    set_threads(min(int(os.environ["OMP_NUM_THREADS"]), 2**16))


class System(Handle):
    """`source` is JSON if `is_json`, else a name or a path."""

    def __init__(self, source: str, is_json: bool, settings: list[str]) -> None:
        super().__init__(lib.moot_system_free)
        make = lib.moot_system_parse if is_json else lib.moot_system_load
        check(make(registry(), encode(source), c.texts(settings), self.pointer))
        # Another process may have another working directory.
        is_file = not is_json and os.path.isfile(source)
        self._recipe = (os.path.abspath(source) if is_file else source, is_json, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return System, self._recipe

    def description(self) -> dict[str, Any]:
        """With every default filled in."""
        out = c.Buffer()
        check(lib.moot_system_json(self, out))
        description: dict[str, Any] = json.loads(c.take(out))
        return description


class Dataset(Handle):
    def __init__(self) -> None:
        super().__init__(lib.moot_dataset_free)


class FileDataset(Dataset):
    def __init__(
        self,
        path: str,
        source: str,
        target: str,
        ignore: Sequence[str],
        group: str,
        training: Dataset | None = None,
    ) -> None:
        super().__init__()
        self._recipe = (os.path.abspath(path), source, target, ignore, group, training)
        call_long(
            lib.moot_dataset_read,
            *(encode(path), encode(source), encode(target), c.texts(ignore), encode(group)),
            *(training, self.pointer),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return FileDataset, self._recipe


def pointers(handles: Sequence[Handle]) -> "ctypes.Array[c_void_p]":
    return (c_void_p * len(handles))(*(handle.pointer for handle in handles))
