"""Comparing systems and assessing their confidences. The library does the scoring."""

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import _library as c
from ._description import Settings, make_system, merged
from ._host import System, pointers, whole_number
from ._interrupt import call_long
from ._members import Member
from ._results import Results
from ._sources import Reading, is_path
from ._trial import Trial


def compare(
    systems: Any,
    data: Any,
    *,
    target: str | None = None,
    ignore: Sequence[str] = (),
    group: Any = None,
    test: Any = None,
    folds: int = 10,
    repeats: int = 1,
    time_ordered: bool = False,
    settings: Settings = None,
    seed: int = 0,
    client: Any = None,
) -> Results:
    """Cross-validates systems on the same folds, as ``moot compare`` does.

    Parameters
    ----------
    systems
        A system, a list of them, or a dict from name to system. A system is a name, a path, a
        description or a `Classifier`.
    data
        A data set, a list of them, or a dict from name to data set. A data set is a path, a data
        frame that holds the `target` (else the last column is), or a tuple (X, y).
    group
        A column, or one value per row. The rows of a group stay in one fold.
    test
        In place of folds, train on all the data and test on this data set.
    settings
        Changes to every system, by dotted path.
    client
        A ``distributed.Client``, to score each split on its cluster. The results are the same.

    Returns
    -------
    A data frame with a row per data set and system, which a notebook shows as the report.
    """
    reading = Reading(target, ignore, group, test)
    names, trials = _plan(systems, settings, data, reading, folds, repeats, seed, time_ordered)
    if client is None:
        scores = [trial.score(0, trial.splits()) for trial in trials]
    else:
        from ._dask import score_on_cluster

        scores = score_on_cluster(client, trials)
    out = c.Buffer()
    lists = (c.Texts * len(scores))(*map(c.texts, scores))
    handles = pointers(trials[0].systems)
    call_long(c.lib.moot_comparison_json, handles, c.texts(names), lists, len(scores), out)
    return Results._from_json(c.decode(c.take(out)))


def assess(
    systems: Any,
    data: Any,
    *,
    target: str | None = None,
    ignore: Sequence[str] = (),
    group: Any = None,
    test: Any = None,
    folds: int = 10,
    repeats: int = 1,
    time_ordered: bool = False,
    settings: Settings = None,
    seed: int = 0,
) -> Results:
    """Measures how good the systems' confidences are, as ``moot assess`` does.

    The parameters and the result are as for `compare`.
    """
    reading = Reading(target, ignore, group, test)
    names, trials = _plan(systems, settings, data, reading, folds, repeats, seed, time_ordered)
    out = c.Buffer()
    protocols = (c.Protocol * len(trials))(*(trial.protocol() for trial in trials))
    handles, datasets = pointers(trials[0].systems), pointers([trial.data for trial in trials])
    arguments = (handles, c.texts(names), datasets, protocols, len(trials), out)
    call_long(c.lib.moot_assessment_json, *arguments)
    return Results._from_json(c.decode(c.take(out)))


def _plan(
    systems: Any,
    settings: Settings,
    data: Any,
    reading: Reading,
    folds: int,
    repeats: int,
    seed: int,
    time_ordered: bool,
) -> tuple[list[str], list[Trial]]:
    if sum([reading.test is not None, reading.group is not None, bool(time_ordered)]) > 1:
        raise c.Error("test, group and time_ordered exclude each other")
    protocol = (
        whole_number("folds", folds, 2),
        whole_number("repeats", repeats, 1, 10_000),
        whole_number("seed", seed, 0, 2**64 - 1),
        bool(time_ordered),
    )
    members: list[Member] = []
    made = _systems(systems, settings, members)
    trials = [
        Trial(list(made.values()), *protocol, *reading.read(name, source, members))
        for name, source in _data_sets(data).items()
    ]
    if not made or not trials:
        raise c.Error("a study needs at least one system and one data set")
    return list(made), trials


def _unique(name: str, taken: Mapping[str, Any]) -> str:
    candidates = (name if i == 1 else f"{name} {i}" for i in itertools.count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def _systems(systems: Any, settings: Settings, members: list[Member]) -> dict[str, System]:
    if isinstance(systems, Mapping) and "team" not in systems:
        pairs = [(str(name), given) for name, given in systems.items()]
    else:
        several = isinstance(systems, list | tuple)
        pairs = [("", given) for given in (systems if several else [systems])]
    made: dict[str, System] = {}
    for name, given in pairs:
        is_classifier = hasattr(given, "system") and hasattr(given, "settings")
        description, own = (given.system, given.settings) if is_classifier else (given, None)
        system = make_system(description, merged(own, settings or {}), members)
        if not name:
            name = os.fspath(description) if is_path(description) else system.description()["name"]
        made[_unique(name, made)] = system
    return made


def _data_sets(data: Any) -> dict[str, Any]:
    if isinstance(data, Mapping):
        return {str(name): source for name, source in data.items()}
    named: dict[str, Any] = {}
    for source in data if isinstance(data, list) else [data]:
        named[_unique(os.fspath(source) if is_path(source) else "data", named)] = source
    return named
