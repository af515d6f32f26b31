"""Work on a Dask cluster.

What workers need goes into the task graph as bytes, not by scatter: the scheduler can then hand it
out again when a worker dies, and never loads a model itself.
"""

import functools
import hashlib
import threading
import uuid
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import dask
import pandas

from ._cells import text_of
from ._experiment import Experiment
from ._study_file import StudyRun
from ._training import Training


@dataclass(frozen=True)
class _Parcel:
    digest: str
    content: bytes = field(compare=False, repr=False)


def _send(value: Any, salt: bytes = b"") -> Any:
    content = cloudpickle.dumps(value)
    parcel = _Parcel(hashlib.sha256(salt + content).hexdigest(), content)
    return dask.delayed(parcel, name=f"moot-parcel-{parcel.digest}", traverse=False)


_opening = threading.Lock()


@functools.lru_cache(maxsize=4)
def _unpack(parcel: _Parcel) -> Any:
    return cloudpickle.loads(parcel.content)


def _open(parcel: _Parcel) -> Any:
    """Once per worker process, however many threads and tasks it has."""
    with _opening:
        return _unpack(parcel)


def _score_split(parcel: _Parcel, split: int) -> str:
    experiment: Experiment = _open(parcel)
    return experiment.score(split, 1)[0]


def score_on_cluster(client: Any, experiments: list[Experiment]) -> list[list[str]]:
    """For each experiment, the score of each split."""
    score = dask.delayed(_score_split, pure=False)
    tasks = []
    for experiment in experiments:
        # Files may have changed since an earlier study, so none reuses another's parcel.
        parcel = _send(experiment, salt=uuid.uuid4().bytes)
        tasks.append([score(parcel, split) for split in range(experiment.splits())])
    return list(dask.compute(*tasks, scheduler=client))


def _run_task(parcel: _Parcel, task: int) -> tuple[int, bytes]:
    study: StudyRun = _open(parcel)
    return task, study.run_task(task)


def run_on_cluster(client: Any, study: StudyRun) -> None:
    """Each result goes to the study's journal as it comes, so an interruption loses little."""
    from distributed import as_completed

    run, parcel = dask.delayed(_run_task, pure=False), _send(study, salt=uuid.uuid4().bytes)
    futures = client.compute([run(parcel, task) for task in study.pending()])
    try:
        for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
            study.keep(*future.result())
    finally:
        client.cancel(futures)


def _fit_part(parcel: _Parcel, part: int) -> bytes:
    training: Training = _open(parcel)
    return training.fit_part(part)


def fit_on_cluster(client: Any, training: Training) -> list[bytes]:
    """Each part of the fit."""
    fit, parcel = dask.delayed(_fit_part, pure=False), _send(training, salt=uuid.uuid4().bytes)
    tasks = [fit(parcel, part) for part in range(training.count_parts())]
    return list(dask.compute(*tasks, scheduler=client))


def _score_partition(frame: pandas.DataFrame, parcel: _Parcel) -> pandas.DataFrame:
    classifier = _open(parcel)
    return pandas.DataFrame(classifier.predict_proba(frame), frame.index, classifier.classes_)


def score_partitions(classifier: Any, frame: Any) -> Any:
    # No rows, but the columns: a frame that lacks one is refused here and now.
    empty = frame._meta
    meta = pandas.DataFrame(classifier.predict_proba(empty), empty.index, classifier.classes_)
    probabilities = frame.map_partitions(_score_partition, _send(classifier), meta=meta)

    # Dask's frames are an optional part of it, so their class is known only once one is at hand.
    class Probabilities(type(probabilities)):  # type: ignore[misc]
        def to_parquet(self, *arguments: Any, **options: Any) -> Any:
            """The columns are named by the labels, and Parquet takes no other names than texts."""
            names = {label: text_of(label) for label in self.columns.tolist()}
            return self.rename(columns=names).to_parquet(*arguments, **options)

    return Probabilities(probabilities.expr)


def _answer_partition(probabilities: pandas.DataFrame, parcel: _Parcel) -> pandas.Series:
    labels = _open(parcel)._answers(probabilities.to_numpy())
    return pandas.Series(labels, probabilities.index, name="prediction")


def answer_partitions(classifier: Any, probabilities: Any) -> Any:
    empty = probabilities._meta
    meta = pandas.Series(classifier.classes_[:0], empty.index, name="prediction")
    return probabilities.map_partitions(_answer_partition, _send(classifier), meta=meta)
