"""Comparing systems and assessing their confidences. The library does the scoring."""

import ctypes
import dataclasses
import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import _library as c
from ._calls import call_long, jobs
from ._description import Settings
from ._experiment import Experiment, Judging
from ._host import FileOptions, FilePath, pointers, whole_number
from ._named_systems import Sweep, named_systems, unique
from ._parts import Parts
from ._results import Results
from ._segments import names_in
from ._sources import Reading, is_path
from ._weights import ClassWeight


def compare(
    systems: Any,
    data: Any,
    *,
    target: str | None = None,
    ignore: Sequence[str] = (),
    group: Any = None,
    time: Any = None,
    test: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    time_ordered: bool = False,
    settings: Settings = None,
    sweep: Sweep = None,
    seed: int = 0,
    client: Any = None,
    sample_weight: Any = None,
    class_weight: ClassWeight = None,
    group_duplicates: bool = False,
    holdout: float | None = None,
    fold_column: Any = None,
    metric: str | None = None,
    positive: Any = None,
    loss: FilePath | None = None,
    control: str | None = None,
    rope: float = 0.01,
    predictions: bool = False,
    importances: bool = False,
    by: Any = None,
    n_jobs: int | None = None,
    **file_options: Any,
) -> Results:
    """Cross-validates systems on the same folds, as ``moot compare`` does.

    Parameters
    ----------
    systems
        A system, a list of them, or a dict from name to system. A system is a name, a path, a
        description, a `Classifier` or any other scikit-learn classifier.
    data
        A data set, a list of them, or a dict from name to data set. A data set is a path, a data
        frame that holds the `target` (else the last column is), or a tuple (X, y).
    group
        A column, or one value per row. The rows of a group stay in one fold. Without it, Moot
        looks for rows that belong together, unless this is "none".
    time
        A column, or one date or number per row. Folds train on earlier rows and test on later ones.
    test
        In place of folds, train on all the data and test on this data set.
    folds
        Their number, a scikit-learn splitter, or pairs of training and test row numbers.
    holdout, fold_column
        In place of folds, a share of the rows to test on; or a column, or one value per row, that
        names each row's fold.
    metric, positive, loss, control, rope
        As the command line's flags. `loss` is a file.
    predictions, importances
        Keep every answer for `Results.predictions`; find for the report the columns' importances,
        where the systems differ, and which member is trusted where.
    by
        A column, a list of them, or a dict from a name to one value per row. Each value or range
        is also scored apart, for `Results.segments`.
    settings
        Changes to every system, by dotted path.
    sweep
        A list of values for each of some dotted paths. Each combination is a system of its own.
    client
        A ``distributed.Client``, to score each split on its cluster. The results are the same.
    sample_weight, class_weight
        A column or one weight per row, which counts in the scores too; "balanced" or a dict by
        label, which only steers the fit.
    group_duplicates
        Keeps identical rows in one fold.
    n_jobs
        The most threads to use in this process.
    **file_options
        For data in files, as the command line's flags: ``text``, ``numbers``, ``missing``,
        ``separator``, ``decimal``, ``header``, ``skip``, ``encoding``, ``dates``, ``sheet`` and
        ``classes``. ``date_order`` is for data in memory too.

    Returns
    -------
    A data frame with a row per data set and system, which a notebook shows as the report.
    """
    reading = Reading(
        target,
        ignore,
        group,
        test,
        FileOptions(**file_options),
        sample_weight,
        class_weight,
        group_duplicates,
        positive,
        fold_column,
        time,
        by=by,
    )
    judging = Judging(metric, loss, control, rope, predictions, importances, names_in(by))
    splitting = (folds, repeats, seed, time_ordered, holdout)
    names, experiments = _plan(systems, settings, sweep, data, reading, *splitting, judging)
    if client is None:
        with jobs(n_jobs):
            scores = [experiment.score(0, experiment.splits()) for experiment in experiments]
    else:
        from ._dask import score_on_cluster

        scores = score_on_cluster(client, experiments)
    out = c.Buffer()
    lists = (c.Texts * len(scores))(*map(c.texts, scores))
    handles = pointers(experiments[0].systems)
    call_long(c.lib.moot_comparison_json, handles, c.texts(names), lists, len(scores), out)
    return Results._from_json(c.decode(c.take(out)))


def assess(
    systems: Any,
    data: Any,
    *,
    target: str | None = None,
    ignore: Sequence[str] = (),
    group: Any = None,
    time: Any = None,
    test: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    time_ordered: bool = False,
    settings: Settings = None,
    sweep: Sweep = None,
    seed: int = 0,
    sample_weight: Any = None,
    class_weight: ClassWeight = None,
    group_duplicates: bool = False,
    holdout: float | None = None,
    fold_column: Any = None,
    n_jobs: int | None = None,
    **file_options: Any,
) -> Results:
    """Measures how good the systems' confidences are, as ``moot assess`` does.

    The parameters and the result are as for `compare`.
    """
    reading = Reading(
        target,
        ignore,
        group,
        test,
        FileOptions(**file_options),
        sample_weight,
        class_weight,
        group_duplicates,
        fold_column=fold_column,
        time=time,
    )
    splitting = (folds, repeats, seed, time_ordered, holdout)
    names, experiments = _plan(systems, settings, sweep, data, reading, *splitting, Judging())
    out = c.Buffer()
    protocols = (c.Protocol * len(experiments))(
        *(experiment.protocol() for experiment in experiments)
    )
    handles, datasets = (
        pointers(experiments[0].systems),
        pointers([experiment.data for experiment in experiments]),
    )
    arguments = (handles, c.texts(names), datasets, protocols, len(experiments), out)
    with jobs(n_jobs):
        call_long(c.lib.moot_assessment_json, *arguments)
    return Results._from_json(c.decode(c.take(out)))


def simulate(
    systems: Any,
    scenario: str | os.PathLike[str],
    *,
    steps: int = 1000,
    runs: int = 100,
    train_rows: int = 100,
    settings: Settings = None,
    sweep: Sweep = None,
    seed: int = 0,
) -> Results:
    """Runs systems many times on a population with a known Bayes error, as ``moot simulate`` does.

    `systems`, `settings`, `sweep` and the result are as for `compare`.
    """
    parts = Parts()
    made = named_systems(systems, settings, sweep, parts)
    if parts.members:
        raise c.WrongCall(f"{parts.members[0]} is fitted, so it cannot answer simulated rows")
    plan = c.Simulation(
        ctypes.sizeof(c.Simulation),
        c.encode(os.fspath(scenario)),
        whole_number("steps", steps, 1, 2**32 - 1),
        whole_number("runs", runs, 1, 2**32 - 1),
        whole_number("train_rows", train_rows, 0, 10_000_000),
        whole_number("seed", seed, 0, 2**64 - 1),
    )
    out = c.Buffer()
    call_long(c.lib.moot_simulation_json, pointers(list(made.values())), c.texts(made), plan, out)
    return Results._from_json(c.decode(c.take(out)))


def _plan(
    systems: Any,
    settings: Settings,
    sweep: Sweep,
    data: Any,
    reading: Reading,
    folds: Any,
    repeats: int,
    seed: int,
    time_ordered: bool,
    holdout: float | None,
    judging: Judging,
) -> tuple[list[str], list[Experiment]]:
    has_groups = reading.group is not None or bool(reading.group_duplicates)
    if sum([reading.test is not None, bool(reading.group_duplicates), bool(time_ordered)]) > 1:
        raise c.WrongCall("test, group_duplicates and time_ordered exclude each other")
    if not isinstance(folds, numbers.Number):
        reading.splitter, folds = folds, 2
    if reading.fold_column is not None and (has_groups or reading.splitter is not None):
        raise c.WrongCall("fold_column excludes groups and a splitter")
    if holdout is not None and not 0 < holdout < 1:
        raise c.WrongCall(f"holdout is a share of the rows, above 0 and below 1, not {holdout!r}")
    protocol = (
        whole_number("folds", folds, 2),
        whole_number("repeats", repeats, 1, 10_000),
        whole_number("seed", seed, 0, 2**64 - 1),
        bool(time_ordered),
    )
    parts = Parts()
    made = named_systems(systems, settings, sweep, parts)
    if judging.control is not None and judging.control not in made:
        raise c.WrongCall(f"control is one of {list(made)}, not {judging.control!r}")
    spellings = any(system.needs_spellings() for system in made.values())
    experiments = [
        Experiment(
            list(made.values()),
            *protocol,
            *reading.read(name, source, parts, spellings),
            holdout or 0,
            dataclasses.replace(judging, by_cells=reading.cells_to_score_by(source)),
        )
        for name, source in _data_sets(data).items()
    ]
    if not made or not experiments:
        raise c.WrongCall("a study needs at least one system and one data set")
    return list(made), experiments


def _data_sets(data: Any) -> dict[str, Any]:
    if isinstance(data, Mapping):
        return {str(name): source for name, source in data.items()}
    named: dict[str, Any] = {}
    for source in data if isinstance(data, list) else [data]:
        named[unique(os.fspath(source) if is_path(source) else "data", named)] = source
    return named
