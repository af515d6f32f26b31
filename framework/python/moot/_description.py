"""System descriptions as Python values, which may hold components, estimators and fitted
classifiers."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._cells import text_of
from ._definitions import is_component
from ._host import FilePath, System
from ._library import BadInput
from ._members import Member, is_classifier
from ._parts import Parts, is_river_model, is_sampler, is_trainable
from ._pools import pool
from ._trained import NativeBooster

Description = FilePath | Mapping[str, Any]
Settings = Mapping[str, Any] | None

_KIND_OF_KEY = {"drift": "detector", "resample": "resampler"} | {
    key: key for key in ("classifier", "confidence", "aggregator", "neighbourhood")
}


@dataclass
class _Slot:
    """Stands in the JSON for a Python component, until every setting for it is known."""

    given: Any
    path: str
    changes: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> str | None:
        """The one that its place takes, where the key tells."""
        *outer, key = self.path.split(".")
        return "transform" if outer[-1:] == ["transforms"] else _KIND_OF_KEY.get(key)


class _Translation:
    """Of a description and its settings into JSON, with names in place of Python's objects."""

    def __init__(self, description: Any, settings: Settings, parts: Parts) -> None:
        self._parts = parts
        # By path.
        self.slots: dict[str, _Slot] = {}
        if is_classifier(description) or is_trainable(description):
            name = getattr(description, "__name__", type(description).__name__)
            description = {"name": name, "team": [description], "aggregator": "mean"}
        if not isinstance(description, Mapping | str | os.PathLike):
            raise TypeError(
                f"a system is a name, a path, a dict or one classifier, not {description!r}"
            )
        whole = self._plain(description, "")
        numbered = {_numbered(path, whole): value for path, value in (settings or {}).items()}
        values = [(p, self._plain(v, p)) for p, v in self._for_library(numbered)]
        self.is_json = isinstance(description, Mapping)
        self.source: str = json.dumps(whole, default=self._named) if self.is_json else whole
        self.flags = [f"{path}={json.dumps(value, default=self._named)}" for path, value in values]

    def _for_library(self, settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        """The others reach into a Python component."""
        for path, value in settings.items():
            if is_trainable(value):
                path = path.removesuffix(".type")
            owner = next((p for p in self.slots if path.startswith(f"{p}.")), None)
            if owner is not None and path != f"{owner}.type":
                self.slots[owner].changes[path.removeprefix(f"{owner}.")] = value
                continue
            replaced = f"{owner or path}."
            self.slots = {p: s for p, s in self.slots.items() if not f"{p}.".startswith(replaced)}
            yield path, value

    def _named(self, slot: _Slot) -> dict[str, Any]:
        definition, parameters = self._parts.define(slot.given, slot.changes)
        if slot.kind not in (None, definition.kind):
            raise BadInput(f"{slot.path}: {definition.name} is no {slot.kind}")
        return {"type": definition.name, **parameters}

    def _plain(self, value: Any, path: str) -> Any:
        steps = path.split(".")
        if is_sampler(value):
            value = self._parts.resampler_around(value)
        if steps[-1] == "team" and hasattr(value, "fit"):
            value = pool(value)
        is_slot = isinstance(value, Mapping) and is_trainable(value.get("type"))
        if is_slot or is_trainable(value) or is_classifier(value):
            if steps[-2:-1] == ["team"]:
                return {"classifier": self._plain(value, f"{path}.classifier")}
            return self._python_object(value, path)
        if isinstance(value, Mapping):
            # The keys of a loss matrix are labels, of any type.
            return {text_of(k): self._plain(v, f"{path}.{k}".lstrip(".")) for k, v in value.items()}
        if isinstance(value, np.generic) or hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, list | tuple):
            return [self._plain(item, f"{path}.{i}") for i, item in enumerate(value)]
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if value is None or isinstance(value, str | int | float):
            return value
        what = f"the class {value.__name__}" if isinstance(value, type) else type(value).__name__
        raise TypeError(
            f"{path}: {what} is no JSON value, no component of moot.plugin and no classifier"
        )

    def _python_object(self, value: Any, path: str) -> Any:
        if isinstance(value, Mapping):
            changes = {key: item for key, item in value.items() if key != "type"}
            return self.slots.setdefault(path, _Slot(value["type"], path, changes))
        if not is_trainable(value):
            if path.endswith("aggregator.classifier"):
                raise BadInput(f"{path}: a stacker is trained here, so it must be unfitted")
            members = self._parts.members
            members.append(Member(NativeBooster.around(value), f"<python {len(members) + 1}> "))
            return {"type": "columns", "prefix": members[-1].prefix}
        if not (is_component(value) or is_river_model(value) or is_classifier(value)):
            raise BadInput(f"{path}: {type(value).__name__} is no classifier")
        return self.slots.setdefault(path, _Slot(value, path))


def _key_of(entry: Any) -> str | None:
    """What a parameter calls an entry of a team that has a name."""
    name = entry.get("name") if isinstance(entry, Mapping) else None
    return name.replace(" ", "_") if isinstance(name, str) and "." not in name else None


def _numbered(path: str, description: Any) -> str:
    """The path with numbers for the names of the entries that it leads into, as far as the
    description is at hand. Python's components are found by such paths."""
    steps, node = path.split("."), description
    for i, step in enumerate(steps[:-1]):
        if isinstance(node, list):
            keys = [_key_of(entry) for entry in node]
            if (key := step.replace(" ", "_")) in keys:
                steps[i] = str(keys.index(key))
            node = dict(zip(map(str, range(len(node))), node, strict=True))
        node = node.get(steps[i]) if isinstance(node, Mapping) else None
    return ".".join(steps)


def as_json(value: Any, path: str, parts: Parts) -> Any:
    """The value of a setting, with names in place of Python's components."""
    (flag,) = _Translation("", {path: value}, parts).flags
    return json.loads(flag.partition("=")[2])


def make_system(description: Any, settings: Settings, parts: Parts) -> System:
    """Adds the system's Python objects to `parts`."""
    return _translate(description, settings, parts)[0]


def _translate(description: Any, settings: Settings, parts: Parts) -> tuple[System, _Translation]:
    known = len(parts.members)
    made = _Translation(description, settings, parts)
    system = System(made.source, made.is_json, made.flags, parts.definitions)
    if len(parts.members) > known:
        parts.members[known:] = _place(parts.members[known:], system.description())
    if made.slots and (more := list(_default_transforms(parts, system.description()))):
        system = System(made.source, made.is_json, made.flags + more, parts.definitions)
    return system, made


def _entries(resolved: dict[str, Any], path: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Those with a classifier, also of nested systems, and their paths."""
    for i, entry in enumerate(resolved["team"]):
        if "system" in entry:
            yield from _entries(entry["system"], f"{path}team.{i}.system.")
        else:
            yield f"{path}team.{i}", entry


def _default_transforms(parts: Parts, resolved: dict[str, Any]) -> Iterator[str]:
    """As settings, for the estimators whose entries name none."""
    subjects = {definition.name: definition.subject for definition in parts.definitions}
    for path, entry in _entries(resolved):
        ask = getattr(subjects.get(entry["classifier"]["type"]), "default_transforms", None)
        if ask and "transforms" not in entry and (transforms := ask()):
            yield f"{path}.transforms={json.dumps(transforms)}"


def _place(members: list[Member], resolved: dict[str, Any]) -> Iterator[Member]:
    """Those that no setting has replaced, with what their entries say."""
    by_prefix = {member.prefix: member for member in members}
    for path, entry in _entries(resolved):
        if member := by_prefix.get(entry["classifier"].get("prefix")):
            member.place = path
            if isinstance(entry["features"], list):
                member.features = entry["features"]
            elif entry["features"] != "all":
                raise BadInput(f"{member} is fitted, so its 'features' can only be a list of names")
            yield member


def leaves(description: Description, settings: Settings) -> dict[str, Any]:
    """Every value by its dotted path, defaults too."""
    parts = Parts()
    system, made = _translate(description, settings, parts)
    estimators = {member.prefix: member.estimator for member in parts.members}

    def walk(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        """A named entry's values come under its number and under its name."""
        found = list(walk_by_number(value, path))
        yield from found
        team = path.rpartition(".")[0]
        if team.rpartition(".")[2] == "team" and (key := _key_of(value)):
            yield from ((f"{team}.{key}{p.removeprefix(path)}", item) for p, item in found)

    def walk_by_number(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if slot := made.slots.get(path):
            own = slot.given.get_params() if hasattr(slot.given, "get_params") else {}
            within = own | {k: v for k, v in value.items() if k != "type"} | slot.changes
            yield path, slot.given
            yield from ((f"{path}.{key}", item) for key, item in within.items())
        elif isinstance(value, dict) and value.get("prefix") in estimators:
            yield path, estimators[value["prefix"]]
        elif isinstance(value, dict) or (
            isinstance(value, list)
            and (path.rpartition(".")[2] == "team" or any(p.startswith(path) for p in made.slots))
        ):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(item, f"{path}.{key}".lstrip("."))
        else:
            yield path, value

    return dict(walk(system.description(), ""))


def with_objects(value: Any, objects: Mapping[str, Any]) -> Any:
    """A saved description, with Python's components back in place of their names."""
    if isinstance(value, dict):
        return {
            key: objects.get(item, item) if key == "type" else with_objects(item, objects)
            for key, item in value.items()
        }
    return [with_objects(item, objects) for item in value] if isinstance(value, list) else value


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
