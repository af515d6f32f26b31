"""The Python objects of one or more descriptions, which the library is to know by name."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._definitions import Definition, arguments_of, host_takes, is_component
from ._frames import Originals
from ._members import Member, is_fitted
from ._samplers import SamplerAdapter
from ._table import Table


def is_river_model(value: Any) -> bool:
    return hasattr(value, "learn_one") and hasattr(value, "predict_one")


def is_sampler(value: Any) -> bool:
    return hasattr(value, "fit_resample") and not isinstance(value, type)


def is_trainable(value: Any) -> bool:
    """True for what becomes a component: a class of moot.plugin, an instance of one, an unfitted
    estimator or a model of River."""
    if isinstance(value, type) or is_component(value):
        return is_component(value)
    return is_river_model(value) or (hasattr(value, "fit") and not is_fitted(value))


@dataclass
class Parts:
    # Fitted classifiers, whose answers reach the library as columns.
    members: list[Member] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    originals: Originals = field(default_factory=Originals)
    # Each definition's key, and the objects whose ids are in it.
    _known: dict[Any, tuple[Definition, Any]] = field(default_factory=dict)
    _samplers: dict[int, SamplerAdapter] = field(default_factory=dict)

    def has_classifiers(self) -> bool:
        """True if a classifier written in Python, which reads only dense rows, is among them."""
        return bool(self.members) or any(d.kind == "classifier" for d in self.definitions)

    def note(self, table: Table, labels: Iterable[Any]) -> None:
        """Of data that the systems will be fitted on."""
        if self.definitions:
            self.originals.note(labels, table.dtypes().items())

    def resampler_around(self, sampler: Any) -> SamplerAdapter:
        """One for each sampler of imbalanced-learn, so that systems can share their team."""
        return self._samplers.setdefault(id(sampler), SamplerAdapter(sampler))

    def define(self, given: Any, changes: Mapping[str, Any]) -> tuple[Definition, dict[str, Any]]:
        """The definition, and the parameters that go beside its name. Equal uses share one, so the
        systems of a comparison can share their team."""
        if is_component(given):
            cls = given if isinstance(given, type) else type(given)
            arguments = arguments_of(given) | dict(changes)
            objects = {k: v for k, v in arguments.items() if not host_takes(cls, k, v)}
            plain = {k: np.asarray(v).tolist() for k, v in arguments.items() if k not in objects}
            # An instance may declare for itself what its class otherwise does, such as its range.
            declared = {k: v for k, v in vars(given).items() if hasattr(cls, k) and k not in plain}
            identity = cls if given is cls or not declared else id(given)
        else:
            cls, identity, objects, plain = type(given), id(given), dict(changes), {}
        key = (identity, *((name, id(value)) for name, value in objects.items()))
        if key not in self._known:
            subject = given if is_component(given) else _adapted(given, objects)
            kept = objects if subject is given else arguments_of(subject)
            taken = {definition.name for definition in self.definitions}
            names = (cls.__name__ + f"_{i}" * (i > 1) for i in itertools.count(1))
            name = next(name for name in names if name not in taken)
            self.definitions.append(Definition(name, subject, kept, self.originals))
            self._known[key] = (self.definitions[-1], (given, objects))
        return self._known[key][0], plain


def _adapted(given: Any, changes: dict[str, Any]) -> Any:
    if is_river_model(given):
        from ._river import RiverMember

        return RiverMember.of(given, changes)
    from ._estimators import EstimatorMember

    return EstimatorMember.of(given, changes)
