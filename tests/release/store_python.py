"""Run with a release's package on the path, it records that release's Python surface and pickles.

    python3 store_python.py version1

Use the oldest NumPy that Moot supports: later ones read its pickles, but not the reverse.
"""

import gzip
import inspect
import json
import pickle
import sys
from pathlib import Path

import numpy as np

import moot

SYSTEM = {
    "team": [{"classifier": "lda"}, {"classifier": {"type": "knn", "window": 20}}],
    "aggregator": "dynamic_logistic",
}


def parameters_of(function):
    given = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, repr(p.default)] for p in given]


def surface():
    """Each public name, with its parameters if it is a function."""
    found = {}
    for name in moot.__all__:
        value = getattr(moot, name)
        found[name] = parameters_of(value) if inspect.isfunction(value) else None
        for member in vars(value) if inspect.isclass(value) else ():
            inherited = member.startswith("set_") and member.endswith("_request")
            if (member == "__init__" or not member.startswith("_")) and not inherited:
                method = getattr(value, member)
                found[f"{name}.{member}"] = parameters_of(method) if callable(method) else None
    return found


def rows():
    labels = np.arange(80) % 2
    x = np.random.RandomState(0).normal(size=(80, 2)) + labels[:, None]
    return x, ["no", "yes"] * 40


def carry_on(stream, ticket, first):
    """The label of an open ticket, then the remaining rows. Returns the answers to those."""
    x, y = rows()
    assert stream.learn(ticket, y[first - 1])
    answers = []
    for (a, b), label in zip(x[first:].tolist(), y[first:], strict=True):
        answers.append(stream.predict_proba_one({"a": a, "b": b})["yes"])
        stream.learn_one({"a": a, "b": b}, label)
    return answers


def pickles():
    x, y = rows()
    classifier = moot.Classifier(SYSTEM).fit(x, y)
    stored = {"classifier": (pickle.dumps(classifier), classifier.predict_proba(x).tolist())}
    for name, seen in [("warming up", 10), ("running", 50)]:
        stream = moot.Stream(SYSTEM, warmup=30)
        for (a, b), label in zip(x[:seen].tolist(), y, strict=False):
            stream.learn_one({"a": a, "b": b}, label)
        ticket, _ = stream.observe({"a": float(x[seen, 0]), "b": float(x[seen, 1])})
        stored[name] = (pickle.dumps(stream), ticket, seen + 1, carry_on(stream, ticket, seen + 1))
    return stored


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()]
    (folder / "python.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (folder / "pickles.gz").write_bytes(gzip.compress(pickle.dumps(pickles()), mtime=0))
