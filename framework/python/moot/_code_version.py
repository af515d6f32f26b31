"""Telling whether components in Python have changed since a study's folds were finished."""

import hashlib
import inspect
import os
import pickle
import re
import sys
import sysconfig
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

from ._definitions import Definition


def version_of(definitions: Sequence[Definition]) -> str:
    """The first line describes the components, for a study's record. The second changes with any
    code that they may run, and where that cannot be told it is new every time."""
    if not definitions:
        return ""
    described = "; ".join(sorted(map(_described, definitions)))
    return f"{described}\n{_digest(definitions) or uuid.uuid4().hex}"


def _classes_of(definition: Definition) -> Iterator[type]:
    for cls in (definition.cls, *map(type, definition.objects.values())):
        yield from (base for base in cls.__mro__ if base.__module__ != "builtins")


def _described(definition: Definition) -> str:
    """Its name, the arguments that JSON cannot hold, and a hash of its classes' source."""
    source = hashlib.sha256()
    for cls in _classes_of(definition):
        try:
            source.update(inspect.getsource(cls).encode())
        except (OSError, TypeError):
            source.update(cls.__qualname__.encode())
    arguments = re.sub(r" at 0x\w+", "", " ".join(repr(dict(definition.objects)).split()))
    return f"{definition.name} {arguments} {source.hexdigest()[:16]}"


def _digest(definitions: Sequence[Definition]) -> str | None:
    """Of their arguments, of their classes' files, and of each module that is the user's own."""
    try:
        arguments = pickle.dumps([dict(definition.objects) for definition in definitions])
        files = {inspect.getfile(cls) for one in definitions for cls in _classes_of(one)}
    except (pickle.PicklingError, AttributeError, OSError, TypeError):
        return None
    # A function from a notebook is pickled by its name alone.
    if b"__main__" in arguments and not hasattr(sys.modules["__main__"], "__file__"):
        return None
    digest, started = hashlib.sha256(arguments), _process_start()
    for file in map(Path, sorted(files | set(_users_files()))):
        # What is running may be older than a file that has been edited since the start.
        if not file.is_file() or file.stat().st_mtime > started:
            return None
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _users_files() -> Iterator[str]:
    folders = (
        "/site-packages",
        "/dist-packages",
        sysconfig.get_path("stdlib"),
        Path(__file__).parent,
    )
    installed = [f"{folder}/" for folder in folders]
    for module in list(sys.modules.values()):
        file = inspect.getattr_static(module, "__file__", None)
        if isinstance(file, str) and os.path.isfile(file) and not any(p in file for p in installed):
            yield file


def _process_start() -> float:
    """In seconds since 1970. Field 22 of that file has it in ticks since the boot."""
    ticks = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) + ticks / os.sysconf("SC_CLK_TCK")
