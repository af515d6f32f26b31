"""The systems of a comparison, by the names that its results give them."""

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _library as c
from ._calls import call, warn
from ._description import Settings, as_json, make_system, merged
from ._host import System, registry_with
from ._parts import Parts
from ._sources import is_path

# From a dotted path to the values to try.
Sweep = Mapping[str, Iterable[Any]] | None


def unique(name: str, taken: Mapping[str, Any]) -> str:
    candidates = (name if i == 1 else f"{name} {i}" for i in itertools.count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def named_systems(
    systems: Any, settings: Settings, sweep: Sweep, parts: Parts
) -> dict[str, System]:
    values = values_to_try(sweep)
    first_values = {path: tried[0] for path, tried in values.items()}
    made: dict[str, System] = {}
    for name, given in with_names(systems):
        is_classifier = hasattr(given, "system") and hasattr(given, "settings")
        if is_classifier and getattr(given, "class_weight", None) is not None:
            warn("a Classifier's class_weight is not used here; pass class_weight= for all systems")
        description, own = (given.system, given.settings) if is_classifier else (given, None)
        own = merged(own, settings or {})
        try:
            system = make_system(description, own, parts)
        except c.BadInput:
            # The sweep may bring what it lacks, such as its measure.
            if not values:
                raise
            system = make_system(description, merged(own, first_values), parts)
        if not name:
            name = system.description()["name"]
            # A file that gives no name of its own is called by its path.
            if is_path(description) and name == Path(description).stem:
                name = os.fspath(description)
        made[unique(name, made)] = system
    return _swept(made, sweep_texts(values, parts), parts) if values and made else made


def with_names(systems: Any) -> list[tuple[str, Any]]:
    """A system that is not in a dict gets an empty name."""
    if isinstance(systems, Mapping) and "team" not in systems:
        return [(str(name), given) for name, given in systems.items()]
    return [("", given) for given in (systems if isinstance(systems, list | tuple) else [systems])]


def values_to_try(sweep: Sweep) -> dict[str, list[Any]]:
    if not isinstance(sweep, Mapping | None):
        raise c.WrongCall('sweep is a dict such as {"confidence.k": [5, 20, 80]}')
    values = {}
    for path, given in (sweep or {}).items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
        values[path] = list(given) if is_list else []
        if not values[path]:
            raise c.WrongCall(f"sweep: {path} needs a list of values to try, not {given!r}")
    return values


def sweep_texts(values: Mapping[str, list[Any]], parts: Parts) -> list[str]:
    """As "key.path=A,B,C". They become part of the systems' names, so a name stands bare."""

    def text(path: str, value: Any) -> str:
        plain = as_json(value, path, parts)
        name = plain["type"] if isinstance(plain, dict) and list(plain) == ["type"] else plain
        is_bare = (
            isinstance(name, str) and name.isidentifier() and name not in ("true", "false", "null")
        )
        return name if is_bare else json.dumps(plain)

    return [f"{path}={','.join(text(path, v) for v in tried)}" for path, tried in values.items()]


def _swept(made: dict[str, System], sweeps: list[str], parts: Parts) -> dict[str, System]:
    recipes = [system.recipe for system in made.values()]
    own_settings = (c.Texts * len(recipes))(*(c.texts(flags) for _, _, flags in recipes))
    sources, out = c.texts(source for source, _, _ in recipes), c.Buffer()
    registry = registry_with(parts.definitions)
    call(
        c.lib.moot_sweep_json, registry, sources, own_settings, c.texts(made), c.texts(sweeps), out
    )
    swept = {}
    for plan in json.loads(c.take(out)):
        source, is_json, flags = recipes[plan["source"]]
        swept[plan["name"]] = System(source, is_json, flags + plan["settings"], parts.definitions)
    return swept
