"""Run with a release's package on the path, it records that release's Python surface and pickles.

    python3 store_python.py version3 names      # needs pandas
    python3 store_python.py version3 pickles

For the pickles, use the oldest NumPy that Moot supports: later ones read them, but not the reverse.
"""

import gzip
import importlib.util
import inspect
import json
import pickle
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

import moot

SYSTEM = {
    "team": [{"classifier": "lda"}, {"classifier": {"type": "knn", "window": 20}}],
    "aggregator": "dynamic_logistic",
}
LIVE = {
    "team": [{"classifier": "lda"}, {"classifier": "qda"}],
    "aggregator": "logistic",
    "live": {
        "team": [{"classifier": "naive_bayes", "renew": {"every": 15, "window": 40}}],
        "aggregator": {"type": "dynamic_logistic", "prior": {"mean": "fitted"}, "fallback": 0.5},
    },
}


def parameters_of(function):
    given = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, repr(p.default)] for p in given]


def surface():
    """Each public name, with its parameters if it is a function."""
    found = {}
    public = {name: getattr(moot, name) for name in moot.__all__}
    public |= {f"plugin.{name}": getattr(moot.plugin, name) for name in moot.plugin.__all__}
    for name, value in public.items():
        found[name] = parameters_of(value) if inspect.isfunction(value) else None
        for member in vars(value) if inspect.isclass(value) else ():
            inherited = member.startswith("set_") and member.endswith("_request")
            # Only the library makes the objects that it shows to components.
            is_constructor = member == "__init__" and not name.startswith("plugin.")
            if (is_constructor or not member.startswith("_")) and not inherited:
                method = getattr(value, member)
                found[f"{name}.{member}"] = parameters_of(method) if callable(method) else None
    return found


def rows():
    labels = np.arange(80) % 2
    x = np.random.RandomState(0).normal(size=(80, 2)) + labels[:, None]
    return x, ["no", "yes"] * 40


def as_matrix(x):
    """A matrix that is wide enough to stay sparse."""
    return sparse.hstack([sparse.csr_matrix((len(x), 2000)), np.abs(x)], format="csr")


def as_dicts(x):
    return [{"a": a, "mass": f"{3 + b:.3f} {'kg' if a > 0 else 'lb'}"} for a, b in x.tolist()]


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


def import_components(folder):
    """The release's components in Python, under the name by which its pickles know them."""
    spec = importlib.util.spec_from_file_location(
        f"{folder.name}_components", folder / "components.py"
    )
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def behaviour(model):
    """Labels with their types, and probabilities. A stream first gets the label that it awaits."""
    x, y = rows()
    if isinstance(model, moot.Classifier):
        queries = x[60:]
        if hasattr(model, "feature_names_in_"):
            queries = as_dicts(queries)
        elif getattr(model, "n_features_in_", None) != 2:
            queries = as_matrix(queries)
        labels = [*model.classes_.tolist(), *model.predict(queries).tolist()]
        return [repr(label) for label in labels], model.predict_proba(queries).ravel().tolist()
    assert model.deliver("late", y[59])
    labels, probabilities = [], []
    for (a, b), label in zip(x[60:].tolist(), y[60:], strict=True):
        answer = model.predict_proba_one({"a": a, "b": b})
        labels += map(repr, answer)
        probabilities += answer.values()
        model.learn_one({"a": a, "b": b}, label)
    return labels, probabilities


def further_models(components):
    """Fitted objects with what only Python can put in a model."""
    x, y = rows()
    codes = np.arange(len(y)) % 2
    for name, labels in {
        "integer labels": codes * 7,
        "real labels": codes + 1.0,
        "boolean labels": codes == 1,
        "digits as text labels": codes.astype(str),
    }.items():
        yield name, moot.Classifier(SYSTEM).fit(x[:60], labels[:60])
    options = {"class_weight": {"yes": 2}, "n_jobs": 1, "settings": {"decision.reject_below": 0.7}}
    yield "options", moot.Classifier("qda-mean", **options).fit(x, y, sample_weight=1 + codes)
    yield "components", moot.Classifier(components.SYSTEM).fit(x[:60], y[:60])
    yield "sampler", moot.Classifier(components.SYSTEM | components.SAMPLED).fit(x, y)
    yield "placed", moot.Classifier(components.SYSTEM, settings=components.PLACED).fit(x, y)
    options = {"settings": {"tune": {"team.1.classifier.k": [3, 9]}}, "out_of_fold": False}
    yield "tuned", moot.Classifier(SYSTEM, **options).fit(x, y, "none")
    yield "dicts in time", moot.Classifier(SYSTEM, time_limit="10m").fit(as_dicts(x), y, time="a")
    linear = {"team": [{"classifier": "multinomial_bayes"}], "aggregator": "mean"}
    yield "sparse", moot.Classifier(linear).fit(as_matrix(x), y)
    teacher = moot.Classifier(SYSTEM).fit(x, codes * 7)
    yield "student", teacher.distil(x, system=linear | {"team": [{"classifier": "qda"}]}, rows=100)
    yield "live", moot.Classifier(LIVE).fit(x[:30], y[:30]).partial_fit(x[30:60], y[30:60])
    for name, member in [
        ("estimator as member", components.Slope()),
        ("fitted member", components.Slope().fit(x[:20], y[:20])),
    ]:
        system = {"team": [member, {"classifier": "lda"}], "aggregator": "mean"}
        yield name, moot.Classifier(system).fit(x, y)
    fitted = moot.Classifier(LIVE).fit([{"a": a, "b": b} for a, b in x[60:].tolist()], y[60:])
    for name, system, warmup in [
        ("stream with ids", SYSTEM, 30),
        ("stream of components", components.SYSTEM, 30),
        ("stream of components, warming up", components.SYSTEM, 65),
        ("stream with a window", components.SYSTEM | components.MOVING, 30),
        ("stream of a fitted model", fitted, 0),
    ]:
        stream = moot.Stream(system, warmup=warmup)
        for (a, b), label in zip(x[:59].tolist(), y, strict=False):
            stream.learn_one({"a": a, "b": b}, label)
        # The label of this id is for the first of the two rows.
        for a, b in x[[59, 0]].tolist():
            stream.observe({"a": a, "b": b}, id="late")
        yield name, stream


def further_pickles(folder):
    """For each of those, its class, its pickle, its model file if it has one, and its behaviour."""
    stored = {}
    for name, model in further_models(import_components(folder)):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "model.moot")
            has_file = name != "fitted member" and not name.endswith("warming up")
            if has_file:
                model.save(path)
            saved = path.read_bytes() if has_file else None
        stored[name] = (type(model).__name__, pickle.dumps(model), saved, behaviour(model))
    return stored


def main(version, what):
    folder = Path(__file__).resolve().parent / version
    if what == "names":
        lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()]
        (folder / "python.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
        return
    warnings.filterwarnings("ignore", "the id 'late' has come again")
    for name, stored in [("pickles", pickles()), ("further-pickles", further_pickles(folder))]:
        (folder / f"{name}.gz").write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
