"""System descriptions as Python values, which may hold fitted classifiers."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._cells import text_of
from ._host import FilePath, System
from ._library import BadInput
from ._members import Member

Description = FilePath | Mapping[str, Any]
Settings = Mapping[str, Any] | None


def make_system(description: Description, settings: Settings, members: list[Member]) -> System:
    """Appends the system's Python members to `members`."""
    known = len(members)
    flags = [
        f"{path}={json.dumps(_plain(value, path, members))}"
        for path, value in (settings or {}).items()
    ]
    if isinstance(description, Mapping):
        system = System(json.dumps(_plain(description, "", members)), True, flags)
    elif isinstance(description, str | os.PathLike):
        system = System(os.fspath(description), False, flags)
    else:
        raise TypeError(
            f"a system is a name, a path or a dict, not {description!r}; one fitted model is "
            '{"team": [model], "aggregator": "mean"}'
        )
    if len(members) > known:
        members[known:] = _place(members[known:], system.description())
    return system


def _plain(value: Any, path: str, members: list[Member]) -> Any:
    """What JSON can hold."""
    if hasattr(value, "predict_proba"):
        members.append(Member(value, f"<python {len(members) + 1}> "))
        classifier = {"type": "columns", "prefix": members[-1].prefix}
        is_entry = path.split(".")[-2:-1] == ["team"]
        return {"classifier": classifier} if is_entry else classifier
    if isinstance(value, Mapping):
        # The keys of a loss matrix are labels, of any type.
        return {
            text_of(k): _plain(item, f"{path}.{k}".lstrip("."), members)
            for k, item in value.items()
        }
    if isinstance(value, np.generic) or hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item, f"{path}.{i}", members) for i, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"{path}: {type(value).__name__} is no JSON value, and has no predict_proba")


def _place(members: list[Member], resolved: dict[str, Any], path: str = "") -> Iterator[Member]:
    """Those that no setting has replaced, with what their entries say."""
    by_prefix = {member.prefix: member for member in members}
    for i, entry in enumerate(resolved["team"]):
        if "system" in entry:
            yield from _place(members, entry["system"], f"{path}team.{i}.system.")
        elif member := by_prefix.get(entry["classifier"].get("prefix")):
            member.place = f"{path}team.{i}"
            if isinstance(entry["features"], list):
                member.features = entry["features"]
            elif entry["features"] != "all":
                raise BadInput(f"{member} is fitted, so its 'features' can only be a list of names")
            yield member


def leaves(description: Description, settings: Settings) -> dict[str, Any]:
    """Every value by its dotted path, defaults too."""
    members: list[Member] = []
    resolved = make_system(description, settings, members).description()
    estimators = {member.prefix: member.estimator for member in members}

    def walk(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict) and value.get("prefix") in estimators:
            yield path, estimators[value["prefix"]]
        elif isinstance(value, dict) or path.rpartition(".")[2] == "team":
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(item, f"{path}.{key}".lstrip("."))
        else:
            yield path, value

    return dict(walk(resolved, ""))


def copy_sharing_members(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: copy_sharing_members(item) for key, item in value.items()}
    if isinstance(value, list):
        return [copy_sharing_members(item) for item in value]
    return value


def merged(old: Settings, new: Mapping[str, Any]) -> dict[str, Any]:
    """Settings apply in order, so the new ones go last, and a whole goes before its parts."""
    replaced = tuple(f"{path}." for path in new)
    kept = {path: v for path, v in (old or {}).items() if not f"{path}.".startswith(replaced)}
    return kept | {path: new[path] for path in sorted(new, key=lambda path: path.count("."))}
