"""A whole study, from a file or a dict. The library reads it, runs it and writes its folder."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _library as c
from ._arrow_files import lend_pyarrow
from ._calls import call, call_long, jobs
from ._code_version import version_of
from ._definitions import Definition
from ._description import as_json
from ._host import FilePath, Handle, registry_with
from ._named_systems import named_systems, sweep_texts, values_to_try, with_names
from ._parts import Parts
from ._results import Results


def study(
    plan: FilePath | Mapping[str, Any],
    *,
    output: FilePath | None = None,
    data_dir: FilePath | None = None,
    components: Iterable[Any] = (),
    client: Any = None,
    n_jobs: int | None = None,
) -> Results | dict[str, Results]:
    """Runs a study and writes its folder, as ``moot study`` does. Finished folds are not redone.

    Parameters
    ----------
    plan
        A study file, or the same as a dict. The systems of a dict may hold Python's components and
        unfitted estimators, and its file names start in the working directory.
    output, data_dir
        In place of the plan's keys.
    components
        Classes of `moot.plugin` that the plan names by their names, as a study's record does.
    client
        A ``distributed.Client``, to do the work on its cluster. Each worker reads the data files
        for itself, under the same paths.
    n_jobs
        The most threads to use in this process.

    Returns
    -------
    What `compare` returns; for a study with parts, a dict of that by their names.
    """
    parts = Parts()
    for component in components:
        parts.define(component, {})
    path = "study" if isinstance(plan, Mapping) else os.fspath(plan)
    text = json.dumps(_plain_part(plan, parts), default=_plain) if isinstance(plan, Mapping) else ""
    if parts.members:
        raise c.WrongCall(f"{parts.members[0]} is fitted, so it cannot answer a study's files")
    folders = [os.path.abspath(folder) if folder else "" for folder in (output, data_dir)]
    texts = (os.path.abspath(path), *folders, text, version_of(parts.definitions))
    with jobs(n_jobs):
        run = StudyRun(texts, parts.definitions)
        if client is not None:
            from ._dask import run_on_cluster

            run_on_cluster(client, run)
        results = run.finish()
    return results.get("", results)


class StudyRun(Handle):
    """`texts` are the arguments of moot_study_open. It pickles as those."""

    def __init__(self, texts: Sequence[str], definitions: Sequence[Definition]) -> None:
        super().__init__(c.lib.moot_study_free, definitions)
        self._texts = texts
        lend_pyarrow()
        registry = registry_with(definitions)
        call_long(c.lib.moot_study_open, registry, *map(c.encode, texts), self.pointer)

    def __reduce__(self) -> tuple[Any, ...]:
        return StudyRun, (self._texts, self.definitions)

    def pending(self) -> list[int]:
        out = c.Buffer()
        call_long(c.lib.moot_study_pending, self, out)
        return [*map(int, c.take_list(out))]

    def run_task(self, task: int) -> bytes:
        out = c.Buffer()
        call_long(c.lib.moot_study_run_task, self, task, out)
        return c.take(out)

    def keep(self, task: int, result: bytes) -> None:
        call(c.lib.moot_study_keep, self, task, result)

    def finish(self) -> dict[str, Results]:
        out = c.Buffer()
        call_long(c.lib.moot_study_finish, self, out)
        items = c.take_list(out)
        return dict(zip(items[::2], map(Results._from_json, items[1::2]), strict=True))


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not hasattr(value, "tolist") or hasattr(value, "columns") or getattr(value, "ndim", 0) > 1:
        raise TypeError(
            f"a study holds JSON values and names its data by files, not {type(value).__name__}"
        )
    return value.tolist()


def _plain_part(part: Any, parts: Parts) -> Any:
    """With names in place of Python's objects. The library refuses what is malformed."""
    if not isinstance(part, Mapping):
        return part
    plain = dict(part)
    if isinstance(part.get("systems"), Mapping | list | tuple):
        plain["systems"] = [_plain_system(*pair, parts) for pair in with_names(part["systems"])]
    if isinstance(part.get("set"), Mapping):
        plain["set"] = {path: as_json(value, path, parts) for path, value in part["set"].items()}
    if isinstance(part.get("sweep"), Mapping):
        plain["sweep"] = sweep_texts(values_to_try(part["sweep"]), parts)
    if isinstance(part.get("parts"), list | tuple):
        plain["parts"] = [_plain_part(inner, parts) for inner in part["parts"]]
    return plain


def _plain_system(name: str, given: Any, parts: Parts) -> Any:
    is_wrapped = isinstance(given, Mapping) and "system" in given and "team" not in given
    item: dict[str, Any] = dict(given) if is_wrapped else {"system": given}
    item |= {"name": name} if name else {}
    try:
        json.dumps(item, default=_plain)
    except TypeError:
        made = named_systems(item["system"], item.get("set"), None, parts)
        ((own_name, system),) = made.items()
        source, is_json, flags = system.recipe
        item = (
            {"name": own_name}
            | item
            | {"system": json.loads(source) if is_json else source, "set": flags}
        )
    return item
