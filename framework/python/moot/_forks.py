"""Keeping streams usable in a forked child, where the threads that held their locks are gone."""

import os
import threading
import weakref
from typing import Any

_streams: "weakref.WeakSet[Any]" = weakref.WeakSet()
_held_for_fork = threading.local()


def guard_at_forks(stream: Any) -> None:
    _streams.add(stream)


def _pause_streams() -> None:
    """A fork waits for other threads to end their turns, so that the child's streams are whole. It
    gives up on a long turn, which may itself be waiting for the fork; that stream is then refused
    in the child."""
    _held_for_fork.locks = [s._lock for s in list(_streams) if s._lock.acquire(timeout=5)]


def _resume_streams() -> None:
    for lock in _held_for_fork.locks:
        lock.release()


def _renew_locks() -> None:
    for stream in list(_streams):
        stream._lock = threading.RLock()


os.register_at_fork(
    before=_pause_streams, after_in_parent=_resume_streams, after_in_child=_renew_locks
)
