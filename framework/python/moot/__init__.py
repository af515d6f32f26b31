"""Ensemble classifier systems: scikit-learn's interface, streams, comparisons and reports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import plugin
    from ._check import check
    from ._classifier import Classifier
    from ._evaluate import drift, evaluate, importance
    from ._host import load_plugins, set_threads
    from ._library import BadInput, Error, Failure, MootWarning, WrongCall
    from ._pools import pool
    from ._results import Results
    from ._stream import Stream
    from ._study import assess, compare, simulate
    from ._study_file import study

    __version__: str

__all__ = [
    "BadInput",
    "Classifier",
    "Error",
    "Failure",
    "MootWarning",
    "Results",
    "Stream",
    "WrongCall",
    "assess",
    "check",
    "compare",
    "drift",
    "evaluate",
    "importance",
    "load_plugins",
    "plugin",
    "pool",
    "set_threads",
    "simulate",
    "study",
]

# Each name is imported on first use, so that the `moot` command does not wait for scikit-learn.
_HOMES = {
    "Classifier": "_classifier",
    "BadInput": "_library",
    "Error": "_library",
    "Failure": "_library",
    "WrongCall": "_library",
    "MootWarning": "_library",
    "Results": "_results",
    "Stream": "_stream",
    "assess": "_study",
    "check": "_check",
    "pool": "_pools",
    "compare": "_study",
    "simulate": "_study",
    "study": "_study_file",
    "drift": "_evaluate",
    "evaluate": "_evaluate",
    "importance": "_evaluate",
    "load_plugins": "_host",
    "set_threads": "_host",
    "__version__": "_library",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "plugin":
            return import_module("moot.plugin")
        if name not in _HOMES:
            raise AttributeError(f"module 'moot' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"moot.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, "plugin"})
