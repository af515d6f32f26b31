"""The checks of `moot check-plugin`, for a component in Python."""

import json
from typing import TYPE_CHECKING, Any

from . import _library as c
from ._calls import call_long, strip_marks
from ._host import registry, whole_number
from ._parts import Parts, is_trainable

if TYPE_CHECKING:
    import pandas


def check(component: Any, *, seed: int = 0, tolerance: float = 1e-9) -> "pandas.DataFrame":
    """Puts a component into a small system, and runs every conformance check that applies to it.

    `component` is a class of `moot.plugin` or an instance of it, an unfitted estimator or a model
    of River. Its answers may differ by `tolerance` between blocks of different sizes, as matrix
    products do.

    Returns each check's ``verdict``, "pass" or "skip", and its ``detail``. If any fails, it raises
    `Failure` with all that did; its cause is the first exception of the component's own.
    """
    import pandas

    if not is_trainable(component):
        raise TypeError(f"{component!r} is no component of moot.plugin, and no unfitted estimator")
    definition, parameters = Parts().define(component, {})
    settings = c.texts(f"{name}={json.dumps(value)}" for name, value in parameters.items())
    out = c.Buffer()
    arguments = (settings, whole_number("seed", seed, 0, 2**64 - 1), tolerance, out)
    ended = call_long(c.lib.moot_check_component, registry(), definition.address, *arguments)
    items = c.take_list(out)
    results = pandas.DataFrame(
        {"verdict": items[1::3], "detail": [*map(strip_marks, items[2::3])]},
        pandas.Index(items[::3], name="check"),
    )
    failed = results.detail[results.verdict == "fail"]
    if len(failed):
        lines = "".join(f"\n  {name}: {detail}" for name, detail in failed.items())
        details = " ".join(d for v, d in zip(items[1::3], items[2::3], strict=True) if v == "fail")
        raise c.Failure(f"{definition.name} fails these checks:{lines}") from ended.raised(details)
    return results
